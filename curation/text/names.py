"""Make names for files and ids that other tools accept."""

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
