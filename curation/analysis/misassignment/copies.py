"""Trace the texts of a misplaced block to the rows that they were copied from."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from curation.analysis.misassignment.blocks import MisplacedBlock
from curation.analysis.misassignment.column import NOWHERE
from curation.analysis.misassignment.table import TextPlace
from curation.findings import CopiedRows

# These bound the work and the size of the evidence. In a larger block, only exact copies are traced.
_MAX_CELLS_FOR_NEAR_COPIES = 3000
_MAX_COMPARED_ROWS = 5000
_MAX_ROWS_IN_EVIDENCE = 500
_MIN_SHARE_TRACED = 0.5  # chosen by judgement
# Fixed by the name of the evidence's key, "pairs_above_0.95".
NEARLY_IDENTICAL = 0.95

_Originals = dict[TextPlace, int]


@dataclass(frozen=True)
class CopyTrace:
    """Where a block's texts come from. The *origin* is the group of rows that supplies most of them."""

    block: MisplacedBlock
    originals: _Originals
    """For each cell that is a copy, the position of the row that has the original in the same column."""
    origin_group: str
    """Empty in a table without groups."""

    def evidence(self) -> dict[str, Any]:
        """The trace as JSON, under the keys that a finding's evidence has for it."""
        table = self.block.table
        table.load([*self.block.run.positions, *self.originals.values()])
        from_origin = self._from_origin()
        exact = sum(table.text(at, name) == table.text(row, name) for (at, name), row in from_origin.items())
        row_pairs = [self._row_pair(*pair) for pair in self._paired_positions(from_origin)]
        similarities = [pair["similarity"] for pair in row_pairs]
        return {
            "origin": self._origin_name(from_origin),
            "origin_group": self.origin_group or None,
            "from_origin": len(from_origin),
            "exact": exact,
            "nearly": len(from_origin) - exact,
            "row_pairs": len(row_pairs),
            "pairs_above_0.95": sum(similarity > NEARLY_IDENTICAL for similarity in similarities),
            "mean_similarity": round(float(np.mean(similarities)), 3),
            "from_elsewhere": [
                {"key": table.row_name(at), "column": name, "from": table.row_name(row), "group": table.groups[row]}
                for (at, name), row in self.originals.items()
                if (at, name) not in from_origin
            ],
            "pairs": row_pairs[:_MAX_ROWS_IN_EVIDENCE],
        }

    def display(self) -> CopiedRows:
        from_origin, numbers = self._from_origin(), self.block.table.row_numbers
        pairs = [(int(numbers[copy]), int(numbers[original])) for copy, original in self._paired_positions(from_origin)]
        return CopiedRows(self._origin_name(from_origin), pairs)

    def _from_origin(self) -> _Originals:
        groups = self.block.table.groups
        return {place: row for place, row in self.originals.items() if groups[row] == self.origin_group}

    def _origin_name(self, from_origin: _Originals) -> str:
        """The origin's title if it is another group than the block's, and else its first and last row."""
        table = self.block.table
        groups = table.sheet.spec.groups
        if groups and self.origin_group != table.groups[self.block.run.start]:
            return groups.title(self.origin_group)
        return table.first_to_last(min(from_origin.values()), max(from_origin.values()))

    def _paired_positions(self, from_origin: _Originals) -> list[tuple[int, int]]:
        """Pair each row of the block with the row that most of its texts come from."""
        votes: dict[int, Counter[int]] = {}
        for (position, _), original in from_origin.items():
            votes.setdefault(position, Counter())[original] += 1
        return [
            (position, originals.most_common(1)[0][0])
            for position, originals in islice(votes.items(), _MAX_COMPARED_ROWS)
        ]

    def _row_pair(self, copy: int, original: int) -> dict[str, Any]:
        table = self.block.table
        by_column = {
            name: round(fuzz.ratio(table.text(copy, name), table.text(original, name)) / 100, 3)
            for name in self.block.column_names
        }
        return {
            "row": table.row_name(copy),
            "origin": table.row_name(original),
            "similarity": round(float(np.mean(list(by_column.values()))), 3),
            "columns": by_column,
        }


def trace_copies(block: MisplacedBlock) -> CopyTrace | None:
    """Return None if fewer than half of the block's cells are copies."""
    places, columns = block.places(), {column.name: column for column in block.columns}
    originals = {}
    for position, name in places:
        if len(places) <= _MAX_CELLS_FOR_NEAR_COPIES:
            original = columns[name].original_outside(block.run, position)
        else:
            original = int(columns[name].originals[position])
        if original != NOWHERE:
            originals[position, name] = original
    if len(originals) < _MIN_SHARE_TRACED * len(places):
        return None
    groups = Counter(block.table.groups[original] for original in originals.values())
    return CopyTrace(block, originals, groups.most_common(1)[0][0])
