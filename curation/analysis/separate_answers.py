"""Join a table of questions to the file that holds its answers, by key or line by line."""

from dataclasses import dataclass, replace

import pandas as pd

from curation.dataset import Dataset, Part, Sheet
from curation.shapes.columns import AnswerForm, Column
from curation.shapes.joined import Joined
from curation.shapes.multiple_choice import form_of_answers
from curation.shapes.translations import Translations
from curation.spec.model import TableSpec
from curation.tables import texts
from curation.text.cells import whole_numbers


def answer_sheet(dataset: Dataset, sheet: Sheet) -> Sheet:
    """The table that has a table's answers: itself, or else a separate file whose keys or lines are its rows."""
    if sheet.head.shape.answer_columns:
        return sheet
    # Labels come before tags.
    for other in sorted(dataset.sheets, key=lambda one: bool(one.spec.answers_to and one.spec.holding("tags"))):
        key = other.spec.columns.get(other.spec.key)
        is_by_key = key and dataset.table_named(key.refers_to) is sheet and other.spec.shape is Joined
        is_by_line = dataset.table_named(answered_by_line(other.spec)) is sheet and other.rows == sheet.rows
        if (is_by_key or is_by_line) and other.head.shape.answer_columns:
            return other
    return sheet


def answered_by_line(spec: TableSpec) -> str:
    """The file that a table answers line by line, or "". A translation is the answer to its source."""
    return spec.answers_to or (spec.parallel if spec.shape is Translations else "")


@dataclass(frozen=True, eq=False)
class AnswerJoin:
    """Adds to any part of a table the answers from its separate file. The default adds nothing."""

    file: str = ""
    column: str = ""
    """The column of answers, as that file names it."""
    answers: pd.DataFrame | None = None
    """The `cell` and the `row` of each answer, indexed by the key or the row number of its question."""
    spec: TableSpec | None = None
    """The questions' schema, with the answers as its last column."""
    is_by_line: bool = False

    def answered(self, part: Part) -> Part:
        """The part with its answers as one more column, so that its shape knows what is right."""
        spec = self.spec
        if spec is None:
            return part

        def joined() -> Part:
            cells = self.of_rows(part)["cell"].array
            frame = part.table.frame.assign(**{list(spec.columns)[-1]: cells})
            return Part(replace(part.table, frame=frame), spec, part.sheet)

        return part.shared("with separate answers", joined)

    def of_rows(self, part: Part) -> pd.DataFrame:
        """The `cell` and the `row` of the answer to each of a part's rows. Both are null where there is none."""
        assert self.answers is not None
        return self.answers.reindex(_links(part, self.is_by_line)).set_axis(part.table.frame.index)


def answer_join(dataset: Dataset, sheet: Sheet) -> AnswerJoin:
    """It adds nothing unless another file has one column of answers to the table, which fit its choices if any."""
    return dataset.shared(_answer_join, dataset, sheet)


def _answer_join(dataset: Dataset, sheet: Sheet) -> AnswerJoin:
    other = dataset.shared(answer_sheet, dataset, sheet)
    if other is sheet or other.spec.shape is not Joined or len(other.head.shape.answer_columns) > 1:
        return AnswerJoin()
    (column,) = other.head.shape.answer_columns
    answers = other.scan(_answers_by_link).dropna(subset="link").drop_duplicates("link").set_index("link")
    join = AnswerJoin(other.file, column, answers, is_by_line=bool(other.spec.answers_to))
    answer_column: Column = other.spec.columns[column]
    form: AnswerForm = ""
    if sheet.head.choice_columns:
        cells = texts(join.of_rows(sheet.head)["cell"].loc[sheet.head.frame.index].fillna(""))
        if not (form := form_of_answers(cells, sheet.head.choices)):
            return AnswerJoin()
        answer_column = replace(answer_column, role="answer")
    name = f"answer to {column}" if column in sheet.columns else column
    columns = {known: spec for known, spec in sheet.spec.columns.items() if known != name} | {name: answer_column}
    return replace(join, spec=replace(sheet.spec, columns=columns, answer_form=form))


def _answers_by_link(part: Part) -> pd.DataFrame:
    links = _links(part, bool(part.spec.answers_to)).loc[part.frame.index]
    return pd.DataFrame({"link": links, "cell": part.frame[part.shape.answer_columns[0]], "row": part.frame.index})


def _links(part: Part, is_by_line: bool) -> pd.Series:
    """What a question and its answer have in common: the number of their line, or their key."""
    return part.table.frame.index.to_series() if is_by_line or part.keys is None else whole_numbers(part.keys)
