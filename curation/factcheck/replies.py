"""Read tool calls and verdicts from a chat model's replies, which may be loosely formed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from curation.factcheck.prompts import MethodPrompt
from curation.factcheck.records import UNDECIDED, Prediction, Verdict
from curation.printable import encodable
from curation.text.json_objects import json_objects

_VERDICT_WORDS: dict[str, Verdict] = {
    "confirmed": "confirmed",
    "true": "confirmed",
    "refuted": "refuted",
    "false": "refuted",
    "uncertain": "uncertain",
}


class UnreadableError(Exception):
    """A reply cannot be used. The message is shown to the model."""


@dataclass(frozen=True)
class Conclusion:
    """How a conversation ended, before the citations are checked against what was retrieved."""

    prediction: Prediction
    citations: tuple[str, ...] = ()
    """The sources that the model named, each by its ref ("S1"), its address or its title."""


def find_step(reply: str) -> dict[str, Any]:
    """The last JSON object in a reply that is a tool call or a verdict. Prose and code fences around it are ignored."""
    candidates = (value.get("step", value) for value in json_objects(reply))
    steps = [step for step in candidates if isinstance(step, dict) and ("tool" in step or "verdict" in step)]
    if not steps:
        raise UnreadableError("it holds neither a tool call nor a verdict")
    return steps[-1]


def tool_input(arguments: Mapping[str, Any]) -> Any:
    """The one input of a tool call. It is accepted under any name, since every tool takes a single text."""
    for name in ("query", "code", "sql"):
        if name in arguments:
            return arguments[name]
    return next((value for name, value in arguments.items() if name != "tool"), None)


def read_verdict(prompt: MethodPrompt, fields: Mapping[str, Any]) -> Conclusion:
    """Read the fields of a verdict. Raises `UnreadableError` if the verdict or the confidence is not valid."""
    verdict = _VERDICT_WORDS.get(str(fields.get("verdict")).strip().lower())
    if verdict is None or (verdict == "uncertain" and verdict not in prompt.verdicts):
        raise UnreadableError(f"the verdict must be {' or '.join(prompt.verdicts)}")
    level = re.search(r"\bL[1-5]\b", str(fields.get("source_level")).upper())
    prediction = Prediction(
        verdict,
        _confidence(fields.get("confidence")),
        source_level=level[0] if level else "",
        reasoning=encodable(str(fields.get("reasoning") or "")),
        cause=UNDECIDED if verdict == "uncertain" else "",
    )
    return Conclusion(prediction, _citations(fields.get("sources")))


def _confidence(value: object) -> float:
    try:
        confidence = float(str(value))
    except ValueError:
        confidence = None
    if confidence is None or not 0 <= confidence <= 1:
        raise UnreadableError("the confidence must be a number from 0 to 1")
    return confidence


def _citations(sources: object) -> tuple[str, ...]:
    """The names of the cited sources. Models give one source or a list, and each as a text or as an object."""
    names = []
    for source in sources if isinstance(sources, list) else [sources]:
        if isinstance(source, dict):
            source = source.get("ref") or source.get("url") or source.get("address") or source
        if source:
            names.append(encodable(str(source)))
    return tuple(names)
