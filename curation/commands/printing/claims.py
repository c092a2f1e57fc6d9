"""A verdict on one claim, or the scores on a table of claims, as text."""

from collections.abc import Iterable, Iterator, Mapping

from curation.commands.printing.grids import grid_text, paragraph
from curation.evaluation.claims.result import ClaimResult
from curation.evaluation.claims.tables import about_claims, about_method, breakdowns, side_by_side
from curation.factcheck.records import LEVELS, Prediction
from curation.printable import printable, printable_lines
from curation.wording import excerpt

_QUOTE_INDENT = " " * 5


def result_text(result: ClaimResult) -> str:
    blocks = [_section(str(result["dataset"]["name"]), about_claims(result)), grid_text(side_by_side(result))]
    for card in result["methods"]:
        blocks += [_section(card["name"], about_method(card)), *map(grid_text, breakdowns(card))]
    return "\n\n".join(blocks)


def plans_text(plans: Mapping[str, str]) -> str:
    return "\n".join(f"{method}: {plan}" for method, plan in plans.items())


def verdict_text(prediction: Prediction) -> str:
    """The verdict with its reasoning, evidence and tool calls. Control characters in retrieved text are escaped."""
    why = f"Why it abstains: {prediction.explanation}" if prediction.explanation else ""
    head = _section(_headline(prediction), [prediction.reasoning, why])
    blocks = [head, *("\n".join(lines(prediction)) for lines in (_evidence, _tool_calls, _warnings))]
    return printable_lines("\n\n".join(filter(None, blocks)))


def _section(title: str, paragraphs: Iterable[str]) -> str:
    return "\n".join([printable(title), *(paragraph(text) for text in paragraphs if text.strip())])


def _headline(prediction: Prediction) -> str:
    headline = f"{prediction.verdict} ({prediction.cause})" if prediction.cause else prediction.verdict
    if prediction.answered or prediction.confidence:
        headline += f", confidence {prediction.confidence:.2f}"
    if level := prediction.source_level:
        headline += f", source level {level} ({LEVELS[level]})"
    return headline


def _evidence(prediction: Prediction) -> Iterator[str]:
    if prediction.sources:
        yield "Evidence"
    for number, source in enumerate(prediction.sources, 1):
        name = ", ".join(filter(None, [source.address, excerpt(source.title, 200)]))
        yield f"  {number}. {name}" + (f" ({source.stance})" if source.stance else "")
        yield from (paragraph(line, _QUOTE_INDENT) for line in source.text.splitlines())


def _tool_calls(prediction: Prediction) -> Iterator[str]:
    if prediction.steps:
        yield f"Tool calls, in {prediction.rounds} rounds"
    for step in prediction.steps:
        ending = f"failed: {step.error}" if step.error else f"results: {step.results}"
        yield paragraph(f'{step.tool} "{excerpt(step.input)}", {ending}')


def _warnings(prediction: Prediction) -> Iterator[str]:
    yield from (f"Cited but never retrieved, and so removed: {excerpt(name)}" for name in prediction.unretrieved)
    if prediction.claimed_level:
        yield f"The model claimed level {prediction.claimed_level}, but no tool of that level returned a result."
