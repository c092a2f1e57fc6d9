"""Audit, repair and release benchmark datasets.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Audit": "curation.audit",
    "CurateError": "curation.errors",
    "Finding": "curation.findings",
    "Release": "curation.release",
    "RepairPlan": "curation.api",
    "open_release": "curation.release",
    "plan_repair": "curation.api",
    "validate": "curation.audit",
    "verify": "curation.api",
    "write_release": "curation.api",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'curation' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
