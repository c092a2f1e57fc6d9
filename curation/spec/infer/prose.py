"""Find how columns of prose relate: which is about the item, and what it justifies."""

from collections.abc import Collection, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from curation.shapes.profile import Profile, Profiles
from curation.spec.model import Role
from curation.text.normalise import words_only
from curation.text.shingles import tfidf

# All thresholds were chosen by judgement. These bound the time that inference takes.
_ROWS_COMPARED = 400
_CHARACTERS_COMPARED = 2000
_MAX_COLUMNS_MATCHED_TO_ITEM = 30

# A column is about the item if this share of its texts match their own row. A part of the item needs more.
_MIN_TEXTS_TO_MATCH = 8
_MIN_MATCH_RATE = 0.3
_MIN_MATCH_RATE_WITHIN_ITEM = 0.8
_RATE_OF_ALIGNED_COLUMN = 0.5
_MIN_RUN_OF_SLIPPED_TEXTS = 3

_MIN_WORDS_OF_RATIONALE = 6
_MIN_SHARE_DISTINCT = 0.5
_MIN_RUNS_OF_TOPICS, _MIN_RUNS_PER_ROW = 5, 0.05


def find_texts_about_item(item: Profile, others: list[Profile], within_item: Collection[str]) -> dict[str, str]:
    """Map each other column whose texts are about their row's item, such as rationales, to the item's column."""
    varied = [one for one in others if one.distinct > _MIN_SHARE_DISTINCT * one.filled_count and not _names_topics(one)]
    return {
        name: item.name
        for name, rate in _match_rates(item, varied[:_MAX_COLUMNS_MATCHED_TO_ITEM]).items()
        if rate >= (_MIN_MATCH_RATE_WITHIN_ITEM if name in within_item else _MIN_MATCH_RATE)
    }


def _names_topics(profile: Profile) -> bool:
    """True for short texts that neighbouring rows often share. One fits many rows, so none can be shown misplaced."""
    if profile.mean_words >= _MIN_WORDS_OF_RATIONALE:
        return False
    repeats_above = (np.diff(profile.codes) == 0).astype(int)
    runs = int((np.diff(repeats_above, prepend=0) == 1).sum())  # one long run is a value that was filled down
    return runs >= max(_MIN_RUNS_OF_TOPICS, _MIN_RUNS_PER_ROW * profile.filled_count)


def _match_rates(item: Profile, others: list[Profile]) -> dict[str, float]:
    """For each other column, return the share of its texts whose most similar item, by TF-IDF, is their own."""
    rows = item.filled_positions[:_ROWS_COMPARED]
    if len(rows) < _MIN_TEXTS_TO_MATCH or not others:
        return {}
    item_texts = item.each(rows, _first_words)
    item_ids, distinct_items = pd.factorize(item_texts)
    if len(distinct_items) < _MIN_TEXTS_TO_MATCH:
        return {}
    other_texts = [profile.each(rows, _first_words) for profile in others]
    item_vectors, *other_vectors = tfidf([column.tolist() for column in (item_texts, *other_texts)])
    rates = {}
    for profile, column_texts, vectors in zip(others, other_texts, other_vectors, strict=True):
        positions = np.flatnonzero(column_texts != "")
        if len(positions) >= _MIN_TEXTS_TO_MATCH:
            nearest_items = item_ids[(vectors @ item_vectors.T).toarray().argmax(axis=1)]
            rates[profile.name] = _match_rate(nearest_items, item_ids, positions)
    return rates


def _first_words(cells: pd.Series) -> pd.Series:
    return words_only(cells.str[:_CHARACTERS_COMPARED])


def _match_rate(nearest_items: np.ndarray, item_ids: np.ndarray, positions: np.ndarray) -> float:
    """Return the share of the texts at `positions` that match the item of their row, or of the row above or below.

    A column that has slipped by a row is still about the item. It may have slipped only in part, so unless most
    texts match their own row, the two best shifts count together. If most do, only runs of slipped texts count too.
    """
    above, own, below = (
        nearest_items[positions] == item_ids[np.clip(positions + shift, 0, len(item_ids) - 1)] for shift in (-1, 0, 1)
    )
    best, second_best, _ = sorted((float(matches.mean()) for matches in (above, own, below)), reverse=True)
    if own.mean() < _RATE_OF_ALIGNED_COLUMN:
        return min(1.0, best + second_best)
    return max(best, (own.sum() + _count_in_runs(above & ~own) + _count_in_runs(below & ~own)) / len(positions))


def _count_in_runs(flags: np.ndarray) -> int:
    """The number of true flags that stand in runs too long for chance."""
    runs = (len(list(run)) for is_true, run in groupby(flags) if is_true)
    return sum(length for length in runs if length >= _MIN_RUN_OF_SLIPPED_TEXTS)


def find_rationales(prose: Profiles, roles: Mapping[str, Role], items: list[str]) -> dict[str, str]:
    """Map each column of rationales to the position that it justifies: by name, or else by the order of columns."""
    positions = [name for name, role in roles.items() if role == "position"]
    rationales = [name for name in prose if name not in items and prose[name].mean_words > _MIN_WORDS_OF_RATIONALE]
    # Where one position's name contains another's, the longer comes last and wins.
    by_name = {
        rationale: position
        for position in sorted(positions, key=len)
        for rationale in rationales
        if position.lower() in rationale.lower()
    }
    if len(set(by_name.values())) == len(by_name) == len(positions):
        return by_name
    return dict(zip(rationales, positions, strict=True)) if len(rationales) == len(positions) else {}
