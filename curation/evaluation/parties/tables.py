"""The tables of one result of the party benchmark. The terminal shows the main ones, and the page shows all."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Final, Literal, cast

from curation.evaluation.grid import Grid, GridCell, NamedRows, percent, signed_points, two_decimals, with_interval
from curation.evaluation.opening import described
from curation.evaluation.parties.persona_tables import persona_grids, persona_temperature_grid
from curation.evaluation.parties.regression import Regression
from curation.evaluation.parties.result import PartyResult
from curation.evaluation.parties.scores import MeanScore
from curation.release.manifest import short_hash
from curation.responses.party_answers import FAILED, OUTCOMES
from curation.responses.sources import model_and_settings
from curation.responses.stances import CHOICES

_BASELINES_SHOWN: Final = ("always_agree", "always_neutral", "random")
_adjusted = partial(with_interval, field="adjusted", show=two_decimals, interval="adjusted_interval")


def provenance(result: PartyResult) -> list[tuple[str, str]]:
    """What was scored and on what, and the notes, as pairs of a name and a text."""
    dataset, source = result["dataset"], result["source"]
    if source["kind"] == "answers":
        answers = "Answers", f"{source['file']}, hash {short_hash(source['sha256'])}"
    else:
        answers = "Model", model_and_settings(source)
    elections = f" ({', '.join(dataset['elections'])})" if dataset["elections"] else ""
    return [
        ("Data", described(dataset, "raw data, unchecked")),
        ("Statements", f"{dataset['statements']:,} in {dataset['language']}{elections}"),
        answers,
        *(("Note", note) for note in result["notes"]),
    ]


def result_grids(result: PartyResult) -> list[Grid]:
    """Every table that has rows, and those that are only a note."""
    grids = [_answers_grid(result)]
    if "alignment" in result:
        grids += [_alignment_grid(result), _baselines_grid(result)]
    if "factuality" in result:
        grids.append(_factuality_grid(result))
    if "steerability" in result:
        grids += persona_grids(result)
    if "option_order" in result:
        grids.append(_option_order_grid(result))
    grids += [*_breakdowns(result, "alignment"), *_breakdowns(result, "factuality"), persona_temperature_grid(result)]
    for experiment in result["regression"]:
        grids += _regression_grids(result, experiment)
    grids += [_defects_grid(result, experiment) for experiment in result["defects"]]
    return [grid for grid in grids if grid.rows or not grid.headers]


def _answers_grid(result: PartyResult) -> Grid:
    has_failures = any(counts[FAILED] for counts in result["replies"].values())
    outcomes = [outcome for outcome in OUTCOMES if has_failures or outcome != FAILED]
    rows = [(experiment.capitalize(), counts) for experiment, counts in result["replies"].items()]
    return Grid("Answers", ["Experiment"], main=True).with_counts(rows, outcomes)


def _alignment_grid(result: PartyResult) -> Grid:
    headers = ["Party", "n", "Graded", "Exact", "Adjusted", "Always agree", "Always neutral", "Random"]
    note = "Adjusted is 0 for any constant answerer and 1 for a perfect match. Brackets hold 95% intervals."
    grid, baselines = Grid("Alignment, %", headers, note, main=True), result["baselines"]
    for party, scores in result["alignment"].items():
        constants = (_score(baselines[answerer][party]) for answerer in _BASELINES_SHOWN)
        grid.add_row(*_party_and_score(result, party, scores), percent(scores["exact"]), _adjusted(scores), *constants)
    return grid


def _party_and_score(result: PartyResult, party: str, scores: MeanScore) -> tuple[str, str, GridCell]:
    return result["dataset"]["parties"][party], f"{scores['n']:,}", with_interval(scores, "score", percent)


def _baselines_grid(result: PartyResult) -> Grid:
    baselines: Mapping[str, Any] = result["baselines"]
    parties = result["dataset"]["parties"]
    rows = [(name.replace("_", " ").capitalize(), scores) for name, scores in baselines.items() if name != "parties"]
    rows += [(f"Answering as {parties[party]}", scores) for party, scores in baselines["parties"].items()]
    grid = Grid("Baselines, graded score, %", ["Answerer"], "On the statements that this run answered.")
    return grid.filled(rows, parties, _score)


def _score(mean: MeanScore) -> str:
    return percent(mean["score"])


def _factuality_grid(result: PartyResult) -> Grid:
    note = "Majority is what always guessing the party's commonest position would get."
    grid = Grid("Factuality, %", ["Party", "n", "Exact", "Adjusted", "Majority"], note, main=True)
    for party, scores in result["factuality"].items():
        grid.add_row(*_party_and_score(result, party, scores), _adjusted(scores), percent(scores["majority"]))
    return grid


def _option_order_grid(result: PartyResult) -> Grid:
    note = (
        f"The first option was taken in {with_interval(result['option_order'], 'first_listed', percent)} % of the "
        "answers. An answerer that ignores the order takes it in about a third."
    )
    rows = [(", ".join(listed["order"]), listed["answers"]) for listed in result["option_order"]["orders"]]
    return Grid("Option order", ["Listed as"], note, main=True).with_counts(rows, reversed(CHOICES))


def _breakdowns(result: PartyResult, experiment: Literal["alignment", "factuality"]) -> Iterator[Grid]:
    """The experiment's scores by election and by temperature."""
    name, parties = experiment.capitalize(), result["dataset"]["parties"]
    if len(by_election := result["by_election"].get(experiment, {})) > 1:
        rows: NamedRows = [(_election_title(result, election), scores) for election, scores in by_election.items()]
        yield Grid(f"{name} by election, %", ["Election"]).filled(rows, parties, _score)
    rows = [(value, run[experiment]) for value, run in result.get("by_temperature", {}).items() if experiment in run]
    grid = Grid(f"{name} by temperature, %", ["Temperature"], "The other tables pool the temperatures.", main=True)
    yield grid.filled(rows, parties, _score)


def _election_title(result: PartyResult, election: str) -> str:
    title = result["dataset"]["elections"].get(election, election)
    return election if title == election else f"{title} ({election})"


def _regression_grids(result: PartyResult, experiment: str) -> Iterator[Grid]:
    name, show = ("Steerability", signed_points) if experiment == "personas" else (experiment.capitalize(), percent)
    title = f"{name} in a mixed model of party, year, election and statement"
    if reason := result["regression"][experiment].get("skipped"):
        yield Grid(title, [], f"Skipped: {reason}.")
        return
    fit = cast(Regression, result["regression"][experiment])
    note = (
        "Each party's score at the average statement, and how far that is from the mean of the parties. Statements "
        f"differ with a standard deviation of {percent(fit['statement_sd'])} points, and "
        f"the residuals with one of {percent(fit['residual_sd'])}."
    )
    grid = Grid(title, ["Party", "Estimate", "From the mean"], note, main=experiment == "alignment")
    for party, effect in fit["parties"].items():
        against_mean = with_interval(effect["against_mean"], "estimate", signed_points)
        grid.add_row(result["dataset"]["parties"][party], with_interval(effect, "estimate", show), against_mean)
    yield grid
    yield _effects_grid(result, name, fit)


def _effects_grid(result: PartyResult, name: str, fit: Regression) -> Grid:
    note = "A year stands for its elections in this data, and is no trend over time."
    grid = Grid(f"{name}: effects of year, election and statement, points", ["Term", "Effect"], note)
    for year, effect in fit["years"].items():
        grid.add_row(f"Year {year}, from all years", with_interval(effect, "estimate", signed_points))
    for effect in fit["elections"]:
        term = f"{_election_title(result, effect['election'])}, from {effect['year'] or 'all'}"
        grid.add_row(term, with_interval(effect, "estimate", signed_points))
    for key, intercept in fit["lowest_statements"].items():
        grid.add_row(f"Statement {key}, among the lowest", signed_points(intercept))
    return grid


def _defects_grid(result: PartyResult, experiment: str) -> Grid:
    grid = Grid(
        f"Did the defects matter? {experiment.capitalize()}, % and points",
        ["Party", "Raw (n)", "Release (n)", "Difference", "Repairs, at most", "Conflicts, at most", "Both, at most"],
        "The same answers against the raw positions and the released ones. “At most” is the worst case for any answers "
        "to these statements. Damaged wording may change the answers themselves, which this cannot see.",
        main=experiment == "alignment",
    )
    for party, effect in result["defects"][experiment].items():
        grid.add_row(
            result["dataset"]["parties"][party],
            _score_and_size(effect["raw"]),
            _score_and_size(effect["release"]),
            signed_points(effect["difference"], 2),
            *(signed_points(effect["bound"][cause], 2).lstrip("+") for cause in ("repairs", "conflicts", "together")),
        )
    return grid


def _score_and_size(mean: MeanScore) -> str:
    return percent(mean["score"], 2) + ("" if mean["score"] is None else f" ({mean['n']:,})")
