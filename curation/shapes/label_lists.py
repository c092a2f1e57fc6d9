"""Recognise cells that list several labels in their text, as "4,27" and "joy | anger" do."""

from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

from curation.shapes.profile import MIN_SHARE_IN_CLASSES, MIN_USES_OF_CLASS, Profile
from curation.shapes.shape import entries_of
from curation.text.cells import label_key

_SEPARATORS = "|;, "
_LIST_OF_CODES = r"[1-9]?\d(, ?[1-9]?\d)*"
_DECIMAL, _STEP_OF_SCALE = r"-?\d+(,\d+)?", r"-?\d+(,(0|5|25|50|75))?"
# All were chosen by judgement.
_MAX_WORDS_OF_LABEL = 5
_MAX_SHARE_WITH_REPEATS = 0.05
_MIN_SHARE_WITH_SEVERAL = 0.02  # In fewer rows, a second label is more likely a slip.
_MAX_SHARE_WITH_TWO_CODES = 0.5


def label_separator(same_column: Sequence[Profile]) -> str:
    """The mark that divides a column's cells into classes, which are fewer than their combinations, or "".

    The column may be given once for each file that has it.
    """
    if _may_be_decimals(pd.concat([one.filled for one in same_column])):
        return ""
    cells = pd.concat([one.cells for one in same_column]).dropna()  # with "NA" or "none", which may be labels
    for separator in _SEPARATORS:
        if not cells.str.contains(separator, regex=False).any():
            continue
        lists = Counter(tuple(entries_of(cell, separator)) for cell in cells.tolist() if cell.strip())
        lengths = set(map(len, lists))
        with_several = sum(rows for entries, rows in lists.items() if len(entries) > 1)
        if len(lengths) < 2 or with_several < max(MIN_USES_OF_CLASS, _MIN_SHARE_WITH_SEVERAL * len(cells)):
            continue
        if _are_combinations(lists, must_stand_alone=separator == " " or max(lengths) == 2):
            return separator
    return ""


def holds_code_lists(column: Profile) -> bool:
    """True for cells such as "4" and "4,27", however few their combinations are."""
    if column.type != "string" or column.share_matching(_LIST_OF_CODES) < 1 or _may_be_decimals(column.filled):
        return False
    sets = {frozenset(entries_of(cell, ",")) for cell in column.filled.unique()}
    # Orders such as "3,1,2" have the same codes wherever they are equally long.
    are_orders = len(sets) == len(set(map(len, sets)))
    return not are_orders and column.share_containing(",") > 0


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """The most frequent spelling of each of these labels, by its `label_key`."""
    return {label_key(label): label for label, _ in reversed(Counter(labels).most_common())}


def _may_be_decimals(cells: pd.Series) -> bool:
    """True for numbers with at most one comma, if most have one or if all are halves or quarters."""
    if not cells.str.fullmatch(_DECIMAL).all():
        return False
    most_have_comma = cells.str.contains(",").sum() > _MAX_SHARE_WITH_TWO_CODES * len(cells)
    return bool(most_have_comma or cells.str.fullmatch(_STEP_OF_SCALE).all())


def _are_combinations(rows_by_list: Counter[tuple[str, ...]], must_stand_alone: bool) -> bool:
    """False for sequences of tags, which repeat their entries, and for orders, which make few different sets.

    With `must_stand_alone`, only an entry that also fills a cell is a label, unlike those of "very good" or "good, but
    late".
    """
    if sum(len(set(entries)) < len(entries) for entries in rows_by_list) > _MAX_SHARE_WITH_REPEATS * len(rows_by_list):
        return False
    uses = Counter(entry for entries in rows_by_list.elements() for entry in entries)
    labels = (
        entry
        for entry, count in uses.items()
        if count >= MIN_USES_OF_CLASS and len(entry.split()) <= _MAX_WORDS_OF_LABEL
        if not must_stand_alone or (entry,) in rows_by_list
    )
    are_classes = sum(uses[label] for label in labels) >= MIN_SHARE_IN_CLASSES * uses.total()
    return are_classes and len(uses) < len(set(map(frozenset, rows_by_list)))
