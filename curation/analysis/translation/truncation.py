"""Find translations that cover only part of their source.

Languages differ in length, so each translation is compared with the median length ratio of its column. Its
*shortfall* is the log of how many times shorter it is than that ratio predicts, less what the source's other
translations fall short too. It counts as truncated if it is

- far too short,
- short, and stops in mid-sentence, or
- somewhat short, and closer in meaning to the source with a clause taken out than to all of it. This needs a model.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.translation.pairs import MAD_TO_DEVIATION, TranslationPairs, translation_pairs
from curation.dataset import Dataset
from curation.errors import CurateError
from curation.hints import Hinted, with_hints_of
from curation.models.encoder import Encoder
from curation.tables import TEXT
from curation.text.cells import ENDS_SENTENCE, contains


class _ShortfallLimit(NamedTuple):
    """A shortfall passes the limit if it is above `least`, and above so many of its standard `deviations`."""

    least: float
    deviations: float


# See the package for where these numbers came from.
_FAR_TOO_SHORT = _ShortfallLimit(0.55, 3.5)  # under 58% of the expected length
_SHORT = _ShortfallLimit(0.25, 1.5)  # under 78%
_SOMEWHAT_SHORT = _ShortfallLimit(0.15, 1)  # under 86%
# Among so many pairs, dozens of sound translations are that terse. Chosen with Multi30k and NTREX in view.
_MANY_PAIRS = 1500
_TOO_SHORT_AMONG_MANY = _ShortfallLimit(0.8, 4)  # under 45%
# A source of so few characters may well have a translation of half its length. Chosen with STS-B and the
# benchmark's cut translations in view.
_MAX_LENGTH_OF_PHRASE = 36
_TOO_SHORT_FOR_A_PHRASE = _ShortfallLimit(0.92, 3.5)  # under 40%
_MIN_SHARE_ENDING_SENTENCES = 0.6  # in a column with fewer, a missing full stop means nothing

# With few pairs, the median ratio is trusted only up to a bound, and the deviation is assumed.
_MIN_PAIRS_FOR_MEDIAN, _MAX_LOG_RATIO = 5, 1.2
_MIN_PAIRS_FOR_DEVIATION, _ASSUMED_DEVIATION = 20, 0.17
_MIN_DEVIATION = 0.1
_MIN_OTHER_TRANSLATIONS = 2
_MAX_WIDENING_FOR_SHORT_SOURCE = 3


# A "clause" is a window of the source's words, which is tried in several places.
_CLAUSE_SHARE, _MIN_CLAUSE_WORDS, _CLAUSE_PLACES = 0.3, 2, 8
_MIN_SOURCE_WORDS, _MAX_SOURCE_WORDS = 6, 60
_MIN_COSINE_WITHOUT_CLAUSE = 0.6
_MIN_COSINE_GAIN = 0.12
_MAX_PAIRS_TO_EMBED = 2000  # bounds the work


class TruncatedTranslation(NamedTuple):
    length_ratio: float
    """Its length as a share of the expected length, to two decimals."""
    cosine_gain: float | None
    """If a model found it: how much closer it is to the source without a clause than to the whole source."""


@dataclass(frozen=True)
class TruncatedTranslations:
    by_position: dict[int, TruncatedTranslation]
    why_clauses_not_sought: str


def find_truncations(dataset: Dataset, pairs: TranslationPairs, encoder: Encoder | None) -> TruncatedTranslations:
    shortfalls, deviations = dataset.shared(_shortfalls, pairs)
    shortfalls = shortfalls - _wordiness_of_sources(dataset, pairs)

    def passes(limit: _ShortfallLimit) -> np.ndarray:
        return shortfalls > np.maximum(limit.least, limit.deviations * deviations)

    is_cut_off = passes(_FAR_TOO_SHORT) | (passes(_SHORT) & _stops_in_mid_sentence(pairs))
    if len(pairs) > _MANY_PAIRS:
        is_cut_off &= passes(_TOO_SHORT_AMONG_MANY) | (passes(_FAR_TOO_SHORT) & _stops_in_mid_sentence(pairs))
    is_cut_off &= (_lengths(pairs.sources) > _MAX_LENGTH_OF_PHRASE) | passes(_TOO_SHORT_FOR_A_PHRASE)
    is_cut_off &= contains(pd.Series(pairs.sources, dtype=TEXT), r"\pL").to_numpy()  # a number is not translated
    gains, why_not_sought = _seek_lost_clauses(pairs, np.flatnonzero(passes(_SOMEWHAT_SHORT) & ~is_cut_off), encoder)
    truncated = {
        position: TruncatedTranslation(round(float(np.exp(-shortfalls[position])), 2), gains.get(position))
        for position in [*np.flatnonzero(is_cut_off).tolist(), *gains]
    }
    return TruncatedTranslations(truncated, why_not_sought)


def _wordiness_of_sources(dataset: Dataset, pairs: TranslationPairs) -> np.ndarray:
    """For each pair, the median shortfall of its source's other translations. If all are short, the source is long."""
    source = (pairs.source_cells.files[0], pairs.source_cells.columns[0])
    others = [
        pd.Series(dataset.shared(_shortfalls, other)[0], other.source_cells.rows)
        for other in dataset.shared(translation_pairs, dataset)
        if other is not pairs and (other.source_cells.files[0], other.source_cells.columns[0]) == source
    ]
    if len(others) < _MIN_OTHER_TRANSLATIONS:
        return np.zeros(len(pairs))
    return pd.concat(others, axis=1).median(axis=1).reindex(pairs.source_cells.rows).fillna(0).clip(lower=0).to_numpy()


def _shortfalls(pairs: TranslationPairs) -> tuple[np.ndarray, np.ndarray]:
    """Each translation's shortfall, and the standard deviation of shortfalls for a source of its length."""
    # The translator cannot have lost a passage that the table's own source lacks.
    source_lengths = np.minimum(_lengths(pairs.sources), _lengths(pairs.stored_sources))
    log_ratios = np.log(source_lengths / _lengths(pairs.translations))
    expected = np.median(log_ratios)
    if len(pairs) < _MIN_PAIRS_FOR_MEDIAN:
        expected = np.clip(expected, -_MAX_LOG_RATIO, _MAX_LOG_RATIO)
    shortfalls = log_ratios - expected

    deviation = _ASSUMED_DEVIATION
    if len(pairs) >= _MIN_PAIRS_FOR_DEVIATION:
        deviation = max(_MIN_DEVIATION, MAD_TO_DEVIATION * float(np.median(np.abs(shortfalls))))
    # The ratio varies more for a short source.
    widening = np.sqrt(np.median(source_lengths) / source_lengths).clip(1, _MAX_WIDENING_FOR_SHORT_SOURCE)
    return shortfalls, deviation * widening


def _lengths(texts: list[str]) -> np.ndarray:
    """In characters, without blanks."""
    return np.array([len(text) - text.count(" ") for text in texts], float)


def _stops_in_mid_sentence(pairs: TranslationPairs) -> np.ndarray:
    """For each pair, whether the source ends a sentence and the translation does not, though most others do."""
    is_complete = _ends_sentence(pairs.translations)
    if is_complete.mean() <= _MIN_SHARE_ENDING_SENTENCES:
        return np.zeros(len(pairs), bool)
    return _ends_sentence(pairs.sources) & ~is_complete


def _ends_sentence(texts: list[str]) -> np.ndarray:
    return contains(pd.Series(texts, dtype=TEXT), ENDS_SENTENCE).to_numpy()


def _seek_lost_clauses(
    pairs: TranslationPairs, positions: np.ndarray, encoder: Encoder | None
) -> tuple[dict[int, float], str]:
    """Return the result of `_lost_clauses`, or else nothing and the reason why the model cannot be asked."""
    if encoder is None:
        return {}, Hinted("finding a missing clause needs a model", "models")
    if not encoder.knows(*pairs.languages):
        return {}, "missing clauses were not sought in languages that the model does not know"
    try:
        return _lost_clauses(pairs, positions, encoder), ""
    except CurateError as error:
        return {}, with_hints_of(f"missing clauses were not sought: {error}", error)


def _lost_clauses(pairs: TranslationPairs, positions: np.ndarray, encoder: Encoder) -> dict[int, float]:
    """Those of these positions whose translation lacks a clause, each with its cosine gain."""
    tried = [
        at for at in positions.tolist() if _MIN_SOURCE_WORDS <= len(pairs.sources[at].split()) <= _MAX_SOURCE_WORDS
    ]
    texts = {
        position: [pairs.translations[position], pairs.sources[position], *_without_a_clause(pairs.sources[position])]
        for position in tried[:_MAX_PAIRS_TO_EMBED]
    }
    vectors = encoder.encode([text for pair_texts in texts.values() for text in pair_texts])
    gains, start = {}, 0
    for position, pair_texts in texts.items():
        translation, source, shortened = (
            vectors[start],
            vectors[start + 1],
            vectors[start + 2 : start + len(pair_texts)],
        )
        start += len(pair_texts)
        best_cosine = float((shortened @ translation).max())
        gain = best_cosine - float(source @ translation)
        if best_cosine > _MIN_COSINE_WITHOUT_CLAUSE and gain > _MIN_COSINE_GAIN:
            gains[position] = gain
    return gains


def _without_a_clause(source: str) -> list[str]:
    """Versions of the source that each lack one window of words, from its beginning to its end."""
    words = source.split()
    size = max(_MIN_CLAUSE_WORDS, round(len(words) * _CLAUSE_SHARE))
    starts = np.unique(np.linspace(0, len(words) - size, _CLAUSE_PLACES).round().astype(int))
    return [" ".join(words[:start] + words[start + size :]) for start in starts]
