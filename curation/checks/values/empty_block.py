"""A column is empty for a whole group, a whole file or a long run of rows, but filled elsewhere.

A count of nulls does not show this pattern. The cause may be a failed join, or a real absence, such as a party that
did not stand. Either way, scores for these rows rest on fewer values than the others. Columns that are empty in the
same rows make one finding, and so do more than ten blocks in the same columns. Its score is the share of the
column's other cells that have a value.

An optional field is no empty block. Without a schema, a hint, a note or a second part of the item counts as optional if
it is empty in many places of this file or of others, in whole tasks or categories of them, or throughout the only file
that has it. One of three or more labels may be left out in the same way from rows that have another. A single label,
and the only text of an item, are never optional. Choices are where the questions are open, as their answers or a column
such as `type` may show. The comments and the blank lines of a CoNLL file are no empty block either, nor is a column for
predictions that no file fills.

Example: one party has no position on any statement of one election.

Fix: placeholders in the block, such as `NA`, become nulls. Except in rationales and comments, this needs a
decision. Missing values are never filled in by guessing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from curation.analysis.empty_blocks import MIN_RUN_LENGTH, AbsentBlock, absent_blocks, columns_expected_to_be_filled
from curation.analysis.flags import cells_of
from curation.analysis.merged_findings import as_one_if_many
from curation.analysis.reference_comparison import count_in_reference
from curation.analysis.safety import are_remarks
from curation.checks import Covered, Finding, Proposal, Result, option, rule
from curation.dataset import Dataset, Sheet
from curation.grouping import grouped
from curation.tables import texts
from curation.tables.layout import COMMENT
from curation.wording import listing


@dataclass(frozen=True)
class EmptyBlockOptions:
    min_run_length: int = option(
        MIN_RUN_LENGTH, "The fewest consecutive empty cells that are reported as a run. Chosen by judgement.", minimum=2
    )


@rule("empty-block", "group", category="values", options=EmptyBlockOptions)
def check(dataset: Dataset, options: EmptyBlockOptions) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file, columns_expected_to_be_filled(sheet))
        blocks = _empty_blocks(dataset, sheet, options.min_run_length)
        findings = [_finding(sheet, block, count_in_reference(dataset, sheet, block.cells)) for block in blocks]
        for columns, own in grouped((tuple(one.evidence["columns"]), one) for one in findings).items():
            yield from _merged_unless_mendable(sheet, columns, own)


def _merged_unless_mendable(sheet: Sheet, columns: Sequence[str], findings: list[Finding]) -> Sequence[Finding]:
    """Many blocks in the same columns have one cause. Those with a fix or a reference are decided one by one."""
    if sheet.reference or any(finding.proposal for finding in findings):
        return findings
    rows = sum(finding.evidence["rows"] for finding in findings)
    message = f"{_are_empty(columns)} in {len(findings):,} groups or runs of rows, {rows:,} rows in all"
    merged = as_one_if_many(findings, message, findings[0].advice, group=None, rows=rows)
    is_info = all(finding.severity == "info" for finding in findings)
    return [replace(finding, severity="info") for finding in merged] if is_info else merged


def _are_empty(columns: Sequence[str]) -> str:
    return f"{listing(columns, 4)} {'is' if len(columns) == 1 else 'are'} empty"


def _empty_blocks(dataset: Dataset, sheet: Sheet, min_run_length: int) -> Iterator[AbsentBlock]:
    # `placeholder` leaves the placeholders in a run of the default length to this rule, so such a run always counts.
    for block in absent_blocks(dataset, sheet, min(min_run_length, MIN_RUN_LENGTH)).empty:
        is_long_enough = block.run is None or len(block.run) >= min_run_length or block.is_placeholder.any()
        if is_long_enough and not _are_comments(sheet, block):
            yield block


def _are_comments(sheet: Sheet, block: AbsentBlock) -> bool:
    """In a CoNLL file, a comment is a row without tags."""
    if sheet.head.shape.has_one_row_an_item:
        return False
    first_cells = sheet.take(block.cells["row"].unique(), sheet.columns[:1]).iloc[:, 0]
    return bool(first_cells.fillna("").str.startswith(COMMENT).all())


def _finding(sheet: Sheet, block: AbsentBlock, in_reference: int | None) -> Finding:
    """`in_reference` is the number of these cells for which the reference has a value, if that is known."""
    columns = block.columns
    detail, advice = "", "Do not guess the values. Leave them null, and leave these rows out of averages."
    if in_reference:
        detail = f"The reference has a value for {in_reference:,} of these cells."
        advice = "Restore the values from the reference."
    elif in_reference == 0:
        detail = "The reference has no values there either."
    if block.may_be_open_questions:
        advice = "These were taken for open questions. If they once had choices, restore them."
    return Finding(
        "info" if block.may_be_open_questions else "warning",
        f"{_are_empty(columns)} in {block.place(sheet)}",
        cells_of(sheet, block.cells),
        evidence={"group": block.group, "rows": block.row_count, "columns": columns, "in_reference": in_reference},
        detail=detail,
        advice=advice,
        proposal=_nulls_for_placeholders(sheet, block),
        score=block.filled_elsewhere,
    )


def _nulls_for_placeholders(sheet: Sheet, block: AbsentBlock) -> Proposal | None:
    """Blank cells stay as they are."""
    if not block.is_placeholder.any():
        return None
    is_safe = are_remarks(sheet, block.cells["column"][block.is_placeholder])
    return Proposal("set", is_safe, texts(block.cells["value"].mask(block.is_placeholder)))
