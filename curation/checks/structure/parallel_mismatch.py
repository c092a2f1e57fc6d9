"""Language versions of one table differ in their rows, their fields, their labels or their number of choices.

Scores in different languages are then not about the same items. Versions are known from their file names
(`en.jsonl`, `data_de.tsv`, `fr/test.csv`) or from `parallel` in the schema. Rows pair by key, or by position,
with labels and numbers to find where a row was lost. Digit grouping may differ by language.

Example: row 17 has the answer 18 in English and 81 in French.

Fix (unsafe): take the label of the source language.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from curation.analysis.flags import quoted
from curation.analysis.language_versions import aligned, neutral, versions
from curation.checks import Need, Result, Use, rule
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, Cells, Finding, Proposal
from curation.tables import texts
from curation.text.phrases import count, listing

_ANOTHER = "another value than"


def _same_row_in_other_languages(dataset: Dataset, file: str, row: int) -> Iterator[tuple[str, int]]:
    """Language versions must go on holding the same items when a row is dropped from one of them."""
    for translated, source in versions(dataset):
        if file == source.file:
            yield translated.file, int(dataset.shared(aligned, translated, source)[row])
        elif file == translated.file:
            rows = dataset.shared(aligned, translated, source)
            yield from ((source.file, int(source_row)) for source_row in rows.index[rows == row])


_LANGUAGE_VERSIONS = Need("no files are language versions of each other", lambda dataset, _: versions(dataset))


@rule(
    "parallel-mismatch",
    category="structure",
    needs=(_LANGUAGE_VERSIONS,),
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rows_dropped_with=_same_row_in_other_languages,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet, source in versions(dataset):
        rows = dataset.shared(aligned, sheet, source)
        yield from _shape(sheet, source, rows)
        rows = rows[rows.isin(sheet.whole.frame.index) & rows.index.isin(source.whole.frame.index)]
        if len(rows):
            yield from _values(sheet, source, rows)


def _shape(sheet: Sheet, source: Sheet, rows: pd.Series) -> Iterator[Finding]:
    if fields := sorted(set(sheet.columns) ^ set(source.columns)):
        message = f"Only one of {sheet.file} and {source.file} has {listing(fields)}"
        lacking = bool(set(source.columns) - set(sheet.columns))
        yield Finding(
            "error" if lacking else "warning",
            message,
            Cells.at(sheet.file, [ABSENT] * len(fields), fields),
            kind="fields",
        )
    if len(lost := rows.index[rows == ABSENT]):
        keys = None if source.whole.keys is None else texts(source.whole.keys.loc[lost])
        yield Finding(
            "error",
            f"{sheet.file} lacks {count(len(lost), 'row')} of {source.file}",
            Cells.at(sheet.file, [ABSENT] * len(lost), None, keys),
            Cells.at(source.file, lost),
            advice="Translate them, or set them aside in every language.",
            kind="absent",
        )
    if len(extra := sheet.table.frame.index.difference(rows)):
        yield Finding(
            "error",
            f"{sheet.file} has {count(len(extra), 'row')} that {source.file} lacks",
            Cells.at(sheet.file, extra),
            kind="extra",
        )


def _values(sheet: Sheet, source: Sheet, rows: pd.Series) -> Iterator[Finding]:
    ours, theirs = sheet.whole, source.whole
    for name, column in source.spec.columns.items():
        if name not in sheet.columns or name not in source.columns or name == source.spec.key:
            continue
        here, there = ours.frame[name].loc[rows], theirs.frame[name].loc[rows.index]
        judged = column.role in ("label", "position", "answer") and column.type != "text"
        if name in theirs.choice_columns[:1] and ours.choice_columns:
            sizes = [pd.Series([len(row or []) for row in part.choices], part.frame.index) for part in (ours, theirs)]
            differ, what = (
                sizes[0].loc[rows].to_numpy() != sizes[1].loc[rows.index].to_numpy(),
                "another number of choices than",
            )
        elif column.type == "text":
            differ, what = (
                (ours.blank(name).loc[rows].to_numpy() & ~theirs.blank(name).loc[rows.index].to_numpy()),
                "no text for that of",
            )
        else:
            differ, what = _differs(neutral(here), neutral(there)), _ANOTHER
        if differ is not None and differ.any() and (judged or what != _ANOTHER or differ.mean() < 0.1):
            yield Finding(
                "error" if judged or what != _ANOTHER else "warning",
                f"{name}: {what} {source.file}, in {count(int(differ.sum()), 'row')}",
                Cells.at(sheet.file, rows[differ], name),
                Cells.at(source.file, rows.index[differ], name),
                detail=f"{quoted(here[differ][:1])} here, {quoted(there[differ][:1])} there",
                advice="Decide which version is right.",
                proposal=Proposal("set", False, texts(there[differ]), source.file) if judged else None,
                kind="values",
            )


def _differs(here: pd.Series, there: pd.Series) -> np.ndarray | None:
    """None where the column is itself translated freely. Translated labels must map one to one."""
    pairs = pd.DataFrame({"here": here.array, "there": there.array})
    differ = (pairs["here"] != pairs["there"]).to_numpy(bool)
    if differ.mean() < 0.5 and not (
        differ.any() and pairs["here"][differ].str.contains(r"[^\d.,\s-]").all() and pairs["there"].nunique() > 20
    ):
        return differ
    if pairs["there"].nunique() > min(20, len(pairs) / 3):
        return None
    usual = pairs.groupby("there")["here"].transform(lambda values: values.mode().iloc[0])
    differ = (pairs["here"] != usual).to_numpy(bool)
    return differ if differ.mean() < 0.2 or pairs["here"].isin(pairs["there"]).all() else None
