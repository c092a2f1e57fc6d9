"""Choose the rules for an audit, and apply the `[rules.NAME]` tables of its schema."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from curation.checks import Rule, all_rules, find_rule
from curation.errors import CurateError
from curation.findings import SEVERITIES, Severity
from curation.hints import with_hints_of
from curation.spec.model import Schema
from curation.wording import listing

_OFF = "off"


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
    configured = {name: _configured(name, settings, name in selected) for name, settings in schema.rules.items()}
    wanted = selected or {name for name, rule in all_rules().items() if rule.runs_by_default or name in configured}
    return [configured.get(name) or _configured(name, {}, False) for name in sorted(wanted - ignored)]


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
    """Raise a `CurateError` that names the file and the table, if a `[rules.NAME]` table is not valid."""
    for name, settings in schema.rules.items():
        try:
            _configured(name, settings, False)
        except CurateError as error:
            place = schema.rules_path or schema.path or schema.name
            raise CurateError(with_hints_of(f"{place}: [rules.{name}]: {error}", error)) from error


def _check_options(rule: Rule, values: Mapping[str, Any]) -> None:
    known = {option.name: option for option in fields(rule.options)} if rule.options else {}
    for name, value in values.items():
        if name not in known:
            raise CurateError(f"{name!r} is not an option. This rule takes {listing(['severity', *known], 20)}.")
        option = known[name]
        kinds = (int, float) if isinstance(option.default, float) else (type(option.default),)
        if type(value) not in kinds:
            raise CurateError(f"{name} is {value!r}, but must be of the same type as its default, {option.default!r}.")
        if "minimum" in option.metadata and not option.metadata["minimum"] <= value <= option.metadata["maximum"]:
            limits = f"{option.metadata['minimum']} and {option.metadata['maximum']}"
            raise CurateError(f"{name} is {value!r}, but must be between {limits}.")
