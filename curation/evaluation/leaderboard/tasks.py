"""A dataset's items as an inspect-ai task, for `curate eval run` and for `inspect eval`. Needs the `eval` extra."""

from collections.abc import Sequence

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

from curation.audit import validate
from curation.evaluation.leaderboard.loading import ScoredData, open_scored_data
from curation.evaluation.leaderboard.questions import ItemQuestion, make_questions
from curation.models.chat import runs
from curation.models.chat.journal import SampleOutcome
from curation.models.chat.settings import ModelSettings

VERSION = 1


def ask(data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings) -> list[SampleOutcome]:
    by_id = {question.id: question for question in questions}

    def has_answer(cut_off: SampleOutcome) -> bool:
        return bool(by_id[cut_off.id].answer_in(cut_off.completion, cut_off.stop_reason)[0])

    return runs.run(_task(data, questions, "items"), settings, has_answer=has_answer)


def count_finished(data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings) -> int:
    return len(runs.finished(_task(data, questions, "items"), settings))


def _task(data: ScoredData, questions: Sequence[ItemQuestion], name: str | None = None) -> Task:
    """The task of asking these questions. `inspect eval` gives it a name of its own."""
    by_id = {question.id: question for question in questions}

    @scorer(metrics=[accuracy(), stderr()])
    def graded_by_shape() -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            stop_reason = state.output.stop_reason if state.output.choices else ""
            answer, is_right = by_id[str(state.sample_id)].answer_in(state.output.completion, stop_reason)
            return Score(value=CORRECT if is_right else INCORRECT, answer=answer)

        return score

    samples = [Sample(id=one.id, input=one.prompt, target=one.grader.right_answer(one.position)) for one in questions]
    metadata = {"dataset": dict(data.origin)}
    return Task(samples, solver=generate(), scorer=graded_by_shape(), name=name, version=VERSION, metadata=metadata)


@task
def items(data: str, split: str | list[str] | None = None, instruction: str = "", schema: str | None = None) -> Task:
    """The items of a release or a dataset. The arguments are those of `curate eval run`."""
    opened = open_scored_data(data, lambda: validate(data, schema=schema, models=False))
    questions, _ = make_questions(opened, [split] if isinstance(split, str) else split or (), instruction=instruction)
    return _task(opened, questions)
