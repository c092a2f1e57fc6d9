"""Guess a label from one text, where the task is to relate two texts, or a claim and the world."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from curation.analysis.shortcuts.probe import MAX_ITEMS_TO_LEARN_FROM, MIN_ITEMS, Probe
from curation.analysis.shortcuts.word_model import held_out_log_likelihoods
from curation.dataset import Sheet
from curation.shapes import names
from curation.shapes.column_naming import is_named

_MAX_CLASSES = 10  # chosen by judgement
# Rare words mislead, since a topic often has one text of each class. Chosen on CREAK's training split.
_MIN_SHARE_OF_WORD = 0.004
_SIDE_OF_PAIR = (
    r"premises?|hypothesis|conclusion|claim|evidence|question|query|passage|statement"
    r"|(sent(ence)?|text|question|q|s) ?[12ab]"
)
_RELATION = r"(non? ?|not ?)?(entail|contradict|paraphrase|duplicate|equivalent|support|refute).*"
_TRUTH = r"true|false|(support|refute).*"


def texts_that_should_not_tell(sheet: Sheet) -> list[str]:
    """The columns from which alone the label should not follow.

    A title and a body may each show a sentiment, so two texts are a pair only if their names or the classes say so.
    """
    items = sheet.head.item_columns
    prose = [name for name in items if sheet.spec.columns[name].type == "text"]
    classes = _classes(sheet) if prose else []
    if not 1 < len(classes) <= _MAX_CLASSES:
        return []
    sides = [name for name in items if is_named(name, _SIDE_OF_PAIR, names.PASSAGE)]
    if len(sides) > 1 and any(is_named(name, _SIDE_OF_PAIR) for name in sides):
        return [name for name in sides if name in prose]
    if len(prose) > 1:
        return prose if len(prose) == 2 and any(is_named(name, _RELATION) for name in classes) else []
    is_judged_true = is_named(prose[0], "statement|sentence") and all(is_named(name, _TRUTH) for name in classes)
    return prose if is_judged_true or is_named(prose[0], "claim") else []


def _classes(sheet: Sheet) -> Sequence[str]:
    """Empty unless the table has one label or answer from a fixed set, and no choices."""
    answers = sheet.head.shape.answer_columns
    return sheet.spec.columns[answers[0]].values if len(answers) == 1 and not sheet.head.choice_columns else ()


def label_probes(sheets: Sequence[Sheet]) -> Iterator[Probe]:
    """The probes of one task. Its tables must have the same `texts_that_should_not_tell`."""
    if sum(sheet.rows for sheet in sheets) < MIN_ITEMS:
        return
    for column in texts_that_should_not_tell(sheets[0]):
        rows = pd.concat([_texts_and_labels(sheet, column) for sheet in sheets])
        # One row for each text, by lot. Otherwise a text would be tested that has been learnt, or would count twice.
        rows = rows[rows["label"] != ""].sample(frac=1, random_state=0).drop_duplicates("hash")
        rows = rows.head(MAX_ITEMS_TO_LEARN_FROM)
        classes = pd.factorize(rows["label"])[0]
        if len(rows) < MIN_ITEMS:
            continue
        frequencies = np.bincount(classes)
        likelihoods = held_out_log_likelihoods(rows["text"].tolist(), classes, np.arange(len(rows)), _MIN_SHARE_OF_WORD)
        right = int(((likelihoods + np.log(frequencies)).argmax(axis=1) == classes).sum())
        method = f"A classifier that sees only the words of {column}"
        yield Probe("one text", method, sheets, [column], right, len(rows), float(frequencies.max() / len(rows)))


def _texts_and_labels(sheet: Sheet, column: str) -> pd.DataFrame:
    head = sheet.head
    return pd.DataFrame({"text": head.frame[column].fillna(""), "hash": head.item_hash(column), "label": head.answers})
