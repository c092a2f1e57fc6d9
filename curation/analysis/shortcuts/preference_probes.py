"""Ways to guess which of two replies was chosen: by their length."""

from collections.abc import Iterator, Sequence

import numpy as np

from curation.analysis.shortcuts.probe import MIN_ITEMS, Probe
from curation.dataset import Sheet
from curation.shapes.column_naming import is_named
from curation.shapes.preferences import Preferences
from curation.text.cells import lengths

_CHANCE = 0.5


def compared_replies(sheet: Sheet) -> list[str]:
    """The column of chosen replies and that of rejected ones.

    Empty for another shape, for pairs of sentences, and where it is only a guess which replies were chosen.
    """
    shape = sheet.head.shape
    columns = [*shape.with_role("answer")[:1], *shape.with_role("wrong")[:1]]
    are_replies = isinstance(shape, Preferences) and not any(is_named(name, ".*sentence.*") for name in columns)
    is_guess = any(sheet.spec.columns[name].guessed for name in columns)
    return columns if are_replies and len(columns) == 2 and not is_guess else []


def preference_probes(sheets: Sequence[Sheet]) -> Iterator[Probe]:
    """The probes of one task. A pair that is repeated counts once, and one of equal lengths counts half."""
    columns = compared_replies(sheets[0])
    if not columns:
        return
    pairs = [sheet.head.frame[columns].drop_duplicates() for sheet in sheets]
    excess = np.concatenate([lengths(frame[columns[0]]) - lengths(frame[columns[1]]) for frame in pairs])
    if len(excess) >= MIN_ITEMS:
        for which, is_right in (("longer", excess > 0), ("shorter", excess < 0)):
            right = int(is_right.sum() + (excess == 0).sum() // 2)
            yield Probe("length", f"Picking the {which} of the two", sheets, columns, right, len(excess), _CHANCE)
