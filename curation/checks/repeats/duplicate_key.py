"""Several rows have the same key, or the same value in a column that the schema calls unique.

A join on such a key multiplies rows, and a lookup by key finds only one of them. Keys are compared as text, so
`007` is not `7`. The shards of one table are checked together. Each split may use the same keys again. If the key
was only guessed and many of its values repeat, the guess may be wrong, and they are one warning. Without a
schema, a repeat in a separate file of answers is a warning too, since a question may have two. So is one in a column
such as `orig_index`, since several rows may have been made from one.

Example: two different questions both have the id `a`.

Fix (needs a decision): keep the first row and drop the others. If the rows differ, give each its own key instead.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from curation.analysis.merged_findings import as_one_finding
from curation.analysis.repeats.equal_items import in_file_order
from curation.analysis.repeats.matching_rows import MatchingRows, matching_rows
from curation.checks import Covered, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import repeated
from curation.dataset.hashing import hashed
from curation.findings import DROP_ROW, Finding
from curation.hints import Hinted
from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.joined import Joined
from curation.tables import texts
from curation.wording import count

# A guessed key is in doubt if more of its values repeat than these allow. All three were chosen by judgement.
_FEW_REPEATS = 3
_MAX_SHARE_IF_NAMED = 0.05
_MAX_SHARE_IF_UNNAMED = 0.002
_ID_OF_ORIGIN = r"(orig(inal)?|parent) (id|idx|index)"
_ADVICE_IF_NO_KEY = Hinted("If it is not meant to be a key, give it the role meta.", "roles")

_KEY = Need("no column is a key", lambda dataset, _: _unique_columns(dataset))


@rule("duplicate-key", "group", category="repeats", needs=(_KEY,))
def check(dataset: Dataset) -> Iterator[Result]:
    for shards, column in _unique_columns(dataset):
        yield from (Covered(sheet.file, [column]) for sheet in shards if sheet.rows)
        if _is_surely_unique(shards, column):
            continue
        repeats = in_file_order(dataset.shuffle(shards, partial(_value_hashes, column), repeated))
        findings = [_finding(column, rows) for rows in matching_rows(dataset, repeats, ["hash"], column)]
        if findings and _may_be_no_key(shards, column, len(findings)):
            message = f"{column} looks like a key, but {count(len(findings), 'value')} of it stand in several rows"
            yield replace(as_one_finding(findings, message, _ADVICE_IF_NO_KEY), detail=findings[0].message)
        elif shards[0].spec.inferred and (shards[0].spec.shape is Joined or is_named(column, _ID_OF_ORIGIN)):
            yield from (replace(finding, severity="warning") for finding in findings)
        else:
            yield from findings


def _is_surely_unique(shards: list[Sheet], column: str) -> bool:
    """A quick look at a small table's key, which spares the shuffle."""
    sheet = shards[0]
    if len(shards) > 1 or not sheet.head_is_whole or column != sheet.spec.key or sheet.head.keys is None:
        return False
    return len(set(texts(sheet.head.keys))) == sheet.rows


def _may_be_no_key(shards: list[Sheet], column: str, repeated_values: int) -> bool:
    """True if the key was only guessed, and repeats so often that it may name something other than the row."""
    share = _MAX_SHARE_IF_NAMED if is_named(column, names.KEY) else _MAX_SHARE_IF_UNNAMED
    is_common = repeated_values > max(_FEW_REPEATS, share * sum(sheet.rows for sheet in shards))
    return shards[0].spec.inferred and is_common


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
