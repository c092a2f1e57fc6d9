"""Describe what other programs can rely on, as sorted lines.

`python -m tests.interfaces`, run on a release's code, prints the lines for `tests/stored/N/interfaces.txt`.
"""

import inspect
import json
from importlib import import_module
from typing import Literal, get_args, get_origin, get_type_hints

import typer

import curation
import curation.checks
from curation.commands import app
from tests.making import ROOT

# Besides the names in `__all__`: the types that `validate` takes, and what the docs show a rule or a script using.
CALLABLES = {
    "curation.tables": ["ReadOptions"],
    "curation.spec.model": [
        "Schema",
        "TableSpec",
        "Column",
        "Groups",
        "Group",
        "Count",
        "Source",
        "ReferenceSpec",
        "Decision",
    ],
    "curation.dataset": ["Sheet.scan", "Sheet.take", "Dataset.shuffle", "Dataset.shared"],
    "curation.checks": ["Cells.at"],
}
RETURNED = {"curation.audit": ["DatasetAudit", "Check"], "curation.release": ["Release"], "curation.tables": ["Table"]}
SHOWN_IN_DOCS = {"Dataset": ["sheets"], "Sheet": ["head", "table", "spec", "file"], "Part": ["frame"]}


def _parameters(name, function):
    """A parameter that can be given by position must keep its position, and each must keep its default."""
    if inspect.isclass(function) and issubclass(function, Exception):
        return
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else position
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"{name}({place}: {parameter.name}{default})"


def _attributes(kind):
    return {name for name in (*dir(kind), *getattr(kind, "__dataclass_fields__", ())) if not name.startswith("_")}


def python_interface():
    for module in (curation, curation.checks):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isclass(value):
                yield from (f"{path}.{attribute}" for attribute in _attributes(value) - _attributes(Exception))
            if inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value)):
                yield from _parameters(path, value)
    for module, names in CALLABLES.items():
        for name in names:
            value = import_module(module)
            for step in name.split("."):
                value = getattr(value, step)
            yield from _parameters(f"{module}.{name}", value)
    for module, names in RETURNED.items():
        for name in names:
            yield from (f"{name}.{attribute}" for attribute in _attributes(getattr(import_module(module), name)))
    for name, attributes in SHOWN_IN_DOCS.items():
        present = _attributes(getattr(import_module("curation.dataset"), name))
        yield from (f"{name}.{attribute}" for attribute in attributes if attribute in present)


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def command_line(command, path="curate"):
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_line(subcommand, f"{path} {name}")
    yield path
    annotations = get_type_hints(command.callback) if command.callback else {}
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for position, argument in enumerate(arguments):
        yield f"{path} <argument {position}>{'...' if argument.nargs == -1 else ''}"
    for option in (parameter for parameter in command.params if parameter not in arguments):
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{path} {flag}{'...' if option.multiple else ''} (default {option.default})"
            yield from (f"{path} {flag} {choice}" for choice in _choices(annotations.get(option.name)))


def json_fields(value, path):
    """The fields of a document. Those under `columns` and `groups` are named by the data."""
    yield path
    if isinstance(value, list):
        for item in value:
            yield from json_fields(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(("columns", "groups")):
        for name, item in value.items():
            yield from json_fields(item, f"{path}.{name}")


def audit_interface():
    yield from (f"rule {name}" for name in curation.checks.all_rules())
    for no_schema in (False, True):
        audit = curation.validate(ROOT / "raw" / "sample", models=False, no_schema=no_schema)
        yield from json_fields(json.loads(json.dumps(audit.to_json(), default=str)), "audit")
        yield from (f"fingerprint {finding.rule} {finding.fingerprint}" for finding in audit.findings)


def interface():
    return sorted({*python_interface(), *command_line(typer.main.get_command(app)), *audit_interface()})


if __name__ == "__main__":
    print("\n".join(interface()))
