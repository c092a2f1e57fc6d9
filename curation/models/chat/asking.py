"""Ask a chat model about a dataset's texts: each question only once, and within a limit on requests."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from curation import progress
from curation.errors import require
from curation.hints import Hinted, message_of
from curation.models.chat.cut_off import AllCutOffError
from curation.models.chat.journal import SampleOutcome
from curation.models.chat.prompts import ChatReply, DataPrompt
from curation.models.chat.settings import MAX_REQUESTS, ModelSettings
from curation.wording import count

# In characters. A text is never shortened, since a verdict on a part would pass for one on the whole.
_LONGEST_MESSAGE = 40_000  # chosen by judgement
_NOT_SENT_IN_DRY_RUN = ChatReply(why_none="this is a dry run")
_OVER_LIMIT = ChatReply(why_none="the limit on requests was reached")
_TOO_LONG = ChatReply(why_none=f"the texts have over {_LONGEST_MESSAGE:,} characters")
_FAILED = ChatReply(why_none="the request failed")
_GIVEN_UP = ChatReply(why_none="no more requests were sent after the first ones failed")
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
        require("inspect_ai", "eval", "Asking a chat model")

    @property
    def name(self) -> str:
        return self.settings.model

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
        from curation.models.chat import runs
        from curation.models.chat.prompt_task import task_of

        stored = runs.finished(task_of(prompts.values(), self.constrain), self.settings, self._identity)
        self._replies |= {outcome.id: _as_reply(outcome) for outcome in stored}
        waiting = [prompt for prompt in prompts.values() if prompt.id not in self._replies]
        allowed = [] if self._has_given_up else waiting[: self.budget.limit - self.budget.used]
        self.budget.used += len(allowed)
        if waiting and not self._has_given_up:
            progress.note(self._announcement(subject, len(stored), len(allowed), len(waiting)))
        self._replies |= {prompt.id: _GIVEN_UP if self._has_given_up else _OVER_LIMIT for prompt in waiting}
        self._replies |= {
            prompt.id: _NOT_SENT_IN_DRY_RUN if self.budget.is_dry_run else _GIVEN_UP for prompt in allowed
        }
        while allowed and not (self.budget.is_dry_run or self._has_given_up):
            tried = self._send(allowed)
            allowed = [prompt for prompt in allowed if prompt.id not in tried]

    def _announcement(self, subject: str, stored: int, allowed: int, waiting: int) -> str:
        verb = "would be sent" if self.budget.is_dry_run else "will be sent"
        known = f"; {count(stored, 'reply is', 'replies are')} stored" if stored else ""
        sentence = f"For {subject}, {count(allowed, 'request')} {verb} to {self.name}{known}."
        if allowed == waiting:
            return sentence
        over = f"{waiting - allowed:,} more would pass the limit of {self.budget.limit:,}, and wait for the next run."
        return Hinted(f"{sentence} {over}", "max_requests")

    def _send(self, prompts: Sequence[DataPrompt]) -> set[str]:
        """Send until a few requests have failed or been cut off, and return the ids of those that were tried.

        If none has succeeded by then, the fault is not that of single prompts, and no more are sent.
        """
        from curation.models.chat import runs
        from curation.models.chat.prompt_task import task_of

        task = task_of(prompts, self.constrain)
        try:
            outcomes = runs.run(task, replace(self.settings, keep_going=False), self._identity)
        except runs.RunStoppedError as stop:
            outcomes = stop.outcomes
            self._has_given_up = len(outcomes) < len(prompts) and all(_as_reply(one).why_none for one in outcomes)
            progress.note(self._note_on_failure(stop.cause))
        except AllCutOffError as error:
            outcomes = runs.finished(task, self.settings, self._identity)
            self._has_given_up = len(outcomes) < len(prompts)
            progress.note(message_of(error))
        self._replies |= {outcome.id: _as_reply(outcome) for outcome in outcomes}
        return {outcome.id for outcome in outcomes}

    def _note_on_failure(self, cause: str) -> str:
        effect = "no more are sent" if self._has_given_up else "the next run sends them again"
        note = f"Requests to {self.name} failed, and {effect}: {cause}"
        is_about_schema = self.constrain and any(word in cause.lower() for word in ("response_format", "schema"))
        return Hinted(f"{note} Try asking without a JSON schema.", "no_constrain") if is_about_schema else note

    @property
    def _identity(self) -> dict[str, bool]:
        return {"constrain": self.constrain}


def _as_reply(outcome: SampleOutcome) -> ChatReply:
    if outcome.error is not None:
        return _FAILED
    return ChatReply(outcome.completion) if outcome.stop_reason in ("stop", "unknown") else _UNFINISHED
