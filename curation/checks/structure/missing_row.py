"""Rows are missing: ids that otherwise count up have gaps, or the reference has rows that the table lacks.

Scores on the rest are not comparable with scores on the whole set. This is an error if the schema says that the
ids count up, or trusts the reference. Otherwise it is a warning, and the score of a gap is the share of ids that
are present. Ids that another file of the dataset has, and a jump to the next hundred, are not gaps. Without a schema,
neither are ids that are sparse throughout, or those of a file that is named as a sample or a subset. With a reference
(`--reference`), the rule also looks for a common cause of the loss.

Example: A17 is followed by A19.

Fix: restore the rows from the reference. This needs a decision unless the schema trusts the reference.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from curation.analysis.gaps import has_numbered_keys, missing_keys
from curation.analysis.lost_rows import DelimiterCause, LostRows, delimiter_cause, lost_rows
from curation.analysis.reference_comparison import compare_with_reference
from curation.checks import Cells, Covered, DroppedRows, Finding, Need, Note, Proposal, Result, Use, option, rule
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT
from curation.hints import Hinted
from curation.wording import count, listing

_DELIMITER_NAMES = {";": "semicolon", ",": "comma", "\t": "tab", "|": "vertical bar"}
_NAME_OF_SUBSET = re.compile(r"(?i)(?<![a-z])(?:(?:sub)?sampled?|subset|filtered|(?:test)?mini|lite|tiny)(?![a-z])")


@dataclass(frozen=True)
class MissingRowOptions:
    min_density: float = option(
        0.0,
        "Without a schema, gaps are reported only if at least this share of the ids is present. "
        "By default, they are reported wherever the ids are not sparse.",
        maximum=1,
    )


def _is_caused_by_drops(finding: Finding, dropped: DroppedRows) -> bool:
    """True if the missing rows are the dropped ones. In a table without keys, only their number can tell."""
    if dropped.sheet.whole.keys is None and len(finding.cells) <= dropped.count:
        return True
    return dropped.names.issuperset(finding.cells.keys)


_NUMBERED_KEYS_OR_REFERENCE = Need(
    "no ids count up, and there is no reference that it can compare with",
    lambda dataset, _: any(has_numbered_keys(sheet) or sheet.reference for sheet in dataset.sheets),
)


@rule(
    "missing-row",
    "group",
    category="structure",
    needs=(_NUMBERED_KEYS_OR_REFERENCE,),
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    options=MissingRowOptions,
    rank=6,
    is_caused_by_drops=_is_caused_by_drops,
)
def check(dataset: Dataset, options: MissingRowOptions) -> Iterator[Result]:
    # The gaps of a table that is split into shards are reported for its first shard.
    numbered_tables = {shards[0]: shards for shards in dataset.shards if all(map(has_numbered_keys, shards))}
    for sheet in dataset.sheets:
        reported_keys: set[str] = set()
        if sheet.reference and sheet.rows:
            yield Covered(sheet.file, sheet.head.present([sheet.spec.key]))
            comparison = dataset.shared(compare_with_reference, sheet)
            if lost := lost_rows(comparison):
                yield _reference_finding(sheet, lost, delimiter_cause(sheet, comparison, lost))
                reported_keys = set(lost.keys)
        if sheet in numbered_tables:
            yield from _check_sequence(dataset, numbered_tables[sheet], reported_keys, options)


def _check_sequence(
    dataset: Dataset, shards: list[Sheet], reported_keys: set[str], options: MissingRowOptions
) -> Iterator[Result]:
    sheet, missing, rows = shards[0], missing_keys(dataset, shards), sum(shard.rows for shard in shards)
    if sheet.spec.inferred and missing.keys and (missing.are_sparse(rows) or _NAME_OF_SUBSET.search(sheet.file)):
        yield Note(f"the ids of {sheet.file} are sparse or those of a sample, so their gaps do not show lost rows")
        return
    for shard in shards:
        yield Covered(shard.file, [shard.spec.key])
    keys = [key for key in missing.keys if key not in reported_keys]
    if not keys:
        return
    density = rows / (rows + len(keys))
    if not sheet.spec.inferred or density >= options.min_density:
        yield _gap_finding(sheet, keys, density)


def _gap_finding(sheet: Sheet, keys: list[str], density: float) -> Finding:
    is_guess = sheet.spec.inferred
    return Finding(
        "warning" if is_guess else "error",
        _message(keys),
        Cells.at(sheet.file, [ABSENT] * len(keys), None, keys),
        evidence={"missing": len(keys)},
        detail=f"The column {sheet.spec.key} counts up, but skips these values." if is_guess else "",
        advice=Hinted("Document why they were removed, or restore them from a complete copy of the data.", "reference"),
        score=density if is_guess else None,
    )


def _reference_finding(sheet: Sheet, lost: LostRows, cause: DelimiterCause | None) -> Finding:
    assert sheet.reference
    is_trusted = sheet.reference.trusted
    evidence: dict[str, Any] = {"missing": len(lost.keys)}
    detail = "They are in the reference, but not in this table."
    if cause:
        detail = _described(cause)
        evidence["likely_cause"] = {
            "delimiter": cause.delimiter,
            "rows_with_delimiter": cause.keys_with_delimiter,
            "copies_of_such_rows": cause.copies,
            "summary": detail,
        }
    return Finding(
        "error" if is_trusted or sheet.spec.expected_keys() else "warning",
        _message(lost.keys),
        Cells.at(sheet.file, [ABSENT] * len(lost.keys), None, lost.keys),
        evidence=evidence,
        detail=detail,
        proposal=Proposal("insert", is_trusted, list(zip(lost.previous_rows, lost.records, strict=True)), "reference"),
    )


def _message(keys: list[str]) -> str:
    return f"{count(len(keys), 'row')} missing: {listing(keys, 8)}"


def _described(cause: DelimiterCause) -> str:
    name = _DELIMITER_NAMES.get(cause.delimiter, repr(cause.delimiter))
    verb = "has" if len(cause.keys_with_delimiter) == 1 else "have"
    summary = (
        f"Likely cause: an export dropped the rows that have the delimiter {cause.delimiter!r} inside a cell. "
        f"In the reference, {listing(cause.keys_with_delimiter)} {verb} a {name}; no row of this file does."
    )
    copies = [f"{key} from {original}" for key, original in cause.copies.items()]
    return f"{summary} Text copied from such a row had it too: {listing(copies, 3)}." if copies else summary
