"""Count or sum answers by key."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from curation.grouping import grouped

Value = TypeVar("Value")


def sums_by_key(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sums along the last axis, one for each distinct key, in the keys' ascending order."""
    order = np.argsort(keys, kind="stable")
    return np.add.reduceat(values[..., order], np.unique(keys[order], return_index=True)[1], axis=-1)


def tally(item_keys: Iterable[str], answers: Iterable[tuple[str, Value]], values: Sequence[Value]) -> np.ndarray:
    """How often each item (a row) got each of the values (a column) as an answer."""
    by_key = grouped(answers)
    return np.array([[by_key.get(key, []).count(value) for value in values] for key in item_keys])
