"""The benchmark can be answered better than by chance without doing its task.

A model that uses the shortcut scores higher than its ability warrants. In multiple choice, the rule tries each
position, the longest and the shortest choice, stock options such as "all of the above", and a classifier that sees only
the choices. For a labelled pair of texts it tries a classifier on each text alone, and likewise for a claim that is to
be checked. For a chosen and a rejected reply it tries the longer and the shorter. Chance is blind guessing among
choices or replies, and otherwise always giving the most frequent label.

A shortcut is reported if it gains five points or more, and chance is ruled out at the level of 1% for all tests on the
dataset together (Bonferroni). The score is the share of the way from chance to 100% that it covers. The splits of a
task are probed together, on the first 20,000 rows of each file. A classifier is Naive Bayes on words, cross-validated
on at most 10,000 items with different texts. A stronger model may find more.

Example: "all of the above" is right in 63% of the questions that offer it.

Fix: none. Remove the cue from the items, or publish this score beside those of the models.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from curation.analysis.shortcuts.choice_probes import choice_probes, questions_of, stock_option_probes
from curation.analysis.shortcuts.label_probes import label_probes, texts_that_should_not_tell
from curation.analysis.shortcuts.preference_probes import compared_replies, preference_probes
from curation.analysis.shortcuts.probe import Probe
from curation.checks import Covered, Finding, Need, Result, option, rule
from curation.dataset import Dataset, Sheet
from curation.spec.split_names import words_besides_split
from curation.wording import count, listing

_SIGNIFICANCE = 0.01  # chosen by judgement


@dataclass(frozen=True)
class ShortcutOptions:
    min_gain: float = option(
        0.05,
        "The least gain over chance, as a share of the items. Chosen by judgement.",
        maximum=1,
    )


def _probed_sheets(dataset: Dataset) -> list[Sheet]:
    """A language version has the shortcuts of its original, and is left out."""
    sheets = (sheet for sheet in dataset.sheets if sheet.rows and not sheet.spec.parallel)
    return [one for one in sheets if _has_answered_choices(one) or _compared_texts(one)]


def _has_answered_choices(sheet: Sheet) -> bool:
    return bool(sheet.head.choice_columns and sheet.head.shape.answer_columns)


def _compared_texts(sheet: Sheet) -> list[str]:
    return [*texts_that_should_not_tell(sheet), *compared_replies(sheet)]


_CHOICES_OR_PAIRS = Need(
    "no table has choices, replies known to be chosen, labelled pairs of texts or claims",
    lambda dataset, _: _probed_sheets(dataset),
)


@rule("shortcut", "row", category="answers", needs=(_CHOICES_OR_PAIRS,), options=ShortcutOptions, rank=60)
def check(dataset: Dataset, options: ShortcutOptions) -> Iterator[Result]:
    probes = list(_probes(_probed_sheets(dataset)))
    yield from (Covered(sheet.file, probe.columns) for probe in probes for sheet in probe.sheets)
    strongest: dict[tuple[str, str, str], Probe] = {}  # a more accurate probe replaces one with the same key
    for probe in sorted(probes, key=lambda probe: probe.accuracy):
        # An answer that never varies is another rule's finding.
        is_constant = probe.kind == "position" and probe.right == probe.items
        is_large = probe.accuracy - probe.chance >= options.min_gain and not is_constant
        if is_large and probe.p_value() < _SIGNIFICANCE / len(probes):
            strongest[probe.sheets[0].file, probe.kind, _subject(probe)] = probe
    yield from (_finding(probe, len(probes)) for probe in sorted(strongest.values(), key=_score, reverse=True))


def _probes(sheets: list[Sheet]) -> Iterator[Probe]:
    """Stock options are rare, so they are counted in all tables together."""
    questions = {sheet: questions_of(sheet) for sheet in sheets}
    tasks: dict[tuple[object, ...], list[Sheet]] = {}
    for sheet in sheets:
        task = (words_besides_split(sheet.sample.name), bool(questions[sheet]), *_compared_texts(sheet))
        tasks.setdefault(task, []).append(sheet)
    for task_sheets in tasks.values():
        yield from choice_probes(task_sheets, [question for sheet in task_sheets for question in questions[sheet]])
        yield from label_probes(task_sheets)
        yield from preference_probes(task_sheets)
    with_questions = [sheet for sheet in sheets if questions[sheet]]
    yield from stock_option_probes(with_questions, [one for sheet in with_questions for one in questions[sheet]])


def _subject(probe: Probe) -> str:
    """Probes of one kind are separate findings if this differs. It is empty where only the best is reported."""
    return "" if probe.kind in ("position", "length") else probe.method


def _score(probe: Probe) -> float:
    return round((probe.accuracy - probe.chance) / (1 - probe.chance), 3)


def _finding(probe: Probe, tests: int) -> Finding:
    (low, high), files = probe.interval(), [sheet.file for sheet in probe.sheets]
    evidence = {"probe": probe.kind, "accuracy": round(probe.accuracy, 4), "chance": round(probe.chance, 4)}
    evidence |= {"interval": [round(low, 4), round(high, 4)], "items": probe.items, "tests": tests, "files": files}
    where = f" in {listing(files, 2)} together" if len(files) > 1 else ""
    return Finding(
        "warning",
        f"{probe.method} gets {probe.accuracy:.0%} right{where}, where chance is {probe.chance:.0%}",
        evidence=evidence,
        detail=f"On {count(probe.items, 'item')} of {listing(files, 2)}; the 95% interval is {low:.0%} to {high:.0%}.",
        advice="Remove the cue from the items, or publish this score beside those of the models.",
        file=files[0],
        kind=f"{probe.kind}: {_subject(probe)}",
        score=_score(probe),
    )
