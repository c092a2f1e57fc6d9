"""Work on many small tables at once.

A call to pandas or Arrow takes about as long for 20 cells as for 2,000, and Arrow compiles a pattern anew each time.
So small tables of one kind form a *batch*. What can be computed row by row is computed once for the batch, when the
first of its tables asks for it, and each table gets its own rows of the result.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from curation.text.arrow import contiguous_array

Member = TypeVar("Member")
Joined = TypeVar("Joined")
T = TypeVar("T")

MAX_ROWS_OF_MEMBER = 1000
"""In a larger table, the work on its rows outweighs the fixed cost of the calls. Chosen by judgement."""
_MAX_ROWS = 50_000  # A batch is closed at this size, which bounds its temporary results.


@dataclass(eq=False)
class Batch(Generic[Joined]):
    """Small tables, or one column of each, joined end to end."""

    join: Callable[[], Joined]
    _results: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def joined(self) -> Joined:
        return self.join()

    def result(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return `function(joined, *arguments)`, which runs only once."""
        key = (function, *arguments)
        if key not in self._results:
            self._results[key] = function(self.joined, *arguments)
        return self._results[key]


@dataclass(frozen=True)
class PlaceInBatch(Generic[Joined]):
    """Where one table stands in its batch."""

    batch: Batch[Joined]
    rows: slice

    def each(self, function: Callable[..., Any], *arguments: Hashable) -> np.ndarray:
        """This table's share of the result of a function that gives one value for each row of the batch."""
        return self.batch.result(_as_array, function, *arguments)[self.rows]


def _as_array(joined: Any, function: Callable[..., Any], *arguments: Hashable) -> np.ndarray:
    return np.asarray(function(joined, *arguments))


def in_batches(
    members: Sequence[Member],
    rows_of: Callable[[Member], int],
    kind_of: Callable[[Member], Hashable],
    join: Callable[[list[Member]], Joined],
) -> list[tuple[Member, PlaceInBatch[Joined]]]:
    """Give a place in a batch to each small member that has others of its kind. Nothing is joined until it is used."""
    groups_by_kind: dict[Hashable, list[list[Member]]] = {}
    rows_in_last_group: dict[Hashable, int] = {}
    for member in members:
        if 0 < (rows := rows_of(member)) <= MAX_ROWS_OF_MEMBER:
            kind = kind_of(member)
            if rows_in_last_group.get(kind, _MAX_ROWS) >= _MAX_ROWS:
                groups_by_kind.setdefault(kind, []).append([])
                rows_in_last_group[kind] = 0
            groups_by_kind[kind][-1].append(member)
            rows_in_last_group[kind] += rows
    places = []
    for group in (group for groups in groups_by_kind.values() for group in groups if len(group) > 1):
        batch = Batch(partial(join, group))
        bounds = pairwise([0, *accumulate(map(rows_of, group))])
        for member, (start, stop) in zip(group, bounds, strict=True):
            places.append((member, PlaceInBatch(batch, slice(start, stop))))
    return places


def joined_cells(columns: Sequence[pd.Series]) -> pa.Array:
    """Join columns of text into one array. pandas would keep a chunk for each."""
    return pa.concat_arrays(list(map(contiguous_array, columns)))
