"""Ways to guess in multiple choice: by position, by length, by a stock option, and by the words of the choices."""

from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

import numpy as np

from curation.analysis.shortcuts.probe import MAX_ITEMS_TO_LEARN_FROM, MIN_ITEMS, Probe
from curation.analysis.shortcuts.word_model import held_out_log_likelihoods
from curation.dataset import Sheet
from curation.shapes.multiple_choice import MultipleChoice
from curation.tables import texts
from curation.text.stock_choices import stock_meaning

# With fewer different questions, they only give the instruction. With fewer different sets of choices, those are
# classes, which need not be equally frequent. Chosen by judgement.
_MIN_SHARE_DISTINCT = 0.2


class ChoiceQuestion(NamedTuple):
    stem: str
    """All of the item but its choices."""
    choices: tuple[str, ...]
    right: int


def questions_of(sheet: Sheet) -> list[ChoiceQuestion]:
    """Those of a table's first rows that have several choices, of which one is right."""
    shape = sheet.head.shape
    if not (isinstance(shape, MultipleChoice) and shape.has_answers):
        return []
    cells = [texts(shape.item_text(name).fillna("")) for name in shape.item_columns]
    questions = []
    for choices, right, *row in zip(shape.choices, shape.right_positions, *cells, strict=True):
        if choices and len(choices) > 1 and right and len(right) == 1:
            stem, offered = "\n".join(row), tuple(text.strip() for _, text in choices)
            questions.append(
                ChoiceQuestion(stem[: stem.rfind(offered[0])] if sheet.spec.inline_choices else stem, offered, *right)
            )
    return questions


def choice_probes(sheets: Sequence[Sheet], questions: Sequence[ChoiceQuestion]) -> Iterator[Probe]:
    """The probes of one task. A question that is repeated counts once."""
    questions = list(dict.fromkeys(questions))
    with_own_choices = list({frozenset(one.choices): one for one in questions}.values())
    if len(with_own_choices) < max(MIN_ITEMS, _MIN_SHARE_DISTINCT * len(questions)):
        return
    # Choices that carry their own marks, as in `target_scores`, are shuffled before a model sees them.
    is_ordered = sheets[0].spec.answer_form != "marked"
    for position in range(max(len(one.choices) for one in questions) if is_ordered else 0):
        yield _probe(
            "position", f"Always picking choice {position + 1}", sheets, questions, [position] * len(questions)
        )
    # Where the question is always the same, as in "Which sentence is correct?", judging the choices is the task.
    if len({one.stem for one in questions}) < _MIN_SHARE_DISTINCT * len(questions):
        return
    lengths = np.array([len(choice) for one in with_own_choices for choice in one.choices])
    yield _probe("length", "Picking the longest choice", sheets, with_own_choices, _best(with_own_choices, lengths))
    yield _probe("length", "Picking the shortest choice", sheets, with_own_choices, _best(with_own_choices, -lengths))
    sample = with_own_choices[:: -(-len(with_own_choices) // MAX_ITEMS_TO_LEARN_FROM)]
    yield _probe("choices", "A classifier that sees only the choices", sheets, sample, _best(sample, _log_odds(sample)))


def stock_option_probes(sheets: Sequence[Sheet], questions: Sequence[ChoiceQuestion]) -> Iterator[Probe]:
    """A probe for each choice such as "all of the above", on the questions that offer it in any wording."""
    offers: dict[str, dict[ChoiceQuestion, int]] = {}
    for question in questions:
        for position, choice in enumerate(question.choices):
            if meaning := stock_meaning(choice):
                offers.setdefault(meaning, {}).setdefault(question, position)
    for places in offers.values():
        if len({frozenset(one.choices) for one in places}) >= MIN_ITEMS:
            wording = mode(one.choices[position].lower().rstrip(".") for one, position in places.items())
            method = f"Picking “{wording}” wherever it is offered"
            yield _probe("stock option", method, sheets, list(places), list(places.values()))


def _probe(
    kind: str, method: str, sheets: Sequence[Sheet], questions: Sequence[ChoiceQuestion], picks: Sequence[int]
) -> Probe:
    right = sum(pick == one.right for one, pick in zip(questions, picks, strict=True))
    chance = float(np.mean([1 / len(one.choices) for one in questions]))
    return Probe(kind, method, sheets, sheets[0].head.choice_columns, right, len(questions), chance)


def _question_numbers(questions: Sequence[ChoiceQuestion]) -> np.ndarray:
    """For each choice of each question in turn, the number of its question."""
    return np.repeat(np.arange(len(questions)), [len(one.choices) for one in questions])


def _best(questions: Sequence[ChoiceQuestion], merits: np.ndarray) -> list[int]:
    """The position of each question's choice with the highest merit. Ties are drawn by lot, and not by position."""
    numbers = _question_numbers(questions)
    order = np.lexsort((np.random.default_rng(0).random(len(merits)), -merits, numbers))
    starts = np.searchsorted(numbers, np.arange(len(questions)))
    return list(order[starts] - starts)


def _log_odds(questions: Sequence[ChoiceQuestion]) -> np.ndarray:
    """For each choice, how much its words speak for its being right."""
    choices = [choice for one in questions for choice in one.choices]
    is_right = np.array([position == one.right for one in questions for position in range(len(one.choices))], int)
    likelihoods = held_out_log_likelihoods(choices, is_right, _question_numbers(questions))
    return np.round(likelihoods[:, 1] - likelihoods[:, 0], 9)
