"""Write a repaired dataset as the next version."""

import json
import os
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from curation import __version__
from curation.audit import Audit
from curation.errors import CurateError
from curation.release import dropin, guards
from curation.release import manifest as layout
from curation.release.card import card
from curation.release.configs import release_configs
from curation.release.croissant import croissant
from curation.release.data import Released, released, write_data
from curation.release.datapackage import data_package
from curation.release.description import Description
from curation.release.differences import differences, release_side, step
from curation.release.guards import Refused
from curation.release.licences import LICENCE_FILE
from curation.release.manifest import Release, digest_of, newest, parse_version
from curation.release.provenance import fingerprint, provenance
from curation.release.staging import move_into_place, staging
from curation.release.verifying import files_in, open_release
from curation.repair import Repair
from curation.repair.decisions import dump_decisions
from curation.repair.status import status_columns, with_statuses
from curation.report.formats import as_json
from curation.report.html import as_html
from curation.spec.model import Schema, TableSpec
from curation.spec.storage import dump_schema, folder_name
from curation.tables import ReadOptions
from curation.tables.filenames import is_licence, shown_name
from curation.tables.table import stem
from curation.text.phrases import count, listing

__all__ = ["Outcome", "Refused", "write_release"]
Hashes = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Outcome:
    release: Release
    is_new: bool
    step: str = ""

    @property
    def summary(self) -> str:
        release = self.release
        if not self.is_new:
            return f"Nothing changed since {release.path}; no new version was written."
        rows = count(sum(table["rows"] for table in release.manifest["tables"]), "row")
        step = f", a {self.step} step from {release.manifest['previous']}" if release.manifest["previous"] else ""
        entries = count(release.manifest["edits"], "ledger entry", "ledger entries")
        lines = [f"Released {release.path}: {rows}, {entries}{step}", f"sha256:{release.digest}"]
        if companions := release.manifest["companions"]:
            lines.append(f"Copied along with the data into {dropin.FOLDER}/: {listing(companions)}")
        unread = (entry["file"].replace("../", "") for entry in release.manifest["unread"])
        if left_out := [file for file in unread if file not in companions and "/." not in f"/{file}"]:
            lines.append(f"Not in the release: {listing(left_out)}")
        return "\n".join(lines)


def write_release(
    repair: Repair,
    out: Path,
    read: ReadOptions,
    version: str | None = None,
    *,
    name: str | None = None,
    allow_dropped_rows: bool = False,
    allow_lost_decisions: bool = False,
) -> Outcome:
    """Write `out/NAME/VERSION`, unless nothing has changed. Raises `Refused` where a curator must decide first."""
    if version and not parse_version(version):
        raise CurateError(f"--version: {version!r} is not of the form 1.2.3")
    repair.before.raise_if_crashed()
    repair.after.raise_if_crashed()
    guards.check_errors(repair)
    if not allow_dropped_rows:
        guards.check_dropped_rows(repair)
        guards.check_paired_files(repair)
    _check_file_names(repair)
    repair = with_statuses(repair)
    with staging(out) as folder:
        draft = _Unnumbered(repair, folder_name(name or repair.before.name), read, folder)
        home = out / draft.schema.name
        # If another run takes the version first, this one is judged again against that.
        while True:
            latest = newest(home)
            previous = open_release(latest) if latest else None
            if version and (home / version).exists():
                raise CurateError(f"{home / version}: this version exists, and a version is never overwritten")
            if previous and previous.manifest["content"] == draft.content:
                return Outcome(previous, is_new=False)
            if previous and not version:
                guards.check_same_dataset(repair, previous, draft.manifest["inputs"])
            if previous and not allow_lost_decisions:
                guards.check_decisions(repair, previous)
            size, number = _next_version(previous, Release(folder, draft.manifest))
            draft.describe(version or number, previous)
            if move_into_place(folder, home / (version or number)):
                return Outcome(layout.read_release(home / (version or number)), True, size)


def _check_file_names(repair: Repair) -> None:
    location = repair.before.dataset.location
    for path in (*location.files, *dropin.companions(location.unread).values()) if location else ():
        name = os.path.relpath(path, location.root if location else None)
        if shown_name(name) != name:
            raise CurateError(f"{shown_name(str(path))}: the file's name is not UTF-8; rename it to release it")


class _Unnumbered:
    """A release in its staging folder, with all the files that do not depend on its version number."""

    def __init__(self, repair: Repair, name: str, read: ReadOptions, folder: Path) -> None:
        self.repair, self.folder, self._hashes = repair, folder, Hashes()
        dataset, drafts = repair.before.dataset, [edited.draft for edited in repair.tables.values()]
        specs = _release_specs(repair)
        self.configs = release_configs([(sheet.table, sheet.spec) for sheet in dataset.sheets], dataset.location)
        dropin.write_tables(drafts, repair.ledger, folder)
        if dataset.location:
            dropin.write_companions(dataset.location, drafts, folder)
        self.tables = released(drafts, specs, self.configs)
        write_data(self.tables, folder)
        self.schema = _release_schema(repair, name, self.tables)
        self.manifest = provenance(repair, self.schema, self.tables, self.configs, read)
        companions = self.manifest["companions"]
        self.licences = [f"{dropin.FOLDER}/{file}" for file in companions if is_licence(file)]
        if self.licences:
            shutil.copyfile(folder / self.licences[0], folder / LICENCE_FILE)
        self._write(layout.LEDGER, "".join(entry.to_line() + "\n" for entry in repair.ledger))
        self._write(layout.DECISIONS, dump_decisions(repair.applied))
        self._write(layout.SCHEMA, dump_schema(self.schema))
        # Files that are left behind, such as a new report, are no reason for a new version.
        self.content = digest_of([self.manifest | {"unread": None}, self._hash_files()])
        self._write("audit.json", as_json(Audit((repair.before,))) + "\n")
        self._write("report.html", as_html([repair]))

    def describe(self, version: str, previous: Release | None) -> None:
        """Write the files that name the version."""
        now = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
        date = datetime.fromtimestamp(now, UTC).date().isoformat()
        release = Description(self.schema, version, date, self.tables, self.configs, self._hash_files(), self.licences)
        self._write("README.md", card(release, self.repair))
        self._write_json("croissant.json", croissant(release))
        self._write_json("datapackage.json", data_package(release))
        manifest = {name: value for name, value in self.manifest.items() if name != "open_issues"}
        manifest |= {"version": version, "previous": previous and previous.version, "content": self.content}
        manifest |= {"date": date, "curate": __version__, "outputs": self._hash_files()}
        manifest["open_issues"] = self.manifest["open_issues"]
        self._write_json(layout.MANIFEST, {"digest": digest_of(manifest)} | manifest)

    def _write(self, name: str, text: str) -> None:
        self._hashes.pop(name, None)
        (self.folder / name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="")

    def _write_json(self, name: str, document: object) -> None:
        self._write(name, json.dumps(document, indent=1, ensure_ascii=False) + "\n")

    def _hash_files(self) -> Hashes:
        names = [name for name in files_in(self.folder) if name != layout.MANIFEST]
        self._hashes = {name: self._hashes.get(name) or fingerprint(self.folder / name) for name in names}
        return dict(self._hashes)


def _release_specs(repair: Repair) -> list[TableSpec]:
    dataset = repair.after.dataset
    rows = {sheet: sum(shard.rows for shard in shards) for shards in dataset.shards for sheet in shards}
    return [
        replace(
            sheet.spec,
            columns=dict(sheet.spec.columns) | status_columns(repair.tables[sheet.file].sheet),
            rows=rows[sheet] if sheet.spec.rows is not None else None,
        )
        for sheet in dataset.sheets
    ]


def _release_schema(repair: Repair, name: str, tables: Sequence[Released]) -> Schema:
    """Each table is described under its source's name, and under its own where that is not the same but for format."""
    specs = []
    for own in tables:
        files: tuple[str, ...] = (own.table.file,)
        if own.name != stem(own.table.file).replace("/", "-"):
            files += (f"{own.name}.parquet",)
        specs.append(replace(own.spec, files=files))
    return replace(repair.after.dataset.schema, name=name, tables=tuple(specs), decisions=())


def _next_version(previous: Release | None, ours: Release) -> tuple[str, str]:
    if previous is None:
        return "first", "1.0.0"
    size = step(differences(release_side(previous), release_side(ours)))
    major, minor, patch = parse_version(previous.path.name) or (0, 0, 0)
    return size, {
        "major": f"{major + 1}.0.0",
        "minor": f"{major}.{minor + 1}.0",
        "patch": f"{major}.{minor}.{patch + 1}",
    }[size]
