"""Choose the rules for an audit, and apply the `[rules.NAME]` tables of its schema."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, fields
from typing import Any

from curation import progress
from curation.checks import Rule, all_rules, find_rule
from curation.errors import CurateError
from curation.findings import SEVERITIES, Severity
from curation.hints import with_hints_of
from curation.spec.model import Schema
from curation.tables.location import is_release_folder
from curation.wording import listing

_OFF = "off"
_TYPES_IN_WORDS = {int: "a whole number", float: "a number", bool: "true or false"}


@dataclass(frozen=True)
class ConfiguredRule:
    """A rule as one audit runs it."""

    rule: Rule
    options: Any = None
    """An instance of the rule's options, if it has any."""
    severity: Severity | None = None
    """If set, every finding gets this severity."""
    is_off: bool = False


def rule_names(entries: str | Iterable[str]) -> frozenset[str]:
    """The rules that a user has named. Each entry may be a list with commas."""
    listed = [entries] if isinstance(entries, str) else entries
    return frozenset(find_rule(name.strip()).name for entry in listed for name in entry.split(",") if name.strip())


def configured_rules(schema: Schema, selected: frozenset[str], ignored: frozenset[str]) -> list[ConfiguredRule]:
    """The rules to run. A rule that is selected by name runs even if the schema turns it off."""
    installed = schema.rules.keys() & all_rules().keys()
    configured = {name: _configured(name, schema.rules[name], name in selected) for name in installed}
    wanted = selected or {name for name, rule in all_rules().items() if rule.runs_by_default or name in configured}
    return [configured.get(name) or _configured(name, {}, False) for name in sorted(wanted - ignored)]


def option_in_force(schema: Schema, option: str) -> float:
    """The value that an option has under a schema, in the first rule that has such an option."""
    all_options = (entry.options for entry in configured_rules(schema, frozenset(), frozenset()))
    return next(getattr(options, option) for options in all_options if hasattr(options, option))


def _configured(name: str, settings: Mapping[str, Any], is_selected: bool) -> ConfiguredRule:
    rule, values = find_rule(name), {key.replace("-", "_"): value for key, value in settings.items()}
    severity = values.pop("severity", None)
    if severity not in (None, _OFF, *SEVERITIES):
        raise CurateError(f"severity is {severity!r}, but must be off, info, warning or error.")
    _check_options(rule, values)
    options = rule.options(**values) if rule.options else None
    if severity == _OFF:
        return ConfiguredRule(rule, options, is_off=not is_selected)
    return ConfiguredRule(rule, options, severity)


def check_rule_settings(schema: Schema) -> None:
    """Raise a `CurateError` that names the file and the table, if a `[rules.NAME]` table is not valid.

    A release cannot be edited, so a rule that only its publisher had installed gets a note instead.
    """
    for name, settings in schema.rules.items():
        path = schema.rule_files.get(name, schema.path)
        if name not in all_rules() and path and is_release_folder(path.parent):
            progress.note(f"{path} has settings for the rule {name}, which is not installed and so does not run.")
            continue
        try:
            _configured(name, settings, False)
        except CurateError as error:
            message = f"{path or schema.name}: under [rules.{name}], {error}"
            raise CurateError(with_hints_of(message, error)) from error


def _check_options(rule: Rule, values: Mapping[str, Any]) -> None:
    known = {option.name: option for option in fields(rule.options)} if rule.options else {}
    for name, value in values.items():
        if name not in known:
            raise CurateError(f"{name!r} is not an option. This rule takes {listing(['severity', *known], 20)}.")
        option = known[name]
        kinds = (int, float) if isinstance(option.default, float) else (type(option.default),)
        if type(value) not in kinds:
            wanted = _TYPES_IN_WORDS.get(type(option.default), f"a value such as {option.default!r}")
            raise CurateError(f"{name} is {value!r}, but must be {wanted}.")
        if "minimum" in option.metadata and not option.metadata["minimum"] <= value <= option.metadata["maximum"]:
            raise CurateError(f"{name} is {value!r}, but must be {range_in_words(option)}.")


def range_in_words(option: Field) -> str:
    """The values that an option may have: "between 0 and 1" or "3 or more". Empty if it declares no range."""
    if "minimum" not in option.metadata:
        return ""
    least, most = option.metadata["minimum"], option.metadata["maximum"]
    return f"{least} or more" if most == math.inf else f"between {least} and {most}"
