"""A repair has changed the words of a source text, and its translation is still that of the old text.

If a statement gets back a passage in brackets, its translation may well lack that passage. The rule compares the
repaired data with the data as it was read, and so finds nothing before a repair. A change of spelling alone does not
count, as when umlauts, accents or garbled characters are restored, and neither do case and punctuation.

Example: "Das Land soll (auch nachts) Busse fahren lassen." was restored from "Das Land soll Busse fahren lassen."

Fix: none is automatic. Correct the text with a decision, or let `curate repair --translate MODEL` propose one.
"""

import re
from collections.abc import Iterator

from ftfy import fix_text

from curation.analysis.judging.questions import on_flagged_translation
from curation.analysis.translation.findings import translation_finding
from curation.analysis.translation.pairs import TranslationPairs, translation_pairs
from curation.checks import Covered, Finding, Need, Resources, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.text.normalise import spelled_out, unaccented

_WORD = re.compile(r"\w+")


def _as_it_was_read(dataset: Dataset, resources: Resources) -> Dataset:
    return next((read for read in resources.datasets if read.name == dataset.name), dataset)


_REPAIRED = Need(
    "nothing has been repaired yet", lambda dataset, resources: _as_it_was_read(dataset, resources) is not dataset
)


@rule(
    "outdated-translation",
    category="translation",
    needs=(needs.TRANSLATIONS, _REPAIRED),
    question_for_judge=on_flagged_translation,
)
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    raw = _as_it_was_read(dataset, resources)
    raw_columns = {(pairs.file, pairs.column): pairs for pairs in raw.shared(translation_pairs, raw)}
    for pairs in dataset.shared(translation_pairs, dataset):
        yield Covered(pairs.file, [pairs.column])
        if raw_pairs := raw_columns.get((pairs.file, pairs.column)):
            yield from _outdated(pairs, raw_pairs)


def _outdated(pairs: TranslationPairs, raw_pairs: TranslationPairs) -> Iterator[Finding]:
    """A repair may renumber the rows, so a translation is recognised by its text."""
    raw_texts = list(zip(raw_pairs.translations, raw_pairs.stored_sources, strict=True))
    unchanged, texts = set(raw_texts), zip(pairs.translations, pairs.stored_sources, strict=True)
    changed = {position: pair for position, pair in enumerate(texts) if pair not in unchanged}
    old_sources: dict[str, list[str]] = {}
    for translation, source in raw_texts if changed else ():
        old_sources.setdefault(_letters(fix_text(translation)), []).append(source)
    for position, (translation, source) in changed.items():
        earlier = old_sources.get(_letters(fix_text(translation)), [])
        if earlier and not any(_spellings(source) & _spellings(old) for old in earlier):
            new_words = [word for word in _WORD.findall(source) if not _is_in(word, earlier[0])]
            evidence = {"old_source": earlier[0], "words": new_words}
            yield translation_finding(pairs, position, "the source has changed since it was translated", evidence, None)


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


def _spellings(text: str) -> set[str]:
    """The letters and digits of a text, in the two ways in which it may have been forced into ASCII."""
    mended = fix_text(text)
    return {_letters(unaccented(spelled_out(mended))), _letters(unaccented(mended))}


def _is_in(word: str, text: str) -> bool:
    return any(spelling in other for spelling in _spellings(word) for other in _spellings(text))
