"""Find edited copies: items that differ from an earlier item by a few words, and ask the same question.

1. MinHash proposes candidate pairs (`candidates.py`).
2. The texts of each pair are fetched, and rapidfuzz measures how similar their characters are.
3. Items that look alike by design are left out, before and after that step (`templates.py`). They are known by
   their large *family*, which is a cluster of items that are similar to each other.
4. *Minimal pairs* are left out. Their small difference is the point: a label, number or negation (`text/edits.py`).
5. Each remaining item is paired with its most similar earlier item.
"""

import re
import sys
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.analysis.repeats.equal_items import NO_LABEL, row_hashes
from curation.analysis.similarity import templates
from curation.analysis.similarity.candidates import candidate_pairs
from curation.analysis.similarity.items import PAIR_COLUMNS, item_words, pair_frame, rows_of, sheets_of
from curation.dataset import Dataset, Part, Sheet
from curation.shapes.column_naming import is_named
from curation.tables import texts
from curation.text.edits import is_reworded, tokens

# All of these were chosen by judgement on the development sets of docs/accuracy.md.
MIN_SIMILARITY = 0.75
# Two names or titles that are spelled nearly alike name different things.
_MAX_WORDS_OF_NAME, _MAX_LENGTH_OF_NAME = 2, 40
# In a shorter item, one replaced word makes another question. Where there are many possible answers, having the same
# one is itself a sign of the same question, so the item may be shorter.
_MIN_WORDS_TO_REPLACE_ONE = 18
_MIN_WORDS_WITH_OPEN_ANSWERS = 8
_MAX_LABELS_OF_CLOSED_ANSWERS = 20
_MIN_ROWS_OF_CLASS = 20  # Hundreds of labels are still classes, if each has so many rows.
_MIN_SHARE_OF_DISTINCT_TASKS = 0.5
_MIN_WORDS_OF_REQUEST = 6
# Short programs that differ in a name do different things, as the methods `encode` and `decode` do.
_MIN_WORDS_OF_EDITED_PROGRAM = 50
_RUN_OF_ONE_WORD = re.compile(r"\b([^\W\d]{3,})(?: \1\b){2,}")  # as of "@USER" in tweets, which makes any two alike


@dataclass(frozen=True)
class EditedCopies:
    pairs: pd.DataFrame
    """As `pair_frame` describes them."""
    is_templated: np.ndarray
    """For each table, whether its items look alike by design. No pair has its later item in such a table."""


def find_edited_copies(dataset: Dataset) -> EditedCopies:
    candidates = candidate_pairs(dataset)
    is_from_template = templates.is_in_template_family(candidates)
    is_templated = templates.is_filled_by_templates(dataset, candidates[is_from_template])
    candidates = candidates[~is_from_template & ~is_templated[sheets_of(candidates["later"])]]
    if candidates.empty:
        return EditedCopies(pair_frame(), is_templated)

    pairs = _with_pair_features(dataset, candidates)
    # Within a split, an item may recur in another group on purpose.
    pairs = pairs[(pairs["similarity"] >= MIN_SIMILARITY) & (pairs["across_splits"] | pairs["same_group"])]
    is_templated |= templates.has_many_variants(dataset, pairs)
    pairs = pairs[templates.is_in_small_family(pairs) & ~is_templated[sheets_of(pairs["later"])]]

    pairs = pairs[~pairs["labels_differ"] & ~_differ_only_in_code(dataset, pairs)]
    pairs = pairs[~_are_short_programs(dataset, pairs)]
    pairs = pairs[_asks_the_same(dataset, pairs) & ~_are_versions_of_a_prompt(dataset, pairs)]
    return EditedCopies(_most_similar(pairs), is_templated)


def _with_pair_features(dataset: Dataset, candidates: pd.DataFrame) -> pd.DataFrame:
    """Add `first_words`, `later_words`, `similarity`, `across_splits`, `same_group`, `labels_differ`, `lack_labels`."""
    items = _fetch_items(dataset, np.union1d(candidates["first"], candidates["later"]))
    first, later = (items.loc[candidates[side]].set_axis(candidates.index) for side in ("first", "later"))
    both_have_labels = (first["label"] != NO_LABEL) & (later["label"] != NO_LABEL)
    return candidates.assign(
        first_words=first["words"],
        later_words=later["words"],
        similarity=process.cpdist(texts(first["words"]), texts(later["words"]), scorer=fuzz.ratio, workers=-1) / 100,
        across_splits=first["split"] != later["split"],
        same_group=first["group"] == later["group"],
        labels_differ=both_have_labels & (first["label"] != later["label"]),
        lack_labels=(first["label"] == NO_LABEL) & (later["label"] == NO_LABEL),
    )


def _fetch_items(dataset: Dataset, sorted_ids: np.ndarray) -> pd.DataFrame:
    """For each row id, the item's `words` and the hashes of its `label`, `split` and `group`."""
    sheets, rows = sheets_of(sorted_ids), rows_of(sorted_ids)
    pieces = [dataset.sheets[sheet].gather(_items, rows[sheets == sheet]) for sheet in np.unique(sheets).tolist()]
    return pd.concat(pieces).set_axis(sorted_ids)


def _items(part: Part, rows: np.ndarray) -> pd.DataFrame:
    return row_hashes(part).loc[rows, ["label", "split", "group"]].assign(words=item_words(part, rows))


def _differ_only_in_code(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """For each pair within a split, whether it has the same prose but different code, as one task with two bugs has."""
    sheets = sheets_of(pairs["later"]).tolist()
    names_task = {at: _which_columns_name_the_task(dataset.sheets[at].head) for at in set(sheets)}
    has_same_prose = []
    for first, later, sheet in zip(pairs["first_words"], pairs["later_words"], sheets, strict=True):
        prose, later_prose = (list(compress(words.split("\t"), names_task[sheet])) for words in (first, later))
        has_same_prose.append(bool(prose) and prose == later_prose)
    return np.array(has_same_prose, bool) & ~pairs["across_splits"].to_numpy(bool)


def _which_columns_name_the_task(head: Part) -> list[bool]:
    """For each column of the item, whether it is neither code nor an instruction that many rows share.

    Empty if the item has no code.
    """
    if not (code := set(head.shape.holding("code")).intersection(head.item_columns)):
        return []
    return [
        name not in code and head.frame[name].nunique() > _MIN_SHARE_OF_DISTINCT_TASKS * len(head.frame)
        for name in head.shape.ordered_item_columns
    ]


def _are_short_programs(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """For each pair, whether its items are a little code, with no label to show that they do the same."""
    sheets = sheets_of(pairs["later"]).tolist()
    shapes = {at: dataset.sheets[at].head.shape for at in set(sheets)}
    is_only_code = {at: set(shape.item_columns) <= set(shape.holding("code")) for at, shape in shapes.items()}
    rows = zip(pairs["later_words"], sheets, strict=True)
    are_short = [is_only_code[at] and len(tokens(words)) < _MIN_WORDS_OF_EDITED_PROGRAM for words, at in rows]
    return np.array(are_short, bool) & pairs["lack_labels"].to_numpy(bool)


def _asks_the_same(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """For each pair, whether the later item only rewords the first."""
    min_words = {at: _min_words_to_replace_one(dataset.sheets[at]) for at in set(sheets_of(pairs["later"]).tolist())}
    has_labels = [bool(sheet.head.label_columns) for sheet in dataset.sheets]
    rows = zip(texts(pairs["first_words"]), texts(pairs["later_words"]), sheets_of(pairs["later"]), strict=True)
    return np.array(
        [_is_rewording(first, later, min_words[sheet], has_labels[sheet]) for first, later, sheet in rows], bool
    )


def _are_versions_of_a_prompt(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """For each pair of prompts without answers in one split, whether one adds a request to the other."""
    sheets = sheets_of(pairs["later"]).tolist()
    are_prompts = {at: is_named(dataset.sheets[at].head.shape.main_item, "prompt|instruction") for at in set(sheets)}
    rows = zip(pairs["first_words"], pairs["later_words"], sheets, strict=True)
    adds_request = np.array(
        [are_prompts[sheet] and _adds_a_request(first, later) for first, later, sheet in rows], bool
    )
    return adds_request & (pairs["lack_labels"] & ~pairs["across_splits"]).to_numpy(bool)


def _adds_a_request(first: str, later: str) -> bool:
    """True if one text is the other and then several words more, as when each version of a prompt adds a constraint."""
    shorter, longer = sorted((first, later), key=len)
    return longer.startswith(shorter) and len(tokens(longer.removeprefix(shorter))) >= _MIN_WORDS_OF_REQUEST


def _min_words_to_replace_one(sheet: Sheet) -> int:
    labels = sheet.head.labels
    if sheet.head.choice_columns and (labels == NO_LABEL).all():
        return sys.maxsize  # One word may be what decides between the choices, and no answer shows that it does not.
    has_open_answers = labels.nunique() > max(_MAX_LABELS_OF_CLOSED_ANSWERS, len(labels) / _MIN_ROWS_OF_CLASS)
    return _MIN_WORDS_WITH_OPEN_ANSWERS if has_open_answers else _MIN_WORDS_TO_REPLACE_ONE


def _is_rewording(first: str, later: str, min_words: int, has_label: bool) -> bool:
    if first == later:
        return False  # the same words, yet no exact repeat: a sign or an operator differs, as in 2+3 and 2-3
    without_runs = [_RUN_OF_ONE_WORD.sub(r"\1", text) for text in (first, later)]
    if without_runs != [first, later] and fuzz.ratio(*without_runs) < 100 * MIN_SIMILARITY:
        return False
    if all(len(text) <= _MAX_LENGTH_OF_NAME and len(tokens(text)) <= _MAX_WORDS_OF_NAME for text in (first, later)):
        return False
    columns = zip(first.split("\t"), later.split("\t"), strict=True)
    return all(is_reworded(tokens(one), tokens(other), min_words, has_label) for one, other in columns)


def _most_similar(pairs: pd.DataFrame) -> pd.DataFrame:
    """Keep for each later item its best pair within its split, and its best pair across splits."""
    pairs = pairs.sort_values(["later", "similarity"], ascending=[True, False])
    return pairs.drop_duplicates(["later", "across_splits"])[PAIR_COLUMNS]
