"""Rows are absent: gaps in ids that otherwise count up, in a group, or against the reference.

A schema's groups say which keys must exist, and the reference which rows do; either makes this an error. Without
them, gaps in a dense sequence are a warning. Ids that are sparse throughout, ids that a sibling file holds, and
a jump to the next hundred are not gaps. With a reference, the absent rows are searched for a common cause.

Example: A17 is followed by A19.

Fix: restore the rows from the reference; safe if the schema trusts it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from curation.analysis.gaps import gaps
from curation.analysis.reference_comparison import Comparison, compare
from curation.checks import DroppedRows, Need, Result, Use, rule
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, Cells, Finding, Proposal
from curation.spec.matching import numbered
from curation.tables import TEXT, texts
from curation.text.phrases import count, listing

_NAMES = {";": "semicolon", ",": "comma", "\t": "tab", "|": "bar"}


def _counts_up(sheet: Sheet) -> bool:
    return sheet.spec.sequence and sheet.spec.key in sheet.columns


def _is_caused_by_drops(finding: Finding, dropped: DroppedRows) -> bool:
    """Without a key, rows cannot be matched by name, so their number decides."""
    if dropped.sheet.whole.keys is None and len(finding.cells) <= dropped.count:
        return True
    return dropped.names.issuperset(finding.cells.keys)


_NUMBERED_ROWS_OR_REFERENCE = Need(
    "no ids count up, and there is no reference",
    lambda dataset, _: any(_counts_up(sheet) or (sheet.reference and sheet.held) for sheet in dataset.sheets),
)


@rule(
    "missing-row",
    "group",
    category="structure",
    needs=(_NUMBERED_ROWS_OR_REFERENCE,),
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rank=6,
    is_caused_by_drops=_is_caused_by_drops,
)
def check(dataset: Dataset) -> Iterator[Result]:
    numbered_tables = {shards[0]: shards for shards in dataset.shards if all(map(_counts_up, shards))}
    for sheet in dataset.sheets:
        absent = gaps(dataset, numbered_tables[sheet]) if sheet in numbered_tables else []
        if sheet.reference and sheet.held and sheet.rows:
            comparison = dataset.shared(compare, sheet)
            if (comparison.rows == ABSENT).any():
                restorable = _from_reference(sheet, comparison)
                yield restorable
                restored = set(restorable.cells.keys)
                absent = [key for key in absent if key not in restored]
        if absent:
            yield Finding(
                "warning" if sheet.spec.inferred else "error",
                f"{count(len(absent), 'row')} missing: {listing(absent, 8)}",
                Cells.at(sheet.file, [ABSENT] * len(absent), None, absent),
                evidence={"missing": len(absent)},
                detail=f"{sheet.spec.key} otherwise counts up without gaps." if sheet.spec.inferred else "",
                advice="Restore them from the source with --reference, or document their removal.",
            )


def _from_reference(sheet: Sheet, comparison: Comparison) -> Finding:
    assert sheet.reference
    lost = comparison.rows.index[comparison.rows == ABSENT]
    frame = sheet.reference.table.frame
    frame = frame.loc[lost, [name for name in sheet.columns if name in frame]]
    before = comparison.rows.mask(comparison.rows == ABSENT).ffill().fillna(0).astype(int).loc[lost]
    records = [
        dict(zip(frame, cells, strict=True)) for cells in zip(*(texts(frame[name]) for name in frame), strict=True)
    ]
    keys = texts(comparison.keys.loc[lost]) if comparison.keys is not None else [f"reference:{row}" for row in lost]
    cause = _delimiter_cause(sheet, comparison, dict(zip(keys, records, strict=True)))
    certain = sheet.reference.trusted or bool(sheet.spec.expected_keys())
    return Finding(
        "error" if certain else "warning",
        f"{count(len(lost), 'row')} missing: {listing(keys, 8)}",
        Cells.at(sheet.file, [ABSENT] * len(lost), None, keys),
        evidence={"missing": len(lost)} | ({"likely_cause": cause} if cause else {}),
        detail=cause.get("summary", "The reference has them."),
        proposal=Proposal(
            "insert", sheet.reference.trusted, list(zip(before.tolist(), records, strict=True)), "reference"
        ),
    )


def _delimiter_cause(sheet: Sheet, comparison: Comparison, lost: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """Rows with the delimiter inside a cell are what a careless export or import drops."""
    mark, frame = sheet.table.delimiter, sheet.table.frame
    holding = [key for key, record in lost.items() if mark and any(mark in (cell or "") for cell in record.values())]
    if not holding or any(frame[name].str.contains(mark, regex=False).any() for name in frame):
        return {}
    copied = {key: twin for key in lost if key not in holding and (twin := _twin(sheet, comparison, key)) in holding}
    if len(holding) + len(copied) < len(lost) / 2:
        return {}
    others = "".join(f", {key} would have held {twin}'s" for key, twin in list(copied.items())[:3])
    return {
        "delimiter": mark,
        "rows_with_delimiter": holding,
        "copies_of_such_rows": copied,
        "summary": f"Likely cause: the delimiter {mark!r} inside a cell. In the reference, {listing(holding)} "
        f"{'has' if len(holding) == 1 else 'have'} a {_NAMES.get(mark, repr(mark))}{others}, "
        "and no row of the file has one.",
    }


def _twin(sheet: Sheet, comparison: Comparison, key: str) -> str | None:
    """The row whose text this one would have held, if its neighbours hold another group's."""
    own = numbered(pd.Series([key], dtype=TEXT))
    misplaced = comparison.differences[comparison.differences["kind"] == "misplaced"]
    if own.empty or misplaced.empty or comparison.keys is None or sheet.whole.keys is None:
        return None
    here = numbered(sheet.whole.keys.loc[misplaced["row"]].reset_index(drop=True))
    there = numbered(comparison.keys.loc[misplaced["origin"]].reset_index(drop=True))
    pairs = here.join(there.add_suffix("_origin"), how="inner")
    prefix, number = own.at[0, "prefix"], own.at[0, "number"]
    near = pairs[(pairs["prefix"] == prefix) & ((pairs["number"] - number).abs() <= 2)]
    votes = (near["prefix_origin"] + (near["number_origin"] - near["number"] + number).astype(str)).value_counts()
    return str(votes.index[0]) if len(votes) and votes.iloc[0] >= 2 else None
