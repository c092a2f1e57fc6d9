"""What all results share: their first fields, the count of a dry run, and figures that are equal on every machine."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from curation import __version__

FORMAT_VERSION = 1
# Later digits are rounding noise, and differ between machines.
_DECIMALS = 10


class ResultHead(TypedDict):
    format_version: int
    benchmark: str
    tool_version: str


class PlannedRequests(TypedDict):
    """`to_send` leaves out what earlier runs of the same model have finished."""

    format_version: int
    dry_run: bool
    requests: int
    to_send: int
    prompt_characters: int
    notes: Sequence[str]


def result_head(benchmark: str) -> ResultHead:
    return ResultHead(format_version=FORMAT_VERSION, benchmark=benchmark, tool_version=__version__)


def planned_requests(prompt_lengths: Sequence[int], finished: int, notes: Sequence[str]) -> PlannedRequests:
    return PlannedRequests(
        format_version=FORMAT_VERSION,
        dry_run=True,
        requests=len(prompt_lengths),
        to_send=len(prompt_lengths) - finished,
        prompt_characters=sum(prompt_lengths),
        notes=notes,
    )


def rounded(value: Any) -> Any:
    """Round every float in nested dicts and lists. NaN, an undefined figure, becomes None."""
    if isinstance(value, Mapping):
        return {name: rounded(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(inner) for inner in value]
    if isinstance(value, float):
        return round(float(value), _DECIMALS) + 0.0 if math.isfinite(value) else None  # + 0.0 turns -0.0 into 0.0
    return value
