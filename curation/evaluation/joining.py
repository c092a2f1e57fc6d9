"""Match answers to their items, and count or sum them, by key."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

Key = TypeVar("Key")
Value = TypeVar("Value")


def grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    """Collect the values by key, in order of first appearance."""
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def join(item_keys: Iterable[str], answers: Iterable[tuple[str, Value]]) -> tuple[dict[str, list[Value]], list[str]]:
    """Return each item's answers, which may be none, and the keys of the answers that belong to no item."""
    by_key = grouped(answers)
    by_item = {key: by_key.get(key, []) for key in item_keys}
    return by_item, [key for key in by_key if key not in by_item]


def sums_by_key(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sums along the last axis, one for each distinct key, in the keys' ascending order."""
    order = np.argsort(keys, kind="stable")
    return np.add.reduceat(values[..., order], np.unique(keys[order], return_index=True)[1], axis=-1)


def tally(item_keys: Iterable[str], answers: Iterable[tuple[str, Value]], values: Sequence[Value]) -> np.ndarray:
    """How often each item (a row) got each of the values (a column) as an answer."""
    by_item, _ = join(item_keys, answers)
    return np.array([[given.count(value) for value in values] for given in by_item.values()])
