"""Match a table to a schema: its column names and its keys."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.spec.model import TableSpec
from curation.tables import TEXT, Table, header_key
from curation.text.arrow import contiguous_array
from curation.text.cells import only_digits, whole_numbers

# How much of a table must fit a schema that the user did not name. Both were chosen by judgement.
_MIN_SHARE_OF_COLUMNS = 0.8
_MIN_SHARE_OF_KEYS = 0.5
_MAX_DIGITS = 15  # a longer number may not fit a float


def declared_names(table: Table, spec: TableSpec) -> dict[str, str]:
    """Map each column whose name differs from a declared one only in case and spacing to the declared name."""
    absent = {header_key(name): name for name in spec.columns if name not in table.frame}
    undeclared = [name for name in table.frame if name not in spec.columns]
    return {name: absent.pop(header_key(name)) for name in undeclared if header_key(name) in absent}


def row_keys(frame: pd.DataFrame, spec: TableSpec) -> pd.Series | None:
    """Return each row's key, or None if the frame has no key column.

    An empty key is null. Where keys start again in each group, the key is "group:key".
    """
    if spec.key not in frame:
        return None
    keys = frame[spec.key]
    if not only_digits(keys):
        keys = whole_numbers(keys)
        if pc.any(pc.equal(contiguous_array(keys), "")).as_py():
            keys = keys.mask(keys == "")
    if spec.key_in_group and spec.groups and spec.groups.column in frame:
        return frame[spec.groups.column].str.strip() + ":" + keys
    return keys


def applies(spec: TableSpec, table: Table) -> bool:
    """True if a table has most of the schema's columns, and most of its rows have a key that the schema expects."""
    required = [name for name, column in spec.columns.items() if column.required]
    if len(table.frame.columns) < _MIN_SHARE_OF_COLUMNS * len(required):
        return False
    renames = declared_names(table, spec)
    names = {renames.get(name, name) for name in table.frame}
    if sum(name in names for name in required) < _MIN_SHARE_OF_COLUMNS * len(required):
        return False
    frame = table.renamed(renames).frame
    keys, group_by_key = row_keys(frame, spec), spec.expected_keys()
    if not group_by_key:
        return True
    if keys is None:
        return False
    expected_groups = keys.map(group_by_key)
    is_expected = expected_groups.notna()
    if spec.groups and spec.groups.column in frame:
        is_expected &= (expected_groups == frame[spec.groups.column].str.strip()).fillna(False)
    return bool(is_expected.sum() > _MIN_SHARE_OF_KEYS * len(frame))


class NumberedKeys(NamedTuple):
    """The keys that end in a number, as parallel arrays. "Q007" has the prefix "Q", the number 7 and the width 3."""

    positions: np.ndarray
    """Where each stands among all the keys."""
    prefixes: np.ndarray
    numbers: np.ndarray
    widths: np.ndarray
    """The number of digits if zeros pad them, and otherwise 0."""

    def among(self, keys: slice) -> "NumberedKeys":
        """Those in a run of all the keys, with positions that count from its start."""
        own = slice(*np.searchsorted(self.positions, [keys.start, keys.stop]))
        return NumberedKeys(self.positions[own] - keys.start, self.prefixes[own], self.numbers[own], self.widths[own])


def numbered_keys(keys: pd.Series) -> NumberedKeys:
    """Split the keys that end in a number. Other keys and nulls are left out."""
    parts = _prefixes_and_digits(keys)
    positions = pc.is_valid(parts).to_numpy(zero_copy_only=False).nonzero()[0]
    prefixes, digits = (parts.drop_null() if parts.null_count else parts).flatten()
    numbers, widths = digits.cast(pa.int64()).to_numpy(), pc.binary_length(digits).to_numpy()
    is_padded = (widths > 1) & (numbers < 10 ** (widths - 1))
    return NumberedKeys(positions, prefixes.to_numpy(zero_copy_only=False), numbers, widths * is_padded)


def _prefixes_and_digits(keys: pd.Series) -> pa.StructArray:
    """A null for a key that ends in no number. Plain numbers are most common, and need no regular expression."""
    array = contiguous_array(keys)
    if (
        len(array)
        and not array.null_count
        and only_digits(keys)
        and pc.max(pc.binary_length(array)).as_py() <= _MAX_DIGITS
    ):
        return pa.StructArray.from_arrays([pa.repeat("", len(array)), array], ["prefix", "digits"])
    return pc.extract_regex(array, rf"^(?P<prefix>(?:.*\D)?)(?P<digits>\d{{1,{_MAX_DIGITS}}})$")


def split_numbered_keys(keys: pd.Series) -> pd.DataFrame:
    """`numbered_keys` as a frame with the columns `prefix`, `number` and `width`, indexed as the keys are."""
    positions, prefixes, numbers, widths = numbered_keys(keys)
    columns = {"prefix": pd.array(prefixes, TEXT), "number": numbers, "width": widths}
    return pd.DataFrame(columns, index=keys.index[positions])
