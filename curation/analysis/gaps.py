"""Find the keys that a numbered sequence leaves out, such as A18 between A17 and A19."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.key_spans import KeySpans, merged, share_keys, spans_of_table
from curation.dataset import Dataset, Part, Sheet
from curation.spec.matching import numbered_keys
from curation.spec.model import Schema, TableSpec
from curation.tables import TEXT

_MAX_LISTED_KEYS = 1_000_000  # only limits the memory that is used

# The thresholds below were chosen by judgement, with the development sets in view.
# A prefix may stop short of its expected end by a tenth of its length, or by two numbers if that is more.
_SLACK_DIVISOR = 10
_MIN_SLACK = 2
_MAX_SLACK_AT_START = 4
# Prefixes have a common end if there are at least three, and at least half of them end at the same number.
_MIN_PREFIXES = 3
_MIN_SHARE_WITH_COMMON_END = 0.5
# Another file continues the same sequence if at least this share of its numbers is new.
_MIN_SHARE_OF_NEW_NUMBERS = 0.9
# A gap of up to three numbers is always reported. One of 20 or more never is if the next key ends in 00 or 01.
_MAX_SHORT_GAP = 3
_MIN_JUMP_TO_HUNDRED = 20
# Ids are sparse if they have three gaps and less than 80% of them are present, or ten gaps and less than 97%.
_SPARSE_GAPS_AND_DENSITY = ((3, 0.8), (10, 0.97))


Bounds = dict[str, tuple[int, int]]
"""For each prefix, the first and the last number that it should have."""


class _Gap(NamedTuple):
    prefix: str
    numbers: range
    width: int


class MissingKeys(NamedTuple):
    keys: list[str]
    gaps: int
    """The number of runs that they form."""

    def are_sparse(self, rows: int) -> bool:
        """True if so many numbers are left out that the table is a sample, or its ids were never complete."""
        density = rows / (rows + len(self.keys) or 1)
        return any(self.gaps >= gaps and density < max_density for gaps, max_density in _SPARSE_GAPS_AND_DENSITY)


def has_numbered_keys(sheet: Sheet) -> bool:
    return sheet.spec.sequence and sheet.spec.key in sheet.columns


def missing_keys(dataset: Dataset, shards: list[Sheet]) -> MissingKeys:
    """The keys that are absent from a table. `shards` are the files that the table is split into."""
    keys: list[str] = []
    gaps = 0
    for gap in _gaps_in_table(dataset, shards):
        if len(keys) >= _MAX_LISTED_KEYS:
            break
        keys += [f"{gap.prefix}{number:0{gap.width}d}" for number in gap.numbers]
        gaps += 1
    if keys:
        blank = {key for shard in shards for key in shard.scan(_keys_of_blank_cells)["key"]}
        keys = [key for key in keys if key not in blank]
    # A line of JSON that cannot be parsed has no key. Report nothing if such lines could account for every gap.
    return MissingKeys(keys, gaps) if len(keys) > sum(map(_broken_rows_without_key, shards)) else MissingKeys([], 0)


def without_sparse_sequences(dataset: Dataset, draft: Schema) -> Schema:
    """A declared sequence makes an error of every gap, so a draft declares none for ids that were never complete."""
    sparse: set[str] = set()
    for shards in dataset.shards:
        rows = sum(shard.rows for shard in shards)
        if all(map(has_numbered_keys, shards)) and missing_keys(dataset, shards).are_sparse(rows):
            sparse.update(shard.file for shard in shards)
    tables = (replace(one, sequence=False, first=1) if sparse.intersection(one.files) else one for one in draft.tables)
    return replace(draft, tables=tuple(tables))


def _gaps_in_table(dataset: Dataset, shards: list[Sheet]) -> Iterable[_Gap]:
    sheet = shards[0]
    spans = dataset.shared(spans_of_table, dataset, *shards)
    if declared_keys := sheet.spec.expected_keys():
        return _gaps(spans, _declared_bounds(declared_keys))
    bounds = _likely_bounds(spans, sheet.spec)
    # Other files can only fill gaps, so they are looked at only if there is one.
    if not any(_gaps(spans, bounds)):
        return []
    gaps = _gaps(_with_spans_of_other_files(dataset, sheet, spans), bounds)
    table_rows = sum(shard.rows for shard in shards)
    return (gap for gap in gaps if not _starts_new_block(gap.numbers, table_rows))


def _gaps(spans: KeySpans, bounds: Bounds) -> Iterator[_Gap]:
    """The numbers within the bounds that no span covers."""
    positions = spans.positions_by_prefix()
    for prefix, (low, high) in bounds.items():
        at = positions.get(prefix, slice(0))
        starts = np.maximum(np.append(low, spans.highs[at] + 1), low)
        stops = np.minimum(np.append(spans.lows[at], high + 1), high + 1)
        width, is_gap = int(spans.widths[at].max(initial=0)), starts < stops
        for start, stop in zip(starts[is_gap].tolist(), stops[is_gap].tolist(), strict=True):
            yield _Gap(prefix, range(start, stop), width)


def _starts_new_block(gap: range, table_rows: int) -> bool:
    """True if a gap starts a new numbering block (137 → 200), so no rows are lost.

    That holds for a gap that is longer than the whole table, and for a long one that ends at a round hundred.
    """
    if len(gap) > max(table_rows, _MAX_SHORT_GAP):
        return True
    return len(gap) >= _MIN_JUMP_TO_HUNDRED and gap.stop % 100 in (0, 1)


def _keys_of_blank_cells(part: Part) -> pd.DataFrame:
    """Each `key` that its row has lost, as 41 if a single row without a key stands between 40 and 42."""
    positions, prefixes, numbers, widths = part.numbered_keys
    steps = np.diff(numbers)
    is_filled_by_rows = (steps > 1) & (steps == np.diff(positions)) & (prefixes[1:] == prefixes[:-1])
    keys = [
        f"{prefixes[at]}{number:0{widths[at]}d}"
        for at in np.flatnonzero(is_filled_by_rows)
        for number in range(numbers[at] + 1, numbers[at + 1])
    ]
    return pd.DataFrame({"key": keys}, dtype=object)


def _broken_rows_without_key(sheet: Sheet) -> int:
    if not sheet.malformed:
        return 0
    keys = sheet.take([record.row for record in sheet.malformed], [sheet.spec.key])
    return int(keys.isna().to_numpy().sum())


def _declared_bounds(keys: Iterable[str]) -> Bounds:
    _, prefixes, numbers, _ = numbered_keys(pd.Series(list(keys), dtype=TEXT))
    bounds: Bounds = {}
    for prefix, number in zip(prefixes, numbers.tolist(), strict=True):
        low, high = bounds.get(prefix, (number, number))
        bounds[prefix] = min(low, number), max(high, number)
    return bounds


def _likely_bounds(spans: KeySpans, spec: TableSpec) -> Bounds:
    """The first and last number of each prefix, widened where it falls just short of the other prefixes.

    If A, B and C run from 1 to 20 and D from 2 to 19, then D is also expected to run from 1 to 20.
    """
    positions = spans.positions_by_prefix()
    if spec.groups and spec.groups.size:
        return dict.fromkeys(positions, (spec.first, spec.first + spec.groups.size - 1))
    bounds = {prefix: (int(spans.lows[at][0]), int(spans.highs[at][-1])) for prefix, at in positions.items()}
    # Keys that seem to start at 2 have more likely lost their first row.
    first = 1 if spec.inferred and spec.first == 2 else spec.first
    common_end = _common_end([high for _, high in bounds.values()])
    for prefix, (low, high) in bounds.items():
        slack = max(_MIN_SLACK, (high - low) // _SLACK_DIVISOR)
        starts_late = first <= low <= first + min(slack, _MAX_SLACK_AT_START)
        ends_early = common_end - slack <= high <= common_end
        bounds[prefix] = first if starts_late else low, common_end if ends_early else high
    return bounds


def _common_end(last_numbers: list[int]) -> int:
    """The number at which many of the prefixes end, or -1."""
    if len(last_numbers) < _MIN_PREFIXES:
        return -1
    prefixes, end = max((prefixes, end) for end, prefixes in Counter(last_numbers).items())
    return end if prefixes >= _MIN_SHARE_WITH_COMMON_END * len(last_numbers) else -1


def _with_spans_of_other_files(dataset: Dataset, sheet: Sheet, spans: KeySpans) -> KeySpans:
    """Add the spans of the files that share one sequence with this one, as a training and a test split may."""
    # Keys that run unbroken from 0 or 1 are a sequence of their own.
    if len(spans.lows) == 1 and spans.lows[0] <= 1:
        return spans
    with_own_keys, with_shared_keys = dataset.shared(_spans_of_tables_with_key, dataset, sheet.spec.key)
    for other in with_shared_keys:
        together = merged(spans, other)
        if together.key_count - spans.key_count >= _MIN_SHARE_OF_NEW_NUMBERS * other.key_count:
            spans = together
    return merged(spans, *with_own_keys)


def _spans_of_tables_with_key(dataset: Dataset, key: str) -> tuple[list[KeySpans], list[KeySpans]]:
    """The spans of the tables with this key column, as two lists.

    The first is for the tables that share no key with another. They continue any sequence, so they are merged into
    one entry. The second has the spans of each other table, without repeats. These must be compared one by one.
    """
    tables = [shards for shards in dataset.shards if shards[0].spec.key == key and key in shards[0].columns]
    all_spans = [dataset.shared(spans_of_table, dataset, *shards) for shards in tables]
    is_shared = share_keys(all_spans)
    own = [spans for spans, shared in zip(all_spans, is_shared, strict=True) if not shared]
    different = {tuple(map(tuple, spans)): spans for spans in compress(all_spans, is_shared)}
    return [merged(*own)] if own else [], list(different.values())
