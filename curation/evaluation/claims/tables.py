"""The tables and sentences of a result on claims."""

from collections.abc import Iterator, Mapping

from curation.evaluation.claims.metrics import METRICS, SHARES
from curation.evaluation.claims.result import ClaimResult, MethodScores
from curation.evaluation.claims.scorecard import MetricValues
from curation.evaluation.grid import NO_VALUE, Grid, GridCell, figure, percent, signed_points
from curation.wording import excerpt, listing

_MOST_NAMES_LISTED = 10  # chosen by judgement


def about_claims(result: ClaimResult) -> Iterator[str]:
    """Sentences on which claims were scored, and on what the audit found in them."""
    dataset = result["dataset"]
    yield f"Claims scored: {dataset['scored']:,} ({dataset['true']:,} true), from {dataset['rows']:,} rows."
    if left_out := dataset["left_out"]:
        yield f"Left out, being neither true nor false: {sum(left_out.values()):,} ({_counts(left_out)})."
    if dataset["for_calibration"]:
        yield f"Used for calibration and not scored: {dataset['for_calibration']:,}."
    findings = (finding for finding in result["audit"] if finding["severity"] != "info")
    if rules := dict.fromkeys(f"{finding['rule']} ({finding['severity']})" for finding in findings):
        yield f"The audit found: {', '.join(rules)}. No claim was dropped for that."
    yield from result["notes"]


def about_method(card: MethodScores) -> Iterator[str]:
    """Sentences on a method's answers, abstentions and tools."""
    verdicts = (f"{given['n']:,} {name} ({given['correct']:,} rightly)" for name, given in card["verdicts"].items())
    yield f"Answered {card['answered']:,} of {card['n']:,}: {', '.join(verdicts)}."
    if gain := card["over_majority"]:
        lead = figure(gain["gain"], gain["interval"], signed_points, " points")
        yield f"Selective accuracy against the constant answer: {lead}."
        yield f"On the answered claims alone, the constant scores {percent(gain['majority_on_answered'])}%."
    else:
        yield "With no answered claim there is no selective accuracy."
    if card["abstentions"]:
        yield f"Abstentions: {_counts(card['abstentions'])}."
    if card["abstentions"] and gain:
        yield f"ECE counts them as wrong; over the answers alone it is {card['ece_of_answers']:.3f}."
    yield from _about_tools(card)
    yield from card["notes"]


def _about_tools(card: MethodScores) -> Iterator[str]:
    calls = [
        f"{tool} {use['calls']:,} ({use['failed']:,} failed, {use['empty']:,} empty)"
        for tool, use in card["tools"].items()
    ]
    if calls:
        yield f"Tool calls: {', '.join(calls)}."
    if card["levels_lowered"]:
        yield f"Source levels lowered, because no tool of that level returned a result: {card['levels_lowered']:,}."
    if card["citations_not_retrieved"]:
        yield f"Citations removed, because they were never retrieved: {card['citations_not_retrieved']:,}."


def _counts(by_name: Mapping[str, int]) -> str:
    """Counts by name, as "undecided 12, no evidence 3"."""
    return listing([f"{excerpt(name, 40)} {count:,}" for name, count in by_name.items()], _MOST_NAMES_LISTED)


def side_by_side(result: ClaimResult) -> Grid:
    """Every metric, with a column for each method and one for the constant answer."""
    cards, constant = result["methods"], result["majority"]
    headers = ["", *(card["name"] for card in cards), constant_name(result)]
    grid = Grid("Metrics, with 95% intervals", headers, main=True)
    for name, title in METRICS.items():
        grid.add_row(title, *(_cell(card, name) for card in (*cards, constant)))
    for verdict in ("confirmed", "refuted"):
        given = [card["verdicts"][verdict] for card in cards]
        cells = [figure(entry["precision"], entry["interval"], percent, "%") for entry in given]
        cells.append(_cell(constant, "accuracy") if constant["verdict"] == verdict else GridCell(NO_VALUE))
        grid.add_row(f"Precision, {verdict}", *cells)
    return grid


def breakdowns(card: MethodScores) -> Iterator[Grid]:
    """A method's metrics by domain, by difficulty and by source level."""
    for facet, groups in card["by"].items():
        grid = Grid(f"{card['name']} by {facet.replace('_', ' ')}", ["", "Claims", *METRICS.values()])
        for group, figures in groups.items():
            grid.add_row(group, f"{figures['n']:,}", *(_cell(figures, name) for name in METRICS))
        yield grid


def _cell(figures: MetricValues, name: str) -> GridCell:
    value, interval = figures["metrics"][name], figures["intervals"][name]
    return figure(value, interval, percent, "%") if name in SHARES else figure(value, interval, "{:.3f}".format)


def constant_name(result: ClaimResult) -> str:
    return f"always {result['majority']['verdict']}"
