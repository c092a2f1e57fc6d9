"""A row has too many or too few fields, or cannot be parsed.

Most loaders drop such a row or shift its cells, and say nothing. Here the row keeps its place, with any surplus
fields in its last cell, and the other rules pass over its cells. More than 20 rows of a file with the same fault are
one finding. In a file of tokens with one column of tags, lines that lack only fields between their token and their tag
are one warning. A line that starts with a value of the second column may have lost its token, and is an error. Lines of
tokens that have spaces in place of tabs are one warning too, since many loaders split at either.

Example: `2;Close the quarry.;It is loud; it is dusty.` under a header of three fields.

Fix (needs a decision): drop the row. The ledger, which records every edit, keeps its text.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from curation.checks import Cells, Covered, Finding, Result, rule
from curation.dataset import Dataset, Sheet
from curation.findings import DROP_ROW
from curation.grouping import grouped
from curation.shapes.tag_places import CHUNK_TAG
from curation.tables.table import Malformed
from curation.wording import count, excerpt

_MAX_ROWS_LISTED_SINGLY = 20  # chosen by judgement


@rule("malformed-row", "row", category="structure", rank=4)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file)
        if readable := _with_token_and_tag(sheet):
            yield _finding_on_tokens(sheet.file, readable)
        if spaced := _with_spaces_for_tabs(sheet):
            yield _finding_on_spaces(sheet.file, spaced)
        readable_rows = {record.row for record in (*readable, *spaced)}
        broken = [record for record in sheet.malformed if record.row not in readable_rows]
        by_fault = grouped((record.cause, record) for record in broken)
        for records in by_fault.values():
            if len(records) > _MAX_ROWS_LISTED_SINGLY:
                yield _finding_on_many(sheet.file, records)
        others = (record for record in broken if len(by_fault[record.cause]) <= _MAX_ROWS_LISTED_SINGLY)
        runs = _joined_by_open_quotes(others, sheet.sample.delimiter)
        on_quotes = " A cell that holds the delimiter needs quotes." if sheet.sample.delimiter else ""
        for finding in (_finding(sheet.file, records) for records in runs):
            yield replace(finding, advice=finding.advice + on_quotes)


def _with_token_and_tag(sheet: Sheet) -> list[Malformed]:
    """In a file of tokens whose only tags stand last, the short lines that have a token and a tag."""
    if not sheet.malformed or sheet.head.shape.has_one_row_an_item or sheet.spec.holding("tags") != sheet.columns[-1:]:
        return []
    second_fields = set(sheet.head.frame.iloc[:, 1:2].stack())
    return [record for record in sheet.malformed if _has_token_and_tag(sheet, record, second_fields)]


def _has_token_and_tag(sheet: Sheet, record: Malformed, second_fields: set[str]) -> bool:
    """A line that starts with a value of the second column may have lost its token."""
    fields = record.text.strip().split(sheet.sample.delimiter or None)
    is_short_and_tagged = 1 < len(fields) < len(sheet.columns) and re.fullmatch(CHUNK_TAG, fields[-1])
    return bool(is_short_and_tagged) and fields[0] not in second_fields


def _finding_on_tokens(file: str, records: list[Malformed]) -> Finding:
    return replace(
        _finding(file, records),
        severity="warning",
        message=f"Fields are missing between the token and its tag in {count(len(records), 'line')}",
        advice="Fill the missing fields with a mark such as _. Dropping these rows loses their tokens.",
    )


def _with_spaces_for_tabs(sheet: Sheet) -> list[Malformed]:
    """In a file of tokens, the lines without a tab that have all their fields between spaces."""
    if not sheet.malformed or sheet.head.shape.has_one_row_an_item or sheet.sample.delimiter != "\t":
        return []
    last_fields = set(sheet.head.frame.iloc[:, -1].dropna())
    lines = ((record, record.text.split()) for record in sheet.malformed if "\t" not in record.text)
    return [
        record
        for record, fields in lines
        if len(fields) == len(sheet.columns) and (fields[-1] in last_fields or re.fullmatch(CHUNK_TAG, fields[-1]))
    ]


def _finding_on_spaces(file: str, records: list[Malformed]) -> Finding:
    return replace(
        _finding(file, records),
        severity="warning",
        message=f"The fields of {count(len(records), 'line')} are separated by spaces, and those of the others by tabs",
        advice="Replace these spaces with tabs. Until then, the other rules pass over these tokens.",
    )


def _joined_by_open_quotes(records: Iterable[Malformed], delimiter: str) -> list[list[Malformed]]:
    """The records in runs. A line that leaves a quoted field open takes in the malformed lines up to its close."""
    runs: list[list[Malformed]] = []
    for record in records:
        text = "".join(earlier.text for earlier in runs[-1]) if runs else ""
        is_open = delimiter and f'{delimiter}"' in delimiter + text and text.count('"') % 2
        if is_open and record.row == runs[-1][-1].row + 1:
            runs[-1].append(record)
        else:
            runs.append([record])
    return runs


def _finding(file: str, records: list[Malformed]) -> Finding:
    """The first record is the cause, and any others are the rest of its text."""
    record = records[0]
    rest = f", and the record goes on to line {records[-1].line}" if records[1:] else ""
    return Finding(
        "error",
        f"Line {record.line} is malformed: {record.cause}{rest}",
        Cells.at(file, [one.row for one in records]),
        evidence={"line": record.line, "text": record.text},
        detail=excerpt(record.text, 120),
        advice="Correct the line in the file, or drop the row.",
        proposal=DROP_ROW,
    )


def _finding_on_many(file: str, records: list[Malformed]) -> Finding:
    first = records[0]
    return replace(
        _finding(file, records),
        message=f"{len(records):,} lines are malformed in the same way, first line {first.line}: {first.cause}",
        advice="Look for one cause, such as a second delimiter, and correct the file. Dropping these rows loses them.",
    )
