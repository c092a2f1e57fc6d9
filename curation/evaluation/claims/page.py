"""A result on claims as an HTML page."""

from markupsafe import Markup

from curation.evaluation.charts import Curve, Dot, dot_chart, line_chart, share_chart
from curation.evaluation.claims import tables
from curation.evaluation.claims.metrics import METRICS, SHARES
from curation.evaluation.claims.result import ClaimResult
from curation.evaluation.claims.scorecard import MetricValues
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
        tables=tables,
    )


def _overview_chart(result: ClaimResult) -> Markup:
    series: list[tuple[str, MetricValues]] = [(card["name"], card) for card in result["methods"]]
    dots = [
        Dot(METRICS[share], name, value, figures["intervals"][share], hollow=figures is result["majority"])
        for share in SHARES
        for name, figures in (*series, (tables.constant_name(result), result["majority"]))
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
    curves.append(Curve(tables.constant_name(result), [(0, constant_risk), (1, constant_risk)], dashed=True))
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
