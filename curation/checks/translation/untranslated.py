"""A translation is still in the source language, wholly or in part.

A model is then not tested in the language that the data claims. There are three signs, and none needs a model:

- The text is a copy of its source. If most texts of a column are, that is one error, unless they need no translation.
- A clause, or a large part of the source, stands in it word for word. Where many texts keep one, the languages are
  taken to be related, and this sign does not count.
- The translation is English, and has a word that is in no English dictionary and resembles a word of the source.

Names, titles, links, code, formulas and quotations may stay as they are. A text with code or a formula in it counts as
prose only if it ends as a sentence does, has a word with a letter outside ASCII, or has three words in a row besides
single letters and capitals such as SELECT. A finding's score is how close the text, or the word, is to the source's.
For a whole column it is the share of copies.

Example: "The number of its Hoerfunk programs is to be reduced."

Fix: none is automatic. Correct the text with a decision, or let `curate repair --translate MODEL` propose one.
"""

from collections.abc import Iterator

from curation.analysis.judging.questions import on_flagged_translation
from curation.analysis.translation.findings import translation_finding
from curation.analysis.translation.leftovers import LANGUAGE_WITH_DICTIONARY, Leftover, find_copies, find_leftovers
from curation.analysis.translation.pairing import translation_pairs
from curation.analysis.translation.pairs import TranslationPairs
from curation.checks import Covered, Finding, Note, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.text.language import detect_language, language_name
from curation.wording import listing

_MIN_SHARE_OF_COPIED_COLUMN = 0.5  # chosen by judgement
_TEXTS_FOR_LANGUAGE = 15  # chosen by judgement


@rule(
    "untranslated",
    "group",
    category="translation",
    needs=(needs.TRANSLATIONS,),
    question_for_judge=on_flagged_translation,
)
def check(dataset: Dataset) -> Iterator[Result]:
    columns = dataset.shared(translation_pairs, dataset)
    if without_dictionary := {pairs.target.language for pairs in columns} - {LANGUAGE_WITH_DICTIONARY}:
        languages = listing(sorted(language_name(code) or "an unknown language" for code in without_dictionary), 3)
        yield Note(f"in {languages}, only untranslated phrases are found; single words are found only in English")
    for pairs in columns:
        yield Covered(pairs.file, [pairs.column])
        copies, leftovers = dataset.shared(find_copies, pairs), dataset.shared(find_leftovers, pairs)
        if len(pairs) > 1 and len(copies) > _MIN_SHARE_OF_COPIED_COLUMN * len(pairs):
            if _needs_no_translation(pairs, list(copies)):
                yield Note(f"the sources of {pairs.column} in {pairs.file} are in its language already")
                continue
            yield _copied_column(pairs, list(copies))
        else:
            pairs.load(copies)
            yield from (_copied_text(pairs, position, similarity) for position, similarity in copies.items())
        partly_translated = [position for position in leftovers if position not in copies]
        pairs.load(partly_translated)
        yield from (_leftover(pairs, position, leftovers[position]) for position in partly_translated)


def _needs_no_translation(pairs: TranslationPairs, copies: list[int]) -> bool:
    """True for the English part of a set whose other parts are translated into English, and the like."""
    if pairs.source.language not in ("", pairs.target.language):
        return False
    return detect_language(pairs.take(copies[:_TEXTS_FOR_LANGUAGE]).sources) == pairs.target.language


def _copied_column(pairs: TranslationPairs, positions: list[int]) -> Finding:
    return Finding(
        "error",
        f"{pairs.name}: {len(positions):,} of {len(pairs):,} texts are untranslated copies of their source",
        *pairs.cells_at(positions),
        evidence={"kind": "copy", "languages": list(pairs.languages)},
        advice="Replace these texts with their translations.",
        kind="copy",
        score=round(len(positions) / len(pairs), 3),
    )


def _copied_text(pairs: TranslationPairs, position: int, similarity: float) -> Finding:
    source_language, target_language = pairs.languages
    message = "the text is an untranslated copy of its source"
    if source_language and detect_language(pairs.source_and_translation(position)[:1]) == target_language:
        languages = language_name(target_language), language_name(source_language)
        message = "the text equals its source, which seems to be in {} and not in {}".format(*languages)
    return translation_finding(pairs, position, message, {"kind": "copy"}, similarity, kind="copy")


def _leftover(pairs: TranslationPairs, position: int, leftover: Leftover) -> Finding:
    words = listing([repr(word) for word in leftover.words], 3)
    message = f"the translation leaves {words} in {language_name(pairs.source.language) or 'the source language'}"
    evidence = {"kind": "words", "words": leftover.words}
    return translation_finding(pairs, position, message, evidence, leftover.similarity)
