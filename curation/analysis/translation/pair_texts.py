"""The texts of some translations and of their sources, as one thread or worker gets them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curation.analysis.translation.languages import WORD, without_transliteration
from curation.text.normalise import spelled_out, unaccented

_MIN_CONTENT_WORD_LENGTH = 5  # chosen by judgement; shorter words are mostly function words


@dataclass(eq=False)
class PairTexts:
    """Parallel lists, with an entry for each pair."""

    translations: list[str]
    language: str
    stored_sources: list[str]
    """Each source as the table has it."""
    sources: list[str]
    """Each source as it should be: the reference's text, or else the table's with its transliteration undone."""
    source_language: str

    def __len__(self) -> int:
        return len(self.translations)

    @cached_property
    def transliterated_words(self) -> list[list[str]]:
        """For each source, the content words that the table holds only in ASCII: "Hörfunk" if it has "Hoerfunk"."""
        return [_transliterated_words(*pair) for pair in zip(self.sources, self.stored_sources, strict=True)]


@dataclass(frozen=True)
class PairRecipe:
    """How to make `PairTexts` of the cells of a portion."""

    source_language: str
    language: str
    is_source_transliterated: bool
    in_reference: np.ndarray | None
    """The pairs of the portion whose row a reference has."""

    def texts(
        self, translations: list[str], stored_sources: list[str], from_reference: Sequence[str | None] = ()
    ) -> PairTexts:
        sources = list(stored_sources)
        if self.in_reference is not None:
            for position, text in zip(self.in_reference.tolist(), from_reference, strict=True):
                if text is not None:
                    sources[position] = text
        elif self.is_source_transliterated:
            sources = without_transliteration(stored_sources, self.source_language)
        return PairTexts(translations, self.language, stored_sources, sources, self.source_language)


def _transliterated_words(source: str, stored_source: str) -> list[str]:
    if source == stored_source:
        return []
    stored = set(WORD.findall(stored_source))
    changed = [word for word in WORD.findall(source) if word not in stored and len(word) >= _MIN_CONTENT_WORD_LENGTH]
    return [word for word in changed if spelled_out(word) in stored or unaccented(word) in stored]
