"""Recognise cells that list several labels in their text, as "4,27" and "joy | anger" do."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from curation.shapes.profile import MIN_SHARE_IN_CLASSES, MIN_USES_OF_CLASS, Profile
from curation.shapes.shape import entries_of

_SEPARATORS = "|;,"
_MAX_WORDS_OF_LABEL, _MAX_SHARE_WITH_REPEATS = 5, 0.05  # chosen by judgement


def label_separator(same_column: Sequence[Profile]) -> str:
    """The mark that divides a column's cells into classes, which are fewer than their combinations, or "".

    A cell with one comma may be a decimal number, or a name such as "good, but late". So some cell must have three
    entries, unless the column's name is a plural. The column may be given once for each file that has it.
    """
    rows_by_cell = pd.concat([one.filled for one in same_column]).value_counts()
    min_entries = 2 if same_column[0].name.lower().endswith("s") else 3
    for separator in _SEPARATORS:
        lists = [(entries_of(cell, separator), rows) for cell, rows in rows_by_cell.items()]
        lengths = {len(entries) for entries, _ in lists}
        if len(lengths) > 1 and max(lengths) >= min_entries and _are_combinations(lists):
            return separator
    return ""


def _are_combinations(lists: list[tuple[list[str], int]]) -> bool:
    """Each distinct list comes with its number of rows. A sequence, such as one of tags, repeats entries in a list."""
    if sum(len(set(entries)) < len(entries) for entries, _ in lists) > _MAX_SHARE_WITH_REPEATS * len(lists):
        return False
    uses = Counter(entry for entries, rows in lists for entry in entries * rows)
    short = (count for entry, count in uses.items() if len(entry.split()) <= _MAX_WORDS_OF_LABEL)
    in_classes = sum(count for count in short if count >= MIN_USES_OF_CLASS)
    return len(uses) < len(lists) and in_classes >= MIN_SHARE_IN_CLASSES * uses.total()
