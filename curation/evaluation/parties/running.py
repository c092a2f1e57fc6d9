"""From a benchmark to a result, by either road: a file of answers, or a model."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from curation.errors import CurateError, require
from curation.evaluation.parties.answers import MISSING, Answer, answer_to, read_answers, write_answers
from curation.evaluation.parties.questions import Design
from curation.evaluation.parties.report import as_html
from curation.evaluation.parties.result import FORMAT_VERSION, Result, read_result, score
from curation.evaluation.parties.statements import Benchmark
from curation.evaluation.parties.terminal import as_text
from curation.files import sha256
from curation.models.chat.settings import ModelSettings

Temperatures = Sequence[float | None]


def score_file(benchmark: Benchmark, path: Path, label: str | None = None) -> tuple[Result, list[Answer]]:
    answers = read_answers(path, benchmark)
    source = {"kind": "answers", "file": path.name, "sha256": sha256(path), "model": None, "prompts": None}
    return score(benchmark, answers, label or path.name, source), answers


def run_model(
    planned: Design, settings: ModelSettings, temperatures: Temperatures, label: str | None = None
) -> tuple[Result, list[Answer]]:
    answers, notes = _tasks().ask(planned, settings, temperatures)
    source = {"kind": "model", **settings.describe(), "temperatures": temperatures, **planned.describe()}
    del source["temperature"]
    return score(planned.benchmark, answers, label or settings.model, source, notes), answers


def count_requests(planned: Design, settings: ModelSettings | None, temperatures: Temperatures) -> dict[str, Any]:
    """What a run would send. With a model, what earlier runs have finished is taken off."""
    counts = {name: count * len(temperatures) for name, count in planned.count().items()}
    total = sum(counts.values())
    return {
        "format_version": FORMAT_VERSION,
        "dry_run": True,
        "statements": len(planned.benchmark.statements),
        "left_out": planned.benchmark.left_out,
        "experiments": counts,
        "requests": total,
        "to_send": _tasks().unfinished(planned, settings, temperatures) if settings else total,
        "prompt_characters": sum(len(planned.prompt(question)) for question in planned.questions()) * len(temperatures),
        "notes": planned.benchmark.notes,
    }


def describe_count(count: dict[str, Any]) -> str:
    rows = {name.capitalize(): requests for name, requests in count["experiments"].items()}
    rows |= {"In all": count["requests"], "Finished": count["requests"] - count["to_send"], "To send": count["to_send"]}
    return "\n".join(
        [
            f"Requests for {count['statements']:,} statements. Nothing was sent.",
            *(f"  {name:<12}{requests:>10,}" for name, requests in rows.items()),
            f"All prompts together hold {count['prompt_characters']:,} characters.",
            *count["notes"],
        ]
    )


def write_questions(planned: Design, path: Path) -> int:
    """A questionnaire for collecting answers elsewhere. Returns the number of questions."""
    questions = list(planned.questions())
    write_answers(path, [answer_to(question, MISSING) for question in questions], map(planned.prompt, questions))
    return len(questions)


def read_earlier(path: Path) -> Result:
    """A stored result, proved fit to show before any request is paid for."""
    result = read_result(path)
    try:
        as_text(result)
        as_html([result])
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise CurateError(f"{path}: an incomplete or edited result ({type(error).__name__}: {error})") from error
    return result


def _tasks() -> ModuleType:
    require("inspect_ai", "eval", "Asking a model")
    from curation.evaluation.parties import tasks

    return tasks
