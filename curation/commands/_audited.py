"""The options by which a command opens and audits a dataset, declared once."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, is_dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

from curation.commands import _options as options
from curation.commands._chat_options import ChatOptions, Judge
from curation.errors import CurateError

if TYPE_CHECKING:
    from curation.audit import Audit
    from curation.models.chat.asking import Chat
    from curation.tables import ReadOptions


@dataclass(frozen=True)
class Reading:
    delimiter: options.Delimiter = None
    encoding: options.Encoding = None
    header: options.Header = None
    skip_rows: options.SkipRows = None
    sheet: options.SheetName = None
    records: options.Records = None

    def read_options(self) -> "ReadOptions":
        from curation.tables import ReadOptions

        delimiter = "\t" if self.delimiter in ("tab", "\\t") else self.delimiter
        if delimiter is not None and (len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n'):
            raise CurateError(f"{delimiter!r} cannot separate fields. Give --delimiter one ASCII character, or 'tab'.")
        return ReadOptions(delimiter, self.encoding, self.header, self.skip_rows, self.sheet, self.records)


@dataclass(frozen=True)
class Auditing:
    schema: options.SchemaName = None
    no_schema: options.NoSchema = False
    reference: options.Reference = None
    trust_reference: options.TrustReference = False
    no_models: options.NoModels = False
    select: options.Select = None
    ignore: options.Ignore = None
    against: options.Against = None
    role: options.Roles = None
    responses: options.Responses = None
    judge: Judge = None
    chat_options: ChatOptions = field(default_factory=ChatOptions)

    @cached_property
    def _judge(self) -> "Chat | None":
        """One for all the audits of a command, so that they share its replies and its limit."""
        return None if self.judge is None else self.chat_options.chat(self.judge)

    def check_chat_options(self, has_translator: bool = False) -> None:
        """A --dry-run that asks no model would otherwise be ignored, and the command would write its files."""
        if self.chat_options != ChatOptions() and self.judge is None and not has_translator:
            raise CurateError(
                "--base-url, --dry-run and the other options for a chat model have no effect here without one. "
                "Name it with --judge, or in `curate repair` with --translate."
            )

    def audit(self, paths: str | list[str], reading: Reading, as_first_version: bool = False, **more: Any) -> "Audit":
        from curation.audit import validate
        from curation.tables.table import FirstVersionOptions

        read = reading.read_options()
        return validate(
            paths,
            schema=self.schema,
            no_schema=self.no_schema,
            reference=self.reference,
            trust_reference=self.trust_reference,
            models=not self.no_models,
            select=self.select or (),
            ignore=self.ignore or (),
            against=self.against or (),
            roles=options.roles_by_column(self.role),
            responses=self.responses or (),
            judge=self._judge,
            read=FirstVersionOptions.like(read) if as_first_version else read,
            **more,
        )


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
