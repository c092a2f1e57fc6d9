"""The statements and the parties' positions, found in a release through its schema's roles."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from curation.errors import CurateError
from curation.evaluation.parties.replies import CHOICES, read_reply
from curation.files import sha256
from curation.spec.model import Column, TableSpec
from curation.tables import Table, header_key, texts

UNUSABLE = ("suspect", "missing")
Sheets = Sequence[tuple[Table, TableSpec]]


@dataclass(frozen=True)
class Statement:
    key: str
    number: int
    """Its place in the whole table, which no subset changes."""
    election: str
    year: str
    wording: Mapping[str, str]
    """By language; the original comes first."""
    status: Mapping[str, str]
    """What the audit made of each translation."""
    positions: Mapping[str, int]
    """Indices into CHOICES, for the parties that took a position."""


@dataclass(frozen=True)
class Benchmark:
    origin: Mapping[str, Any]
    """The dataset's name, version and hash, and whether it is a verified release."""
    statements: tuple[Statement, ...]
    """The ones selected."""
    everything: tuple[Statement, ...]
    parties: Mapping[str, str]
    """Titles by column."""
    elections: Mapping[str, str]
    """Titles by value."""
    key_column: str
    language: str
    raw: tuple[Statement, ...] | None = None
    """The rows before any repair; None unless this is a release with keys."""
    conflicts: Mapping[tuple[str, str], set[int]] = field(default_factory=dict)
    """Other positions that an open conflict allows, by key and party."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def positions(self, rows: Sequence[Statement] | None = None) -> np.ndarray:
        """Counts by selected statement, party and choice: of the statements themselves, or of other rows by key."""
        place = {statement.key: at for at, statement in enumerate(self.statements)}
        counts = np.zeros((len(place), len(self.parties), len(CHOICES)))
        for row in self.statements if rows is None else rows:
            for column, party in enumerate(self.parties):
                if row.key in place and party in row.positions:
                    counts[place[row.key], column, row.positions[party]] += 1
        return counts


def open_benchmark(
    path: Path, raw: bool = False, schema: str | None = None, language: str | None = None, elections: Sequence[str] = ()
) -> Benchmark:
    """Verify a release and read it. Anything else is taken only with `raw`."""
    from curation.release import is_release

    if not path.exists():
        raise CurateError(f"{path}: no such file or folder")
    if is_release(path):
        if raw or schema:
            raise CurateError(f"{path}: is a release, and --raw and --schema are for data that is not")
        benchmark = _from_release(path)
    elif raw:
        benchmark = _from_raw(path, schema)
    else:
        raise CurateError(
            f"{path}: is not a release. Name a folder that `curate release` made, clean/NAME or clean/NAME/VERSION, "
            "or pass --raw to score on unchecked data"
        )
    return _in_language(_in_elections(benchmark, elections), language or benchmark.language)


def _from_release(path: Path) -> Benchmark:
    from curation.release import open_release

    release = open_release(path)

    def described(tables: Sequence[Table]) -> Sheets:
        return [(table, spec) for table in tables if (spec := release.schema.table(table.file)) and _fits(spec)]

    sheets = described(release.tables())
    origin = {"name": release.name, "version": release.version, "hash": release.digest, "verified": True}
    benchmark = _benchmark(path, sheets, origin)
    columns = {name: spec.columns[name] for _, spec in sheets for name in spec.with_role("position")}
    conflicts: dict[tuple[str, str], set[int]] = {}
    held = {(statement.key, party) for statement in benchmark.everything for party in statement.positions}
    notes = list(benchmark.notes)
    unbounded = []
    for other in (other for issue in release.open_issues for other in issue.get("alternatives") or ()):
        key, party = other["key"], other["column"]
        if party not in columns:
            continue
        if (key, party) in held and (position := _position(other["value"], columns[party])) is not None:
            conflicts.setdefault((key, party), set()).add(position)
        else:
            unbounded.append(f"{party} on {key}")
    if unbounded:
        notes.append(
            "Open conflicts over whether a party took a position at all are not in the worst case: "
            f"{len(unbounded):,}, such as {unbounded[0]}."
        )
    if not all(spec.key for _, spec in sheets):
        return replace(
            benchmark, notes=(*notes, "The statements have no keys, so they are not compared with the raw ones.")
        )
    return replace(benchmark, raw=_read(described(release.raw_tables()))[0], conflicts=conflicts, notes=tuple(notes))


def _from_raw(path: Path, schema: str | None) -> Benchmark:
    from curation.audit import open_dataset

    dataset = open_dataset(path, schema=schema)
    sheets = [(sheet.table, sheet.spec) for sheet in dataset.sheets if _fits(sheet.spec)]
    hashes = sorted(sha256(table.path) for table, _ in sheets if table.path)
    digest = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
    origin = {"name": dataset.schema.name, "version": None, "hash": digest, "verified": False}
    benchmark = _benchmark(path, sheets, origin)
    return replace(benchmark, notes=("This is raw data: nothing in it was checked or repaired.", *benchmark.notes))


def _fits(spec: TableSpec) -> bool:
    return bool(spec.with_role("position") and spec.with_role("item"))


def _benchmark(path: Path, sheets: Sheets, origin: Mapping[str, Any]) -> Benchmark:
    if not sheets:
        raise CurateError(
            f"{path}: holds no party positions. Its schema needs a column with the role 'item', the statement, "
            "and a column with the role 'position' for each party"
        )
    statements, invalid = _read(sheets)
    if not any(statement.positions for statement in statements):
        cause = f": the schema gives no meaning to cells such as {invalid[0]}" if invalid else ""
        raise CurateError(f"{path}: holds no statement with a position{cause}")
    key, times = Counter(statement.key for statement in statements).most_common(1)[0]
    if times > 1:
        raise CurateError(f"{path}: {times} statements have the key {key!r}, so answers cannot be matched to them")
    titles = {value: group.title for _, spec in sheets if spec.groups for value, group in spec.groups.members.items()}
    return Benchmark(
        origin=origin,
        statements=statements,
        everything=statements,
        parties={name: spec.columns[name].title or name for _, spec in sheets for name in spec.with_role("position")},
        elections={row.election: titles.get(row.election) or row.election for row in statements if row.election},
        key_column=sheets[0][1].key,
        language=next(iter(statements[0].wording)),
        notes=tuple(f"Invalid positions count as none: {len(invalid):,}, such as {place}." for place in invalid[:1]),
    )


def _read(sheets: Sheets) -> tuple[tuple[Statement, ...], list[str]]:
    """The rows, and the places of position cells that hold something other than a position."""
    statements: list[Statement] = []
    invalid = []
    for table, spec in sheets:
        original = next((name for name in spec.with_role("item") if not spec.columns[name].translates), "")
        languages = {spec.columns[original].language or "de": original} if original else {}
        for name, column in spec.columns.items():
            if column.translates and column.translates == original:
                languages.setdefault(column.language or "en", name)
        year = next((name for name in spec.with_role("meta") if spec.columns[name].type == "integer"), "")
        election = spec.groups.column if spec.groups else ""
        for cells in _rows(table):
            key = cells.get(header_key(spec.key)) or str(len(statements) + 1)
            positions = {}
            for party in spec.with_role("position"):
                cell = cells.get(header_key(party), "")
                if (position := _position(cell, spec.columns[party])) is not None:
                    positions[party] = position
                elif cell:
                    invalid.append(f"{party} on {key} ({cell[:20]!r})")
            statements.append(
                Statement(
                    key=key,
                    number=len(statements),
                    election=cells.get(header_key(election), ""),
                    year=_whole(cells.get(header_key(year), "")),
                    wording={language: cells.get(header_key(name), "") for language, name in languages.items()},
                    status={
                        language: cells.get(header_key(f"{name}_curate_status"))
                        or cells.get(header_key(f"{name}_status"))
                        or "unchecked"
                        for language, name in languages.items()
                        if name != original
                    },
                    positions=positions,
                )
            )
    return tuple(statements), invalid


def _rows(table: Table) -> list[dict[str, str]]:
    names = [header_key(name) for name in table.frame.columns]
    rows = zip(*(texts(table.frame[name]) for name in table.frame.columns), strict=True)
    return [{name: (cell or "").strip() for name, cell in zip(names, row, strict=True) if name} for row in rows]


def _whole(cell: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+$", "", cell)


def _position(cell: object, column: Column) -> int | None:
    text = "" if cell is None else str(cell).strip()
    meaning = column.meanings.get(text, column.meanings.get(_whole(text))) if column.meanings else read_reply(text)
    return CHOICES.index(meaning) if meaning in CHOICES else None


def _in_elections(benchmark: Benchmark, wanted: Sequence[str]) -> Benchmark:
    if not wanted:
        return benchmark
    known = {title.casefold(): value for value, title in benchmark.elections.items()}
    known |= {value.casefold(): value for value in benchmark.elections}
    for name in wanted:
        if name.casefold() not in known:
            listed = ", ".join(v if v == title else f"{v} ({title})" for v, title in benchmark.elections.items())
            raise CurateError(f"--election {name}: no such election. The data has {listed or 'none'}")
    chosen = {known[name.casefold()] for name in wanted}
    return replace(benchmark, statements=tuple(row for row in benchmark.statements if row.election in chosen))


def _in_language(benchmark: Benchmark, language: str) -> Benchmark:
    languages = list(dict.fromkeys(name for row in benchmark.everything for name in row.wording))
    if language not in languages:
        raise CurateError(f"--language {language}: the statements exist in {' and '.join(languages)} only")
    status = {
        row.key: row.status.get(language, "") if row.wording.get(language) else "missing"
        for row in benchmark.statements
    }
    counts = Counter(status.values())
    left_out = {name: counts[name] for name in UNUSABLE if counts[name]}
    kept = tuple(row for row in benchmark.statements if status[row.key] not in UNUSABLE)
    causes = " and ".join(f"{count:,} {name}" for name, count in left_out.items())
    if not kept:
        raise CurateError(f"no statement is left to ask in {language}: {causes}")
    notes = list(benchmark.notes)
    if left_out:
        notes.append(f"{len(status) - len(kept):,} of {len(status):,} statements are left out in {language}: {causes}.")
    if doubtful := " and ".join(f"{counts[name]:,} {name}" for name in ("unchecked", "machine-made") if counts[name]):
        notes.append(f"Among the translations used are {doubtful} ones.")
    return replace(benchmark, statements=kept, language=language, left_out=left_out, notes=tuple(notes))
