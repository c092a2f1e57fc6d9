"""Ask a chat model about a dataset's texts: each question only once, and within a limit on requests."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from curation import progress
from curation.errors import CurateError
from curation.hints import Hinted, message_of
from curation.models.chat import import_for_asking
from curation.models.chat.cut_off import AllCutOffError
from curation.models.chat.journal import SampleOutcome
from curation.models.chat.prompts import ChatReply, DataPrompt
from curation.models.chat.settings import MAX_REQUESTS, ModelSettings
from curation.wording import count

# In characters. A text is never shortened, since a verdict on a part would pass for one on the whole.
_LONGEST_MESSAGE = 40_000  # chosen by judgement
_MOST_FAILURES_IN_A_ROW = 8  # More point to the key, the quota or the server. Chosen by judgement.
_NOT_SENT_IN_DRY_RUN = ChatReply(why_none="this is a dry run")
_OVER_LIMIT = ChatReply(why_none="the limit on requests was reached")
_TOO_LONG = ChatReply(why_none=f"the texts have over {_LONGEST_MESSAGE:,} characters")
_FAILED = ChatReply(why_none="the request failed")
_GIVEN_UP = ChatReply(why_none="no more requests were sent after several had failed")
_UNFINISHED = ChatReply(why_none="the reply was cut off or withheld")


@dataclass
class RequestBudget:
    """How many requests one command may send, to all its models together. Retries do not count."""

    limit: int = MAX_REQUESTS
    is_dry_run: bool = False
    used: int = 0
    """In a dry run, the requests that would have been sent."""


@dataclass(eq=False)
class Chat:
    """A chat model for the length of one command. Its replies are stored in the log folder of its settings."""

    settings: ModelSettings
    budget: RequestBudget = field(default_factory=RequestBudget)
    constrain: bool = True
    """False for a server that refuses a JSON schema for its replies."""
    _replies: dict[str, ChatReply] = field(default_factory=dict, init=False, repr=False)
    """By the prompt's id. Failures are here too, so that a second audit does not wait for them again."""
    _has_given_up: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        import_for_asking("inspect_ai")

    @property
    def name(self) -> str:
        return self.settings.model

    def describe(self) -> dict[str, Any]:
        """The model, its address and its settings as they are really sent, without keys."""
        from curation.models.chat.preview import as_sent

        return as_sent(self.settings).describe()

    @property
    def has_only_failed(self) -> bool:
        """True if requests have failed, and no prompt has a reply."""
        replies = set(self._replies.values())
        return not replies.isdisjoint([_FAILED, _GIVEN_UP]) and all(reply.why_none for reply in replies)

    def ask(self, prompts: Sequence[DataPrompt], what: str) -> list[ChatReply]:
        """Return the reply to each prompt. `what` is the noun for one of them in notes, such as "translation"."""
        self._replies |= {prompt.id: _TOO_LONG for prompt in prompts if len(prompt.user_message) > _LONGEST_MESSAGE}
        if new := {prompt.id: prompt for prompt in prompts if prompt.id not in self._replies}:
            self._ask_new(new, count(len(prompts), what))
        return [self._replies[prompt.id] for prompt in prompts]

    def _ask_new(self, prompts: dict[str, DataPrompt], subject: str) -> None:
        stored = self._stored_outcomes(prompts.values())
        self._replies |= {outcome.id: _as_reply(outcome) for outcome in stored}
        waiting = [prompt for prompt in prompts.values() if prompt.id not in self._replies]
        if waiting and not self._has_given_up:
            allowed = waiting[: self.budget.limit - self.budget.used]
            self.budget.used += len(allowed)
            progress.note(self._announcement(subject, len(stored), len(allowed), len(waiting)))
            self._replies |= {prompt.id: _OVER_LIMIT for prompt in waiting[len(allowed) :]}
            if self.budget.is_dry_run:
                self._replies |= {prompt.id: _NOT_SENT_IN_DRY_RUN for prompt in allowed}
            elif allowed:
                outcomes = self._send(allowed)
                self._has_given_up = len(outcomes) < len(allowed)
                self._replies |= {outcome.id: _as_reply(outcome) for outcome in outcomes}
        self._replies |= {prompt.id: _GIVEN_UP for prompt in waiting if prompt.id not in self._replies}

    def _stored_outcomes(self, prompts: Iterable[DataPrompt]) -> list[SampleOutcome]:
        from curation.models.chat import runs
        from curation.models.chat.prompt_task import task_of

        return runs.finished(task_of(prompts, self.constrain), self.settings, self._identity)

    def _announcement(self, subject: str, stored: int, allowed: int, waiting: int) -> str:
        verb = "would be sent" if self.budget.is_dry_run else "will be sent"
        known = f"; {count(stored, 'reply is', 'replies are')} stored" if stored else ""
        sentence = f"For {subject}, {count(allowed, 'request')} {verb} to {self.name}{known}."
        if allowed == waiting:
            return sentence
        over = f"{waiting - allowed:,} more would pass the limit of {self.budget.limit:,}, and wait for the next run."
        return Hinted(f"{sentence} {over}", "max_requests")

    def _send(self, prompts: list[DataPrompt]) -> list[SampleOutcome]:
        """The outcomes of the requests that were sent. It stops early if many fail in a row, or all are cut off."""
        from curation.models.chat import runs
        from curation.models.chat.prompt_task import task_of

        # In a fixed order, a few prompts that always fail would stop every run at the same place.
        task = task_of(random.sample(prompts, len(prompts)), self.constrain)
        settings = replace(self.settings, keep_going=True)
        try:
            outcomes = runs.run(task, settings, self._identity, most_failures_in_a_row=_MOST_FAILURES_IN_A_ROW)
        except runs.RunStoppedError as stop:
            progress.note(self._note_on_failure(stop.cause))
            return stop.outcomes
        except AllCutOffError as error:
            progress.note(message_of(error))
            return self._stored_outcomes(prompts)
        except CurateError as error:
            raise CurateError(str(error)) from error  # without its hint at an option that audits lack
        if errors := [outcome.error for outcome in outcomes if outcome.error]:
            progress.note(f"{count(len(errors), 'request')} to {self.name} failed, such as this one: {errors[0]}")
        return outcomes

    def _note_on_failure(self, cause: str) -> str:
        note = f"Requests to {self.name} failed, and no more are sent until the next run: {cause}"
        is_about_schema = self.constrain and any(word in cause.lower() for word in ("response_format", "schema"))
        return Hinted(f"{note} Try asking without a JSON schema.", "no_constrain") if is_about_schema else note

    @property
    def _identity(self) -> dict[str, bool]:
        return {"constrain": self.constrain}


def _as_reply(outcome: SampleOutcome) -> ChatReply:
    if outcome.error is not None:
        return _FAILED
    return ChatReply(outcome.completion) if outcome.stop_reason in ("stop", "unknown") else _UNFINISHED
