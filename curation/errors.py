"""The exceptions that users see."""

import os
import traceback
from importlib import import_module
from types import ModuleType


class CurateError(Exception):
    """The work could not be done. The message names the file, the place and the cause."""


class ClusterError(CurateError):
    """The cluster failed, which is no fault of the file that was being read."""


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise CurateError(
            f"{purpose} needs the '{extra}' extra ({error}). In the checkout, run: pip install '.[{extra}]'"
        ) from error


def in_one_line(error: BaseException) -> str:
    """Describe an unexpected exception by its type and the start of its message."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".removesuffix(": ")


def print_traceback_if_asked() -> None:
    """Print where the exception that is being handled came from, if `CURATE_DEBUG` is set."""
    if os.environ.get("CURATE_DEBUG"):
        traceback.print_exc()


def several_datasets_error(path: object, number: int, example: object) -> CurateError:
    """The error for a path that holds several datasets where one is needed."""
    return CurateError(f"{path} holds {number} datasets. Name one of them, such as {example}.")
