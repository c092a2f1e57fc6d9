"""The raw and the released data as two sides, each of which knows its rows' counterparts on the other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.responses.graded_tables import grader_of
from curation.analysis.responses.item_index import NO_ROW, ItemIndex, item_index
from curation.dataset import Dataset
from curation.repair.ledger import Entry, row_ids_after
from curation.shapes.grading import ClassGrader

_MIN_ROWS_OF_RENAMED_CLASS = 3  # chosen by judgement; fewer are single corrections


class Placed(NamedTuple):
    """Responses on one side: the text of each, its row or `NO_ROW`, and its reading there."""

    texts: np.ndarray
    rows: np.ndarray
    readings: np.ndarray

    def or_else(self, is_taken: np.ndarray, other: "Placed") -> "Placed":
        """These where `is_taken`, and otherwise the other's."""
        return Placed(*(np.where(is_taken, own, others) for own, others in zip(self, other, strict=True)))


@dataclass(frozen=True)
class LedgerSide:
    """Its arrays have an entry for each row, as `index` numbers them."""

    index: ItemIndex
    other_index: ItemIndex
    counterparts: np.ndarray
    """The same row on the other side, or `NO_ROW`."""
    is_reworded: np.ndarray

    def carried(self, placed: Placed) -> Placed:
        """The same responses on the other side."""
        has_row = placed.rows != NO_ROW
        rows, readings = np.where(has_row, self.counterparts[placed.rows], NO_ROW), placed.readings.copy()
        is_edited = self.is_reworded | self.has_other_answer
        for at in np.flatnonzero((rows != NO_ROW) & is_edited[placed.rows] & (readings != "")):
            (grader, position), other = self.index.graders[placed.rows[at]], self.other_index.graders[rows[at]]
            readings[at] = grader.carried_to(position, readings[at], placed.texts[at], *other)
        return Placed(placed.texts, rows, readings)

    @cached_property
    def has_other_answer(self) -> np.ndarray:
        """True for the rows whose counterpart has other right readings."""
        rows = zip(self.index.right, self.counterparts.tolist(), strict=True)
        return np.array([other != NO_ROW and right != self.other_index.right[other] for right, other in rows], bool)

    def renamed(self, placed: Placed) -> Placed:
        """Give a class that only the other side has the name that its rows have on this one, or else none."""
        readings = pd.Series(placed.readings, dtype=object).replace(dict(self._names_of_other_classes))
        tables, _ = self.index.places(placed.rows)
        for number, grader in enumerate(map(grader_of, self.index.parts)):
            if isinstance(grader, ClassGrader):
                readings[(tables == number) & ~readings.isin(list(grader.spellings))] = ""
        return placed._replace(readings=readings.to_numpy())

    @cached_property
    def _names_of_other_classes(self) -> Mapping[str, str]:
        """For each class that only the other side has, the one that most of its rows have here."""
        own, others = _classes(self.index), _classes(self.other_index)
        has_counterpart = self.counterparts != NO_ROW
        pairs = pd.DataFrame({"own": own[has_counterpart], "other": others[self.counterparts[has_counterpart]]})
        sizes = pairs[(pairs != "").all(axis=1) & ~pairs["other"].isin(set(own))].value_counts()
        is_most = 2 * sizes > sizes.groupby("other").transform("sum")
        return {other: name for name, other in sizes.index[is_most & (sizes >= _MIN_ROWS_OF_RENAMED_CLASS)]}

    def are_right(self, placed: Placed, chosen: np.ndarray) -> np.ndarray:
        responses = zip(placed.rows[chosen].tolist(), placed.readings[chosen], strict=True)
        return np.array([row != NO_ROW and reading in self.index.right[row] for row, reading in responses], bool)

    def are_whole_tables(self, distinct_rows: np.ndarray) -> bool:
        shares = self.index.shares_of_tables(distinct_rows)
        return bool((shares[shares > 0] == 1).all())


def ledger_sides(raw: Dataset, released: Dataset, ledger: Sequence[Entry]) -> tuple[LedgerSide, LedgerSide]:
    """The side before the ledger, and that after it."""
    raw_index, index = item_index(raw), item_index(released)
    raw_rows, rows = _rows_in_source(raw_index, raw, ()), _rows_in_source(index, raw, ledger)
    shown = {part.table.file: {*part.item_columns, *part.choice_columns} for part in raw_index.parts}
    reworded = [(entry.file, entry.row) for entry in ledger if entry.row and entry.column in shown.get(entry.file, ())]
    return (
        LedgerSide(raw_index, index, rows.get_indexer(raw_rows), raw_rows.isin(reworded)),
        LedgerSide(index, raw_index, raw_rows.get_indexer(rows), rows.isin(reworded)),
    )


def _rows_in_source(index: ItemIndex, raw: Dataset, ledger: Sequence[Entry]) -> pd.MultiIndex:
    """The file of each row, and the number that it had there before this ledger. That of an added row is negative."""
    rows = []
    for part in index.parts:
        file = part.table.file
        numbers = row_ids_after([entry for entry in ledger if entry.file == file], raw.by_file[file].rows)
        rows += [(file, numbers[row - 1]) for row in part.frame.index]
    return pd.MultiIndex.from_tuples(rows)


def _classes(index: ItemIndex) -> np.ndarray:
    """The class of each row, or "" where the answer is of another kind."""
    is_class = (isinstance(grader, ClassGrader) for grader, _ in index.graders)
    classes = [min(right, default="") if is_so else "" for right, is_so in zip(index.right, is_class, strict=True)]
    return np.array(classes, object)
