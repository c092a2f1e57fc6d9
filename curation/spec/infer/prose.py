"""Find how columns of prose relate: which translates which, which is about the item, and what it justifies."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from curation.spec.infer import names
from curation.spec.infer.columns import Profile, Profiles, evenly_spaced
from curation.spec.model import Role
from curation.text.language import detect_language, named_language
from curation.text.normalise import words_only
from curation.text.shingles import tfidf

# All thresholds were chosen by judgement. These bound the time that inference takes.
_ROWS_COMPARED = 400
_CHARACTERS_COMPARED = 2000
_CELLS_FOR_LANGUAGE = 15
_MAX_COLUMNS_PAIRED = 40
_MAX_COLUMNS_MATCHED_TO_ITEM = 30

# Translations
_MIN_ROWS_OF_TRANSLATION = 6
_MIN_LENGTH_CORRELATION = 0.6
_MAX_SHARED_WORDS = 0.3

# A column is about the item if this share of its texts match their own row. A part of the item needs more.
_MIN_TEXTS_TO_MATCH = 8
_MIN_MATCH_RATE = 0.3
_MIN_MATCH_RATE_WITHIN_ITEM = 0.8
_RATE_OF_ALIGNED_COLUMN = 0.5

_MIN_WORDS_OF_RATIONALE = 6


@dataclass
class ColumnTranslations:
    """Which columns translate which."""

    originals: dict[str, str] = field(default_factory=dict)
    """For each translated column, the column that it translates."""
    languages: dict[str, str] = field(default_factory=dict)
    """The language of each of these columns."""


def language_of(profile: Profile) -> str:
    return detect_language(evenly_spaced(profile.sample, _CELLS_FOR_LANGUAGE))


def find_translations(prose: Profiles) -> ColumnTranslations:
    """Find pairs of columns that say the same in two languages. The left one is the original, unless names differ."""
    translations = ColumnTranslations()
    for left, right in combinations(list(prose)[:_MAX_COLUMNS_PAIRED], 2):
        if left in translations.originals or right in translations.originals:
            continue
        languages = _languages_in_names(left, right) or _languages_in_texts(prose[left], prose[right])
        if not languages:
            continue
        translations.languages |= languages
        original, translation = (right, left) if prose[right].named(names.ORIGINAL) else (left, right)
        translations.originals[translation] = original
    return translations


def _languages_in_names(left: str, right: str) -> dict[str, str]:
    """Return the languages of two columns whose names differ only in that, as "text_de" and "text_en" do."""
    (left_language, left_rest), (right_language, right_rest) = named_language(left), named_language(right)
    if left_language and right_language and left_language != right_language and left_rest.lower() == right_rest.lower():
        return {left: left_language, right: right_language}
    return {}


def _languages_in_texts(left: Profile, right: Profile) -> dict[str, str]:
    """Return the languages of two columns, if these differ and the texts look like translations."""
    if not _look_like_translations(left.filled, right.filled):
        return {}
    languages = {left.name: language_of(left), right.name: language_of(right)}
    return languages if languages[left.name] != languages[right.name] else {}


def _look_like_translations(left: pd.Series, right: pd.Series) -> bool:
    """True if the lengths correlate and few words are shared."""
    pairs = pd.DataFrame({"left": left, "right": right}).dropna().head(_ROWS_COMPARED)
    if len(pairs) < _MIN_ROWS_OF_TRANSLATION:
        return False
    ranks = pairs.apply(lambda cells: cells.str.len().astype(float).rank())
    if (ranks.std() == 0).any() or ranks["left"].corr(ranks["right"]) < _MIN_LENGTH_CORRELATION:
        return False
    shares = list(map(_share_of_common_words, words_only(pairs["left"]), words_only(pairs["right"])))
    return bool(np.median(shares) < _MAX_SHARED_WORDS)


def _share_of_common_words(left: str, right: str) -> float:
    """Return the share of the shorter text's words that the other has too. Numbers do not count."""
    left_words, right_words = (set(filter(str.isalpha, text.split())) for text in (left, right))
    return len(left_words & right_words) / max(1, min(len(left_words), len(right_words)))


def find_texts_about_item(prose: Profiles, roles: Mapping[str, Role], items: list[str]) -> dict[str, str]:
    """Map each column whose texts are about their row's item, such as rationales, to the item's main column."""
    item_texts = [name for name in items if name in prose]
    if not item_texts:
        return {}
    # Of a question and its passage, it is the question that an answer must fit.
    main = next((name for name in item_texts if not prose[name].named(names.PASSAGE)), item_texts[0])
    varied = [profile for name, profile in prose.items() if name != main and profile.distinct > len(profile.filled) / 2]
    return {
        name: main
        for name, rate in _match_rates(prose[main], varied[:_MAX_COLUMNS_MATCHED_TO_ITEM]).items()
        if rate >= (_MIN_MATCH_RATE_WITHIN_ITEM if roles.get(name) == "item" else _MIN_MATCH_RATE)
    }


def _match_rates(item: Profile, others: list[Profile]) -> dict[str, float]:
    """For each other column, return the share of its texts whose most similar item, by TF-IDF, is their own."""
    rows = item.filled.head(_ROWS_COMPARED).index
    if len(rows) < _MIN_TEXTS_TO_MATCH or not others:
        return {}
    item_texts = _words_in(item, rows)
    item_ids, distinct_items = pd.factorize(pd.Series(item_texts))
    if len(distinct_items) < _MIN_TEXTS_TO_MATCH:
        return {}
    other_texts = [_words_in(profile, rows) for profile in others]
    item_vectors, *other_vectors = tfidf([item_texts, *other_texts])
    rates = {}
    for profile, column_texts, vectors in zip(others, other_texts, other_vectors, strict=True):
        positions = np.flatnonzero([bool(text) for text in column_texts])
        if len(positions) >= _MIN_TEXTS_TO_MATCH:
            nearest_items = item_ids[(vectors @ item_vectors.T).toarray().argmax(axis=1)]
            rates[profile.name] = _match_rate(nearest_items, item_ids, positions)
    return rates


def _words_in(profile: Profile, rows: pd.Index) -> list[str]:
    return words_only(profile.filled.reindex(rows).str[:_CHARACTERS_COMPARED]).fillna("").tolist()


def _match_rate(nearest_items: np.ndarray, item_ids: np.ndarray, positions: np.ndarray) -> float:
    """Return the share of the texts at `positions` that match the item of their row, or of the row above or below.

    A column that has slipped by a row is still about the item. It may have slipped only in part, so unless most
    texts match their own row, the two best shifts count together.
    """
    rate_by_shift = {
        shift: float(np.mean(nearest_items[positions] == item_ids[np.clip(positions + shift, 0, len(item_ids) - 1)]))
        for shift in (-1, 0, 1)
    }
    best, second_best, _ = sorted(rate_by_shift.values(), reverse=True)
    return best if rate_by_shift[0] >= _RATE_OF_ALIGNED_COLUMN else min(1.0, best + second_best)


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
