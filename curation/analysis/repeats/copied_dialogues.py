"""Find the turns that two splits share together with the turns around them, and so not by chance."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from curation.analysis.repeats.splits import in_several_splits, places_of
from curation.dataset import Dataset, Part
from curation.dataset.hashing import combined

# A greeting or a farewell can take three turns. Chosen by judgement.
_TURNS_BEYOND_CHANCE = 4


def turns_leaked_in_order(dataset: Dataset, items: pd.DataFrame) -> set[tuple[str, int]]:
    """The file and row of each turn that leaked with its whole dialogue, or in a run that is too long for chance.

    `items` are the `leaked_items`.
    """
    turns = items[items["sheet"].isin([one.index for one in dataset.sheets if one.head.shape.has_one_row_a_turn])]
    if turns.empty:
        return set()
    starts = places_of(pd.concat([dataset.sheets[sheet].scan(_dialogue_starts) for sheet in turns["sheet"].unique()]))
    is_last_row = turns["row"] == turns["sheet"].map({sheet.index: sheet.rows for sheet in dataset.sheets})
    turns = turns.assign(
        is_first=places_of(turns).isin(starts) | (turns["row"] == 1),
        is_last=places_of(turns.assign(row=turns["row"] + 1)).isin(starts) | is_last_row,
    )
    places = [*_in_copied_runs(turns), *_in_copied_dialogues(turns)]
    return {(dataset.sheets[sheet].file, int(row)) for sheet, row in places}


def _dialogue_starts(part: Part) -> pd.DataFrame:
    return pd.DataFrame({"sheet": part.sheet, "row": part.shape.dialogue_starts()})


def _in_copied_runs(turns: pd.DataFrame) -> list[tuple[int, int]]:
    """A run is consecutive turns of one dialogue, all different, that another split has in the same order."""
    if len(turns) < _TURNS_BEYOND_CHANCE:
        return []
    sheets, rows, splits, hashes, is_first = (
        sliding_window_view(turns[name].to_numpy(), _TURNS_BEYOND_CHANCE)
        for name in ("sheet", "row", "split", "hash", "is_first")
    )
    are_consecutive = ((np.diff(rows) == 1) & (np.diff(sheets) == 0)).all(axis=1)
    are_different = (np.diff(np.sort(hashes)) != 0).all(axis=1)
    is_run = are_consecutive & are_different & ~is_first[:, 1:].any(axis=1)
    runs = pd.DataFrame({"hash": combined(list(hashes.T)), "split": splits[:, 0]})[is_run]
    return [(sheets[run, 0], row) for run in in_several_splits(runs).index for row in rows[run]]


def _in_copied_dialogues(turns: pd.DataFrame) -> list[tuple[int, int]]:
    """The turns of the dialogues, of two turns or more, that another split has from their first turn to their last.

    One that has only turns which other dialogues have too, as an exchange of greetings does, is left out.
    """
    begins_stretch = turns["is_first"] | turns["row"].diff().ne(1) | turns["sheet"].diff().ne(0)
    stretch = begins_stretch.cumsum()
    stretches = turns.groupby(stretch).agg(
        is_first=("is_first", "first"), is_last=("is_last", "last"), size=("row", "size"), split=("split", "first")
    )
    dialogues = stretches[stretches["is_first"] & stretches["is_last"] & (stretches["size"] > 1)]
    hashes = turns["hash"][stretch.isin(dialogues.index)].astype(str).groupby(stretch).agg(" ".join)
    is_copied = stretch.isin(in_several_splits(dialogues.assign(hash=hashes)).index)
    is_only_in_copies = is_copied.groupby(turns["hash"]).transform("all")
    return list(places_of(turns[is_only_in_copies.groupby(stretch).transform("any")]))
