"""A run of one table's rows, with the derived forms that rules share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.spec.matching import row_keys
from curation.spec.model import TableSpec
from curation.tables import TEXT, Table, texts
from curation.text import cells as look
from curation.text.choices import Choices, chosen, inline_choices, letter, listed_choices
from curation.text.normalise import arrow, folded, squeezed
from curation.text.shingles import mixed

T = TypeVar("T")
_TELLING_COLUMNS = 4


def hashed(cells: pd.Series) -> np.ndarray:
    """A 64-bit hash of each text, the same in every process. A null counts as empty."""
    array = arrow(cells).fill_null("")
    _, offsets, data = array.buffers()
    starts = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    lengths = np.diff(starts).astype(np.uint64)
    short = lengths < 8
    hashes = np.empty(len(array), np.uint64)
    if short.any():
        # Most keys and labels fit in one word with their length, and need no Python string.
        content = np.append(np.frombuffer(data, np.uint8)[starts[0] : starts[-1]], np.zeros(8, np.uint8))
        words = np.ndarray(len(content) - 7, "<u8", content, strides=1)[starts[:-1][short] - starts[0]]
        own = words & ((np.uint64(1) << lengths[short] * np.uint64(8)) - np.uint64(1))
        hashes[short] = mixed(mixed(own | (lengths[short] + np.uint64(1)) << np.uint64(56)))
    hashes[~short] = pd.util.hash_array(array.filter(~short).to_numpy(zero_copy_only=False), categorize=False)
    return hashes


def combined(hashes: Sequence[np.ndarray]) -> np.ndarray:
    total = np.zeros(len(hashes[0]), np.uint64)
    for column in hashes:
        total = mixed(total + np.uint64(1)) ^ column
    return total


@dataclass(eq=False)
class Part:
    table: Table
    spec: TableSpec
    sheet: int
    """The table's position in its dataset."""
    _kept: dict[Any, Any] = field(default_factory=dict)

    def shared(self, key: Any, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The well-formed rows. A broken record is one finding, not one for each cell that it displaces."""
        broken = [record.row for record in self.table.malformed]
        return self.table.frame.drop(index=broken) if broken else self.table.frame

    def present(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self.frame]

    def blank(self, column: str) -> pd.Series:
        return self.shared(("blank", column), lambda: look.is_blank(self.frame[column]))

    def placeholders(self, column: str) -> pd.Series:
        return self.shared(("stand-in", column), lambda: look.is_placeholder(self.frame[column]))

    def filled(self, column: str) -> pd.Series:
        """The cells that hold a real value."""
        absent = self.blank(column) | self.placeholders(column)
        return self.frame[column][~absent] if absent.any() else self.frame[column]

    def folded_hash(self, column: str) -> np.ndarray:
        return self.shared(("folded", column), lambda: hashed(folded(self.frame[column])))

    @cached_property
    def keys(self) -> pd.Series | None:
        """The key of every row, broken ones included."""
        return row_keys(self.table.frame, self.spec)

    @cached_property
    def groups(self) -> pd.Series:
        if self.spec.groups and self.spec.groups.column in self.frame:
            return self.frame[self.spec.groups.column].str.strip().fillna("")
        return pd.Series("", self.frame.index, TEXT)

    @cached_property
    def splits(self) -> pd.Series:
        if columns := self.present(self.spec.with_role("split")):
            return self.frame[columns[0]].str.strip().str.lower().fillna("")
        return pd.Series(self.spec.split, self.frame.index, TEXT)

    @cached_property
    def choice_columns(self) -> list[str]:
        return self.present(self.spec.with_role("choices", "choice") or [self.spec.inline_choices])

    @cached_property
    def choices(self) -> list[Choices | None]:
        """Each row's choices; None where a list cannot be read."""
        cells = [texts(self.frame[name]) for name in self.choice_columns]
        if self.spec.with_role("choice"):
            rows = zip(*cells, strict=True)
            return [[(letter(at), text or "") for at, text in enumerate(_to_last(row))] for row in rows]
        parse = listed_choices if self.spec.with_role("choices") else inline_choices
        return [parse(cell) if cell else [] for cell in cells[0]]

    @cached_property
    def picks(self) -> list[int | None]:
        """The position of each row's answer among its choices."""
        columns = self.present(self.spec.with_role("answer"))
        if not columns:
            return [None] * len(self.frame)
        forms = [self.spec.answer_form] if self.spec.answer_form else ["text", "letter", "index0"]
        # A choice written out names it as well as its letter does; a number could be either.
        forms += ["text"] if self.spec.answer_form == "letter" else []
        return [
            next((pick for form in forms if (pick := chosen(answer or "", choices or [], form)) is not None), None)
            for answer, choices in zip(texts(self.frame[columns[0]]), self.choices, strict=True)
        ]

    @cached_property
    def item_columns(self) -> list[str]:
        return self.present(self.spec.with_role("item"))

    @cached_property
    def choice_hash(self) -> np.ndarray:
        """The choices in any order. Case is kept, since it can be all that tells two formulas apart."""
        if not self.choice_columns or self.spec.inline_choices:
            return np.zeros(len(self.frame), np.uint64)
        return hashed(squeezed(self._series(["\x01".join(sorted(t for _, t in row or [])) for row in self.choices])))

    @cached_property
    def items(self) -> pd.Series:
        """A hash of what a model would be shown, for each row that shows anything."""
        columns = self.item_columns
        if not columns and not self.choice_columns:
            # With no text to go by, whole rows are compared; a few codes and labels repeat by nature.
            columns = [name for name in self.frame if name != self.spec.key]
            if len(columns) < _TELLING_COLUMNS:
                columns = list(self.frame)
                if self.keys is None:
                    return pd.Series([], dtype=np.uint64)
            return pd.Series(combined([hashed(self.frame[name]) for name in columns]), self.frame.index)
        hashes = pd.Series(combined([*map(self.folded_hash, columns), self.choice_hash]), self.frame.index)
        empty = [self.blank(name) | self.placeholders(name) for name in columns]
        return hashes[~np.logical_and.reduce(empty)] if empty else hashes

    @cached_property
    def label_columns(self) -> list[str]:
        return self.present(self.spec.with_role("label", "position", "answer"))

    @cached_property
    def labels(self) -> pd.Series:
        """A hash of each row's label, whatever its spelling or its choice's position; 0 where it has none."""
        if not self.label_columns:
            return pd.Series(np.zeros(len(self.frame), np.uint64), self.frame.index)
        hashes = combined([hashed(self._label(name)) for name in self.label_columns])
        hashes[np.logical_and.reduce([self.blank(name) for name in self.label_columns])] = 0
        return pd.Series(hashes, self.frame.index)

    def _label(self, column: str) -> pd.Series:
        cells = self.frame[column]
        if self.choice_columns and self.spec.columns[column].role == "answer":
            rows = zip(texts(cells), self.choices, self.picks, strict=True)
            return squeezed(self._series([cell if at is None or not row else row[at][1] for cell, row, at in rows]))
        if self.spec.columns[column].type == "text":
            # Worked solutions differ in wording; where they end in a marked result, that is the label.
            result = cells.str.replace(
                r"(?s)^.*(?:####|\\boxed|[Tt]he answer is) ?([^\n]{1,40})\s*$", r"\1", regex=True
            )
            return folded(result.where(result.str.len() <= 80, "…"))
        codes, values = pd.factorize(look.whole_numbers(cells).fillna(""))
        spelled = [look.spelling(value.replace(",", "") if value[:1].isdigit() else value) for value in values]
        return self._series(np.array(spelled, object)[codes])

    def _series(self, values: Any) -> pd.Series:
        return pd.Series(values, self.frame.index, TEXT)


def _to_last(cells: Sequence[str | None]) -> Sequence[str | None]:
    """Without the empty columns of a question that has fewer choices than others."""
    return cells[: max((at for at, cell in enumerate(cells, 1) if cell and cell.strip()), default=0)]
