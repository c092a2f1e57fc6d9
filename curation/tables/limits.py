"""The limits past which a file is refused. They were chosen by judgement, to lie far above any real benchmark."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.errors import CurateError

CELL_BYTES = 8 << 20
COLUMNS = 5_000
NESTING = 64
UNPACKED_BYTES = 4 << 30
# Past this size a file must also keep to the ratio, so that a decompression bomb is refused long before 4 GiB.
_RATIO_APPLIES_FROM_BYTES = 128 << 20
RATIO = 200


def check_columns(place: object, count: int) -> None:
    if count > COLUMNS:
        raise CurateError(f"{place} holds {count:,} columns, which is past the limit of {COLUMNS:,}.")


def check_unpacked(place: object, unpacked: int, packed: int) -> None:
    if unpacked > UNPACKED_BYTES:
        raise CurateError(f"{place} decompresses past the limit of {UNPACKED_BYTES >> 30} GiB. Split it into files.")
    check_ratio(place, unpacked, packed)


def check_ratio(place: object, unpacked: int, packed: int) -> None:
    if unpacked > max(_RATIO_APPLIES_FROM_BYTES, RATIO * packed):
        raise CurateError(
            f"{place} decompresses past the limit of {RATIO} times its size. If it is real data, unpack it first."
        )


def cell_too_large(place: object) -> CurateError:
    return CurateError(f"{place}: a cell is larger than the limit of {CELL_BYTES >> 20} MiB.")


def too_deep(place: object) -> CurateError:
    return CurateError(f"{place}: values are nested past the limit of {NESTING} levels.")


def check_cells(place: object, frame: pd.DataFrame) -> None:
    for column, cells in frame.items():
        if cells.array.nbytes <= CELL_BYTES:
            continue
        sizes = pc.binary_length(pa.array(cells))
        largest = pc.max(sizes).as_py() or 0
        if largest > CELL_BYTES:
            row = frame.index[pc.index(sizes, largest).as_py()]
            raise cell_too_large(f"{place}, row {row}, column {column!r}")
