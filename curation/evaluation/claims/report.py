"""The tables and sentences of a result, and its HTML report."""

from markupsafe import Markup

from curation.evaluation.charts import Curve, Dot, dot_chart, line_chart, share_chart
from curation.evaluation.claims.metrics import METRICS, SHARES
from curation.evaluation.claims.result import ClaimResult, MethodScores
from curation.evaluation.claims.scorecard import MetricValues
from curation.evaluation.figures import GridCell, metric
from curation.evaluation.grid import Grid, sentences
from curation.report.page import render

# The axis of the risk reaches at least this high, so that a flawless method does not get an axis of length 0.
_SHORTEST_RISK_AXIS = 0.05


def as_html(result: ClaimResult) -> str:
    return render(
        "claims.html",
        "curation.evaluation",
        result=result,
        overview=_overview_chart(result),
        outcomes=_outcome_chart(result),
        curves=[_risk_coverage_chart(result), _reliability_chart(result)],
        **{part.__name__: part for part in (about_claims, about_method, side_by_side, breakdowns)},
    )


def about_claims(result: ClaimResult) -> list[str]:
    findings = [f"{found['rule']} ({found['severity']})" for found in result["audit"] if found["severity"] != "info"]
    return sentences("claims_about_data.jinja", dataset=result["dataset"], findings=findings) + result["notes"]


def about_method(card: MethodScores) -> list[str]:
    return sentences("claims_about_method.jinja", card=card) + card["notes"]


def side_by_side(result: ClaimResult) -> Grid:
    """Every metric, with a column for each method and one for the constant answer."""
    cards, constant = result["methods"], result["majority"]
    headers = ["", *(card["name"] for card in cards), _constant_name(result)]
    grid = Grid("Metrics, with 95% intervals", headers, main=True)
    for name, title in METRICS.items():
        grid.add_row(title, *(_cell(card, name) for card in (*cards, constant)))
    for verdict in ("confirmed", "refuted"):
        given = [card["verdicts"][verdict] for card in cards]
        grid.add_row(f"Precision, {verdict}", *(metric(entry["precision"], entry["interval"]) for entry in given))
        grid.add_cell(_cell(constant, "accuracy") if constant["verdict"] == verdict else metric(None, None))
    return grid


def breakdowns(card: MethodScores) -> list[Grid]:
    """A method's metrics by domain, by difficulty and by source level."""
    grids = []
    for facet, groups in card["by"].items():
        grids.append(Grid(f"{card['name']} by {facet.replace('_', ' ')}", ["", "Claims", *METRICS.values()]))
        for group, figures in groups.items():
            grids[-1].add_row(group, f"{figures['n']:,}", *(_cell(figures, name) for name in METRICS))
    return grids


def _cell(figures: MetricValues, name: str) -> GridCell:
    return metric(figures["metrics"][name], figures["intervals"][name], is_share=name in SHARES)


def _constant_name(result: ClaimResult) -> str:
    return f"always {result['majority']['verdict']}"


def _overview_chart(result: ClaimResult) -> Markup:
    series: list[tuple[str, MetricValues]] = [(card["name"], card) for card in result["methods"]]
    dots = [
        Dot(METRICS[share], name, value, figures["intervals"][share], hollow=figures is result["majority"])
        for share in SHARES
        for name, figures in (*series, (_constant_name(result), result["majority"]))
        if (value := figures["metrics"][share]) is not None
    ]
    return dot_chart("Abstaining gives up coverage for selective accuracy.", dots)


def _outcome_chart(result: ClaimResult) -> Markup:
    rows = {}
    for card in result["methods"]:
        right, answered = card["correct"], card["answered"]
        rows[card["name"]] = {"right": right, "wrong": answered - right, "abstained": card["n"] - answered}
    return share_chart("What became of the claims.", rows)


def _risk_coverage_chart(result: ClaimResult) -> Markup:
    constant_risk = 1 - result["majority"]["correct"] / result["majority"]["n"]
    curves = [Curve(card["name"], card["risk_coverage"], marks=card["n"] == 1) for card in result["methods"]]
    curves.append(Curve(_constant_name(result), [(0, constant_risk), (1, constant_risk)], dashed=True))
    title = "Risk–coverage. An abstention counts as an error. AURC is the mean height."
    top = max(_SHORTEST_RISK_AXIS, *(risk for curve in curves for _, risk in curve.points))
    return line_chart(title, curves, "Share of claims, most confident first", "Error rate", top)


def _reliability_chart(result: ClaimResult) -> Markup:
    curves = [
        Curve(card["name"], [(part["confidence"], part["accuracy"]) for part in card["reliability"]], marks=True)
        for card in result["methods"]
    ]
    curves.append(Curve("calibrated", [(0, 0), (1, 1)], dashed=True))
    title = f"Reliability, in {result['settings']['bins']} bins. Below the diagonal is overconfident."
    return line_chart(title, curves, "Mean confidence", "Accuracy")
