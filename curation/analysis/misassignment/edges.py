"""Settle where a run begins and ends. The ranks alone leave that uncertain by a row or two."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from curation.analysis.misassignment.column import NOWHERE, DependentColumn
from curation.analysis.misassignment.runs import UNSHIFTED, MisplacedRun

# See the package for where these numbers came from. A row with such log odds of being in place is not added to a run:
_FITS_DESPITE_SHIFT = 2
_FITS_DESPITE_GROUP = 3
_SAMPLED_ROWS = 8
_MIN_SHARE_COPIED = 0.5
_MIN_SHARE_OF_GROUP = 0.8
_MAX_ROWS_BEYOND_GROUP = 2


def with_exact_edges(run: MisplacedRun, columns: Sequence[DependentColumn], groups: pd.Categorical) -> MisplacedRun:
    """`columns` are those that the run is in, and `groups` has the group of each position."""
    if run.shift == UNSHIFTED:
        run = _fitted_to_copies(run, columns, len(groups))
    else:
        run = _with_vacated_rows(run, columns, len(groups))
    return _fitted_to_group(run, columns, groups)


def _with_vacated_rows(run: MisplacedRun, columns: Sequence[DependentColumn], row_count: int) -> MisplacedRun:
    """Add the rows at one end whose texts moved into the run. They hold a wrong text now, unless they kept a copy."""
    for _ in range(abs(run.shift)):
        vacated = run.stop if run.shift > 0 else run.start - 1
        moved_to = vacated - run.shift
        if not (0 <= vacated < row_count and 0 <= moved_to < row_count):
            break
        kept_a_copy = any(column.originals[moved_to] == vacated for column in columns)
        if kept_a_copy or _own_odds(columns, vacated) >= _FITS_DESPITE_SHIFT:
            break
        run = replace(run, start=min(run.start, vacated), stop=max(run.stop, vacated + 1))
    return run


def _fitted_to_copies(run: MisplacedRun, columns: Sequence[DependentColumn], row_count: int) -> MisplacedRun:
    """If the run is mostly copies, make it begin and end where the copies do."""

    def is_copied(position: int) -> bool:
        """True if most texts of this row have an original outside the run."""
        originals = [column.original_outside(run, position) for column in columns if column.has_text[position]]
        return sum(original != NOWHERE for original in originals) > _MIN_SHARE_COPIED * len(originals)

    sample = run.positions[:: max(1, run.size // _SAMPLED_ROWS)]
    if np.mean([is_copied(position) for position in sample]) < _MIN_SHARE_COPIED:
        return run
    start, stop = run.start, run.stop
    while start < stop - 1 and not is_copied(start):
        start += 1
    while stop > start + 1 and not is_copied(stop - 1):
        stop -= 1
    while start > 0 and is_copied(start - 1):
        start -= 1
    while stop < row_count and is_copied(stop):
        stop += 1
    return replace(run, start=start, stop=stop)


def _fitted_to_group(run: MisplacedRun, columns: Sequence[DependentColumn], groups: pd.Categorical) -> MisplacedRun:
    """If the run is nearly one whole group, make it exactly that, unless a row that it would gain clearly fits."""
    members = np.flatnonzero(groups == groups[(run.start + run.stop) // 2])
    start, stop = int(members[0]), int(members[-1]) + 1
    rows_inside = min(run.stop, stop) - max(run.start, start)
    rows_beyond = max(start - run.start, run.stop - stop)
    if rows_inside < _MIN_SHARE_OF_GROUP * (stop - start) or rows_beyond > _MAX_ROWS_BEYOND_GROUP:
        return run
    gained = [*range(start, run.start), *range(run.stop, stop)]
    if any(_own_odds(columns, position) >= _FITS_DESPITE_GROUP for position in gained):
        return run
    return replace(run, start=start, stop=stop)


def _own_odds(columns: Sequence[DependentColumn], position: int) -> float:
    """The mean log odds that the texts of this row are in place."""
    return float(np.mean([column.own_odds[position] for column in columns]))
