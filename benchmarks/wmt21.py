"""The English–German dev set of WMT21's critical-error task, which three annotators a pair have labelled."""

import pandas as pd

from benchmarks.data import data_folder
from curation.spec.model import Column, Schema, TableSpec
from curation.tables import read_table

_COLUMNS = {
    "source": Column("text", "item", language="en"),
    "target": Column("text", language="de", translates="source"),
}
SCHEMA = Schema("wmt21", (TableSpec(columns=_COLUMNS),))


def labelled_pairs() -> pd.DataFrame:
    """Each `source` and `target`, and whether it `has_error` by the majority."""
    frame = read_table(data_folder() / "translation" / "wmt21_ende" / "ende_majority_dev.tsv").frame
    has_error = (frame["column_5"] == "ERR").astype(bool)
    return pd.DataFrame({"source": frame["column_2"], "target": frame["column_3"], "has_error": has_error})
