"""Groups, files and long runs in which a column has no values. `empty-block` and `placeholder` share them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from curation.analysis.flags import flag, flags
from curation.dataset import Dataset, Part, Sheet

_FEWEST = 4
_USUALLY_FILLED = 0.7


@dataclass(frozen=True)
class Block:
    where: str
    """The group, the rows or the file, in words."""
    group: str | None
    cells: pd.DataFrame
    """Flags of the kind "blank" or "stand-in"."""

    @property
    def is_empty(self) -> bool:
        return bool((self.cells["kind"] == "blank").mean() > 0.5)


def takes_stand_ins(part: Part, name: str) -> bool:
    """Among choices, labels and short answers, "None" and "NA" are values like any other."""
    column = part.spec.columns[name]
    if column.role in ("choice", "label") or (column.role == "answer" and part.choice_columns):
        return False
    return column.type == "text" or (column.type in ("integer", "number") and part.spec.inferred)


def _tally(part: Part) -> pd.DataFrame:
    names = part.present(list(part.spec.columns))
    absent = {at: _absent(part, name).to_numpy() for at, name in enumerate(names)}
    frame = pd.DataFrame(absent | {-1: np.ones(len(part.frame), bool)})
    return frame.groupby(part.groups.to_numpy(object)).sum().rename_axis("group").reset_index()


def _absent(part: Part, name: str) -> pd.Series:
    return part.blank(name) | part.placeholders(name) if takes_stand_ins(part, name) else part.blank(name)


def tally(sheet: Sheet) -> tuple[pd.DataFrame, pd.Series]:
    """How many cells are absent in each group and column, and each group's size."""
    counts = sheet.scan(_tally).groupby("group").sum()
    sizes = counts.pop(-1)
    return counts.set_axis(sheet.head.present(list(sheet.spec.columns)), axis=1), sizes


def _absent_cells(names: list[str], part: Part) -> pd.DataFrame:
    pieces = []
    for name in names:
        absent = _absent(part, name)
        kinds = np.where(part.blank(name)[absent], "blank", "stand-in")
        pieces.append(flag(part.frame[name][absent], kinds, part.groups[absent]))
    return flags(pieces).rename(columns={"new": "group"})


def find_blocks(dataset: Dataset, sheet: Sheet) -> list[Block]:
    counts, sizes = dataset.shared(tally, sheet)
    rows = int(sizes.sum())
    void = counts.eq(sizes, axis=0) & (sizes >= _FEWEST).to_numpy()[:, None]
    names = [name for name in counts if counts[name].sum() >= min(_FEWEST, rows) > 0 and _is_expected(sheet, name)]
    whole = [name for name in names if counts[name].sum() == rows and _filled_elsewhere(dataset, sheet, name)]
    partly = [
        name for name in names if counts[name].sum() < rows and (void[name].any() or counts[name].sum() < rows / 2)
    ]
    if not whole + partly:
        return []
    found = sheet.scan(partial(_absent_cells, whole + partly))
    blocks = []
    for name, cells in found.groupby("column", sort=False):
        if name in whole:
            blocks.append(Block("the whole table", None, cells))
            continue
        in_void = cells["group"].isin(void.index[void[name]])
        others = rows - in_void.sum()
        # A remark that only one kind of row has is absent from most rows.
        expected = others >= rows / 2 or sheet.spec.columns[name].role != "meta" or not sheet.spec.inferred
        if expected and 1 - (~in_void).sum() / others >= _USUALLY_FILLED:
            title = sheet.spec.groups.title if sheet.spec.groups else str
            blocks += [Block(f"all of {title(str(g))}", str(g), own) for g, own in cells[in_void].groupby("group")]
        blocks += _long_runs(cells[~in_void], others)
    return blocks


def _is_expected(sheet: Sheet, name: str) -> bool:
    """Not the label of a test split, nor a later choice that few questions have."""
    role = sheet.spec.columns[name].role
    return role != "choice" and not (
        role in ("label", "answer")
        and sheet.spec.split == "test"
        and sheet.spec.inferred
        and not len(sheet.head.filled(name))
    )


def _filled_elsewhere(dataset: Dataset, sheet: Sheet, name: str) -> bool:
    shares = [
        1 - counts[name].sum() / sizes.sum()
        for other in dataset.sheets
        if other is not sheet and other.rows and name in other.spec.columns and name in other.columns
        for counts, sizes in [dataset.shared(tally, other)]
    ]
    return not shares or float(np.median(shares)) >= _USUALLY_FILLED


def _long_runs(cells: pd.DataFrame, rows: int) -> list[Block]:
    """Runs of absent cells that chance cannot explain at the rate of the rest."""
    numbers = cells["row"].to_numpy()
    starts = np.flatnonzero(np.diff(numbers, prepend=-1) != 1)
    lengths = np.diff(starts, append=len(numbers))
    long = lengths >= 10
    rate = (lengths[~long].sum() + 1) / (rows - lengths[long].sum() + 2)
    if rate > 1 - _USUALLY_FILLED or long.sum() > 20:
        return []
    return [
        Block(f"rows {numbers[start]} to {numbers[start + length - 1]}", None, cells.iloc[start : start + length])
        for start, length in zip(starts[long], lengths[long], strict=True)
    ]


def empty_and_filler(dataset: Dataset, sheet: Sheet) -> tuple[list[Block], list[Block]]:
    """The empty blocks, each with the stand-ins that its emptiness explains, and the other blocks of stand-ins."""
    blocks = dataset.shared(find_blocks, dataset, sheet)
    empty: dict[str, list[Block]] = {}
    for block in blocks:
        if block.is_empty:
            empty.setdefault(block.where, []).append(block)
    filler: list[Block] = []
    for block in blocks:
        if not block.is_empty:
            justified = sheet.spec.columns[block.cells["column"].iloc[0]].justifies
            beside = empty.get(block.where, [])
            (beside if any(justified == other.cells["column"].iloc[0] for other in beside) else filler).append(block)
    merged = [Block(where, own[0].group, pd.concat([block.cells for block in own])) for where, own in empty.items()]
    return merged, filler
