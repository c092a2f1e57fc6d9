"""Make names that other tools accept, and that differ from each other."""

import re
from collections.abc import Iterable


def slug(name: str) -> str:
    """Replace everything but letters, digits, dots and hyphens by underscores."""
    return re.sub(r"[^\w.-]", "_", name)


def distinct(names: Iterable[str]) -> list[str]:
    """Number the names that repeat an earlier one, ignoring case: "Math" and "math" give "Math" and "math-2"."""
    taken: dict[str, str] = {}
    for name in names:
        candidate, number = name, 1
        while candidate.casefold() in taken:
            number += 1
            candidate = f"{name}-{number}"
        taken[candidate.casefold()] = candidate
    return list(taken.values())


def numbered(labels: list[str]) -> list[str]:
    """Tell equal labels apart for a reader, as "gpt (1)" and "gpt (2)". "gpt-2" would look like a model."""
    return [
        f"{label} ({labels[: position + 1].count(label)})" if labels.count(label) > 1 else label
        for position, label in enumerate(labels)
    ]
