"""Put a dataset's small tables into batches, and let a rule flag the rows of a whole batch at once.

`curation.tables.batches` says why. A batch is itself a `Part`, so a function of a part can run on it unchanged.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from curation.dataset.part import Part
from curation.spec.model import TableSpec
from curation.tables import Table
from curation.tables.batches import PlaceInBatch, in_batches, joined_cells
from curation.tables.table import text_frame

FlagRows = Callable[..., pd.DataFrame]
"""Takes some arguments and then a part, and returns a frame with the column `row`. It judges each row by itself."""


def place_in_batches(whole_tables: Sequence[Part]) -> None:
    """Set `place` on those of these parts that can be in a batch."""
    plain = [part for part in whole_tables if part.frame is part.table.frame and part.shape.has_one_row_an_item]
    for part, place in in_batches(plain, lambda part: len(part.frame), _how_it_is_read, _joined):
        part.place = place


def _how_it_is_read(part: Part) -> tuple[object, ...]:
    """All that a function of single rows may know about a table. Its name and its split are not among that.

    Nor is what inference guesses differently from file to file, such as `about`, `guessed` and the allowed values.
    """
    spec, table = part.spec, part.table
    stored = (tuple(table.frame.columns.tolist()), tuple(table.native.columns.tolist()), table.typed, table.opaque)
    if not spec.inferred:
        return stored, repr(replace(spec, files=(), split=""))
    columns = tuple(
        (
            name,
            one.type,
            one.role,
            one.holds,
            one.separator,
            one.language,
            one.nullable,
            one.may_be_input,
            not one.values,
        )
        for name, one in spec.columns.items()
    )
    keys = (spec.key, spec.key_in_group, spec.groups.column if spec.groups else "")
    return stored, columns, keys, spec.shape, spec.language, spec.answer_form, spec.inline_choices


def _joined(parts: Sequence[Part]) -> Part:
    first, rows = parts[0].table, sum(len(part.frame) for part in parts)
    frame = text_frame({name: joined_cells([part.frame[name] for part in parts]) for name in first.frame}, rows)
    native = {name: np.concatenate([part.table.native[name].to_numpy() for part in parts]) for name in first.native}
    table = Table("", frame, pd.DataFrame(native, frame.index), typed=first.typed, opaque=first.opaque)
    return Part(table, _common_spec([part.spec for part in parts]), parts[0].sheet)


def _common_spec(specs: Sequence[TableSpec]) -> TableSpec:
    """The first schema, which also allows each value that one of the others allows."""
    columns = {
        name: replace(column, values=tuple(dict.fromkeys(one for spec in specs for one in spec.columns[name].values)))
        for name, column in specs[0].columns.items()
    }
    return replace(specs[0], columns=columns)


def flagged_in_batch(place: PlaceInBatch[Part], function: FlagRows, *arguments: Hashable) -> pd.DataFrame:
    """What a function flags in one table of a batch, under that table's own row numbers."""
    flagged, nothing, rows = place.batch.result(_flagged_rows, function, *arguments)
    is_own = (rows > place.rows.start) & (rows <= place.rows.stop)
    if not is_own.any():
        return nothing
    return flagged[is_own].assign(row=rows[is_own] - place.rows.start).reset_index(drop=True)


def _flagged_rows(
    joined: Part, function: FlagRows, *arguments: Hashable
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """The frame for the whole batch, an empty one with its columns, and its row numbers."""
    flagged = function(*arguments, joined)
    return flagged, flagged.iloc[:0], flagged["row"].to_numpy(np.int64)
