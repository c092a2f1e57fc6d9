"""Match a table to a schema: its column names and its keys."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.spec.model import TableSpec
from curation.tables import Table, header_key
from curation.text.cells import whole_numbers

# How much of a table must fit a schema that the user did not name. Both were chosen by judgement.
_MIN_SHARE_OF_COLUMNS = 0.8
_MIN_SHARE_OF_KEYS = 0.5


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
    keys = whole_numbers(frame[spec.key])
    if (keys == "").any():
        keys = keys.mask(keys == "")
    if spec.key_in_group and spec.groups and spec.groups.column in frame:
        return frame[spec.groups.column].str.strip() + ":" + keys
    return keys


def applies(spec: TableSpec, table: Table) -> bool:
    """True if a table has most of the schema's columns, and most of its rows have a key that the schema expects."""
    frame = table.renamed(declared_names(table, spec)).frame
    required = [name for name, column in spec.columns.items() if column.required]
    if sum(name in frame for name in required) < _MIN_SHARE_OF_COLUMNS * len(required):
        return False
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


def split_numbered_keys(keys: pd.Series) -> pd.DataFrame:
    """Split the keys that end in a number into the columns `prefix`, `number` and `width`.

    "Q007" gives "Q", 7 and 3. The width is 0 unless zeros pad the number. Other keys are left out.
    """
    cells = pa.array(keys, pa.large_string())
    parts = pc.extract_regex(cells, r"^(?P<prefix>(?:.*\D)?)(?P<digits>\d{1,15})$")
    is_numbered = pc.is_valid(parts)
    prefix, digits = (pc.struct_field(parts.filter(is_numbered), name) for name in ("prefix", "digits"))
    is_padded = pc.and_(pc.starts_with(digits, "0"), pc.not_equal(digits, "0"))
    return pd.DataFrame(
        {
            "prefix": pd.arrays.ArrowStringArray(prefix),
            "number": digits.cast(pa.int64()).to_numpy(),
            "width": pc.if_else(is_padded, pc.utf8_length(digits), 0).to_numpy(),
        },
        index=keys.index[is_numbered.to_numpy(zero_copy_only=False)],
    )
