"""Let a command take a dataclass of options as one parameter."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each parameter that is a dataclass, such as `Reading`, as options of their own.

    Groups may hold groups. An option that two of them have is shown once, and both get its value.
    """
    flat: dict[str, inspect.Parameter] = {}
    for parameter in _options_of(command):
        flat.setdefault(parameter.name, parameter.replace(kind=parameter.KEYWORD_ONLY))

    @wraps(command)
    def run(**given: Any) -> None:
        _call_with(command, given)

    run.__signature__ = inspect.Signature(list(flat.values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: parameter.annotation for name, parameter in flat.items()}
    return run


def _options_of(function: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        yield from _options_of(parameter.annotation) if _is_group(parameter) else [parameter]


def _call_with(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    parameters = inspect.signature(function).parameters
    return function(
        **{
            name: _call_with(one.annotation, given) if _is_group(one) else given[name]
            for name, one in parameters.items()
        }
    )


def _is_group(parameter: inspect.Parameter) -> bool:
    return is_dataclass(parameter.annotation)
