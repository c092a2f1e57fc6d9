"""The keys that a numbered sequence leaves out."""

import numpy as np
import pandas as pd

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.part import combined, hashed
from curation.spec.matching import numbered
from curation.tables import TEXT

_MOST_LISTED = 1_000_000


def _spans(frame: pd.DataFrame) -> pd.DataFrame:
    """Merge spans of numbers that touch or overlap under one prefix."""
    frame = frame.sort_values(["prefix", "low"], ignore_index=True)
    reach = frame.groupby("prefix")["high"].cummax().shift(fill_value=-2)
    starts = (frame["prefix"] != frame["prefix"].shift()).fillna(True).astype(bool) | (frame["low"] > reach + 1)
    columns = {"prefix": "first", "low": "min", "high": "max", "width": "max"}
    return frame.groupby(starts.cumsum()).agg(columns).reset_index(drop=True)


def _numbers(part: Part) -> pd.DataFrame:
    assert part.keys is not None
    found = numbered(part.keys.dropna())
    spans = _spans(found.assign(low=found["number"], high=found["number"]))
    return spans.assign(hash=combined([hashed(spans["prefix"]), (spans["low"].to_numpy() >> 16).astype(np.uint64)]))


def held(dataset: Dataset, *shards: Sheet) -> pd.DataFrame:
    return _spans(dataset.shuffle(shards, _numbers, _spans))


def gaps(dataset: Dataset, shards: list[Sheet]) -> list[str]:
    sheet, rows = shards[0], sum(shard.rows for shard in shards)
    spans = dataset.shared(held, dataset, *shards)
    if promised := sheet.spec.expected_keys():
        wanted = numbered(pd.Series(list(promised), dtype=TEXT)).groupby("prefix", sort=False)["number"]
        bounds = pd.DataFrame({"low": wanted.min(), "high": wanted.max()})
    elif spans.empty:
        return []
    else:
        bounds = _bounds(spans, sheet)
        spans = _with_siblings(dataset, sheet, spans)
    by_prefix = dict(iter(spans.groupby("prefix")[["low", "high", "width"]]))
    # A broken line of JSON has lost its key, but its row is there.
    broken = (s.take([bad.row for bad in s.malformed], [s.spec.key]) for s in shards if s.malformed)
    unnamed = sum(int(frame.isna().to_numpy().sum()) for frame in broken)
    keys: list[str] = []
    for prefix, low, high in bounds.itertuples():
        own = by_prefix.get(prefix, spans.iloc[:0])
        starts = np.append(low, own["high"].to_numpy() + 1).clip(low)
        stops = np.append(own["low"].to_numpy(), high + 1).clip(None, high + 1)
        width = int(own["width"].max()) if len(own) else 0
        for start, stop in zip(starts[starts < stops].tolist(), stops[starts < stops].tolist(), strict=True):
            if (promised or not _is_new_series(start, stop, rows)) and len(keys) < _MOST_LISTED:
                keys += [f"{prefix}{number:0{width}d}" for number in range(start, stop)]
    return [] if len(keys) <= unnamed else keys


def _bounds(spans: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Where each prefix should start and end: as the others do, if it falls only just short of them."""
    bounds = spans.groupby("prefix").agg({"low": "min", "high": "max"})
    first, groups = sheet.spec.first, sheet.spec.groups
    if groups and groups.size:
        return bounds.assign(low=first, high=first + groups.size - 1)
    slack = np.maximum(2, (bounds["high"] - bounds["low"]) // 10)
    start = min(first, 1) if first <= 2 and sheet.spec.inferred else first
    bounds["low"] = bounds["low"].mask(bounds["low"].between(start, start + slack.clip(None, 4)), start)
    usual = bounds["high"].mode().max()
    if len(bounds) >= 3 and (bounds["high"] == usual).mean() >= 0.5 and (bounds["high"] == usual).sum() >= 2:
        bounds["high"] = bounds["high"].mask(bounds["high"].between(usual - slack, usual), usual)
    return bounds


def _with_siblings(dataset: Dataset, sheet: Sheet, spans: pd.DataFrame) -> pd.DataFrame:
    """Files that divide one sequence among them fill each other's gaps."""

    def size(frame: pd.DataFrame) -> int:
        return int((frame["high"] - frame["low"] + 1).sum())

    if len(spans) == 1 and spans["low"].min() <= 1:
        return spans
    for others in dataset.shards:
        if sheet not in others and others[0].spec.key == sheet.spec.key and sheet.spec.key in others[0].columns:
            theirs = dataset.shared(held, dataset, *others)
            merged = _spans(pd.concat([spans, theirs]))
            if size(merged) - size(spans) >= 0.9 * size(theirs):
                spans = merged
    return spans


def _is_new_series(start: int, stop: int, rows: int) -> bool:
    """A leap longer than the table, or one from within a hundred to the start of the next."""
    length = stop - start
    return length > max(rows, 3) or (length >= 20 and stop % 100 <= 1)
