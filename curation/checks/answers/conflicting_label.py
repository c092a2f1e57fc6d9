"""The same item has different labels.

At least one of the labels is wrong, or the item is ambiguous, and no model can get all copies right. The table's
shape says when two answers differ. Choices are compared by their text, so their order does not count. Numbers are
compared by value, and scores near each other agree. Two long answers, replies or programs may both be right, and are
never a conflict. Answers in a separate file count too.

It is only a warning if the rows differ in a column that might be input, if one is a question and the other a statement,
if one text to be classified has more commas, if a few words differ in tone, as "Fine!" and "Fine" do, if they stand in
files that may be different tasks, or if the answers could both be right, as two spans of a passage can, or two names
such as Mumbai and Bombay. If more than a quarter of 40 or more rows conflict and there is no schema file, they are more
likely the judgements of several people, and are one warning. Short turns of dialogues, such as "Thank you.", mean
different things in different places, and are only info. Items that lack one of their texts may have differed in it, and
are one warning. Rows with several labels are a warning if they differ only where one has none.

Example: one claim is SUPPORTS under one id, and REFUTES under another.

Fix (needs a decision): drop all the rows, since none is known to be right. Or choose the right one, or set the right
label.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.merged_findings import (
    as_one_finding,
    has_several_annotators,
    info_on_stock_turns,
    with_doubtful_merged,
)
from curation.analysis.repeats.equal_items import NO_LABEL, compared_columns
from curation.analysis.repeats.file_relations import are_splits_of_one_task
from curation.analysis.repeats.matching_rows import MatchingRows, drop_fix, matching_rows, quoted_item
from curation.analysis.repeats.same_items import MAX_ROWS_PAIRED, judging_shape, repeated_items
from curation.analysis.repeats.stock_phrases import is_stock_turn
from curation.analysis.separate_answers import answer_join, sure_answer_join
from curation.checks import Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import RivalAnswers
from curation.hints import Hinted
from curation.shapes.shape import Agreement
from curation.shapes.spans import Spans
from curation.wording import contrasted, count, excerpt, listing

_COMMAS = ",，、،"
# These were chosen by judgement.
_MAX_ROWS_WITH_ONE_LABEL_BY_CHANCE = 10
_MAX_LABELS_IN_EVIDENCE = 20
_LENGTH_IN_EVIDENCE, _LENGTH_IN_MESSAGE = 200, 50

_ADVICE_ON_SEVERAL_ANNOTATORS = Hinted(
    "If each row is one person's judgement, merge them. If a model is shown another column, give it the role item.",
    "roles",
)


class _Conflict(NamedTuple):
    is_certain: bool
    differing: list[str]
    """The columns that might be input, and in which the two rows differ."""


def _labelled_sheets(dataset: Dataset) -> list[Sheet]:
    with_items = [sheet for sheet in dataset.sheets if sheet.head.item_columns or sheet.head.options_hash is not None]
    return [sheet for sheet in with_items if sheet.rows and judging_shape(dataset, sheet).answer_columns]


_LABELLED_ITEMS = Need("no table has items and labels", lambda dataset, _: _labelled_sheets(dataset))


@rule("conflicting-label", "group", category="answers", needs=(_LABELLED_ITEMS,))
def check(dataset: Dataset) -> Iterator[Result]:
    sheets = [sheet for sheet in _labelled_sheets(dataset) if not _withholds_labels(sheet)]
    yield from (Covered(sheet.file, compared_columns(sheet)) for sheet in sheets)
    findings: list[Finding] = []
    stock_turns: list[Finding] = []
    incomplete: list[Finding] = []
    for rows in matching_rows(dataset, _with_several_labels(dataset, sheets), ["hash", "group", "task"]):
        if conflict := _strongest_conflict(dataset, rows):
            finding = _finding(dataset, rows, conflict)
            if is_stock_turn(dataset, rows):
                stock_turns.append(finding)
            elif all(rows.lacks_text):
                incomplete.append(finding)
            else:
                findings.append(finding)
    if incomplete:
        message = f"{count(len(incomplete), 'item recurs', 'items recur')} with different labels and an empty text"
        yield as_one_finding(incomplete, message, "They may have differed in that text. Restore it, or drop the rows.")
    yield from info_on_stock_turns(stock_turns, "recur with different labels")
    if has_several_annotators(dataset, sum(len(one.cells) + len(one.related) for one in findings)):
        message = f"{count(len(findings), 'item')} recur with different labels, as if several people had judged each"
        yield as_one_finding(findings, message, _ADVICE_ON_SEVERAL_ANNOTATORS)
    else:
        yield from with_doubtful_merged(findings, "recur with different labels")


def _withholds_labels(sheet: Sheet) -> bool:
    """True for a split that has the same label in every row, as a test split with secret answers does."""
    is_large_split = bool(sheet.spec.split) and sheet.rows > _MAX_ROWS_WITH_ONE_LABEL_BY_CHANCE
    if not (is_large_split and sheet.head.label_columns and len(set(sheet.head.label_hashes.tolist())) == 1):
        return False
    # A table that is sorted by its label has only one in its first rows.
    return sheet.scan(_distinct_labels)["label"].nunique() == 1


def _distinct_labels(part: Part) -> pd.DataFrame:
    return pd.DataFrame({"label": part.labels.unique()[:2]})


def _with_several_labels(dataset: Dataset, sheets: list[Sheet]) -> pd.DataFrame:
    """The rows of `repeated_items` whose item has more than one label within its group and its `task`.

    Tables have the same task if they have the same shape and the same columns of answers.
    """
    shapes = {sheet.index: judging_shape(dataset, sheet) for sheet in sheets}
    tasks = {index: str((one.name, sorted(one.answer_columns), one.holding("tags"))) for index, one in shapes.items()}
    rows = dataset.shared(repeated_items, dataset)
    with_spans = [sheet.index for sheet in sheets if _lack_of_spans_means_unanswerable(sheet)]
    rows = rows[((rows["label"] != NO_LABEL) | rows["sheet"].isin(with_spans)) & rows["sheet"].isin(tasks)]
    rows = rows.assign(task=rows["sheet"].map(tasks))
    return rows[rows.groupby(["hash", "group", "task"])["label"].transform("nunique") > 1]


def _lack_of_spans_means_unanswerable(sheet: Sheet) -> bool:
    """Where other questions have spans, one without any is unanswerable, unless a column is there to say so."""
    shape = sheet.head.shape
    return isinstance(shape, Spans) and not shape.unanswerable_column and bool(sheet.head.label_hashes.any())


def _strongest_conflict(dataset: Dataset, rows: MatchingRows) -> _Conflict | None:
    """Compare the rows of one item in pairs. None if all their answers may be right."""
    sheets = [dataset.by_file[file] for file in rows.cells.files]
    shape = judging_shape(dataset, sheets[0])
    first_of_each_label = np.unique(np.array(rows.label_hashes, np.uint64), return_index=True)[1][:MAX_ROWS_PAIRED]
    positions = sorted({*range(min(len(sheets), MAX_ROWS_PAIRED)), *first_of_each_label.tolist()})
    conflicts = []
    for one, other in combinations(positions, 2):
        if rows.label_hashes[one] == rows.label_hashes[other]:
            continue
        agreement = shape.compare(rows.answers[one], rows.answers[other])
        if agreement in (Agreement.CONTRADICTION, Agreement.DOUBTFUL):
            differing = [name for name in rows.differing_inputs(one, other) if name not in shape.answer_columns]
            is_certain = (
                agreement is Agreement.CONTRADICTION
                and not differing
                and not shape.differ_only_where_one_lacks_a_label(rows.answers[one], rows.answers[other])
                and not shape.has_one_row_a_turn  # the same words may mean something else in another dialogue
                and _are_one_task(dataset, sheets[one], sheets[other])
                and not any(_has_unsure_answers(dataset, sheets[at]) for at in (one, other))
                and not (sheets[one].spec.shape.may_judge_form and _differ_in_form(rows, one, other))
            )
            conflicts.append(_Conflict(is_certain, differing))
    return min(conflicts, key=lambda conflict: (not conflict.is_certain, len(conflict.differing)), default=None)


def _differ_in_form(rows: MatchingRows, one: int, other: int) -> bool:
    """A comma or a question mark can decide the label, as in data on grammar."""
    commas, other_commas = (sum(map((rows.texts[at] or "").count, _COMMAS)) for at in (one, other))
    differ_in_mood = rows.are_question_and_statement(one, other) or rows.are_few_words_in_other_tones(one, other)
    return differ_in_mood or commas != other_commas


def _has_unsure_answers(dataset: Dataset, sheet: Sheet) -> bool:
    """True if choices are answered in another file that may hold a model's answers."""
    return bool(sheet.head.choice_columns and answer_join(dataset, sheet) and not sure_answer_join(dataset, sheet))


def _are_one_task(dataset: Dataset, one: Sheet, other: Sheet) -> bool:
    """False if the file that a row stands in may say what is asked. Choices leave no room for that."""
    if one is other or not one.spec.inferred or one.head.choice_columns or are_splits_of_one_task(one, other):
        return True
    return dataset.are_shards(one, other)


def _finding(dataset: Dataset, rows: MatchingRows, conflict: _Conflict) -> Finding:
    labels = list(dict.fromkeys(label or "(no answer)" for label in rows.labels))
    has_first_label = np.array([label == rows.label_hashes[0] for label in rows.label_hashes])
    # In reverse, so that each label keeps the spelling of its first row.
    label_of_hash = dict(zip(rows.label_hashes[::-1], rows.labels[::-1], strict=True))
    in_order_of_cells = [rows.label_hashes[position] for position in np.argsort(has_first_label, kind="stable")]
    fix = drop_fix(dataset, rows.cells)
    doubt = f" The rows differ in {listing(conflict.differing, 3)}, which may be input." if conflict.differing else ""
    return Finding(
        "error" if conflict.is_certain else "warning",
        f"The same item has different labels: {listing(list(map(repr, contrasted(labels, _LENGTH_IN_MESSAGE))), 4)}",
        rows.cells[~has_first_label],
        rows.cells[has_first_label],
        evidence={
            "labels": [excerpt(label, _LENGTH_IN_EVIDENCE) for label in labels[:_MAX_LABELS_IN_EVIDENCE]],
            "differing": conflict.differing,
        },
        detail=quoted_item(rows.texts[0]) + doubt,
        advice="Decide which label is right, and correct or drop the other rows.",
        proposal=fix and replace(fix, either_is_wrong=True),
        display=RivalAnswers([label_of_hash[label] or "" for label in in_order_of_cells]),
    )
