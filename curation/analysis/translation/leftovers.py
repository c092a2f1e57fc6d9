"""Find translations that are still in the source language, wholly or in part. No model is needed.

- A *copy* has nearly the same characters as its source.
- A *leftover phrase* is a few words in a row that stand in both texts.
- A *leftover word* is in no English dictionary, and resembles a word of the source. Only English translations are
  searched for these.

Names are the same in many languages, so capitalised words count for less throughout.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from rapidfuzz import fuzz, process

from curation.analysis.translation.languages import WORD
from curation.analysis.translation.pair_texts import PairTexts
from curation.analysis.translation.pairs import TranslationPairs
from curation.text.code import has_code, is_bare_code
from curation.text.language import is_english
from curation.text.normalise import spelled_out

T = TypeVar("T")
LANGUAGE_WITH_DICTIONARY = "en"
_ENVIRONMENTS_WITHOUT_PROSE = (
    "align(?:ed)?|equation|eqnarray|gather|multline|array|cases|[bpv]?matrix|asy|tikzpicture|verbatim|lstlisting"
)
# Links, paths, mail addresses, code, formulas, tags, quotations and names in snake_case are carried over on purpose.
_VERBATIM = re.compile(
    r"(?s:```.*?(?:```|$)|\[asy\].*?(?:\[/asy\]|$))"  # blocks, even if they are cut off
    rf"|(?s:\\begin\{{((?:{_ENVIRONMENTS_WITHOUT_PROSE})\*?)\}}.*?(?:\\end\{{\1\}}|$))"
    r"|(?s:\$\$.*?\$\$|(?<!\\)\\\[.{0,2000}?\\\]|\\\(.{0,500}?\\\))"
    r"|https?://\S+|(?<!\S)[^\s@]+@\S+|`[^`]*`|\$[^$]*\$|<[^<>]*>|\"[^\"]*\"|&quot;.*?&quot;|[„“«][^„«“”»]*[“”»]"
    r"|(?<!\w)[A-Za-z]+_[A-Za-z\d_]+"
    r"|(?<!\S)(?a:(?:[\w-]+\.)+[a-z]{2,3}/[!-~]*|[\w:.-]*(?:\\[\w.-]{2,}){2,})"
    r"|\\[A-Za-z]+"
)
_NAME_IN_CODE = re.compile(r"\b[A-Za-z]{2,}(?:\.[A-Za-z]{2,})+|\b[A-Za-z]*[a-z][A-Z][A-Za-z]*")  # os.path, getValue
# A translator gives the original of a name or a term in brackets.
_GLOSS = re.compile(r"[(（][^()（）]*[)）]")

# See the package for where these numbers came from.
_PHRASE_WORDS = 4
_WORDS_OF_CLAUSE, _MIN_SHARE_KEPT = 9, 0.4
_MIN_SHARE_KEPT_WITHOUT_CASE = 0.8  # In a text that was put into lower case, names cannot be told from words.
_MIN_LOWER_CASE_WORDS = 2  # with fewer, a text may be just a name
_MIN_LOWER_CASE_WORDS_OF_PHRASE = 3  # "Newport on the Levee" is a name
_MIN_CASELESS_LETTERS = 9  # in a script without case, so many letters in a row are taken for prose
_MAX_WORDS_OF_TITLE = 6  # chosen by judgement
_MIN_WORD_LENGTH = 4
_FEW_PHRASES, _MAX_SHARE_WITH_PHRASES = 5, 0.02
# The least similarities, from 0 to 100:
_COPY = 92  # of a copy to its source
_WORDS_OF_COPY = 50  # of a copy to its source, once links, code and markup are taken out of both
_LEFTOVER_WORD = 66  # of a leftover word to a word of the source
_NAME = 92  # of any word to a capitalised word of the source, for it to be that name
_CAPITALISED_NAME = 80  # the same for a word that is capitalised itself
_TRANSLITERATED_WORD = 90  # of a word to part of a transliterated word


class Leftover(NamedTuple):
    words: list[str]
    """One phrase, or single words."""
    similarity: float
    """From 0 to 1, how close the closest of them is to the source's wording."""


def find_copies(pairs: TranslationPairs) -> dict[int, float]:
    """The position of each translation that is a copy of its source, with their similarity from 0 to 1."""
    return _by_position(pairs, pairs.map(_copies_in_portion))


def _by_position(pairs: TranslationPairs, by_portion: Iterable[dict[int, T]]) -> dict[int, T]:
    """Join what was found in each portion, where positions count from the portion's start."""
    portions = zip(pairs.spans, by_portion, strict=True)
    return {span.start + position: value for span, values in portions for position, value in values.items()}


def _copies_in_portion(texts: PairTexts) -> dict[int, float]:
    percents = process.cpdist(texts.stored_sources, texts.translations, scorer=fuzz.ratio, score_cutoff=_COPY)
    return {
        position: float(percents[position]) / 100
        for position in np.flatnonzero(percents).tolist()
        if _has_words_to_translate(texts.stored_sources[position])
        and not _share_only_code_or_markup(texts.stored_sources[position], texts.translations[position])
    }


def _share_only_code_or_markup(source: str, translation: str) -> bool:
    """True if the texts have code or markup, which stays as it is, around words or below a line that was translated."""
    prose = [_VERBATIM.sub(" ", text) for text in (source, translation)]
    if _similarity_of_words(prose) < _WORDS_OF_COPY:
        return True
    is_alike_by_code = _NAME_IN_CODE.search(prose[0]) or 2 * len(prose[0]) < len(source)
    if is_alike_by_code and _similarity_of_words(_NAME_IN_CODE.sub(" ", one) for one in prose) < _COPY:
        return True
    first_lines = (text.partition("\n")[0] for text in (source, translation))
    return "\n" in source and fuzz.ratio(*first_lines) < _COPY and has_code(source)


def _similarity_of_words(two_texts: Iterable[str]) -> float:
    return fuzz.ratio(*(" ".join(WORD.findall(text)) for text in two_texts))


def _has_words_to_translate(text: str) -> bool:
    """False for a text of only names, numbers, links, code and the like."""
    words = WORD.findall(_VERBATIM.sub("", text))
    has_caseless_prose = any(len(word) >= _MIN_CASELESS_LETTERS and word.lower() == word.upper() for word in words)
    has_lower_case_words = sum(word.islower() for word in set(words)) >= _MIN_LOWER_CASE_WORDS
    return has_caseless_prose or (has_lower_case_words and not is_bare_code(text))


def find_leftovers(pairs: TranslationPairs) -> dict[int, Leftover]:
    """The position of each translation that keeps a phrase or words of its source, with what it keeps.

    If many keep a phrase, the two languages are related or are written mixed, and phrases do not count.
    """
    phrases, words = (_by_position(pairs, kind) for kind in zip(*pairs.map(_leftovers_in_portion), strict=True))
    if len(phrases) > max(_FEW_PHRASES, _MAX_SHARE_WITH_PHRASES * len(pairs)):
        return words
    return dict(sorted((phrases | words).items()))


def _leftovers_in_portion(texts: PairTexts) -> tuple[dict[int, Leftover], dict[int, Leftover]]:
    """The leftover phrases, and the leftover words of the translations that have no such phrase."""
    phrases, words = {}, {}
    for position, translation in enumerate(texts.translations):
        if is_bare_code(translation) and is_bare_code(texts.stored_sources[position]):
            continue
        prose = _VERBATIM.sub(" ", translation)
        outside_brackets = WORD.findall(_GLOSS.sub(" ", prose))
        source_words = WORD.findall(texts.stored_sources[position])
        if leftover := _leftover_phrase(outside_brackets, source_words, texts.source_language):
            if not (has_code(translation) or _is_title(leftover.words[0], texts, position)):
                phrases[position] = leftover
        elif texts.language == LANGUAGE_WITH_DICTIONARY and (leftover := _leftover_words(prose, texts, position)):
            words[position] = leftover
    return phrases, words


def _leftover_phrase(words: list[str], source_words: list[str], source_language: str) -> Leftover | None:
    """The first phrase of the translation that the source has too."""
    if len(set(words).intersection(source_words)) < _PHRASE_WORDS:
        return None
    source_phrases = {tuple(source_words[start : start + _PHRASE_WORDS]) for start in range(len(source_words))}
    phrases = (words[start : start + _PHRASE_WORDS] for start in range(len(words) - _PHRASE_WORDS + 1))
    kept = [phrase for phrase in phrases if tuple(phrase) in source_phrases]
    # A few words in a long text are more likely a title or a slogan.
    min_share = _MIN_SHARE_KEPT_WITHOUT_CASE if all(map(str.islower, source_words)) else _MIN_SHARE_KEPT
    if len(kept) + _PHRASE_WORDS - 1 < min(_WORDS_OF_CLAUSE, min_share * len(source_words)):
        return None
    return next((Leftover([" ".join(phrase)], 1.0) for phrase in kept if _is_no_name(phrase, source_language)), None)


def _is_title(phrase: str, texts: PairTexts, position: int) -> bool:
    """True if an English source has the phrase with a capital in mid-sentence, as in "Click on Go to next page"."""
    if texts.source_language != LANGUAGE_WITH_DICTIONARY or not re.match("[A-Z][a-z]", phrase):
        return False
    source = texts.stored_sources[position]
    kept_words = set(WORD.findall(source)).intersection(WORD.findall(texts.translations[position]))
    return len(kept_words) <= _MAX_WORDS_OF_TITLE and bool(re.search(rf"[a-z] {re.escape(phrase)}", source))


def _is_no_name(phrase: list[str], language: str) -> bool:
    """True if most words are in lower case. In English they must be known words, both short and long ones."""
    lower_case = [word for word in phrase if word.islower()]
    if len(lower_case) < _MIN_LOWER_CASE_WORDS_OF_PHRASE:
        return False
    if language != LANGUAGE_WITH_DICTIONARY:
        return True
    return all(map(is_english, lower_case)) and min(map(len, phrase)) < _MIN_WORD_LENGTH <= max(map(len, lower_case))


def _leftover_words(prose: str, texts: PairTexts, position: int) -> Leftover | None:
    unknown_words = [word for word in WORD.findall(prose) if len(word) >= _MIN_WORD_LENGTH and not _is_known(word)]
    similarities = {
        word: _similarity_to_source(word, texts.sources[position], texts.transliterated_words[position])
        for word in unknown_words
    }
    leftover_words = [word for word in unknown_words if similarities[word]]
    return Leftover(leftover_words, max(similarities.values())) if leftover_words else None


def _is_known(word: str) -> bool:
    """True for an English word, also with "-ization" added, and for an abbreviation such as "ATVs"."""
    return is_english(word) or is_english(re.sub(r"i[sz]ations?$", "", word)) or word[:2].isupper()


def _similarity_to_source(word: str, source: str, transliterated_words: list[str]) -> float:
    """From 0 to 1, how close a word is to the closest word of the source. It is 0 if none is close, or for a name."""
    source_words = [other for other in WORD.findall(source) if len(other) >= _MIN_WORD_LENGTH]
    folded = _folded(word)
    match = process.extractOne(folded, source_words, scorer=fuzz.WRatio, processor=_folded, score_cutoff=_LEFTOVER_WORD)
    if not match:
        return 0.0
    source_word, percent, _ = match
    has_capital = any(map(str.isupper, source_word + word))  # The source may have "nelson", or a prefix: "uNelson".
    looks_like_name = has_capital and percent >= (_CAPITALISED_NAME if word[0].isupper() else _NAME)
    # A translator also keeps a common noun that it did not recognise in its transliterated spelling.
    was_transliterated = any(
        fuzz.partial_ratio(folded, _folded(other)) >= _TRANSLITERATED_WORD for other in transliterated_words
    )
    return 0.0 if looks_like_name and not was_transliterated else percent / 100


def _folded(word: str) -> str:
    return spelled_out(word).lower()
