"""Spans: the answer is a piece of a passage, given as its text and the offset at which it starts."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from statistics import mode
from typing import Any, NamedTuple

import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Content, Layout, Role
from curation.shapes.open_answers import OpenAnswers
from curation.shapes.profile import Profile, Profiles
from curation.shapes.shape import Agreement, Certainty, Recognition, TableEvidence, entries_of
from curation.tables import texts
from curation.text.cells import matches, whole_numbers
from curation.text.choices import parse_list

_NO_ANSWER = "(unanswerable)"
_TEXT_FIELDS = ("text", "answer", "answer_text", "span", "span_text", "string")
# All were chosen by judgement.
_MIN_SHARE_IN_PASSAGE = 0.5
_MIN_SHARE_AT_OFFSET = 0.8
_MAX_DIGITS_OF_OFFSET = 12


class Span(NamedTuple):
    text: str
    start: int | None
    """None where no offset is given, or a negative one says that there is none."""


class Spans(OpenAnswers):
    name = "spans"
    title = "questions whose answers are spans of a passage"
    rank = 20

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        """A column holds texts with offsets, or has their offsets beside it, and the texts occur in a passage."""
        profiles = evidence.profiles
        offsets = sorted(name for name, one in profiles.items() if one.named(names.OFFSET) and one.type != "text")
        for answer in sorted(profiles.values(), key=lambda one: (not one.named(names.ANSWER), one.name)):
            spans = [spans_in(value) for value in answer.parsed_rows] if answer.type == "json" else []
            if any(spans) and (_is_list_of_answers(answer) or _are_answers_by_values(spans, profiles)):
                offset, answers = "", [[span.text for span in row] for row in spans]
            elif offsets and answer.named(names.ANSWER, "(.* )?span( text)?") and answer.name not in offsets:
                offset, answers = offsets[0], [entries_of(cell) for cell in answer.sampled_rows]
            else:
                continue
            if passage := _passage_of(answers, answer, profiles):
                return _recognition(passage, answer.name, offset)
        return None

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.holding("passage") and layout.holding("spans"))

    @property
    def span_columns(self) -> tuple[str, str, str] | None:
        """The columns of the passage, the answers and the offsets. The last two may be one. None if one is absent."""
        passages, answers, offsets = self.holding("passage"), self.holding("spans"), self.with_role("offset")
        return (passages[0], answers[0], (offsets or answers)[0]) if passages and answers else None

    @cached_property
    def spans(self) -> list[list[Span]]:
        """Each row's spans."""
        if not self.span_columns:
            return [[] for _ in self.frame.index]
        _, answers, offsets = self.span_columns
        if offsets == answers:
            return [spans_in(parse_list(cell or "")) for cell in texts(self.frame[answers])]
        rows = zip(self.entries(answers), texts(whole_numbers(self.frame[offsets]).fillna("")), strict=True)
        return [[Span(*pair) for pair in zip(row, map(_offset, entries_of(cell)), strict=False)] for row, cell in rows]

    @cached_property
    def end_shortfall(self) -> int | None:
        """0 if most spans end after their last character, and 1 if they end on it. None if they state no such ends."""
        cells = texts(self.frame[self.span_columns[1]].dropna()) if self.span_columns else []
        shortfalls = [shortfall for cell in cells for shortfall in _end_shortfalls(parse_list(cell))]
        return mode(shortfalls) if shortfalls and mode(shortfalls) in (0, 1) else None

    def right_answers(self, column: str) -> list[list[str]]:
        if self.with_role("offset") or column not in self.holding("spans"):
            return super().right_answers(column)
        return [[span.text for span in spans] for spans in self.spans]

    @property
    def unanswerable_column(self) -> str:
        """The column such as "is_impossible" that marks the questions without an answer, or ""."""
        return next((name for name in self.frame if is_named(name, names.UNANSWERABLE)), "")

    @cached_property
    def is_marked_unanswerable(self) -> pd.Series:
        """For each row, whether `unanswerable_column` says so. Without such a column, none is."""
        mark = self.unanswerable_column
        return matches(self.frame[mark], "(?i:true|1)") if mark else pd.Series(False, self.frame.index)

    def comparable_answer(self, column: str) -> pd.Series:
        return self._with_unanswerable(super().comparable_answer(column))

    def shown_answer(self, column: str) -> pd.Series:
        shown = self.series([" / ".join(dict.fromkeys(answers)) for answers in self.right_answers(column)])
        return self._with_unanswerable(shown)

    def _with_unanswerable(self, answers: pd.Series) -> pd.Series:
        """That a question has no answer is its answer, unlike one that is merely withheld."""
        return answers.mask(self.is_marked_unanswerable & (answers == ""), _NO_ANSWER)

    def compare(self, answer: str, other: str) -> Agreement:
        """A passage can answer a question in several places, so two spans never contradict each other for certain."""
        lack_spans = [one in (_NO_ANSWER, "") for one in (answer, other)]
        if any(lack_spans):
            return Agreement.SAME if all(lack_spans) else Agreement.DOUBTFUL
        agreement = super().compare(answer, other)
        return Agreement.DOUBTFUL if agreement is Agreement.CONTRADICTION else agreement


def _is_list_of_answers(column: Profile) -> bool:
    """Lists of lists need a name, since they may as well hold each sentence's entities with offsets of their own."""
    lists_objects = any(isinstance(entry, dict) for value in column.parsed_rows for entry in _as_list(value))
    return lists_objects or column.named("(.* )?answers?")


def _are_answers_by_values(spans: list[list[Span]], profiles: Profiles) -> bool:
    """True if nearly all offsets point at their text in one column of prose, and no label or answer is named."""
    if any(profile.named(names.LABEL, names.ANSWER) for profile in profiles.values()):
        return False
    placed = [(position, span) for position, row in enumerate(spans) for span in row if span.start is not None]
    passages = (profile.sampled_rows for profile in profiles.values() if profile.type == "text")
    hits = (sum(rows[position].startswith(*span) for position, span in placed) for rows in passages)
    return max(hits, default=0) > _MIN_SHARE_AT_OFFSET * len(placed)


def passages_without_question(layout: Layout, frame: pd.DataFrame) -> list[int]:
    """The rows that have a passage, and nulls for the question and its answers."""
    passages = [name for name in layout.holding("passage") if name in frame]
    questions = [
        name for name in layout.with_role("item") if name in frame and is_named(name, "(.* )?(question|query)")
    ]
    answers = [name for name in layout.holding("spans") if name in frame]
    if not (passages and questions):
        return []
    return list(frame.index[frame[passages[0]].notna() & frame[questions + answers].isna().all(axis=1)])


def spans_in(value: Any) -> list[Span]:
    """Read `{"text": [...], "answer_start": [...]}`, one such object of single values, or lists of those."""
    if isinstance(value, list):
        return [span for entry in _objects_in(value) for span in spans_in(entry)]
    fields = _span_fields(value)
    if fields is None:
        return []
    text, start = (value[name] for name in fields)
    if isinstance(text, list) and isinstance(start, list):
        return [Span(str(one), _offset(offset)) for one, offset in zip(text, start, strict=False)]
    return [Span(text, _offset(start))] if isinstance(text, str) else []


def with_offsets(cell: str, offsets: list[int | None], end_shortfall: int | None = None) -> str:
    """A cell of spans or of offsets, rewritten so that its spans start at these. None leaves an offset as it is.

    With `Spans.end_shortfall`, the end of each span that is moved is set too.
    """
    remaining = iter(offsets)

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(moved, value))
        if isinstance(value, dict):
            fields = _span_fields(value)
            return _with_start(value, fields, moved(value[fields[1]]), end_shortfall) if fields else value
        offset = next(remaining, None)
        return value if offset is None else type(value)(offset)

    value = parse_list(cell)
    return str(offsets[0]) if value is None else json.dumps(moved(value), ensure_ascii=False)


def _with_start(span: dict[str, Any], fields: tuple[str, str], start: Any, end_shortfall: int | None) -> dict[str, Any]:
    """`start` is a list if the object holds lists of texts, starts and ends."""
    end_field = _end_field(span, fields[1])
    if end_field is None or end_shortfall is None:
        return span | {fields[1]: start}
    old = zip(*(_as_list(span[name]) for name in (*fields, end_field)), _as_list(start), strict=False)
    ends = [
        end if new == old_start or end is None else type(end)(int(new) + len(str(text)) - end_shortfall)
        for text, old_start, end, new in old
    ]
    old_ends = span[end_field]
    return span | {fields[1]: start, end_field: ends + old_ends[len(ends) :] if isinstance(old_ends, list) else ends[0]}


def _end_shortfalls(value: Any) -> Iterator[int]:
    """For each span that states its end, its length minus the distance from its start to its end."""
    for span in _objects_in(value):
        if (fields := _span_fields(span)) and (end_field := _end_field(span, fields[1])):
            for text, start, end in zip(*(_as_list(span[name]) for name in (*fields, end_field)), strict=False):
                first, last = _offset(start), _offset(end)
                if first is not None and last is not None:
                    yield len(str(text)) - (last - first)


def _end_field(span: dict[str, Any], start_field: str) -> str | None:
    """The start's counterpart, such as "answerEnd" for "answerStart", or else a plain "end" or "stop"."""
    counterpart = re.sub("(?i)start|begin", lambda word: "End" if word[0].istitle() else "end", start_field)
    return next((name for name in (counterpart, "end", "stop") if name != start_field and name in span), None)


def _objects_in(value: Any) -> list[dict[str, Any]]:
    """The objects of a list, or of a list of lists, such as one for each annotator."""
    return [one for entry in _as_list(value) for one in _as_list(entry) if isinstance(one, dict)]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _span_fields(value: Any) -> tuple[str, str] | None:
    """The fields in which an object has its text and its offset."""
    if not isinstance(value, dict):
        return None
    text = next((name for name in _TEXT_FIELDS if name in value), None)
    start = next((name for name in value if is_named(str(name), names.OFFSET) and "token" not in str(name)), None)
    return (text, start) if text and start else None


def _offset(value: Any) -> int | None:
    digits = str(value).strip().removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < _MAX_DIGITS_OF_OFFSET else None


def _passage_of(answers: list[list[str]], answer: Profile, profiles: Profiles) -> str:
    """The column of prose in which most of these answers occur, or "" if none has half of them."""
    answered = [(position, row[0].strip()) for position, row in enumerate(answers) if row and row[0].strip()]
    hits = {
        name: sum(text in profile.sampled_rows[position] for position, text in answered)
        for name, profile in sorted(profiles.items())
        if profile.type == "text" and profile is not answer
    }
    best = max(hits, key=lambda name: (hits[name], profiles[name].mean_length), default="")
    return best if best and hits[best] > _MIN_SHARE_IN_PASSAGE * len(answered) else ""


def _recognition(passage: str, answer: str, offset: str) -> Recognition:
    roles: dict[str, Role] = {passage: "item", answer: "answer"}
    holds: dict[str, Content] = {passage: "passage", answer: "spans"}
    if offset:
        roles[offset] = "offset"
    return Recognition(Certainty.BY_VALUES, roles, holds)
