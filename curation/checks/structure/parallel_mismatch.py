"""Language versions of one table differ in their rows, columns, labels or number of choices.

Scores in different languages are then not about the same items. Versions are recognised by their file names
(`en.jsonl`, `data_de.tsv`, `fr/test.csv`), or named by `parallel` in the schema. Rows are paired by key, or else by
position, where labels and numbers show at which place a row was lost. Digit grouping may differ by language.
In a column that is not a label, a few differing values are a warning, whose score is the share of rows that agree.

Example: row 17 has the answer 18 in English and 81 in French.

Fix (needs a decision): for a label, take that of the source language.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from curation.analysis.flags import quoted_values
from curation.analysis.language_versions import paired_rows, translations_with_sources
from curation.analysis.parallel_values import differing_values, distinct_value_count
from curation.checks import Cells, Covered, Finding, Need, Proposal, Result, Use, rule
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.portions import well_formed_rows
from curation.dataset.row_keys import has_keys, keys_at
from curation.findings import ABSENT
from curation.tables import texts
from curation.wording import count, listing

# If this share of a column differs and it is not a label, it is meant to differ by language, unless the translation
# has lost all but one of its values. Chosen by judgement.
_MAX_SHARE_DIFFERING = 0.1
_MESSAGES = {
    "choice count": "{column} has a different number of choices than in {source}, in {rows}",
    "emptiness": "{column} is empty in {rows} that {have} text in {source}",
    "value": "{column} has a different value than in {source}, in {rows}",
}


@dataclass(frozen=True)
class _ColumnComparison:
    column: str
    aspect: Literal["choice count", "emptiness", "value"]
    differs: np.ndarray
    """For each pair of rows, whether they differ in this aspect."""
    is_label: bool
    is_constant: bool = False
    """True if the translation has one value in all its rows."""

    @property
    def is_certain(self) -> bool:
        """False where the column might be meant to differ by language."""
        return self.is_label or self.aspect != "value"

    @property
    def shows_fault(self) -> bool:
        is_unexplained = self.is_constant or self.differs.mean() < _MAX_SHARE_DIFFERING
        return bool(self.differs.any() and (self.is_certain or is_unexplained))


def _same_row_in_other_languages(
    dataset: Dataset, file: str, row: int, dropped: Container[int]
) -> Iterator[tuple[str, int]]:
    """The file and number of this row in each version that is paired with its table."""
    for translation, source in translations_with_sources(dataset):
        if file == source.file:
            yield translation.file, int(dataset.shared(paired_rows, translation, source)[row])
        elif file == translation.file:
            rows = dataset.shared(paired_rows, translation, source)
            yield from ((source.file, int(source_row)) for source_row in rows.index[rows == row])


_LANGUAGE_VERSIONS = Need(
    "no files are language versions of each other", lambda dataset, _: translations_with_sources(dataset)
)


@rule(
    "parallel-mismatch",
    "group",
    category="structure",
    needs=(_LANGUAGE_VERSIONS,),
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rows_dropped_with=_same_row_in_other_languages,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for translation, source in translations_with_sources(dataset):
        # Here and below, `rows` holds the translation's row numbers, indexed by those of the source.
        rows = dataset.shared(paired_rows, translation, source)
        yield from _unpaired_columns(translation, source)
        yield from _unpaired_rows(translation, source, rows)
        translated_rows, source_rows = (dataset.shared(well_formed_rows, sheet) for sheet in (translation, source))
        well_formed = rows[rows.isin(translated_rows) & rows.index.isin(source_rows)]
        comparisons = list(_compare_columns(dataset, translation, source, well_formed))
        for sheet in (source, translation):
            yield Covered(sheet.file, [comparison.column for comparison in comparisons])
        for comparison in comparisons:
            if comparison.shows_fault:
                yield _values_finding(translation, source, well_formed, comparison)


def _unpaired_columns(translation: Sheet, source: Sheet) -> Iterator[Finding]:
    if names := sorted(set(translation.columns) ^ set(source.columns)):
        yield Finding(
            "error" if set(source.columns) - set(translation.columns) else "warning",
            f"These columns are in only one of {translation.file} and {source.file}: {listing(names)}",
            Cells.at(translation.file, [ABSENT] * len(names), names),
            kind="fields",
        )


def _unpaired_rows(translation: Sheet, source: Sheet, rows: pd.Series) -> Iterator[Finding]:
    lost = rows.index[rows == ABSENT]
    if len(lost):
        keys = texts(keys_at(source, lost)) if has_keys(source) else None
        yield Finding(
            "error",
            f"{translation.file} lacks {count(len(lost), 'row')} that {source.file} has",
            Cells.at(translation.file, [ABSENT] * len(lost), None, keys),
            Cells.at(source.file, lost),
            advice="Translate the missing rows, or drop them in every language.",
            kind="absent",
        )
    extra = pd.RangeIndex(1, translation.rows + 1).difference(rows)
    if len(extra):
        yield Finding(
            "error",
            f"{translation.file} has {count(len(extra), 'row')} that {source.file} lacks",
            Cells.at(translation.file, extra),
            kind="extra",
        )


def _compare_columns(
    dataset: Dataset, translation: Sheet, source: Sheet, rows: pd.Series
) -> Iterator[_ColumnComparison]:
    """Compare each column that both tables have, in the aspect that translating must not change."""
    if rows.empty:
        return
    for name, column in source.spec.columns.items():
        if name not in translation.columns or name not in source.columns or name == source.spec.key:
            continue
        is_label = name in source.head.label_columns and column.type != "text"
        if name in source.head.choice_columns[:1] and translation.head.choice_columns:
            counts, source_counts = _in_paired_rows(_choice_counts, translation, source, rows)
            yield _ColumnComparison(name, "choice count", counts != source_counts, is_label)
        elif column.type == "text":
            is_blank, is_source_blank = _in_paired_rows(partial(_blank, name), translation, source, rows)
            yield _ColumnComparison(name, "emptiness", is_blank & ~is_source_blank, is_label)
        elif column.type != "boolean" or column.role != "meta":  # A flag such as "changed" is about its own version.
            differs = differing_values(dataset, translation, source, name, rows)
            if differs is not None:
                distinct, in_source = (distinct_value_count(dataset, one, name) for one in (translation, source))
                yield _ColumnComparison(name, "value", differs, is_label, is_constant=distinct == 1 < in_source)


def _in_paired_rows(
    measure: Callable[[Part], pd.Series], translation: Sheet, source: Sheet, rows: pd.Series
) -> tuple[np.ndarray, np.ndarray]:
    """What a function measures in each pair of rows: in the translation, and in the source."""
    measured, in_source = (pd.concat(sheet.map(measure)) for sheet in (translation, source))
    return measured.loc[rows].to_numpy(), in_source.loc[rows.index].to_numpy()


def _choice_counts(part: Part) -> pd.Series:
    return pd.Series([len(choices or []) for choices in part.choices], part.frame.index, int)


def _blank(column: str, part: Part) -> pd.Series:
    return part.blank(column)


def _values_finding(translation: Sheet, source: Sheet, rows: pd.Series, comparison: _ColumnComparison) -> Finding:
    name, rows = comparison.column, rows[comparison.differs]
    values, source_values = translation.take(rows[:1], [name])[name], source.take(rows.index, [name])[name]
    message = _MESSAGES[comparison.aspect].format(
        column=name, source=source.file, rows=count(len(rows), "row"), have="has" if len(rows) == 1 else "have"
    )
    example, source_example = quoted_values(values), quoted_values(source_values[:1])
    return Finding(
        "error" if comparison.is_certain else "warning",
        message,
        Cells.at(translation.file, rows, name),
        Cells.at(source.file, rows.index, name),
        detail=f"{example} in {translation.file}, but {source_example} in {source.file}",
        advice="Decide which version is right.",
        proposal=Proposal("set", False, texts(source_values), source.file) if comparison.is_label else None,
        kind="values",
        score=None if comparison.is_certain else float(1 - comparison.differs.mean()),
    )
