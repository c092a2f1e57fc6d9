"""Compare two releases or tables by key."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from curation.audit import open_dataset
from curation.commands.printing.repair import changed_lines as changed
from curation.dataset.pairing import pair_rows
from curation.errors import CurateError
from curation.findings import ABSENT
from curation.printable import printable
from curation.release.archive import holds_release, unpacked
from curation.release.manifest import Release, is_release, read_release
from curation.spec.matching import row_keys
from curation.spec.model import TableSpec
from curation.tables import Table, texts
from curation.tables.originals import value_at
from curation.tables.values import json_line, to_json
from curation.tables.writing import records_as_read
from curation.text.choices import printed_choices
from curation.text.phrases import count, listing

FORMAT_VERSION = 1
Side = Sequence[tuple[Table, TableSpec]]


@dataclass(frozen=True)
class Difference:
    table: str
    added_rows: list[str] = field(default_factory=list)
    removed_rows: list[str] = field(default_factory=list)
    added_columns: list[str] = field(default_factory=list)
    removed_columns: list[str] = field(default_factory=list)
    changed_cells: list[dict[str, Any]] = field(default_factory=list)


def differences_at(old: Path, new: Path, key: str | None = None) -> list[Difference]:
    """Compare two releases, archives of releases or datasets."""
    with ExitStack() as stack:
        paths = [stack.enter_context(unpacked(path)) if holds_release(path) else path for path in (old, new)]
        return differences(side_at(paths[0]), side_at(paths[1]), key)


def side_at(path: Path) -> Side:
    if not is_release(path):
        return [(sheet.table, sheet.spec) for sheet in open_dataset(path).sheets]
    return release_side(read_release(path))


def release_side(release: Release) -> Side:
    """A release's tables, each from the file that has its values exactly."""
    side = []
    for entry in release.manifest["tables"]:
        is_columnar = entry.get("source_format") in ("parquet", "arrow")
        table = release.table(entry, "parquet" if is_columnar or not entry["rows"] else "jsonl")
        table = replace(table, frame=table.frame.drop(columns=entry.get("canary_column") or [], errors="ignore"))
        side.append(
            (replace(table, sheet=_sheet_in_name(entry, release)), release.schema.table(table.file) or TableSpec())
        )
    return side


def _sheet_in_name(entry: dict[str, Any], release: Release) -> str:
    """A table is named with its sheet only if its workbook has several."""
    several = sum(other.get("file") == entry.get("file") for other in release.manifest["tables"]) > 1
    return (several and entry.get("sheet")) or ""


def differences(old: Side, new: Side, key: str | None = None) -> list[Difference]:
    """Tables pair by name, or as they are where each side has one."""
    before, after = (
        {"" if len(old) == len(new) == 1 else table.name: (table, spec) for table, spec in side} for side in (old, new)
    )
    found = []
    for name in before | after:
        table, spec = after.get(name) or before[name]
        was, now = (side[name][0] if name in side else table.rows(0, 0) for side in (before, after))
        if key and not (key in was.frame and key in now.frame):
            raise CurateError(f"--key: {table.file} does not have the column {key!r} on both sides")
        found.append(_compared(table.name, was, now, TableSpec(key=key) if key else spec))
    return found


def _names(frame: pd.DataFrame, spec: TableSpec) -> pd.Series:
    numbers = "row " + frame.index.to_series().astype("string")
    return numbers if (keys := row_keys(frame, spec)) is None else keys.fillna(numbers)


def _exact_cells(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    """The cells as JSON, which tells "3" from 3, an empty text from a null, and numbers apart by every digit."""
    paths = [table.field_path(column) for column in columns]
    records = islice(records_as_read(table), len(table.frame)) if paths else ()
    cells = [[json_line(value_at(record, path)) for path in paths] for record in records]
    return pd.DataFrame(cells, table.frame.index if paths else None, columns, dtype=object)


def _changed_cells(old: Table, new: Table, paired: pd.Series) -> Iterator[tuple[int, str, str | None, str | None]]:
    """The row, the column and both values of each cell that differs. Types count only if both sides have them."""
    columns = [column for column in new.frame if column in old.frame]
    both_typed = old.typed and new.typed
    plain = [name for name in columns if not any(name in own.native or own.frame[name].hasnans for own in (old, new))]
    exact = [_exact_cells(own, [name for name in columns if both_typed and name not in plain]) for own in (old, new)]
    for column in columns:
        was, now = old.frame[column].loc[paired].set_axis(paired.index), new.frame[column].loc[paired.index]
        differ = was.fillna("") != now.fillna("")
        for row, before, after in zip(differ.index[differ], texts(was[differ]), texts(now[differ]), strict=True):
            if both_typed or not _are_same_choices(before, after):
                yield row, column, before, after
        if column in exact[0]:
            was, now = exact[0][column].loc[paired].set_axis(paired.index), exact[1][column].loc[paired.index]
            yield from ((row, column, was[row], now[row]) for row in differ.index[~differ & (was != now)])


def _are_same_choices(one: str | None, other: str | None) -> bool:
    """True if one text prints the list that the other is, as a CSV file and its release do."""
    first, second = printed_choices(one or ""), printed_choices(other or "")
    return first is not None and first == second and to_json(first) in (one, other)


def _compared(name: str, before: Table, after: Table, spec: TableSpec) -> Difference:
    old, new = before.frame, after.frame
    rows = pair_rows(old, new, spec)[0]
    paired, names = rows[rows != ABSENT], _names(new, spec)
    cells = [
        {"row": int(row), "key": names[row], "column": column, "old": was, "new": now}
        for row, column, was, now in _changed_cells(before, after, paired)
    ]
    return Difference(
        name,
        texts(names[rows == ABSENT]),
        texts(_names(old, spec).loc[old.index.difference(paired)]),
        [column for column in new if column not in old],
        [column for column in old if column not in new],
        sorted(cells, key=lambda cell: cell["row"]),
    )


def step(found: Sequence[Difference]) -> Literal["major", "minor", "patch"]:
    """As in Croissant: edited or removed records are a major step, added ones minor, anything else a patch."""
    if any(own.changed_cells or own.removed_rows or own.removed_columns for own in found):
        return "major"
    return "minor" if any(own.added_rows or own.added_columns for own in found) else "patch"


def as_json(found: Sequence[Difference]) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "same": step(found) == "patch", "tables": [asdict(own) for own in found]}


def as_lines(found: Sequence[Difference], everything: bool) -> Iterator[str]:
    if step(found) == "patch":
        yield "No differences."
    for own in (own for own in found if step([own]) != "patch"):
        for cell in own.changed_cells if everything else own.changed_cells[:10]:
            yield printable(f"@@ {cell['key']} {cell['column']} @@")
            yield from changed(cell["old"], cell["new"], everything)
        more = " (--all shows each)" * (len(own.changed_cells) > 10 and not everything)
        yield printable(f"{own.table}: {count(len(own.changed_cells), 'cell')} changed{more}")
        for what in ("added_rows", "removed_rows", "added_columns", "removed_columns"):
            if names := getattr(own, what):
                verb, noun = what.split("_")
                yield printable(
                    f"  {count(len(names), noun[:-1])} {verb}: {listing(names, len(names) if everything else 8)}"
                )
