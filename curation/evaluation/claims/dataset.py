"""Read a table of claims and a table of predictions, whatever their columns and labels are called."""

import hashlib
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from curation.errors import CurateError
from curation.factcheck.records import (
    CLAIM_COLUMNS,
    LABEL_COLUMNS,
    NO_PREDICTION,
    UNDECIDED,
    Claim,
    Prediction,
    Verdict,
    abstention,
)
from curation.tables import Table, header_key, read_table, texts
from curation.text.normalise import folded
from curation.wording import excerpt, listing

# The names that each field goes by, likeliest first.
COLUMNS = {
    "id": ("id", "claim_id", "ex_id", "example_id", "uid", "key", "idx"),
    "claim": CLAIM_COLUMNS,
    "label": LABEL_COLUMNS,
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
_NULLS = ("na", "n/a", "nan", "null", "none")
_ABSTAINS = re.compile(r"uncertain|abst(ain(ed)?|ention)|un(known|sure|verifiable)|neutral|nei|notenough(info|evid)\w*")


@dataclass(frozen=True)
class Spellings:
    """What the user calls the fields and the labels, where the usual names do not fit."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def parse(cls, columns: Sequence[str] = (), labels: Sequence[str] = ()) -> "Spellings":
        named, meanings = {}, {}
        for pair in columns:
            name, _, column = pair.partition("=")
            if name not in COLUMNS or not column:
                raise CurateError(f"--column {pair}: write FIELD=COLUMN, where FIELD is one of {', '.join(COLUMNS)}")
            named[name] = column
        for pair in labels:
            spelling, _, meaning = pair.rpartition("=")
            if not spelling or meaning.lower() not in ("true", "false"):
                raise CurateError(f"--label {pair}: write SPELLING=true or SPELLING=false")
            meanings[_spelling(spelling)] = meaning.lower() == "true"
        return cls(named, meanings)

    def column(self, table: Table, name: str) -> str | None:
        present = {header_key(column): column for column in reversed(table.frame.columns)}
        # The two tables may spell `id` differently, so the usual names stay in force for it.
        usual = COLUMNS[name] if name == "id" or name not in self.columns else ()
        wanted = [self.columns[name], *usual] if name in self.columns else usual
        return next((present[key] for key in map(header_key, wanted) if key in present), None)

    def cells(self, table: Table, name: str, required: bool = False) -> list[str]:
        if column := self.column(table, name):
            return [" ".join((cell or "").split()) for cell in texts(table.frame[column])]
        if required:
            raise self.missing(table, name)
        return [""] * len(table.frame)

    def missing(self, table: Table, name: str) -> CurateError:
        return CurateError(
            f"{table.path or table.file}: no column {self.columns.get(name, name)!r} among "
            f"{excerpt(', '.join(table.frame.columns), 200) or 'none'}. Name it with --column {name}=COLUMN"
        )

    def truth(self, cell: str) -> bool | None:
        spelling = _spelling(cell)
        return self.labels.get(spelling, _TRUTH.get(spelling))


@dataclass(frozen=True)
class ClaimSet:
    table: Table
    claims: tuple[Claim, ...]
    rows: tuple[int, ...]
    """Each claim's position in the table."""
    ids: tuple[str, ...]
    """The id of every row, left out or not."""
    left_out: Mapping[str, int]
    """How many rows have each label that is neither true nor false."""


def _plain(cell: str) -> str:
    """`7.0` is what a spreadsheet or a column with gaps makes of `7`."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip())


def _spelling(cell: str) -> str:
    plain = _plain(unicodedata.normalize("NFKC", cell).strip().removesuffix("."))
    return plain if re.fullmatch(r"-?\d+", plain) else header_key(plain)


def _ids(table: Table, spellings: Spellings) -> list[str]:
    """Rows without an id go by their number."""
    return [_plain(cell) or str(row) for row, cell in zip(table.frame.index, spellings.cells(table, "id"), strict=True)]


def read_claims(table: Table, spellings: Spellings) -> ClaimSet:
    place = table.path or table.file
    if table.frame.empty:
        raise CurateError(f"{place}: holds no claims")
    columns = {header_key(column) for column in table.frame.columns}
    for name in ("id", "domain", "difficulty"):
        if name in spellings.columns and header_key(spellings.columns[name]) not in columns:
            raise spellings.missing(table, name)
    statements, labels = (spellings.cells(table, name, required=True) for name in ("claim", "label"))
    ids, domains, difficulties = _ids(table, spellings), *(spellings.cells(table, n) for n in ("domain", "difficulty"))
    truths = [spellings.truth(label) for label in labels]
    rows = [row for row, truth in enumerate(truths) if truth is not None]
    left_out = Counter(label or "(empty)" for label, truth in zip(labels, truths, strict=True) if truth is None)
    found = ", ".join(f"{excerpt(label, 30)!r} ({count:,})" for label, count in Counter(labels).most_common(8))
    advice = "Say which is which with --label SPELLING=true and --label SPELLING=false"
    if not rows:
        raise CurateError(f"{place}: no label means true or false: {found}. {advice}")
    # Where classes are numbered 0, 1, 2, …, 0 is as often "supported" as "false".
    numbered = sum(count for label, count in left_out.items() if _plain(label).isdecimal())
    if not spellings.labels and numbered > len(labels) / 10 and all(_plain(labels[row]).isdecimal() for row in rows):
        raise CurateError(f"{place}: the labels are class numbers, whose meaning it does not give: {found}. {advice}")
    claims = [
        Claim(ids[row], statements[row], bool(truths[row]), domains[row], difficulties[row].lower()) for row in rows
    ]
    return ClaimSet(table, tuple(claims), tuple(rows), tuple(ids), dict(left_out.most_common()))


def read_predictions(
    path: Path, sets: Sequence[ClaimSet], spellings: Spellings
) -> tuple[list[list[Prediction]], list[str]]:
    """For each set, a prediction for every claim; and notes on whatever did not join."""
    table = read_table(path)
    if table.malformed:
        raise CurateError(f"{path}: line {table.malformed[0].line}: {table.malformed[0].cause}")
    if table.frame.empty:
        raise CurateError(f"{path}: holds no predictions")
    ids = [_plain(cell) for cell in spellings.cells(table, "id", required=True)]
    verdicts, confidences = (spellings.cells(table, name, required=True) for name in ("verdict", "confidence"))
    confidences = ["" if cell.lower() in _NULLS else cell for cell in confidences]
    levels, causes = (spellings.cells(table, name) for name in ("source_level", "cause"))
    by_id: dict[str, list[Prediction]] = defaultdict(list)
    for row, name, *cells in zip(table.frame.index, ids, verdicts, confidences, levels, causes, strict=True):
        by_id[name].append(_prediction(f"{path}: row {row} (id {excerpt(name, 40) or 'missing'})", spellings, *cells))

    known = [name for one in sets for name in one.ids]
    if not by_id.keys() & set(known):
        raise CurateError(f"{path}: none of its ids ({excerpt(ids[0])!r}, …) is a claim's ({excerpt(known[0])!r}, …)")
    joined = [_join(path, one, by_id) for one in sets]
    absent = [claim.id for one in sets for claim in one.claims if claim.id not in by_id]
    unknown = list(by_id.keys() - set(known))
    notes = [
        f"{what}: {len(names):,} ({excerpt(listing(sorted(names)))})."
        for what, names in (
            ("Claims with no prediction, which count as abstentions", absent),
            ("Predictions for no known claim, which are not scored", unknown),
            ("Abstentions with no confidence, taken as 0", [n for n, c in zip(ids, confidences, strict=True) if not c]),
        )
        if names
    ]
    return joined, notes


def _join(path: Path, claims: ClaimSet, by_id: Mapping[str, list[Prediction]]) -> list[Prediction]:
    """An id that several claims share takes its predictions in order."""
    scored, everywhere = defaultdict(list), defaultdict(list)
    for row in claims.rows:
        scored[claims.ids[row]].append(row)
    for row, name in enumerate(claims.ids):
        everywhere[name].append(row)
    by_row: dict[int, Prediction] = {}
    for name, rows in scored.items():
        given = by_id.get(name, [abstention(NO_PREDICTION)])
        if len(set(given)) == 1:
            by_row |= dict.fromkeys(rows, given[0])
        elif len(given) in (len(rows), len(everywhere[name])):
            by_row |= zip(rows if len(given) == len(rows) else everywhere[name], given, strict=True)
        else:
            raise CurateError(f"{path}: id {excerpt(name)} has {len(given)} predictions that differ; keep one a claim")
    return [by_row[row] for row in claims.rows]


def _prediction(place: str, spellings: Spellings, word: str, number: str, level: str, cause: str) -> Prediction:
    truth = spellings.truth(word)
    if truth is None and not _ABSTAINS.fullmatch(_spelling(word)):
        raise CurateError(f"{place}: the verdict {excerpt(word, 40)!r} is not confirmed, refuted or uncertain")
    verdict: Verdict = "uncertain" if truth is None else "confirmed" if truth else "refuted"
    if truth is not None and not number:
        raise CurateError(f"{place}: the verdict has no confidence")
    confidence = _confidence(place, number) if number else 0.0
    known = re.fullmatch(r"L?([1-5])(\W.*)?", level, re.IGNORECASE)
    level = f"L{known[1]}" if known else level
    return Prediction(verdict, confidence, level, cause=(cause or UNDECIDED) if truth is None else "")


def _confidence(place: str, cell: str) -> float:
    """A value outside [0, 1] is refused: clipping or rescaling it would change three of the metrics in silence."""
    try:
        value = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise CurateError(f"{place}: the confidence {excerpt(cell, 40)!r} is not a number")
    if not -1e-9 <= value <= 1 + 1e-9:  # a sum of floats may miss by a rounding error
        hint = f"; if it is a percentage, write {cell}% or {value / 100:g}" if 2 <= value <= 100 else ""
        raise CurateError(f"{place}: the confidence {cell} is outside [0, 1]{hint}")
    return min(max(value, 0.0), 1.0)


def wordings(claims: Sequence[Claim]) -> list[str]:
    """Each claim without case, spaces and punctuation, so that repeats are equal."""
    return list(folded(pd.Series([claim.text for claim in claims], dtype="str")))


def in_share(claims: Sequence[Claim], share: float) -> list[bool]:
    """A split by a hash of the wording: the same in any row order, and with all repeats of a claim on one side."""
    return [int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) < share * 2**64 for text in wordings(claims)]
