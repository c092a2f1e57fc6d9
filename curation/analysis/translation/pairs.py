"""Source texts beside their translations, from two columns or from two language versions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from curation.analysis.language_versions import aligned, versions
from curation.analysis.reference_comparison import compare
from curation.dataset import Dataset, Sheet
from curation.findings import Cells, Finding, Severity
from curation.tables import texts
from curation.text.cells import contains
from curation.text.normalise import excerpt, spelled_out, unaccented

WORD = re.compile(r"[^\W\d_]{2,}")
_DIGRAPH = re.compile(r"[AaOo]e|(?<![aeqAEQ])[Uu]e(?!ll)")
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü", "Ae": "Ä", "Oe": "Ö", "Ue": "Ü"}


@dataclass(eq=False)
class Pairs:
    targets: Cells
    origins: Cells
    written: list[str]
    """Each source as the table has it."""
    sources: list[str]
    """Each source as it should be: the reference's text, or with its umlauts back."""
    translations: list[str]
    languages: tuple[str, str]

    def __len__(self) -> int:
        return len(self.translations)

    @property
    def title(self) -> str:
        return str(self.targets.columns[0] if self.targets.files[0] == self.origins.files[0] else self.targets.files[0])

    @cached_property
    def damaged(self) -> list[list[str]]:
        """The content words of each source that the table holds with their letters folded."""
        found = []
        for source, written in zip(self.sources, self.written, strict=True):
            own = set(WORD.findall(written)) if source != written else set()
            words = [word for word in WORD.findall(source) if word not in own and len(word) > 4] if own else []
            found.append([word for word in words if spelled_out(word) in own or unaccented(word) in own])
        return found

    def finding(self, at: int, message: str, evidence: dict, kind: str = "", severity: Severity = "warning") -> Finding:
        return Finding(
            severity,
            f"{self.title}: {message}",
            self.targets[at : at + 1],
            self.origins[at : at + 1],
            evidence={"source": self.sources[at], "translation": self.translations[at]} | evidence,
            detail=f"“{excerpt(self.translations[at], 50)}” for “{excerpt(self.sources[at], 50)}”",
            advice="Correct it with a decision, or let `curate repair --translate MODEL` propose one.",
            kind=kind,
        )


def translation_pairs(dataset: Dataset) -> list[Pairs]:
    found = [*_between_columns(dataset), *_between_files(dataset)]
    return [pairs for pairs in found if len(pairs)]


def _between_columns(dataset: Dataset) -> Iterator[Pairs]:
    for sheet in dataset.sheets:
        for name, column in sheet.spec.columns.items():
            if name in sheet.columns and column.translates in sheet.columns:
                rows = sheet.whole.frame.index.to_series()
                languages = sheet.spec.columns[column.translates].language, column.language
                yield _paired(dataset, (sheet, column.translates), (sheet, name), rows, languages)


def _between_files(dataset: Dataset) -> Iterator[Pairs]:
    for sheet, source in versions(dataset):
        rows = dataset.shared(aligned, sheet, source)
        for name in source.spec.of_type("text"):
            shown = source.spec.columns[name].role in ("item", "answer")
            # A column of notes that was carried over unchanged was never meant to be translated.
            if shown and name in sheet.columns and name in source.columns:
                yield _paired(dataset, (source, name), (sheet, name), rows, (source.spec.language, sheet.spec.language))


def _paired(
    dataset: Dataset, source: tuple[Sheet, str], target: tuple[Sheet, str], rows: pd.Series, languages: tuple[str, str]
) -> Pairs:
    """`rows` gives the target's row for each of the source's."""
    (sheet, column), (other, other_column) = source, target
    written, translations = sheet.whole.filled(column), other.whole.filled(other_column)
    rows = rows[rows.index.isin(written.index) & rows.isin(translations.index)]
    written = sources = written.loc[rows.index]
    if sheet.reference and column in sheet.reference.table.frame:
        sources = dataset.shared(compare, sheet).expected(sheet, column).reindex(written.index).fillna(written)
    elif languages[0] == "de" and not contains(written, "[äöü]").any() and contains(written, "fuer|oe|ae").mean() > 0.2:
        sources = written.map(lambda text: _DIGRAPH.sub(lambda digraph: _UMLAUTS[digraph.group()], text))
    return Pairs(
        Cells.at(other.file, rows, other_column),
        Cells.at(sheet.file, rows.index, column),
        texts(written),
        texts(sources),
        texts(translations.loc[rows]),
        languages,
    )


def shortfalls(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """How much shorter than usual each translation is, as a log ratio, and how much such a text's ratio varies."""

    def lengths(some: list[str]) -> np.ndarray:
        return np.array([len(text) - text.count(" ") for text in some], float)

    # A passage that the table's own source lacks was not the translator's to lose.
    sources = np.minimum(lengths(pairs.sources), lengths(pairs.written))
    ratios = np.log(sources / lengths(pairs.translations))
    ratios -= np.median(ratios) if len(ratios) >= 5 else np.clip(np.median(ratios), -1.2, 1.2)
    spread = max(0.1, 1.4826 * float(np.median(np.abs(ratios)))) if len(ratios) >= 20 else 0.17
    return ratios, spread * np.sqrt(np.median(sources) / sources).clip(1, 3)
