"""Names for files and ids that other tools accept."""

import re
from collections.abc import Iterable


def slug(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number added to each that an earlier one has taken in any case."""
    taken: dict[str, str] = {}
    for name in names:
        candidate, number = name, 1
        while candidate.casefold() in taken:
            number += 1
            candidate = f"{name}-{number}"
        taken[candidate.casefold()] = candidate
    return list(taken.values())
