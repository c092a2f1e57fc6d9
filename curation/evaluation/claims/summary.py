"""A result as tables and sentences, which the terminal and the HTML report both show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.evaluation.claims.metrics import METRICS
from curation.wording import excerpt

Result = Mapping[str, Any]
SHARES = ("accuracy", "coverage", "selective_accuracy")
NONE = "–"


@dataclass(frozen=True)
class Figure:
    value: str
    interval: str = ""


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Figure]]]


def figure(value: float | None, interval: Sequence[float] | None = None, share: bool = True) -> Figure:
    if value is None:
        return Figure(NONE)
    scale, digits = (100, 1) if share else (1, 3)
    ends = "–".join(f"{end * scale:.{digits}f}" for end in interval or ())
    return Figure(f"{value * scale:.{digits}f}{'%' if share else ''}", ends)


def _metric(card: Result, name: str) -> Figure:
    return figure(card["metrics"][name], card["intervals"][name], name in SHARES)


def side_by_side(result: Result) -> Grid:
    cards, baseline = result["methods"], result["majority"]
    rows = [(title, [_metric(card, name) for card in (*cards, baseline)]) for name, title in METRICS.items()]
    for verdict in ("confirmed", "refuted"):
        said = [card["verdicts"][verdict] for card in cards]
        constant = _metric(baseline, "accuracy") if baseline["verdict"] == verdict else Figure(NONE)
        rows.append((f"Precision, {verdict}", [*(figure(one["precision"], one["interval"]) for one in said), constant]))
    header = ["", *(card["name"] for card in cards), f"always {baseline['verdict']}"]
    return Grid("Metrics, with 95% intervals", header, rows)


def breakdowns(card: Result) -> list[Grid]:
    return [
        Grid(
            f"{card['name']} by {facet.replace('_', ' ')}",
            ["", "Claims", *METRICS.values()],
            [
                (group, [Figure(f"{part['n']:,}"), *(_metric(part, name) for name in METRICS)])
                for group, part in groups.items()
            ],
        )
        for facet, groups in card["by"].items()
    ]


def about_claims(result: Result) -> list[str]:
    dataset = result["dataset"]
    lines = [f"Claims scored: {dataset['scored']:,} ({dataset['true']:,} true), from {dataset['rows']:,} rows."]
    if left_out := dataset["left_out"]:
        lines.append(f"Left out, being neither true nor false: {sum(left_out.values()):,} ({_counts(left_out)}).")
    if dataset["for_calibration"]:
        lines.append(f"Used for calibration and not scored: {dataset['for_calibration']:,}.")
    if found := Counter(f"{one['rule']} ({one['severity']})" for one in result["audit"] if one["severity"] != "info"):
        lines.append(f"The audit found: {', '.join(found)}. No claim was dropped for that.")
    return lines + result["notes"]


def about_method(card: Result) -> list[str]:
    said = card["verdicts"]
    lines = [
        f"Answered {card['answered']:,} of {card['n']:,}: "
        + ", ".join(f"{one['n']:,} {verdict} ({one['correct']:,} rightly)" for verdict, one in said.items())
        + "."
    ]
    if over := card["over_majority"]:
        low, high = (end * 100 for end in over["interval"])
        lines.append(
            f"Selective accuracy against the constant answer: {over['gain'] * 100:+.1f} points "
            f"({low:+.1f} to {high:+.1f}). On the answered claims alone, the constant scores "
            f"{over['majority_on_answered']:.1%}."
        )
    else:
        lines.append("With no answered claim there is no selective accuracy.")
    if card["abstentions"]:
        lines.append(f"Abstentions: {_counts(card['abstentions'])}.")
        if over:
            lines.append(f"ECE counts them as wrong; over the answers alone it is {card['ece_of_answers']:.3f}.")
    if card["tools"]:
        use = [
            f"{tool} {n['calls']:,} ({n['failed']:,} failed, {n['empty']:,} empty)" for tool, n in card["tools"].items()
        ]
        lines.append(f"Tool calls: {', '.join(use)}.")
    if card["levels_lowered"]:
        lines.append(f"Source levels lowered, since no tool's answer bore them out: {card['levels_lowered']:,}.")
    if card["citations_not_retrieved"]:
        lines.append(f"Citations removed, since they were never retrieved: {card['citations_not_retrieved']:,}.")
    return lines + card["notes"]


def _counts(counts: Mapping[str, int], most: int = 10) -> str:
    shown = [f"{excerpt(name, 40)} {count:,}" for name, count in list(counts.items())[:most]]
    return ", ".join(shown + ["…"] * (len(counts) > most))
