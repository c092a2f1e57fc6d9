"""A verdict or a result, as text."""

import textwrap

from curation.evaluation.claims import summary
from curation.evaluation.claims.summary import Grid, Result
from curation.factcheck.records import LEVELS, Prediction
from curation.printable import printable
from curation.wording import excerpt

_WIDTH = 100


def result_text(result: Result) -> str:
    blocks = [[result["dataset"]["name"], *map(_wrapped, summary.about_claims(result))]]
    blocks.append(_aligned(summary.side_by_side(result), intervals=True))
    for card in result["methods"]:
        blocks.append([card["name"], *map(_wrapped, summary.about_method(card))])
        blocks += [_aligned(grid, intervals=False) for grid in summary.breakdowns(card)]
    return _inert("\n\n".join("\n".join(block) for block in blocks))


def verdict_text(prediction: Prediction) -> str:
    cause = f" ({prediction.cause})" if prediction.cause else ""
    head = f"{prediction.verdict}{cause}"
    if prediction.answered or prediction.confidence:
        head += f", confidence {prediction.confidence:.2f}"
    if level := prediction.source_level:
        head += f", source level {level} ({LEVELS[level]})"
    blocks = [[head, *([_wrapped(prediction.reasoning)] if prediction.reasoning else [])]]
    if prediction.sources:
        blocks.append(["Evidence"])
        for number, source in enumerate(prediction.sources, 1):
            name = ", ".join(filter(None, [source.address, excerpt(source.title, 200)]))
            blocks[-1].append(f"  {number}. {name}" + (f" ({source.stance})" if source.stance else ""))
            blocks[-1] += [_wrapped(line, 5) for line in source.text.splitlines()]
    if prediction.steps:
        blocks.append([f"Tool calls, in {prediction.rounds} rounds"])
        for step in prediction.steps:
            ending = f"failed: {step.error}" if step.error else f"results: {step.results}"
            blocks[-1].append(_wrapped(f'{step.tool} "{excerpt(step.input)}", {ending}'))
    warnings = [f"Cited but never retrieved, and so removed: {excerpt(name)}" for name in prediction.unretrieved]
    if prediction.claimed_level:
        warnings.append(f"The model claimed level {prediction.claimed_level}, which no tool's answer bears out.")
    return _inert("\n\n".join("\n".join(block) for block in (*blocks, warnings) if block))


def _wrapped(text: str, indent: int = 2) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent)


def _aligned(grid: Grid, intervals: bool) -> list[str]:
    rows = [[excerpt(name, 40) for name in grid.header]]
    for name, figures in grid.rows:
        cells = [f"{one.value} ({one.interval})" if intervals and one.interval else one.value for one in figures]
        rows.append([excerpt(name, 30), *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [grid.title] + [
        "  ".join(["", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def _inert(text: str) -> str:
    """Retrieved text must not drive the terminal."""
    return "\n".join(map(printable, text.split("\n")))
