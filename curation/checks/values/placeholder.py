"""A placeholder such as `NA`, `null` or `TODO` stands where prose or a number should be.

It passes every check for nulls, and reaches the model as if it were text. A whole group or a long run of them is
one finding, since it usually means that data was lost. It is an error if a trusted reference has the text. Among
choices, labels and short answers these words are left alone, since "None" can be the right answer, and so are they
in columns of code or formulas. A dialogue's turn may be just "?" or "...". Placeholders inside a block of mostly blank
cells are reported by `empty-block`.

Example: all 38 rationales of one party in one election read `NA`.

Fix: set the cell to null. Except in rationales and comments, this needs a decision. Where a trusted reference has
the text, `reference-mismatch` restores it instead.
"""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.empty_blocks import AbsentBlock, absent_blocks, can_hold_placeholders
from curation.analysis.flags import cells_of, concat_flags, flag_cells, quoted_values
from curation.analysis.reference_comparison import count_in_reference
from curation.analysis.safety import are_remarks
from curation.checks import Covered, Finding, Proposal, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.shapes.profile import Profile
from curation.wording import count, listing

_MAX_MEAN_WORDS_IN_WORD_LIST = 1.5  # chosen by judgement


@rule("placeholder", "group", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        names = [
            name for name in sheet.head.present(list(sheet.spec.columns)) if can_hold_placeholders(sheet.head, name)
        ]
        if not names:
            continue
        yield Covered(sheet.file, names)
        flagged = sheet.flagged(_placeholder_cells, tuple(names))
        if flagged.empty:
            continue
        blocks = absent_blocks(dataset, sheet)
        for block in blocks.placeholders:
            yield _block_finding(dataset, sheet, block)
        # The placeholders inside an empty block are reported by `empty-block`.
        scattered = _outside_blocks(flagged, [*blocks.empty, *blocks.placeholders])
        if _is_list_of_words(sheet):
            scattered = scattered[~scattered["value"].str.fullmatch(r"[a-z]+")]
        if sheet.head.shape.has_one_row_a_turn:  # "?" and "..." are things that people say.
            is_turn = scattered["column"].isin(sheet.head.item_columns)
            scattered = scattered[~(is_turn & scattered["value"].str.fullmatch(r"\s*[?.…]+\s*"))]
        is_item_or_answer = scattered["column"].isin(sheet.spec.with_role("item", "answer"))
        for cells in (scattered[is_item_or_answer], scattered[~is_item_or_answer]):
            if len(cells):
                yield _scattered_finding(dataset, sheet, cells)


def _is_list_of_words(sheet: Sheet) -> bool:
    """In such a list, "none" and "null" are words like any other."""
    name, *others = sheet.columns
    return not others and Profile(name, sheet.head.frame[name]).mean_words < _MAX_MEAN_WORDS_IN_WORD_LIST


def _placeholder_cells(names: tuple[str, ...], part: Part) -> pd.DataFrame:
    return concat_flags(
        flag_cells(part.frame[name][part.is_placeholder(name)]) for name in names if part.is_placeholder(name).any()
    )


def _outside_blocks(flagged: pd.DataFrame, blocks: list[AbsentBlock]) -> pd.DataFrame:
    for block in blocks:
        flagged = flagged[~_places(flagged).isin(_places(block.cells))]
    return flagged


def _places(flagged: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(flagged[["row", "column"]])


def _block_finding(dataset: Dataset, sheet: Sheet, block: AbsentBlock) -> Finding:
    placeholders = quoted_values(block.cells["value"], 1)
    message = f"{block.columns[0]} reads {placeholders} in {block.place(sheet)}"
    return _finding(dataset, sheet, block.cells, message, block.group)


def _scattered_finding(dataset: Dataset, sheet: Sheet, cells: pd.DataFrame) -> Finding:
    columns = list(cells["column"].unique())
    subject = f"{listing(columns, 3)} {'has' if len(columns) == 1 else 'have'}"
    message = f"{subject} {quoted_values(cells['value'], 2)} in place of a value in {count(len(cells), 'cell')}"
    return _finding(dataset, sheet, cells, message, group=None)


def _finding(dataset: Dataset, sheet: Sheet, cells: pd.DataFrame, message: str, group: str | None) -> Finding:
    in_reference = count_in_reference(dataset, sheet, cells)
    detail = ""
    if in_reference:
        detail = f"The reference has a value for {in_reference:,} of these cells."
    elif in_reference == 0:
        detail = "The reference has no value there either."
    is_safe = are_remarks(sheet, cells["column"])
    return Finding(
        "error" if in_reference and sheet.reference and sheet.reference.trusted else "warning",
        message,
        cells_of(sheet, cells),
        evidence={"group": group, "tokens": cells["value"].dropna().unique().tolist(), "in_reference": in_reference},
        detail=detail,
        advice="" if is_safe else "Supply the missing values, or accept the fix, which sets the cells to null.",
        proposal=Proposal("set", is_safe, [None] * len(cells)),
    )
