"""Several rows have the same key, or the same value in a column that the schema calls unique.

A join on such a key multiplies rows, and a lookup by key finds only one of them. Keys are compared as text, so
`007` is not `7`. The shards of one table are checked together. Each split may use the same keys again.

Example: two different questions both have the id `a`.

Fix (unsafe): keep the first row and drop the others. If the rows differ, give each its own key instead.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from curation.analysis.repeats import MatchingRows, in_file_order, matching_rows
from curation.checks import Covered, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import repeated
from curation.dataset.hashing import hashed
from curation.findings import DROP_ROW, Finding

_KEY = Need("no column is a key", lambda dataset, _: _unique_columns(dataset))


@rule("duplicate-key", "group", category="repeats", needs=(_KEY,))
def check(dataset: Dataset) -> Iterator[Result]:
    for shards, column in _unique_columns(dataset):
        yield from (Covered(sheet.file, [column]) for sheet in shards if sheet.rows)
        repeats = in_file_order(dataset.shuffle(shards, partial(_value_hashes, column), repeated))
        for rows in matching_rows(dataset, repeats, ["hash"], column):
            yield _finding(column, rows)


def _unique_columns(dataset: Dataset) -> list[tuple[list[Sheet], str]]:
    """Each column whose values must not repeat, after the shards of the table that has it."""
    return [
        (shards, name)
        for shards in dataset.shards
        for name, column in shards[0].spec.columns.items()
        if (column.unique or name == shards[0].spec.key) and all(name in sheet.columns for sheet in shards)
    ]


def _value_hashes(column: str, part: Part) -> pd.DataFrame:
    """For each row with a value: `sheet`, `row`, and a `hash` of the value and its split."""
    is_key = column == part.spec.key
    values = (part.keys if is_key and part.keys is not None else part.filled(column)).dropna()
    if part.spec.with_role("split"):
        values = values + "\0" + part.splits.reindex(values.index).fillna("")
    return pd.DataFrame({"hash": hashed(values), "sheet": part.sheet, "row": values.index})


def _finding(column: str, rows: MatchingRows) -> Finding:
    return Finding(
        "error",
        f"{len(rows.cells):,} rows have the same {column}, {rows.texts[0]!r}",
        rows.cells[1:],
        rows.cells[:1],
        evidence={"value": rows.texts[0]},
        advice=f"Give each row its own {column}, or drop the later rows.",
        proposal=DROP_ROW,
    )
