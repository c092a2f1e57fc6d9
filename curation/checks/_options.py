"""A rule's options, which `[rules.NAME]` in `curate.toml` may set."""

import math
from dataclasses import field
from typing import Any


def option(default: float, doc: str, *, minimum: float = 0, maximum: float = math.inf) -> Any:
    """Declare a field of a rule's options. `doc` says what it does and where the default came from."""
    return field(default=default, metadata={"doc": doc, "minimum": minimum, "maximum": maximum})
