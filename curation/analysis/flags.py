"""Flagged cells as a frame, which is what row rules bring back from each part."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from curation.dataset import Sheet
from curation.dataset.engine import stacked
from curation.findings import Cells, Proposal
from curation.tables import TEXT, texts
from curation.text.normalise import excerpt


def flag(cells: pd.Series, kind: Any = "", new: Any = None) -> pd.DataFrame:
    """Some cells of one column, with the kind of fault and the value proposed for each."""
    flags = pd.DataFrame({"row": cells.index.to_numpy(np.int64), "value": cells.astype(TEXT).array})
    extra = {"column": str(cells.name), "kind": kind, "new": new}
    return flags.assign(**{name: _column(value, len(flags)) for name, value in extra.items()})


def _column(value: Any, rows: int) -> Any:
    return pd.array([value] * rows if value is None or isinstance(value, str) else list(value), TEXT)


_NONE = flag(pd.Series([], dtype=TEXT))


def flags(pieces: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return stacked([_NONE, *pieces])


def causes(found: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The flags of each column and kind."""
    for (column, kind), group in found.groupby(["column", "kind"], sort=False):
        yield str(column), str(kind), group


def cells_of(sheet: Sheet, found: pd.DataFrame) -> Cells:
    return Cells.at(sheet.file, found["row"], found["column"])


def setting(found: pd.DataFrame, safe: bool, origin: str = "rule") -> Proposal:
    return Proposal("set", safe, texts(found["new"]), origin)


def quoted(values: pd.Series, most: int = 4) -> str:
    """The most frequent of these values."""
    counts = values.fillna("").value_counts()
    ranked = sorted(counts.head(1000).items(), key=lambda pair: (-pair[1], pair[0]))
    shown = ", ".join(repr(value if len(value) < 40 else excerpt(value, 40)) for value, _ in ranked[:most])
    return f"{shown} and {len(counts) - most:,} more" if len(counts) > most else shown


def runs(frame: pd.DataFrame, column: str) -> Iterator[slice]:
    """The positions of each run of equal values in a frame that is sorted by them."""
    values = frame[column].to_numpy()
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return (slice(start, stop) for start, stop in pairwise(edges) if stop > start)
