"""Language versions of one table differ in their rows, columns, labels or number of choices.

Scores in different languages are then not about the same items. Versions are recognised by their file names
(`en.jsonl`, `data_de.tsv`, `fr/test.csv`), or named by `parallel` in the schema. Rows are paired by key, or else by
position, where labels and numbers show at which place a row was lost. Digit grouping may differ by language.
In a column that is not a label, a few differing values are a warning, whose score is the share of rows that agree.

Example: row 17 has the answer 18 in English and 81 in French.

Fix (needs a decision): for a label, take that of the source language.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from curation.analysis.flags import quoted_values
from curation.analysis.language_versions import differing_values, paired_rows, translations_with_sources
from curation.checks import Cells, Covered, Finding, Need, Proposal, Result, Use, rule
from curation.dataset import Dataset, Part, Sheet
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
        well_formed = rows[rows.isin(translation.whole.frame.index) & rows.index.isin(source.whole.frame.index)]
        comparisons = list(_compare_columns(translation.whole, source.whole, well_formed))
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
        keys = None if source.whole.keys is None else texts(source.whole.keys.loc[lost])
        yield Finding(
            "error",
            f"{translation.file} lacks {count(len(lost), 'row')} that {source.file} has",
            Cells.at(translation.file, [ABSENT] * len(lost), None, keys),
            Cells.at(source.file, lost),
            advice="Translate the missing rows, or drop them in every language.",
            kind="absent",
        )
    extra = translation.table.frame.index.difference(rows)
    if len(extra):
        yield Finding(
            "error",
            f"{translation.file} has {count(len(extra), 'row')} that {source.file} lacks",
            Cells.at(translation.file, extra),
            kind="extra",
        )


def _compare_columns(translation: Part, source: Part, rows: pd.Series) -> Iterator[_ColumnComparison]:
    """Compare each column that both tables have, in the aspect that translating must not change."""
    if rows.empty:
        return
    for name, column in source.spec.columns.items():
        if name not in translation.frame or name not in source.frame or name == source.spec.key:
            continue
        is_label = name in source.label_columns and column.type != "text"
        if name in source.choice_columns[:1] and translation.choice_columns:
            differs = _choice_counts(translation, rows) != _choice_counts(source, rows.index)
            yield _ColumnComparison(name, "choice count", differs, is_label)
        elif column.type == "text":
            differs = translation.blank(name).loc[rows].to_numpy() & ~source.blank(name).loc[rows.index].to_numpy()
            yield _ColumnComparison(name, "emptiness", differs, is_label)
        elif column.type != "boolean" or column.role != "meta":  # A flag such as "changed" is about its own version.
            differs = differing_values(translation.frame[name].loc[rows], source.frame[name].loc[rows.index])
            if differs is not None:
                is_constant = translation.frame[name].nunique() == 1 < source.frame[name].nunique()
                yield _ColumnComparison(name, "value", differs, is_label, is_constant)


def _choice_counts(part: Part, rows: pd.Series | pd.Index) -> np.ndarray:
    return pd.Series([len(choices or []) for choices in part.choices], part.frame.index).loc[rows].to_numpy()


def _values_finding(translation: Sheet, source: Sheet, rows: pd.Series, comparison: _ColumnComparison) -> Finding:
    name, rows = comparison.column, rows[comparison.differs]
    values, source_values = translation.whole.frame[name].loc[rows], source.whole.frame[name].loc[rows.index]
    message = _MESSAGES[comparison.aspect].format(
        column=name, source=source.file, rows=count(len(rows), "row"), have="has" if len(rows) == 1 else "have"
    )
    example, source_example = quoted_values(values[:1]), quoted_values(source_values[:1])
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
