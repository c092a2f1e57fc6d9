"""Find the other side of a pair of texts, where it is only a guess which of the two a model is shown."""

from pathlib import PurePosixPath

import pandas as pd

from curation.analysis.separate_answers import answer_sheet, is_guessed_side
from curation.dataset import Dataset, Sheet
from curation.dataset.hashing import hashed
from curation.shapes.translations import Translations
from curation.spec.infer.language_versions import SOURCE_IN_NAME
from curation.text.language import named_language
from curation.text.normalise import folded


def hashes_of_other_side(dataset: Dataset, sheet: Sheet, rows: pd.Series) -> dict[str, list[int]]:
    """For each of these rows a hash of its line in the other file, under words that name it. Empty if there is none."""
    other = _guessed_answers(dataset, sheet) or _guessed_translation(dataset, sheet)
    if other is None or other.rows != sheet.rows:
        return {}
    lines = other.take(rows, other.columns).iloc[:, 0].loc[rows]
    return {f"its line in the {PurePosixPath(other.file).suffix} file": hashed(folded(lines)).tolist()}


def columns_of_other_side(sheet: Sheet) -> list[str]:
    """The translation in a table of two languages whose columns are named for nothing else, as `en` and `fr` are."""
    translations = [(name, column.translates) for name, column in sheet.spec.columns.items() if column.translates]
    if not sheet.spec.inferred or sheet.spec.shape is not Translations or len(translations) != 1:
        return []
    (language, rest), (other_language, other_rest) = map(named_language, translations[0])
    return [translations[0][0]] if language and other_language and rest == other_rest else []


def _guessed_answers(dataset: Dataset, sheet: Sheet) -> Sheet | None:
    answers = dataset.shared(answer_sheet, dataset, sheet)
    return answers if answers is not sheet and is_guessed_side(answers.spec) else None


def _guessed_translation(dataset: Dataset, sheet: Sheet) -> Sheet | None:
    """Of `test.en` and `test.es`, English is taken for the source, though the set may go the other way."""
    if not sheet.spec.inferred or len(sheet.columns) != 1 or SOURCE_IN_NAME.search(sheet.file):
        return None
    versions = [other for other in dataset.sheets if other.spec.parallel == sheet.file]
    return versions[0] if len(versions) == 1 and len(versions[0].columns) == 1 else None
