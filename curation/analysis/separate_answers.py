"""Join a table of questions to the file that holds its answers, by key or line by line."""

import re
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.batching import FlagRows
from curation.shapes.columns import AnswerForm
from curation.shapes.joined import Joined
from curation.shapes.multiple_choice import form_of_answers
from curation.shapes.translations import Translations
from curation.spec.model import TableSpec
from curation.spec.split_names import words_besides_split
from curation.tables import texts
from curation.text.cells import whole_numbers

_WORD_FOR_ANSWERS = re.compile(r"(answer|label|solution|target|ref|reference|key)s?|gold|standard|ground|truth|correct")
_WORD_FOR_PREDICTIONS = re.compile(r"(prediction|pred|submission)s?")


def answer_sheet(dataset: Dataset, sheet: Sheet) -> Sheet:
    """The table that has a table's answers: itself, or else a separate file whose keys or lines are its rows."""
    if sheet.head.shape.answer_columns:
        return sheet
    linked = (other for other in dataset.sheets if _is_linked_to(dataset, other, sheet))
    for other in sorted(linked, key=lambda one: _rank_as_answers(one, sheet)):
        if other.head.shape.answer_columns and not _is_named_as_predictions(other, sheet):
            return other
    return sheet


def _is_linked_to(dataset: Dataset, other: Sheet, questions: Sheet) -> bool:
    """True if the keys or the lines of `other` stand for the rows of `questions`."""
    if other.spec.shape not in (Joined, Translations):
        return False
    key = other.spec.columns.get(other.spec.key)
    if key and other.spec.shape is Joined and dataset.table_named(key.refers_to) is questions:
        return True
    return dataset.table_named(answered_by_line(other.spec)) is questions and other.rows == questions.rows


def holds_predictions(dataset: Dataset, sheet: Sheet) -> bool:
    """True for a file beside the items whose name says that it holds a model's answers, or shows how to send them."""
    questions = (dataset.table_named(column.refers_to) for column in sheet.spec.columns.values())
    return sheet.spec.shape is Joined and any(_is_named_as_predictions(sheet, one) for one in questions if one)


def _is_named_as_predictions(other: Sheet, questions: Sheet) -> bool:
    return any(map(_WORD_FOR_PREDICTIONS.fullmatch, _further_words(other, questions)))


def _is_named_as_answers(other: Sheet, questions: Sheet) -> bool:
    """True for test_answers.csv beside test.csv, and false for gpt4_answers.csv and difficulty_labels.csv."""
    return all(map(_WORD_FOR_ANSWERS.fullmatch, _further_words(other, questions)))


def _further_words(other: Sheet, questions: Sheet) -> set[str]:
    """The words that the name of `other` has, and the name of `questions` lacks."""
    return set(words_besides_split(other.sample.name)) - set(words_besides_split(questions.sample.name))


def _rank_as_answers(other: Sheet, questions: Sheet) -> tuple[bool, bool]:
    """A sort key. Files of labels come before files of tags, and then those named as answers before the others."""
    return bool(other.spec.answers_to and other.spec.holding("tags")), not _is_named_as_answers(other, questions)


def answered_by_line(spec: TableSpec) -> str:
    """The file that a table answers line by line, or "". A translation is the answer to its source."""
    return spec.answers_to or (spec.parallel if spec.shape is Translations else "")


@dataclass(frozen=True, eq=False)
class AnswerJoin:
    """Adds to any part of a table the answers from its separate file."""

    file: str
    column: str
    """The column of answers, as that file names it."""
    answers: pd.DataFrame
    """The `cell` and the `row` of each answer, indexed by the key or the row number of its question."""
    is_by_line: bool
    joined_column: str
    spec: TableSpec
    """The questions' schema, with `joined_column` for the answers."""

    def of_rows(self, part: Part) -> pd.DataFrame:
        """The `cell` and the `row` of the answer to each of a part's rows. Both are null where there is none."""
        links = _links(part, self.is_by_line)
        # It is unknown which of two questions with one key an answer is to.
        return self.answers.reindex(links).set_axis(links.index).mask(links.duplicated(keep=False), axis=0)


def answered(part: Part, join: AnswerJoin | None) -> Part:
    """The part with its separate answers as one more column, so that its shape knows what is right."""
    if join is None:
        return part

    def joined() -> Part:
        frame = part.table.frame.assign(**{join.joined_column: join.of_rows(part)["cell"]})
        return Part(replace(part.table, frame=frame), join.spec, part.sheet)

    return part.shared("with separate answers", joined)


def flagged_with_answers(sheet: Sheet, join: AnswerJoin | None, function: FlagRows) -> pd.DataFrame:
    """`Sheet.flagged`, for a function that takes the join. A join belongs to one table, so no batch can use it."""
    return sheet.scan(partial(function, join)) if join else sheet.flagged(function, None)


def answer_join(dataset: Dataset, sheet: Sheet) -> AnswerJoin | None:
    """None unless another file has one column of answers to the table, which fit its choices if it has any."""
    return dataset.shared(_answer_join, dataset, sheet)


def sure_answer_join(dataset: Dataset, sheet: Sheet) -> AnswerJoin | None:
    """The join only if the other file's name says that it holds the right answers, so that an error may rest on it."""
    join = answer_join(dataset, sheet)
    return join if join and _is_named_as_answers(dataset.by_file[join.file], sheet) else None


def _answer_join(dataset: Dataset, sheet: Sheet) -> AnswerJoin | None:
    other = dataset.shared(answer_sheet, dataset, sheet)
    if other is sheet or other.spec.shape is not Joined or len(other.head.shape.answer_columns) > 1:
        return None
    (column,) = other.head.shape.answer_columns
    answers = other.scan(_answers_by_link).dropna(subset="link").drop_duplicates(["link", "cell"])
    answers = answers.drop_duplicates("link", keep=False).set_index("link")
    name = f"answer to {column}" if column in sheet.columns else column
    join = AnswerJoin(other.file, column, answers, bool(other.spec.answers_to), name, sheet.spec)
    answer_column = other.spec.columns[column]
    form: AnswerForm = ""
    if sheet.head.choice_columns:
        cells = texts(join.of_rows(sheet.head)["cell"].loc[sheet.head.frame.index].fillna(""))
        if not (form := form_of_answers(cells, sheet.head.choices)):
            return None
        answer_column = replace(answer_column, role="answer")
    columns = {**sheet.spec.columns, name: answer_column}
    return replace(join, spec=replace(sheet.spec, columns=columns, answer_form=form))


def _answers_by_link(part: Part) -> pd.DataFrame:
    links = _links(part, bool(part.spec.answers_to)).loc[part.frame.index]
    return pd.DataFrame({"link": links, "cell": part.frame[part.shape.answer_columns[0]], "row": part.frame.index})


def _links(part: Part, is_by_line: bool) -> pd.Series:
    """What a question and its answer have in common: the number of their line, or their key."""
    return part.table.frame.index.to_series() if is_by_line or part.keys is None else whole_numbers(part.keys)


def is_guessed_side(spec: TableSpec) -> bool:
    """True for a file of texts that is only guessed to answer another line by line, and may as well be its source."""
    return bool(answered_by_line(spec)) and any(column.guessed for column in spec.columns.values())
