"""Find the other side of a pair of texts, where it is only a guess which of the two a model is shown."""

from pathlib import PurePosixPath

import pandas as pd

from curation.analysis.separate_answers import answer_sheet, is_guessed_side
from curation.dataset import Dataset, Sheet
from curation.dataset.hashing import hashed
from curation.shapes.translations import Translations
from curation.spec.infer.language_versions import SOURCE_IN_NAME
from curation.text.language import named_language, word_count
from curation.text.normalise import folded
from curation.text.turns import MAX_WORDS_OF_STOCK_PHRASE

_SAME_FOR_ALL = 0


def hashes_of_other_side(dataset: Dataset, sheet: Sheet, rows: pd.Series) -> dict[str, list[int]]:
    """For each of these rows a hash of its other side, under words that name that side. Empty if there is none.

    A long sentence in two splits gives away a source or its reference, whichever way a set of translations goes. So
    there the other side tells only short phrases apart.
    """
    answers = dataset.shared(answer_sheet, dataset, sheet)
    if answers is not sheet and is_guessed_side(answers.spec) and answers.rows == sheet.rows:
        return {_named(answers): _hashes(answers, answers.columns[0], rows)}
    if not (sheet.spec.inferred and sheet.head.item_columns):
        return {}
    if version := _guessed_translation(dataset, sheet):
        name, hashes = _named(version), _hashes(version, version.columns[0], rows)
    elif name := _column_of_other_language(sheet):
        hashes = _hashes(sheet, name, rows)
    else:
        return {}
    sources = sheet.take(rows, sheet.head.item_columns[:1]).iloc[:, 0].loc[rows].fillna("")
    are_short = (word_count(source) <= MAX_WORDS_OF_STOCK_PHRASE for source in sources)
    return {name: [side if is_short else _SAME_FOR_ALL for side, is_short in zip(hashes, are_short, strict=True)]}


def _named(sheet: Sheet) -> str:
    return f"the {PurePosixPath(sheet.file).suffix} file"


def _hashes(sheet: Sheet, column: str, rows: pd.Series) -> list[int]:
    return hashed(folded(sheet.take(rows, [column])[column].loc[rows])).tolist()


def _column_of_other_language(sheet: Sheet) -> str:
    """The translation in a table of two languages whose columns are named for nothing else, as `en` and `fr` are."""
    translations = [(name, column.translates) for name, column in sheet.spec.columns.items() if column.translates]
    if sheet.spec.shape is not Translations or len(translations) != 1:
        return ""
    (language, rest), (other_language, other_rest) = map(named_language, translations[0])
    return translations[0][0] if language and other_language and rest == other_rest else ""


def _guessed_translation(dataset: Dataset, sheet: Sheet) -> Sheet | None:
    """Of `test.en` and `test.es`, English is taken for the source, though the set may go the other way."""
    if len(sheet.columns) != 1 or SOURCE_IN_NAME.search(sheet.file):
        return None
    versions = [other for other in dataset.sheets if other.spec.parallel == sheet.file]
    is_one_column_of_lines = len(versions) == 1 and len(versions[0].columns) == 1 and versions[0].rows == sheet.rows
    return versions[0] if is_one_column_of_lines else None
