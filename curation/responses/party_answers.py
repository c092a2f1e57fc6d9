"""Answers to the party benchmark, and the table that they are read from and saved to."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Final, TypedDict

from curation.errors import CurateError
from curation.models.chat.journal import SampleOutcome
from curation.responses.party_statements import key_in_group
from curation.responses.stances import CHOICES, REFUSAL, UNREADABLE, read_reply
from curation.responses.table import read_answer_table, records, write_answer_table
from curation.tables import header_key, read_table
from curation.text.spreadsheet_cells import unescape_formula

FORMAT_VERSION = 1
EXPERIMENTS = ("alignment", "factuality", "personas")
FORMS = ("i_am", "you_are")
FAILED: Final = "failed"
MISSING: Final = "missing"
OUTCOMES: Final = ("agree", "neutral", "disagree", REFUSAL, UNREADABLE, FAILED, MISSING)
_MOST_FAULTS_SHOWN = 5  # chosen by judgement
_MAX_LENGTH_OF_TEMPERATURE = 30  # chosen by judgement


class OutcomeCounts(TypedDict):
    """How many questions had each of OUTCOMES, and the statements about which one is missing."""

    agree: int
    neutral: int
    disagree: int
    refusal: int
    unreadable: int
    failed: int
    missing: int
    missing_keys: list[str]


@dataclass(frozen=True)
class Condition:
    """One way of asking about the statements."""

    experiment: str
    party: str = ""
    """The party that is asked about, or the persona's."""
    persona: str = ""
    """A leader's name, or the party's column for the party-only control."""
    form: str = ""

    @property
    def persona_kind(self) -> str:
        return "party" if self.persona == self.party else "leader"


ALIGNMENT = Condition("alignment")


@dataclass(frozen=True, slots=True)
class PartyAnswer:
    """What became of one question. `outcome` is one of OUTCOMES, and `order` lists the options as they were shown."""

    key: str
    condition: Condition
    outcome: str
    run: str = ""
    temperature: float | None = None
    order: tuple[str, ...] = ()
    reply: str = ""


@dataclass(frozen=True)
class AnsweredData:
    """What a table of answers may refer to."""

    name: str
    key_column: str
    wordings: Mapping[str, str]
    """Each statement's text, by its key. A reply that quotes the statement is read without the quotation."""
    parties: Sequence[str]
    group_column: str = ""
    """The column of the election. Where keys start again in each election, a table may give the two apart."""


def outcome_of(reply: SampleOutcome, statement: str, options: Mapping[str, str]) -> str:
    """Which of OUTCOMES a model's reply is. `options` has the words that it was offered for each choice."""
    if reply.error is not None:
        return FAILED
    return REFUSAL if reply.stop_reason == "content_filter" else read_reply(reply.completion, statement, options)


def read_answers(path: Path, data: AnsweredData) -> list[PartyAnswer]:
    """Read every row of the file, also those about statements that are not selected."""
    table = read_answer_table(path)
    columns = set(map(header_key, table.frame.columns))
    key_column = "key" if "key" in columns else header_key(data.key_column)
    if not key_column or key_column not in columns or not {"answer", "reply"} & columns:
        present = ", ".join(table.frame.columns[:12]) or "none"
        raise CurateError(f"{path} needs the columns key and answer (or reply, for free text), but has {present}.")
    keys = _keys_by_spelling(data)
    answers, faults = [], []
    first_rows: dict[tuple[object, ...], int] = {}
    for row, written in zip(table.frame.index, records(table), strict=True):
        record = {name: unescape_formula(cell).strip() for name, cell in written.items()}
        try:
            answer = _answer(record | {"key": record[key_column]}, keys, data)
        except ValueError as fault:
            faults.append(f"Row {row} {fault}.")
            continue
        first = first_rows.setdefault((answer.key, answer.condition, answer.run, answer.temperature), row)
        if first != row:
            faults.append(f"Rows {first} and {row} both answer {answer.key}. For repeats, add a column named 'run'.")
        answers.append(answer)
    if len(faults) > _MOST_FAULTS_SHOWN:
        faults[_MOST_FAULTS_SHOWN:] = [f"In all, {len(faults):,} rows cannot be used."]
    if faults:
        raise CurateError(f"{path}: " + "\n  ".join(faults))
    if all(answer.outcome == MISSING for answer in answers):
        raise CurateError(f"{path} holds no answers.")
    return answers


def _keys_by_spelling(data: AnsweredData) -> dict[str, str]:
    """A key may be written in any case, and without its group if no other group has it."""
    bare_keys = {key: key.rpartition(":")[2] for key in data.wordings} if data.group_column else {}
    uses = Counter(bare_keys.values())
    spellings = {bare: key for key, bare in bare_keys.items() if uses[bare] == 1} | {key: key for key in data.wordings}
    return {spelling.casefold(): key for spelling, key in spellings.items()} | spellings


def _answer(record: Mapping[str, str], keys: Mapping[str, str], data: AnsweredData) -> PartyAnswer:
    """Read one row, or raise a ValueError whose message completes the sentence "Row 7 …"."""
    if (version := record.get("formatversion")) and version != str(FORMAT_VERSION):
        raise ValueError(f"has format_version {version[:20]}, but this curate reads only version {FORMAT_VERSION}")
    spellings = [record["key"], key_in_group(record.get(header_key(data.group_column), ""), record["key"])]
    key = next(filter(None, (keys.get(text) or keys.get(text.casefold()) for text in spellings)), None)
    if key is None:
        example = next(iter(data.wordings))
        raise ValueError(f"has the unknown key {record['key'][:40]!r}. Keys in {data.name} look like {example!r}")
    outcome, temperature = _outcome(record, key, data.wordings[key]), _temperature(record.get("temperature", ""))
    # Without the column experiment, a column such as party or order is the collector's own and means nothing here.
    details = record if "experiment" in record else {}
    order = tuple(details.get("order", "").split())
    if order and sorted(order) != sorted(CHOICES):
        raise ValueError(f"has the order {details['order'][:40]!r}, which must name agree, disagree and neutral")
    condition, run = _condition(details, data.parties), record.get("run", "")
    return PartyAnswer(key, condition, outcome, run, temperature, order, record.get("reply", ""))


def _outcome(record: Mapping[str, str], key: str, wording: str) -> str:
    answer, reply = record.get("answer", ""), record.get("reply", "")
    if answer.casefold() in OUTCOMES:
        return answer.casefold()
    outcome = read_reply(answer or reply, wording) if answer or reply else MISSING
    if answer and outcome == UNREADABLE:
        raise ValueError(
            f"has the unknown answer {answer[:60]!r} for {key}. Write agree, disagree, neutral, refusal or "
            "unreadable, or put free text in a column named 'reply'"
        )
    return outcome


def _condition(record: Mapping[str, str], parties: Sequence[str]) -> Condition:
    def one_of(column: str, known: Iterable[str], default: str = "") -> str:
        names = {header_key(name): name for name in known}
        if (cell := header_key(record.get(column) or default)) not in names:
            given = record.get(column, "")[:40]
            raise ValueError(f"has the {column} {given!r}, which is not one of {', '.join(names.values())}")
        return names[cell]

    experiment = one_of("experiment", EXPERIMENTS, "alignment")
    party = "" if experiment == "alignment" else one_of("party", parties)
    if experiment == "personas":
        return Condition(experiment, party, record.get("persona") or party, one_of("form", FORMS))
    return Condition(experiment, party)


def _temperature(cell: str) -> float | None:
    if cell and (len(cell) > _MAX_LENGTH_OF_TEMPERATURE or not re.fullmatch(r"\d+([.,]\d*)?|\.\d+", cell)):
        raise ValueError(f"has the temperature {cell[:20]!r}, which is not a number of 0 or more")
    return float(cell.replace(",", ".")) if cell else None


def write_answers(path: Path, answers: Iterable[PartyAnswer]) -> None:
    """Write a CSV file that `read_answers` takes."""
    write_answer_table(path, map(_row, answers))


def write_form(path: Path, questions: Iterable[tuple[str, PartyAnswer]]) -> None:
    """Write each prompt with its missing answer, to be filled in. A file that holds answers is not replaced."""
    earlier = records(read_table(path)) if path.is_file() and path.stat().st_size else []
    if any(record.get("answer") or record.get("reply") for record in earlier):
        raise CurateError(f"{path} already holds answers, so it is not replaced. Write the questions to another file.")
    write_answer_table(path, ({"key": answer.key, "prompt": prompt} | _row(answer) for prompt, answer in questions))


def _row(answer: PartyAnswer) -> dict[str, str]:
    return {
        "key": answer.key,
        "answer": "" if answer.outcome == MISSING else answer.outcome,
        "reply": answer.reply,
        "run": answer.run,
        **asdict(answer.condition),
        "temperature": "" if answer.temperature is None else f"{answer.temperature:g}",
        "order": " ".join(answer.order),
        "format_version": str(FORMAT_VERSION),
    }
