"""A label or a text is the same for a whole group or file, where it should vary.

A fill-down in a spreadsheet, or a default that was never replaced, leaves valid values that carry nothing. A
label is flagged only where chance cannot explain the run. Other constant columns are information.

Example: every answer in one subject is `A`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from curation.checks import Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import Cells, Finding
from curation.tables import texts
from curation.text.normalise import arrow, excerpt
from curation.text.phrases import count

_FEWEST = 8


def _first_values(names: list[str], part: Part) -> pd.DataFrame:
    """For each column and group: its first value, whether any other differs, and how many there are."""
    codes, groups = pd.factorize(part.groups)
    titles, found = texts(pd.Series(groups)), []
    for name in names:
        present = ~(part.blank(name) | part.placeholders(name)).to_numpy()
        cells, own = arrow(part.filled(name)), codes[present]
        seen, first, inverse, sizes = np.unique(own, return_index=True, return_inverse=True, return_counts=True)
        varied = np.bincount(inverse, pc.not_equal(cells, cells.take(first[inverse])).to_numpy(False), len(seen)) > 0
        values = cells.take(first).to_pylist()
        found += [(name, titles[at], *rest) for at, *rest in zip(seen, values, varied, sizes, strict=True)]
    return pd.DataFrame(found, columns=["column", "group", "value", "varied", "cells"])


def _rows(name: str, groups: list[str], part: Part) -> pd.DataFrame:
    rows = part.filled(name).index
    found = pd.DataFrame({"row": rows, "group": part.groups.loc[rows].to_numpy()})
    return found[found["group"].isin(groups)]


@rule("constant-column", "group", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        grouping = sheet.spec.groups.column if sheet.spec.groups else ""
        names = [
            name for name in sheet.head.present(list(sheet.spec.columns)) if name not in (grouping, sheet.spec.key)
        ]
        if not names or sheet.rows < _FEWEST:
            continue
        by_group = sheet.scan(partial(_first_values, names)).groupby(["column", "group"], sort=False)
        found = by_group.agg({"value": "first", "varied": "any", "cells": "sum"})
        found["constant"] = ~found["varied"].astype(bool) & (by_group["value"].nunique() == 1)
        for name in found.index[found["constant"] & (found["cells"] >= _FEWEST)].unique("column"):
            yield from _constant(dataset, sheet, name, found.loc[name])


def _constant(dataset: Dataset, sheet: Sheet, name: str, groups: pd.DataFrame) -> Iterator[Finding]:
    column = sheet.spec.columns[name]
    judged = column.role in ("label", "position", "answer")
    single = groups[groups["constant"] & (groups["cells"] >= _FEWEST)]
    if groups["constant"].all() and groups["value"].nunique() == 1:
        if groups["cells"].sum() < 0.9 * sheet.rows or (not judged and len(dataset.sheets) > 1 and not column.about):
            return
        suspect = (judged or bool(column.about) or column.role == "item") and not _named_for(
            sheet, single["value"].iloc[0]
        )
        rows = sheet.scan(partial(_rows, name, list(groups.index)))["row"]
        yield _finding(sheet, name, single["value"].iloc[0], rows, "the whole table", suspect)
        return
    # What is constant in most groups, such as an election's year, belongs to the group.
    if not (judged or column.type == "text") or groups["constant"].mean() > 0.5:
        return
    shares = sheet.head.filled(name).value_counts(normalize=True)
    single = single[
        np.array([shares.get(value, 0.0) for value in single["value"]]) ** single["cells"] < 1e-3 / len(groups)
    ]
    if len(single) and sheet.spec.groups:
        for group, rows in sheet.scan(partial(_rows, name, list(single.index))).groupby("group")["row"]:
            yield _finding(
                sheet, name, single.at[group, "value"], rows, f"all of {sheet.spec.groups.title(str(group))}", True
            )


def _named_for(sheet: Sheet, value: str) -> bool:
    """A file of one class, or a test split whose labels are withheld."""
    return (len(value) > 2 and value.lower() in sheet.file.lower()) or (sheet.spec.split == "test" and value == "-1")


def _finding(sheet: Sheet, name: str, value: str, rows: pd.Series, where: str, suspect: bool) -> Finding:
    return Finding(
        "warning" if suspect else "info",
        f"{name}: {excerpt(value, 40)!r} for {where}, {count(len(rows), 'row')}",
        Cells.at(sheet.file, rows, name),
        evidence={"value": value},
        advice="Check the source for a fill-down or a default." if suspect else "",
    )
