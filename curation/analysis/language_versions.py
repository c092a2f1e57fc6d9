"""Which row of a language version goes with which row of the version that it follows."""

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT
from curation.tables import texts
from curation.tables.table import stem
from curation.text.cells import whole_numbers


def versions(dataset: Dataset) -> list[tuple[Sheet, Sheet]]:
    """Each translated table with its source."""
    # In a release the same table has another format.
    named = {stem(file): sheet for file, sheet in dataset.by_file.items()} | dataset.by_file
    wanted = ((sheet, sheet.spec.parallel) for sheet in dataset.sheets if sheet.spec.parallel)
    pairs = [(sheet, named.get(file) or named.get(stem(file).replace("/", "-"))) for sheet, file in wanted]
    return [(sheet, source) for sheet, source in pairs if source and source.rows and sheet.rows]


def neutral(cells: pd.Series) -> pd.Series:
    """Without the case and the digit grouping that differ between languages."""
    return whole_numbers(cells).str.lower().str.replace("(\\d)[,.' \xa0\u202f](\\d)", r"\1\2", regex=True).fillna("")


def aligned(sheet: Sheet, source: Sheet) -> pd.Series:
    """For each row of the source, the translated table's row, or 0 where it has none."""
    ours, theirs = sheet.whole, source.whole
    rows = np.append(sheet.table.frame.index.to_numpy(), ABSENT)
    if ours.keys is not None and theirs.keys is not None and ours.keys.isin(theirs.keys.dropna()).mean() > 0.5:
        first = pd.Series(np.arange(sheet.rows), ours.keys.fillna("")).groupby(level=0).first()
        return pd.Series(rows[first.reindex(theirs.keys.fillna("")).fillna(-1).to_numpy(int)], source.table.frame.index)
    positions = np.where(np.arange(source.rows) < sheet.rows, np.arange(source.rows), -1)
    one, other = _signs(source, sheet), _signs(sheet, source)
    astray = sum(a != b for a, b in zip(one, other, strict=False))
    # In files of one length, a lost row and an added one must explain far more than the order as it stands.
    if sheet.rows != source.rows or (astray > 5 and Levenshtein.distance(one, other, score_hint=32) < astray / 2):
        positions[:] = -1
        for edit in Levenshtein.opcodes(one, other, score_hint=32):
            if edit.tag in ("equal", "replace"):
                positions[edit.src_start : edit.src_end] = range(edit.dest_start, edit.dest_end)
    return pd.Series(rows[positions], source.table.frame.index)


def _signs(sheet: Sheet, other: Sheet) -> list[str]:
    """What a row has in common with its translation: its label, and the numbers in its text."""
    frame = sheet.table.frame
    signs = pd.Series("", frame.index, frame.dtypes.iloc[0])
    labels = [
        name for name in sheet.whole.label_columns if name in other.columns and sheet.spec.columns[name].type != "text"
    ]
    for name in labels:
        signs += neutral(frame[name])
    for name in sheet.whole.item_columns[:1] if signs.nunique() < 10 else ():
        signs += frame[name].str.replace(r"\D+", "", regex=True).fillna("")
    return texts(signs)
