"""Put each translation beside its source: from two columns of a table, or from two language versions of it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from curation.analysis.language_versions import paired_rows, translations_with_sources
from curation.analysis.reference_comparison import compare_with_reference
from curation.analysis.translation.languages import WORD, without_transliteration
from curation.dataset import Dataset, Sheet
from curation.findings import Cells
from curation.printable import encodable
from curation.tables import texts
from curation.text.normalise import spelled_out, unaccented

MAD_TO_DEVIATION = 1.4826
"""From the median absolute deviation of length ratios to their standard deviation, in a normal distribution."""
_MIN_CONTENT_WORD_LENGTH = 5  # chosen by judgement; shorter words are mostly function words


@dataclass(eq=False)
class TranslationPairs:
    """The texts of one translated column with their sources. A *position* counts these pairs from 0."""

    cells: Cells
    translations: list[str]
    language: str
    source_cells: Cells
    stored_sources: list[str]
    """Each source as the table has it."""
    sources: list[str]
    """Each source as it should be: the reference's text, or else the table's with its transliteration undone."""
    source_language: str

    def __len__(self) -> int:
        return len(self.translations)

    @property
    def file(self) -> str:
        return str(self.cells.files[0])

    @property
    def column(self) -> str:
        return str(self.cells.columns[0])

    @property
    def name(self) -> str:
        """What tells the translations from their sources: their column, or their file if that is another."""
        return self.column if self.file == self.source_cells.files[0] else self.file

    @property
    def languages(self) -> tuple[str, str]:
        """The codes of the source's language and of the translation's. An unknown one is empty."""
        return self.source_language, self.language

    @cached_property
    def transliterated_words(self) -> list[list[str]]:
        """For each source, the content words that the table holds only in ASCII: "Hörfunk" if it has "Hoerfunk"."""
        return [_transliterated_words(*pair) for pair in zip(self.sources, self.stored_sources, strict=True)]


def _transliterated_words(source: str, stored_source: str) -> list[str]:
    if source == stored_source:
        return []
    stored = set(WORD.findall(stored_source))
    changed = [word for word in WORD.findall(source) if word not in stored and len(word) >= _MIN_CONTENT_WORD_LENGTH]
    return [word for word in changed if spelled_out(word) in stored or unaccented(word) in stored]


class LanguageColumn(NamedTuple):
    sheet: Sheet
    name: str
    language: str


class TranslatedColumn(NamedTuple):
    source: LanguageColumn
    target: LanguageColumn
    target_rows: pd.Series
    """The translation's row number for each row number of the source."""

    def sources_by_target_row(self) -> dict[int, str]:
        """Each source text as the table has it, whether or not it has been translated."""
        sources = self.source.sheet.whole.filled(self.source.name)
        rows = self.target_rows[self.target_rows.index.isin(sources.index) & (self.target_rows > 0)]
        return dict(zip(rows.tolist(), texts(sources.loc[rows.index]), strict=True))


def translation_pairs(dataset: Dataset) -> list[TranslationPairs]:
    """One entry for each translated column in which some row has both a source and a translation."""
    return [pairs for column in translated_columns(dataset) if len(pairs := _paired(dataset, *column))]


def translated_columns(dataset: Dataset) -> list[TranslatedColumn]:
    return [*_between_columns(dataset), *_between_files(dataset)]


def _between_columns(dataset: Dataset) -> Iterator[TranslatedColumn]:
    for sheet in dataset.sheets:
        for name, column in sheet.spec.columns.items():
            if name in sheet.columns and column.translates in sheet.columns:
                source = LanguageColumn(sheet, column.translates, sheet.spec.columns[column.translates].language)
                target = LanguageColumn(sheet, name, column.language)
                yield TranslatedColumn(source, target, sheet.whole.frame.index.to_series())


def _between_files(dataset: Dataset) -> Iterator[TranslatedColumn]:
    for sheet, source_sheet in translations_with_sources(dataset):
        target_rows = dataset.shared(paired_rows, sheet, source_sheet)
        for name in source_sheet.spec.of_type("text"):
            # Other columns, such as notes, are often carried over untranslated on purpose.
            is_item_or_answer = source_sheet.spec.columns[name].role in ("item", "answer")
            if is_item_or_answer and name in sheet.columns and name in source_sheet.columns:
                source = LanguageColumn(source_sheet, name, source_sheet.spec.language)
                yield TranslatedColumn(source, LanguageColumn(sheet, name, sheet.spec.language), target_rows)


def _paired(
    dataset: Dataset, source: LanguageColumn, target: LanguageColumn, target_rows: pd.Series
) -> TranslationPairs:
    stored_sources, translations = source.sheet.whole.filled(source.name), target.sheet.whole.filled(target.name)
    target_rows = target_rows[target_rows.index.isin(stored_sources.index) & target_rows.isin(translations.index)]
    if source.sheet.spec.columns[source.name].holds == "passage":
        # A passage stands beside each of its questions, and is judged once.
        both = pd.DataFrame({0: stored_sources.loc[target_rows.index].array, 1: translations.loc[target_rows].array})
        target_rows = target_rows[~both.duplicated().to_numpy()]
    stored_sources = stored_sources.loc[target_rows.index]
    return TranslationPairs(
        cells=Cells.at(target.sheet.file, target_rows, target.name),
        translations=texts(translations.loc[target_rows]),
        language=target.language,
        source_cells=Cells.at(source.sheet.file, target_rows.index, source.name),
        stored_sources=texts(stored_sources),
        sources=texts(_restored(dataset, source, stored_sources)),
        source_language=source.language,
    )


def _restored(dataset: Dataset, column: LanguageColumn, cells: pd.Series) -> pd.Series:
    """These cells of the column as they should be."""
    sheet = column.sheet
    if sheet.reference and column.name in sheet.reference.table.frame:
        return (
            dataset.shared(compare_with_reference, sheet)
            .expected(sheet, column.name)
            .reindex(cells.index)
            .fillna(cells)
        )
    return without_transliteration(cells, column.language)


def source_digest(text: str) -> str:
    """A hash that binds a machine translation to its source. Decisions store it, so it must not change."""
    return hashlib.sha256(encodable(text).encode()).hexdigest()[:16]
