"""Read a table of claims, whatever its columns and labels are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from curation.errors import CurateError
from curation.factcheck.records import Claim
from curation.hints import Hinted
from curation.responses.table import without_zero_decimals
from curation.spec.row_ids import numbers_in_source
from curation.tables import Table, first_named, header_key, texts
from curation.wording import excerpt

# The usual names of each field's column, likeliest first.
COLUMNS = {
    "id": ("id", "claim_id", "ex_id", "example_id", "uid", "key", "idx"),
    "claim": ("claim", "claim_text", "statement", "sentence", "text"),
    "label": ("label", "claim_label", "gold_label", "gold", "ground_truth", "truth", "veracity", "answer", "verdict"),
    "domain": ("domain", "category", "topic", "subject"),
    "difficulty": ("difficulty",),
    "verdict": ("verdict", "prediction", "predicted", "predicted_label", "pred"),
    "confidence": ("confidence", "conf", "probability", "prob", "p", "score"),
    "source_level": ("source_level", "level"),
    "cause": ("cause",),
}
_TRUE = "true t yes 1 supports supported support confirmed correct entailment wahr ja"
_FALSE = "false f no 0 refutes refuted refute incorrect contradiction falsch nein"
_TRUTH = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
# If a larger share of the labels are numbers other than 0 and 1, they number classes. Chosen by judgement.
_MOST_OTHER_NUMBERS = 0.1
_NO_LABEL = "(empty)"


@dataclass(frozen=True)
class Spellings:
    """The user's names for columns, by field, and for true and false, where the usual ones do not fit."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def parse(cls, columns: Sequence[str] = (), labels: Sequence[str] = ()) -> Self:
        """Read pairs such as "claim=sentence" and "pants on fire=false"."""
        by_field, meanings = {}, {}
        for pair in columns:
            name, _, column = pair.partition("=")
            if name not in COLUMNS or not column:
                message = f"{pair!r} is not of the form FIELD=COLUMN, where FIELD is one of {', '.join(COLUMNS)}."
                raise CurateError(Hinted(message, "column"))
            by_field[name] = column
        for pair in labels:
            spelling, _, meaning = pair.rpartition("=")
            if not spelling or meaning.lower() not in ("true", "false"):
                raise CurateError(Hinted(f"{pair!r} is not of the form SPELLING=true or SPELLING=false.", "label"))
            meanings[label_key(spelling)] = meaning.lower() == "true"
        return cls(by_field, meanings)

    def column(self, table: Table, name: str) -> str:
        """The table's column for a field, or ""."""
        given = [self.columns[name]] if name in self.columns else []
        # Claims and predictions may name their ids differently, so the usual names stay in force for `id`.
        usual = COLUMNS[name] if name == "id" or not given else ()
        return first_named(table.frame.columns, *given, *usual)

    def cells(self, table: Table, name: str, required: bool = False) -> list[str]:
        """A field's cells, with white space collapsed. They are all empty if the table lacks an optional field."""
        if column := self.column(table, name):
            return [" ".join((cell or "").split()) for cell in texts(table.frame[column])]
        if required:
            raise self.missing_column(table, name)
        return [""] * len(table.frame)

    def missing_column(self, table: Table, name: str) -> CurateError:
        wanted, present = self.columns.get(name, name), excerpt(", ".join(table.frame.columns), 200) or "none"
        message = f"{table.path or table.file} has no column {wanted!r} among {present}. Name it as {name}=COLUMN."
        return CurateError(Hinted(message, "column"))

    def truth(self, cell: str) -> bool | None:
        """What a label or a verdict means. None if it is neither true nor false."""
        return self.labels.get(label_key(cell), _TRUTH.get(label_key(cell)))


@dataclass(frozen=True)
class ClaimSet:
    table: Table
    claims: tuple[Claim, ...]
    rows: tuple[int, ...]
    """Each claim's position in the table."""
    ids: tuple[str, ...]
    """The id of every row, left out or not. A row without one goes by its row number in the source file."""
    left_out: Mapping[str, int]
    """How many rows have each label that is neither true nor false."""

    @property
    def other_labels(self) -> list[str]:
        """The labels in use that are neither true nor false. An empty cell is no label."""
        return [label for label in self.left_out if label != _NO_LABEL]


def label_key(cell: str) -> str:
    """A label without case, spaces and punctuation. A whole number keeps its sign."""
    plain = without_zero_decimals(unicodedata.normalize("NFKC", cell).strip().removesuffix("."))
    return plain if re.fullmatch(r"-?\d+", plain) else header_key(plain)


def read_claims(table: Table, spellings: Spellings) -> ClaimSet:
    """Read the rows that are labelled true or false, and count the others."""
    if table.frame.empty:
        raise CurateError(f"{table.path or table.file} holds no claims. It needs a row for each claim, with its label.")
    for name in ("id", "domain", "difficulty"):
        if name in spellings.columns and header_key(spellings.columns[name]) not in map(header_key, table.frame):
            raise spellings.missing_column(table, name)
    statements, labels = (spellings.cells(table, name, required=True) for name in ("claim", "label"))
    id_cells, domains, difficulties = (spellings.cells(table, name) for name in ("id", "domain", "difficulty"))
    ids = [without_zero_decimals(cell) or row for row, cell in zip(numbers_in_source(table), id_cells, strict=True)]
    truths = [spellings.truth(label) for label in labels]
    rows = [row for row, truth in enumerate(truths) if truth is not None]
    left_out = Counter(label or _NO_LABEL for label, truth in zip(labels, truths, strict=True) if truth is None)
    if not rows:
        raise _unclear_labels(table, labels, "no label means true or false")
    # Where classes are numbered 0, 1, 2, …, 0 is as often "supported" as "false".
    other_numbers = sum(count for label, count in left_out.items() if without_zero_decimals(label).isdecimal())
    numbered = all(without_zero_decimals(labels[row]).isdecimal() for row in rows)
    if not spellings.labels and numbered and other_numbers / len(labels) > _MOST_OTHER_NUMBERS:
        raise _unclear_labels(table, labels, "the labels are class numbers, and their meaning is not given")
    claims = [
        Claim(ids[row], statements[row], bool(truths[row]), domains[row], difficulties[row].lower()) for row in rows
    ]
    return ClaimSet(table, tuple(claims), tuple(rows), tuple(ids), dict(left_out.most_common()))


def _unclear_labels(table: Table, labels: Sequence[str], problem: str) -> CurateError:
    commonest = ", ".join(f"{excerpt(label, 30)!r} ({count:,})" for label, count in Counter(labels).most_common(8))
    remedy = "Say which is which, as SPELLING=true and SPELLING=false."
    return CurateError(Hinted(f"{table.path or table.file}: {problem}: {commonest}. {remedy}", "label"))
