"""Find the columns of a table that are translations of each other."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import mode

import numpy as np

from curation.shapes import names
from curation.shapes.column_cells import evenly_spaced
from curation.shapes.column_naming import name_as_words
from curation.shapes.profile import Profile, Profiles
from curation.text.language import detect_language, named_language, unknown_code_at_end
from curation.text.normalise import words_only

# All thresholds were chosen by judgement. These bound the time that inference takes.
_ROWS_COMPARED = 400
_CELLS_FOR_LANGUAGE = 15
_COLUMNS_FOR_LANGUAGE = 5
_MAX_COLUMNS_PAIRED = 40

_MIN_LENGTH_FOR_LANGUAGE, _SHORT_CELLS_JOINED = 25, 10
_MIN_ROWS_OF_TRANSLATION = 6
_MIN_LENGTH_CORRELATION, _MIN_LENGTH_CORRELATION_IF_NAMED = 0.6, 0.4
_MAX_SHARED_WORDS = 0.3

_NO_LANGUAGE = "zxx"  # ISO's code for text that is in none, such as a formula
_TRANSLATION = r"(.* )?(target|tgt|translated|translation|reference|ref|mt)|translat(ed|ion) .*"
_ON_TRANSLATION = r".* (error|feedback|issue|quality|instruction)s?"
_SURELY_TRANSLATION = r"(.* )?translat(ed|ion)( .*)?"


@dataclass
class ColumnTranslations:
    """Which columns translate which."""

    originals: dict[str, str] = field(default_factory=dict)
    """For each translated column, the column that it translates."""
    languages: dict[str, str] = field(default_factory=dict)
    """The language of each of these columns."""


def language_of(profile: Profile) -> str:
    """Titles and single words are judged several at a time, since one alone fits many languages."""
    together = 1 if profile.mean_length >= _MIN_LENGTH_FOR_LANGUAGE else _SHORT_CELLS_JOINED
    cells = evenly_spaced(profile.sample, _CELLS_FOR_LANGUAGE * together).tolist()
    return detect_language(" ".join(cells[start : start + together]) for start in range(0, len(cells), together))


def find_translations(prose: Profiles, has_header: bool) -> ColumnTranslations:
    """Find the columns that say the same in several languages, and the original among each such set."""
    languages: dict[str, str] = {}
    version_sets: list[list[str]] = []
    for name in (sorted(prose) if has_header else list(prose))[:_MAX_COLUMNS_PAIRED]:
        if fitting := _set_that_fits(prose[name], version_sets, prose):
            versions, pair = fitting
            versions.append(name)
            languages |= pair
        else:
            version_sets.append([name])
    translations = ColumnTranslations(languages=languages)
    other_prose = [prose[versions[0]] for versions in version_sets if len(versions) == 1]
    for versions in (versions for versions in version_sets if len(versions) > 1):
        original = _original([prose[name] for name in versions], languages, other_prose) if has_header else versions[0]
        translations.originals |= {name: original for name in versions if name != original}
    return translations


def _set_that_fits(column: Profile, sets: list[list[str]], prose: Profiles) -> tuple[list[str], dict[str, str]] | None:
    """The set of versions that a column belongs to, with its language and that of the set's first.

    Names decide first. Otherwise the lengths that correlate best do, since all the choices of a question do somewhat.
    """
    for versions in sets:
        if pair := _languages_in_names(versions[0], column.name):
            return versions, pair
        if _is_named_after(column, versions[0]) and (pair := _languages_in_texts(prose[versions[0]], column)):
            return versions, pair
    by_correlation = sorted(((_length_correlation(prose[one[0]], column), one) for one in sets), reverse=True)
    for correlation, versions in by_correlation:
        is_named_so = len(prose) == 2 and _are_named_as_text_and_translation(prose[versions[0]], column)
        min_correlation = _MIN_LENGTH_CORRELATION_IF_NAMED if is_named_so else _MIN_LENGTH_CORRELATION
        if correlation < min_correlation or _are_item_and_solution(prose[versions[0]], column):
            continue
        if pair := _languages_in_texts(prose[versions[0]], column):
            return versions, pair
    return None


def _is_named_after(translation: Profile, original: str) -> bool:
    """True for "context_translated" and "context"."""
    return translation.named(f"{re.escape(name_as_words(original))} translat(ed|ion)")


def _are_named_as_text_and_translation(*columns: Profile) -> bool:
    """True for "French_Translation" beside a text that is no answer, since an answer's length follows its question."""
    is_translation = any(name_as_words(named_language(one.name)[1]) == "translation" for one in columns)
    return is_translation and not any(one.named(names.ANSWER, names.SOLUTION) for one in columns)


def _are_item_and_solution(*columns: Profile) -> bool:
    """An exam in a foreign language may explain its answers in the pupils' own."""
    return all(any(column.named(name) for column in columns) for name in (names.ITEM, names.SOLUTION))


def _original(versions: list[Profile], languages: Mapping[str, str], other_prose: list[Profile]) -> str:
    """Names decide which version is the source, then the language of the table's other texts, and last English.

    Of "text_fr" and "text_bbj", the source is the one whose name gives a language that we know.
    """
    table_language = mode(map(language_of, other_prose[:_COLUMNS_FOR_LANGUAGE])) if len(other_prose) > 1 else ""

    def evidence(profile: Profile) -> tuple[bool, ...]:
        has_unknown_code = _has_unknown_code(profile.name, [other.name for other in versions])
        return (
            profile.named(names.ORIGINAL),
            not profile.named(_TRANSLATION),
            # Among many languages, a name that gives none is just a language that is not known here.
            len(versions) == 2 and not named_language(profile.name)[0] and not has_unknown_code,
            all(other.name.startswith(profile.name) for other in versions),
            languages[profile.name] == table_language,
            languages[profile.name] == "en",
            not has_unknown_code,
        )

    return max(versions, key=evidence).name


def _has_unknown_code(name: str, others: list[str]) -> bool:
    """True if a name ends in a few letters where another, which is otherwise the same, has a known language."""
    code = unknown_code_at_end(name)
    return bool(code) and any(language and rest + code == name for language, rest in map(named_language, others))


def _languages_in_names(left: str, right: str) -> dict[str, str]:
    """Return the languages of two columns whose names differ only in that, as "text_de" and "text_en" do."""
    (left_language, left_rest), (right_language, right_rest) = named_language(left), named_language(right)
    if left_language and right_language and left_language != right_language and left_rest.lower() == right_rest.lower():
        return {left: left_language, right: right_language}
    return {}


def _languages_in_texts(left: Profile, right: Profile) -> dict[str, str]:
    """Return the languages of two columns, if these differ and the texts share few words.

    A rare language passes for a common one in its script. So if just one of the columns is named as a translation, its
    language may seem to be the other's, and is then returned as "".
    """
    rows = _rows_filled_in_both(left, right)
    shares = list(map(_share_of_common_words, left.each(rows, words_only), right.each(rows, words_only)))
    if not shares or np.median(shares) >= _MAX_SHARED_WORDS:
        return {}
    languages = {left.name: language_of(left), right.name: language_of(right)}
    if _NO_LANGUAGE in languages.values():
        return {}
    if languages[left.name] != languages[right.name]:
        return languages
    translations = [
        one.name
        for one in (left, right)
        if one.named(_SURELY_TRANSLATION) and not one.named(names.COMMENTARY, _ON_TRANSLATION)
    ]
    return languages | {translations[0]: ""} if len(translations) == 1 else {}


def _rows_filled_in_both(left: Profile, right: Profile) -> np.ndarray:
    return np.logical_and(left.lengths, right.lengths).nonzero()[0][:_ROWS_COMPARED]


def _length_correlation(left: Profile, right: Profile) -> float:
    """Spearman's correlation of the texts' lengths. It is 0 if the rows are too few, or the lengths do not vary."""
    rows = _rows_filled_in_both(left, right)
    if len(rows) < _MIN_ROWS_OF_TRANSLATION:
        return 0
    ranks = np.array([_ranks(profile.lengths[rows]) for profile in (left, right)])
    return float(np.corrcoef(ranks)[0, 1]) if np.ptp(ranks, axis=1).all() else 0


def _ranks(values: np.ndarray) -> np.ndarray:
    """Rank from 1, with the mean rank for equal values. Importing scipy.stats would take longer than most audits."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2


def _share_of_common_words(left: str, right: str) -> float:
    """Return the share of the shorter text's words that the other has too. Numbers do not count."""
    left_words, right_words = (set(filter(str.isalpha, text.split())) for text in (left, right))
    return len(left_words & right_words) / max(1, min(len(left_words), len(right_words)))
