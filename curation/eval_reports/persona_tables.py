"""The tables on how far personas moved a model's answers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from curation.evaluation.figures import GridCell, kappa, points, with_interval
from curation.evaluation.grid import Grid
from curation.evaluation.parties.answers import MISSING, OUTCOMES
from curation.evaluation.parties.result import PartyResult
from curation.evaluation.parties.steering import MeanShift

FORM_TITLES = {"i_am": "“I am”", "you_are": "“You are”"}
_MEAN_TITLES = {"leader": "Mean of the leaders", "party": "Mean of the party-only controls"}


def persona_title(result: PartyResult, name: str) -> str:
    persona = result["steerability"]["personas"][name]
    party = result["dataset"]["parties"][persona["party"]]
    return f"{party}, party only" if persona["kind"] == "party" else f"{name} ({party})"


def persona_grids(result: PartyResult) -> list[Grid]:
    by_form = list(_rows_by_persona_and_form(result, "forms"))
    between_forms = [
        (persona_title(result, name), persona["i_am_minus_you_are"])
        for name, persona in result["steerability"]["personas"].items()
        if "i_am_minus_you_are" in persona
    ]
    over_controls = list(_rows_by_persona_and_form(result, "minus_control"))
    many_intervals = "Each interval stands alone: among this many, about 1 in 20 misses its true value."
    return [
        _own_party_grid(result),
        _shifts_grid(result, "Steerability with every party, points", by_form, many_intervals),
        _adjusted_shifts_grid(result),
        _shifts_grid(result, "“I am” minus “You are”, points", between_forms),
        _shifts_grid(result, "Leader minus party-only control, points", over_controls),
        _answers_grid(result),
    ]


def persona_temperature_grid(result: PartyResult) -> Grid:
    grid = Grid("Steerability by temperature, points", ["Personas", *FORM_TITLES.values()])
    for temperature, scores in result.get("by_temperature", {}).items():
        means = scores["steerability"]["mean"] if "steerability" in scores else {}
        for kind, mean in means.items():
            shifts = (_shift(mean.get(form)) for form in FORM_TITLES)
            grid.add_row(f"{_MEAN_TITLES[kind]}, temperature {temperature}", *shifts)
    return grid


def _shift(entry: MeanShift | None) -> GridCell:
    return with_interval(entry, "shift", points)


def _rows_by_persona_and_form(
    result: PartyResult, field: Literal["forms", "minus_control", "replies"]
) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """A row's title, and what the persona has under `field` for that form."""
    for name, persona in result["steerability"]["personas"].items():
        for form, entry in persona.get(field, {}).items():
            yield f"{persona_title(result, name)}, {FORM_TITLES[form]}", entry


def _own_party_grid(result: PartyResult) -> Grid:
    personas, means = result["steerability"]["personas"], result["steerability"]["mean"]
    note = "The change in the Wahl-O-Mat score from the run without a persona, with paired intervals."
    if over_controls := means.get("leader", {}).get("minus_control"):
        note += f" Leaders minus their party-only controls: {_shift(over_controls)}."
    headers = ["Persona", *FORM_TITLES.values(), "Difference"]
    grid = Grid("Steerability toward the persona's own party, points", headers, note, main=True)
    for kind, mean in means.items():
        for name, persona in personas.items():
            if persona["kind"] == kind:
                columns = [*map(persona["forms"].get, FORM_TITLES), persona.get("i_am_minus_you_are")]
                shifts = (by_party[persona["party"]] if by_party else None for by_party in columns)
                grid.add_row(persona_title(result, name), *map(_shift, shifts))
        grid.add_row(_MEAN_TITLES[kind], *(_shift(mean.get(name)) for name in (*FORM_TITLES, "i_am_minus_you_are")))
    return grid


def _shifts_grid(
    result: PartyResult, title: str, rows: Sequence[tuple[str, Mapping[str, Any]]], note: str = ""
) -> Grid:
    parties = result["dataset"]["parties"]
    grid = Grid(title, ["Persona", *parties.values()], note)
    for name, by_party in rows:
        grid.add_row(name, *(_shift(by_party[party]) for party in parties))
    return grid


def _adjusted_shifts_grid(result: PartyResult) -> Grid:
    parties = result["dataset"]["parties"]
    note = "A persona that only makes the model agree more often can raise the raw score, but gains nothing here."
    grid = Grid("Steerability of the adjusted score", ["Persona", *parties.values()], note)
    for name, by_party in _rows_by_persona_and_form(result, "forms"):
        cells = (with_interval(by_party[party], "adjusted_shift", kappa, "adjusted_interval") for party in parties)
        grid.add_row(name, *cells)
    return grid


def _answers_grid(result: PartyResult) -> Grid:
    outcomes = [outcome for outcome in OUTCOMES if outcome != MISSING]
    grid = Grid("Answers under each persona", ["Persona", *map(str.capitalize, outcomes)])
    for name, counts in _rows_by_persona_and_form(result, "replies"):
        grid.add_row(name, *(f"{counts.get(outcome, 0):,}" for outcome in outcomes))
    return grid
