"""What all results share: their format's version, and figures that are the same on every machine."""

import math
from collections.abc import Mapping
from typing import Any

FORMAT_VERSION = 1
# Later digits are rounding noise, and differ between machines.
_DECIMALS = 10


def rounded(value: Any) -> Any:
    """Round every float in nested dicts and lists. NaN, an undefined figure, becomes None."""
    if isinstance(value, Mapping):
        return {name: rounded(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(inner) for inner in value]
    if isinstance(value, float):
        return round(float(value), _DECIMALS) + 0.0 if math.isfinite(value) else None  # + 0.0 turns -0.0 into 0.0
    return value
