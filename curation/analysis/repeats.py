"""Rows that show the same item. Three rules read them: repeats, conflicts and leakage."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from curation.analysis.flags import runs
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import repeated
from curation.dataset.part import combined, hashed
from curation.findings import Cells
from curation.tables import texts
from curation.text.normalise import excerpt


def _hashed_once(cells: pd.Series) -> np.ndarray:
    codes, values = pd.factorize(cells)
    return hashed(pd.Series(values))[codes]


def _scope(part: Part) -> np.uint64:
    """Items are compared within one language, and one form of table: claims are not claim-evidence pairs."""
    alone = part.spec.parallel or not part.item_columns
    return hashed(pd.Series([f"{part.spec.language}:{len(part.item_columns)}:{part.sheet if alone else ''}"]))[0]


def _groups(part: Part) -> np.ndarray:
    """Only groups with labels of their own keep items apart."""
    return _hashed_once(part.groups if part.spec.groups and part.spec.groups.own_labels else part.groups.str[:0])


def facts(part: Part) -> pd.DataFrame:
    """For each row: where it is, and hashes of its scope, group, split and label."""
    return part.shared(
        "facts",
        lambda: pd.DataFrame(
            {
                "sheet": np.int32(part.sheet),
                "row": part.frame.index.to_numpy(np.int64),
                "scope": _scope(part),
                "group": _groups(part),
                "split": _hashed_once(part.splits),
                "label": part.labels.to_numpy(),
            },
            index=part.frame.index,
        ),
    )


def _items(part: Part) -> pd.DataFrame:
    own = facts(part).loc[part.items.index]
    return own.assign(hash=combined([part.items.to_numpy(), own["scope"].to_numpy()])).drop(columns="scope")


def same_items(dataset: Dataset) -> pd.DataFrame:
    sheets = [sheet for sheet in dataset.sheets if sheet.rows and sheet.columns]
    found = (
        dataset.shuffle(sheets, _items, repeated)
        if sheets
        else pd.DataFrame(columns=["sheet", "row", "group", "split", "label", "hash"])
    )
    return found.sort_values(["sheet", "row"], ignore_index=True)


def _shown(column: str | None, part: Part, rows: np.ndarray) -> pd.DataFrame:
    column = column or (part.item_columns or list(part.frame))[0]
    frame = part.table.frame[list(dict.fromkeys([column, *part.label_columns]))].loc[rows]
    text = frame[column]
    label = frame[part.label_columns[0]] if part.label_columns else text.str[:0]
    for name in part.label_columns[1:]:
        label = label.fillna("") + ", " + frame[name].fillna("")
    return pd.DataFrame({"text": text.str[:400], "shown": label.str[-200:], "name": part.splits.reindex(rows)})


def described(dataset: Dataset, found: pd.DataFrame, column: str | None = None) -> pd.DataFrame:
    """With each row's `text`, its label as `shown`, and its split's `name`."""
    pieces = [
        dataset.sheets[at].gather(partial(_shown, column), own["row"]).loc[own["row"]].set_axis(own.index)
        for at, own in found.groupby("sheet")
    ]
    return found.join(pd.concat(pieces))


def groups(
    dataset: Dataset, found: pd.DataFrame, by: list[str], column: str | None = None
) -> Iterator[tuple[Cells, dict[str, list]]]:
    """Each set of rows that agree in these columns, in file order: its cells, and its facts as lists."""
    if found.empty:
        return
    found = (
        described(dataset, found, column)
        .assign(run=found.groupby(by, sort=False).ngroup())
        .sort_values("run", kind="stable")
    )
    cells = dataset.cells(found["sheet"], found["row"], column)
    columns = {name: texts(found[name]) for name in ("text", "shown", "name")}
    columns["label"] = found["label"].tolist() if "label" in found else []
    for run in runs(found, "run"):
        yield cells[run], {name: values[run] for name, values in columns.items()}


def item_excerpt(text: str | None) -> str:
    return f"“{excerpt(text or '', 90)}”"


def with_items(dataset: Dataset) -> list[Sheet]:
    return [sheet for sheet in dataset.sheets if sheet.rows and sheet.head.item_columns]
