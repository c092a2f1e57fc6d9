"""What the readers refuse. Each limit is far above any real benchmark."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.errors import CurateError

CELL_BYTES = 8 << 20
COLUMNS = 5_000
NESTING = 64
UNPACKED_BYTES = 4 << 30
# Past this size a file must also keep to the ratio, so that a bomb is refused long before 4 GiB.
FREE_BYTES = 128 << 20
RATIO = 200


def check_columns(place: object, count: int) -> None:
    if count > COLUMNS:
        raise CurateError(f"{place}: {count:,} columns, past the limit of {COLUMNS:,}")


def check_unpacked(place: object, unpacked: int, packed: int) -> None:
    if unpacked > UNPACKED_BYTES:
        raise CurateError(f"{place}: decompresses past the limit of {UNPACKED_BYTES >> 30} GiB; split it into files")
    check_ratio(place, unpacked, packed)


def check_ratio(place: object, unpacked: int, packed: int) -> None:
    if unpacked > max(FREE_BYTES, RATIO * packed):
        raise CurateError(
            f"{place}: decompresses past the limit of {RATIO} times its size; if it is real data, unpack it first"
        )


def cell_too_large(place: object) -> CurateError:
    return CurateError(f"{place}: a cell is larger than the limit of {CELL_BYTES >> 20} MiB")


def too_deep(place: object) -> CurateError:
    return CurateError(f"{place}: values are nested past the limit of {NESTING} levels")


def check_cells(place: object, frame: pd.DataFrame) -> None:
    for column in frame:
        sizes = pc.binary_length(pa.array(frame[column]))
        if (largest := pc.max(sizes).as_py()) and largest > CELL_BYTES:
            raise cell_too_large(f"{place}, row {frame.index[pc.index(sizes, largest).as_py()]}, column {column!r}")
