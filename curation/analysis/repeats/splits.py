"""Find items and passages that occur in more than one split, by comparing their hashes."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from curation.analysis.repeats.equal_items import NO_LABEL, in_file_order, row_hashes, sheets_with_items
from curation.analysis.repeats.folds import with_folds_apart
from curation.analysis.repeats.overlaps import edition_positions
from curation.analysis.repeats.same_items import repeated_items
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import Emit
from curation.dataset.hashing import combined, hash_of, hashed
from curation.shapes.column_naming import is_named
from curation.spec.split_names import split_in_compound, split_in_rare_spelling, split_named
from curation.tables.filenames import NAME_OF_TEST_SET
from curation.text.cells import lengths
from curation.text.language import word_count
from curation.text.normalise import folded
from curation.text.turns import parse_turns

TRAINING, VALIDATION, TEST = range(3)
_STAGES = dict.fromkeys(["train", "training"], TRAINING) | dict.fromkeys(
    ["dev", "val", "valid", "validation"], VALIDATION
)
_HELD_OUT = (
    r"(.* )?((news)?(test|eval)(?!imon|ament)[a-z]*|tst|minival|h[eo]ld ?out|benchmark|challenge|hidden|blind"
    r"|private|gold|unseen|ood)\d*( .*)?"
)
# Splits share the texts of such columns by design.
_DESCRIPTION_OF_TASK = r"(.* )?(instruction|prompt|definition|template|system|task( description)?)s?( default| text)?"

# These were chosen by judgement. Lengths are in characters.
_MIN_MEDIAN_PASSAGE_LENGTH = 150
_MIN_PASSAGE_LENGTH = 75
_MIN_QUESTION_LENGTH = 25
_CELLS_PARSED, _MIN_WORDS_OF_SENTENCE = 40, 4
_MIN_ROWS_OF_INSTRUCTION = 20


def split_stage(split: str) -> int:
    """When a model sees a split: `TRAINING`, `VALIDATION` or, for any other name, `TEST`.

    An item that is in two splits has leaked into the later one. "validate" counts as `TEST` here, since stored
    decisions on its leaks drop its rows and not those of the test split.
    """
    if split_in_rare_spelling(split) == "train":
        return TRAINING
    return _STAGES.get(split, _STAGES.get(split_in_compound(split), TEST))


def has_telling_name(split: str) -> bool:
    """True for a name that says what the split is for: "dev" or "heldout", and not "extra"."""
    is_known = split_named(split) or split_in_rare_spelling(split) or NAME_OF_TEST_SET.search(split)
    return bool(is_known) or is_named(split, _HELD_OUT)


def has_splits(dataset: Dataset) -> bool:
    """True if the items are divided into splits, by file or by a column."""
    sheets = sheets_with_items(dataset)
    return len({sheet.spec.split for sheet in sheets} - {""}) > 1 or any(
        sheet.spec.with_role("split") for sheet in sheets
    )


def leaked_items(dataset: Dataset) -> pd.DataFrame:
    """The rows of `repeated_items` whose item is in more than one split."""
    rows = dataset.shared(repeated_items, dataset)
    return in_several_splits(rows[rows["split"] != hash_of("")])


def leaked_passages(dataset: Dataset, items: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each column of passages, with the rows whose passage is in more than one split.

    A passage is a long text that is only part of an item, such as the context of a question, or a dialogue beside a
    reply. `items` are the `leaked_items`: a passage that only they have is left out. The rows have the same columns.
    """
    editions = edition_positions(dataset)
    sheets = [one for one in sheets_with_items(dataset) if len(one.head.item_columns) > 1 and one.index not in editions]
    for column in dict.fromkeys(name for sheet in sheets for name in sheet.head.item_columns):
        sheets_with_column = [sheet for sheet in sheets if column in sheet.head.item_columns]
        if _holds_passages(sheets_with_column[0], column):
            rows = _shared_by_splits(dataset, sheets_with_column, partial(_passage_hashes, column))
            is_leaked_item = pd.Series(places_of(rows).isin(places_of(items)), rows.index)
            yield column, in_file_order(rows[~is_leaked_item.groupby(rows["hash"]).transform("all")])


def _holds_passages(sheet: Sheet, column: str) -> bool:
    """True if the column's texts are long, and are not one instruction that every item repeats.

    They may be prose, or lists of turns or of sentences.
    """
    column_type, main_items = sheet.spec.columns[column].type, sheet.head.shape.main_items
    is_question_or_task = column in main_items and (len(main_items) == 1 or is_named(column, _DESCRIPTION_OF_TASK))
    if column_type not in ("text", "json") or is_question_or_task:
        return False
    cells = sheet.head.filled(column)
    if cells.empty or cells.str.len().median() < _MIN_MEDIAN_PASSAGE_LENGTH:
        return False
    if column_type == "json" and not _are_lists_of_sentences(cells):
        return False
    return cells.nunique() > 1 or len(cells) < _MIN_ROWS_OF_INSTRUCTION


def _are_lists_of_sentences(cells: pd.Series) -> bool:
    """True for dialogues and for lists of paragraphs, and false for lists of names or of other objects."""
    words = [word_count(turn.text) for cell in cells.head(_CELLS_PARSED) for turn in parse_turns(cell) or ()]
    return bool(words) and sum(words) >= _MIN_WORDS_OF_SENTENCE * len(words)


def _passage_hashes(column: str, part: Part) -> pd.DataFrame:
    rows = row_hashes(part)
    rows = rows.assign(hash=combined([part.item_hash(column), rows["scope"].to_numpy()]))
    is_long = (part.frame[column].str.len() >= _MIN_PASSAGE_LENGTH).fillna(False)
    return rows[is_long].drop(columns="scope")


def leaked_questions(dataset: Dataset, items: pd.DataFrame) -> pd.DataFrame:
    """The rows whose question is in more than one split with the same right answer, among other choices.

    A question that has different answers, such as "Which of these is true?", says nothing without its choices, and is
    left out. So is one that is among the `leaked_items`, which are `items`. The rows have the same columns.
    """
    editions = edition_positions(dataset)
    sheets = [one for one in sheets_with_items(dataset) if one.index not in editions and _lists_choices(one)]
    if not sheets:
        return items.iloc[:0]
    rows = _shared_by_splits(dataset, sheets, _question_hashes)
    by_question = rows.assign(is_leaked_item=places_of(rows).isin(places_of(items))).groupby("hash")
    has_one_answer = by_question["label"].transform("nunique") == 1
    return in_file_order(rows[has_one_answer & ~by_question["is_leaked_item"].transform("any")])


def _lists_choices(sheet: Sheet) -> bool:
    """True if a split has answers, and choices apart from its questions."""
    is_split = bool(sheet.spec.split or sheet.spec.with_role("split"))
    return is_split and bool(sheet.head.choice_columns and sheet.head.label_columns) and not sheet.spec.inline_choices


def _question_hashes(part: Part) -> pd.DataFrame:
    """Like `row_hashes`, with the `hash` of the item without its choices. The `label` ignores case and spacing."""
    rows, shape = row_hashes(part), part.shape
    columns = [*map(part.item_hash, shape.ordered_item_columns), rows["scope"].to_numpy()]
    rows = rows.assign(hash=combined(columns), label=hashed(folded(part.answers)))
    is_long = sum(lengths(part.frame[name]) for name in shape.item_columns) >= _MIN_QUESTION_LENGTH
    return rows[is_long & (part.label_hashes != NO_LABEL) & (rows["split"] != hash_of(""))].drop(columns="scope")


def _shared_by_splits(dataset: Dataset, sheets: list[Sheet], hashes_of: Emit) -> pd.DataFrame:
    """The rows whose `hash` is in more than one split of a fold."""
    return in_several_splits(with_folds_apart(dataset, dataset.shuffle(sheets, hashes_of, in_several_splits)))


def in_several_splits(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows whose `hash` occurs with more than one `split`."""
    return rows[rows.groupby("hash")["split"].transform("nunique") > 1]


def places_of(rows: pd.DataFrame) -> pd.MultiIndex:
    """The `sheet` and `row` of each row, as an index."""
    return pd.MultiIndex.from_frame(rows[["sheet", "row"]])
