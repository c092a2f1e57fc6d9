"""A row names an id that the table which it refers to does not have.

A relevance judgement for a document that is not in the corpus can never be met, and an answer to an unknown question
is never used. That is an error, unless the link was only guessed and more than a fifth of the ids are unknown, as when
one of the files is a sample, or nothing but bare numbers speaks for the link. A few questions that a separate file of
answers leaves out are a warning. A file that gives its answers line by line must have as many lines as the questions
have rows.

Example: `qrels/test.tsv` names the document `d41`, which `corpus.jsonl` lacks.

Fix (needs a decision): drop the row.
"""

from collections.abc import Container, Iterator
from functools import partial

import pandas as pd

from curation.analysis.flags import cells_of, flag_cells, quoted_values
from curation.analysis.separate_answers import answer_sheet
from curation.checks import Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW, Severity
from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.joined import Joined
from curation.spec.infer.by_line import have_nearly_equal_lengths, may_correspond_by_line
from curation.text.cells import whole_numbers
from curation.wording import count

# Both were chosen by judgement.
_MAX_SHARE_UNKNOWN_IF_GUESSED = 0.2
_MAX_SHARE_UNANSWERED = 0.1  # If more questions have no answer, the file covers only a part of them on purpose.


def _links(dataset: Dataset) -> list[tuple[Sheet, str, Sheet]]:
    """Each table and column that refers to a table with a key, and that table."""
    return [
        (sheet, name, target)
        for sheet in dataset.sheets
        for name, column in sheet.spec.columns.items()
        if name in sheet.columns
        and (target := dataset.table_named(column.refers_to))
        and target.spec.key in target.columns
    ]


def _answers_by_line(dataset: Dataset) -> list[tuple[Sheet, Sheet]]:
    """Each table that answers another line by line, and that other."""
    return [(sheet, other) for sheet in dataset.sheets if (other := dataset.table_named(sheet.spec.answers_to))]


def _answers_of_row(dataset: Dataset, file: str, row: int, dropped: Container[int]) -> Iterator[tuple[str, int]]:
    """This row's answer in a separate file, or the question that this line answers.

    An answer stays as long as any question with its key does.
    """
    questions = dataset.by_file[file]
    answers = dataset.shared(answer_sheet, dataset, questions)
    is_joined_by_key = answers is not questions and answers.spec.shape is Joined and not answers.spec.answers_to
    keys = questions.whole.keys if is_joined_by_key else None
    if keys is not None and all(other in dropped for other in keys.index[keys.isin([keys[row]])]):
        ids = dataset.shared(_ids, answers, answers.spec.key)
        yield from ((answers.file, int(answer)) for answer in ids["row"][ids["value"] == keys[row]])
    for pair in _answers_by_line(dataset):
        if file in (sheet.file for sheet in pair) and pair[0].rows == pair[1].rows:
            yield from ((sheet.file, row) for sheet in pair if sheet.file != file)


_LINKS = Need("no table belongs to another", lambda dataset, _: _links(dataset) or _answers_by_line(dataset))


@rule("dangling-id", "group", category="structure", needs=(_LINKS,), rows_dropped_with=_answers_of_row)
def check(dataset: Dataset) -> Iterator[Result]:
    for answers, questions in _answers_by_line(dataset):
        yield Covered(answers.file)
        if answers.rows - _has_header_line(answers) != questions.rows:
            yield _unequal_lengths(answers, questions)
    for sheet, column, target in _links(dataset):
        yield Covered(sheet.file, [column])
        ids = dataset.shared(_ids, sheet, column)
        # One file of answers may serve all the splits or shards of a table.
        unknown = ids[~ids["value"].isin(_keys_of_all_like(dataset, target))]
        if len(unknown):
            is_in_doubt = sheet.spec.inferred and len(unknown) > _MAX_SHARE_UNKNOWN_IF_GUESSED * len(ids)
            yield _unknown_ids(sheet, column, target, unknown, is_in_doubt or sheet.spec.columns[column].guessed)
        if column == sheet.spec.key and target is not sheet and dataset.shared(answer_sheet, dataset, target) is sheet:
            yield from _unanswered(dataset, sheet, target)


def _keys_of_all_like(dataset: Dataset, sheet: Sheet) -> pd.Series:
    """The keys of all tables with this one's columns. Without a header, they must have the same roles too."""
    alike = [other for other in dataset.sheets if set(other.columns) == set(sheet.columns)]
    if not sheet.sample.header:
        alike = [other for other in alike if other.spec.with_role("item") == sheet.spec.with_role("item")]
    return pd.concat([dataset.shared(_ids, other, sheet.spec.key)["value"] for other in alike])


def _ids(sheet: Sheet, column: str) -> pd.DataFrame:
    """The filled cells of a column, flagged."""
    return sheet.scan(partial(_ids_in_part, column))


def _ids_in_part(column: str, part: Part) -> pd.DataFrame:
    return flag_cells(whole_numbers(part.frame[column][~part.blank(column)]))


def _unknown_ids(sheet: Sheet, column: str, target: Sheet, unknown: pd.DataFrame, is_in_doubt: bool) -> Finding:
    return Finding(
        "warning" if is_in_doubt else "error",
        f"{column} names an id that {target.file} does not have, in {count(len(unknown), 'row')}",
        cells_of(sheet, unknown),
        evidence={"refers_to": target.file},
        detail=quoted_values(unknown["value"]),
        advice=f"Restore the missing rows of {target.file}, or drop these.",
        proposal=DROP_ROW,
    )


def _has_header_line(answers: Sheet) -> bool:
    """True if the first row is a name such as "label" that no other row has. Plain text is read without a header."""
    cells = answers.sample.frame.iloc[:, 0].fillna("")
    starts_with_name = len(cells) > 0 and is_named(cells.iloc[0], names.LABEL, names.ANSWER)
    return starts_with_name and not (cells[1:] == cells.iloc[0]).any()


def _unequal_lengths(answers: Sheet, questions: Sheet) -> Finding:
    # A file with far fewer lines more likely lists the possible labels.
    is_certain = have_nearly_equal_lengths(answers.rows, questions.rows)
    if_in_doubt: Severity = "warning" if may_correspond_by_line(answers.rows, questions.rows) else "info"
    return Finding(
        "error" if is_certain or not answers.spec.inferred else if_in_doubt,
        f"{answers.file} has {count(answers.rows, 'answer')} for {count(questions.rows, 'row')} of {questions.file}",
        advice="Find the line that was lost or added, since every answer after it belongs to another row.",
        file=answers.file,
        kind="lines",
    )


def _unanswered(dataset: Dataset, answers: Sheet, questions: Sheet) -> Iterator[Finding]:
    keys = dataset.shared(_ids, questions, questions.spec.key)
    unanswered = keys[~keys["value"].isin(_keys_of_all_like(dataset, answers))]
    if 0 < len(unanswered) <= max(1, _MAX_SHARE_UNANSWERED * len(keys)):
        yield Finding(
            "warning",
            f"{answers.file} has no answer for {count(len(unanswered), 'row')} of {questions.file}",
            cells_of(questions, unanswered),
            detail=quoted_values(unanswered["value"]),
            advice="Add the answers, or drop the rows.",
            proposal=DROP_ROW,
            kind="unanswered",
        )
