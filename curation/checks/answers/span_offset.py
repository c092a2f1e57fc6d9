"""An answer's offset does not point at its text in the passage.

Training and scoring code cuts the answer out of the passage by that offset, and gets other words. Offsets count
characters from 0. Without a declared schema, the finding is a warning if most of a table's offsets fail, since they may
count bytes or tokens. Offsets that do count tokens are then not checked, unless their column is named as the answers.

Answers that are nowhere in their passage are a finding of their own, unless an offset of -1 admits that. Those that
differ only in case from the text at their offset are a warning. So are an empty answer beside others, and a few rows
without an answer, unless they are marked as unanswerable. Without a declared schema, passages that have no question are
a warning too.

Example: the answer "Mercury" starts at 37, but `answer_start` is 38.

Fix (needs a decision): move the offset to the nearest place that has the text. An end in the same cell moves with it,
but one in a column of its own does not. Drop a row whose passage lacks the text.
"""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from curation.checks import Cells, Covered, Finding, Need, Note, Proposal, Result, rule
from curation.checks._needs import sheets_of_shape
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.shapes.column_naming import is_named
from curation.shapes.names import ANSWER, UNANSWERABLE
from curation.shapes.spans import Span, Spans, with_offsets
from curation.tables import texts
from curation.wording import count

_MAX_SHARE_OF_FAULTS = 0.5  # If more rows fail, the table may count otherwise. Chosen by judgement.
_MAX_SHARE_UNANSWERED = 0.08  # If more rows have no answer, the benchmark has such questions. Chosen by judgement.

_SPANS = Need("no answer is a span of a passage", lambda dataset, _: sheets_of_shape(dataset, Spans))


@rule("span-offset", "row", category="answers", needs=(_SPANS,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in sheets_of_shape(dataset, Spans):
        assert isinstance(sheet.head.shape, Spans)
        if columns := sheet.head.shape.span_columns:
            yield Covered(sheet.file, columns)
            yield from _check_sheet(sheet, columns)


def _check_sheet(sheet: Sheet, columns: tuple[str, str, str]) -> Iterator[Result]:
    passage, answers, _ = columns
    faults = sheet.scan(_rows_with_wrong_offsets)
    max_faults = _MAX_SHARE_OF_FAULTS * sum(sheet.map(_answered_row_count))
    if sheet.spec.inferred and not is_named(answers, ANSWER) and faults["fits_as_token"].sum() > max_faults:
        yield Note(f"the offsets in {sheet.file} count tokens, and only those of characters are checked")
        faults = faults[faults["new"].isna()]
    else:
        yield from _without_question(sheet, passage)
        yield from _unanswered(sheet, answers)
        yield from _with_empty_answer(sheet, answers)
        yield from _in_other_case(sheet, passage, answers)
    may_count_otherwise = sheet.spec.inferred and len(faults) > max_faults
    for is_absent, rows in faults.groupby(faults["new"].isna()):
        yield _finding(sheet, columns, rows, bool(is_absent), may_count_otherwise)


def _answered_row_count(part: Part) -> int:
    assert isinstance(part.shape, Spans)
    return sum(map(bool, part.shape.spans))


def _without_question(sheet: Sheet, column: str) -> Iterator[Finding]:
    rows = sheet.scan(_rows_without_question)["row"]
    if len(rows):
        message = f"{count(len(rows), 'passage has', 'passages have')} no question"
        advice = "Restore their questions, or drop the rows."
        cells = Cells.at(sheet.file, rows, column)
        yield Finding("warning", message, cells, advice=advice, proposal=DROP_ROW, kind="no question")


def _rows_without_question(part: Part) -> pd.DataFrame:
    return pd.DataFrame({"row": np.array(part.rows_without_question, np.int64)})


def _unanswered(sheet: Sheet, column: str) -> Iterator[Finding]:
    """Report the few rows that have no answer though they should, or have one though they are marked unanswerable."""
    rows = sheet.scan(_rows_against_their_mark)
    if 0 < len(rows) <= max(1, _MAX_SHARE_UNANSWERED * sheet.rows):
        has_mark = any(is_named(name, UNANSWERABLE) for name in sheet.columns)
        fault = "does not fit the mark for unanswerable questions" if has_mark else "has no answer with an offset"
        yield Finding(
            "warning",
            f"{column} {fault}, in {count(len(rows), 'row')}",
            Cells.at(sheet.file, rows["row"], column),
            advice="Supply the answer or correct the mark, or drop the row.",
            proposal=DROP_ROW,
            kind="unanswered",
        )


def _rows_against_their_mark(part: Part) -> pd.DataFrame:
    assert isinstance(part.shape, Spans)
    is_marked = part.shape.is_marked_unanswerable.to_numpy(bool)
    has_answer = [any(span.text.strip() and span.start is not None for span in spans) for spans in part.shape.spans]
    return pd.DataFrame({"row": part.frame.index[np.array(has_answer, bool) == is_marked]})


def _with_empty_answer(sheet: Sheet, column: str) -> Iterator[Finding]:
    rows = sheet.scan(_rows_with_empty_answer)["row"]
    if len(rows):
        yield Finding(
            "warning",
            f"{column} lists an empty answer beside others, in {count(len(rows), 'row')}",
            Cells.at(sheet.file, rows, column),
            advice="Remove the empty answers, unless an empty reply is meant to count as right.",
            kind="empty answer",
        )


def _rows_with_empty_answer(part: Part) -> pd.DataFrame:
    assert isinstance(part.shape, Spans)
    has_both = [len({bool(span.text.strip()) for span in spans}) == 2 for spans in part.shape.spans]
    return pd.DataFrame({"row": part.frame.index[np.array(has_both, bool)]})


def _in_other_case(sheet: Sheet, passage: str, answers: str) -> Iterator[Finding]:
    rows = sheet.scan(partial(_rows_in_other_case, passage))
    if len(rows):
        yield Finding(
            "warning",
            f"{answers}: an answer differs in case from its {passage}, in {count(len(rows), 'row')}",
            Cells.at(sheet.file, rows["row"], answers),
            Cells.at(sheet.file, rows["row"], passage),
            detail=rows["example"].iloc[0],
            advice="Write the answer as the passage does, unless your training and scoring code ignores case.",
            kind="case",
        )


def _rows_in_other_case(passage_column: str, part: Part) -> pd.DataFrame:
    """Each `row` with an answer that stands at its offset in another case, and an `example` in words."""
    assert isinstance(part.shape, Spans)
    rows = []
    for row, passage, spans in zip(part.frame.index, texts(part.frame[passage_column]), part.shape.spans, strict=True):
        if differing := [span for span in spans if passage and _differs_only_in_case(span, passage)]:
            rows.append((row, _in_words(differing[0], passage)))
    return pd.DataFrame(rows, columns=["row", "example"], dtype=object)


def _rows_with_wrong_offsets(part: Part) -> pd.DataFrame:
    """Each such `row`, an `example` in words, and its cell of offsets corrected as `new`, or None if it cannot be."""
    shape = part.shape
    assert isinstance(shape, Spans)
    assert shape.span_columns
    passage_column, _, offset_column = shape.span_columns
    passages, cells = (texts(part.frame[name]) for name in (passage_column, offset_column))
    rows = []
    for row, passage, cell, spans in zip(part.frame.index, passages, cells, shape.spans, strict=True):
        # An empty passage is another fault, which `invalid-value` reports.
        wrong = [span for span in spans if passage and _is_misplaced(span, passage)]
        if not wrong:
            continue
        offsets = {span: _nearest_offset(span, passage) for span in wrong}
        absent = [span for span in wrong if offsets[span] is None]
        new = None if absent else with_offsets(cell, [offsets.get(span) for span in spans], shape.end_shortfall)
        rows.append((row, _in_words((absent or wrong)[0], passage), new, _fits_as_token(wrong[0], passage)))
    return pd.DataFrame(rows, columns=["row", "example", "new", "fits_as_token"], dtype=object)


def _fits_as_token(span: Span, passage: str) -> bool:
    """True if the offset is the number of the answer's first word, with or without punctuation as tokens."""
    tokenisations = passage.split(), re.findall(r"\w+|[^\w\s]", passage)
    first_word = span.text.split()[0]
    return any("".join(tokens[span.start :]).startswith(first_word) for tokens in tokenisations)


def _is_misplaced(span: Span, passage: str) -> bool:
    return _differs_from_passage(span, passage) and not _differs_only_in_case(span, passage)


def _differs_from_passage(span: Span, passage: str) -> bool:
    return span.start is not None and bool(span.text.strip()) and not passage.startswith(span.text, span.start)


def _differs_only_in_case(span: Span, passage: str) -> bool:
    return _differs_from_passage(span, passage) and _text_at(span, passage).lower() == span.text.lower()


def _text_at(span: Span, passage: str) -> str:
    return passage[span.start :][: len(span.text)]


def _nearest_offset(span: Span, passage: str) -> int | None:
    starts = (match.start() for match in re.finditer(re.escape(span.text), passage))
    return min(starts, key=lambda start: abs(start - (span.start or 0)), default=None)


def _in_words(span: Span, passage: str) -> str:
    there = _text_at(span, passage)
    return f"The answer is {span.text[:40]!r}, but at offset {span.start:,} the passage has {there[:40]!r}."


def _finding(
    sheet: Sheet, columns: tuple[str, str, str], rows: pd.DataFrame, is_absent: bool, may_count_otherwise: bool
) -> Finding:
    passage, answers, offsets = columns
    if is_absent:
        message = f"{answers}: an answer is nowhere in its {passage}, in {count(len(rows), 'row')}"
        advice, proposal = "Correct the answer's text, or drop the row.", DROP_ROW
    else:
        message = f"{offsets}: the offset does not point at the answer's text, in {count(len(rows), 'row')}"
        advice = "Accept the fix, which moves each offset to the nearest place that has the text."
        proposal = Proposal("set", False, rows["new"].tolist())
    return Finding(
        "warning" if may_count_otherwise else "error",
        message,
        Cells.at(sheet.file, rows["row"], answers if is_absent else offsets),
        Cells.at(sheet.file, rows["row"], passage),
        detail=rows["example"].iloc[0],
        advice="Check whether the offsets count something other than characters." if may_count_otherwise else advice,
        proposal=proposal,
        kind="absent" if is_absent else "offset",
    )
