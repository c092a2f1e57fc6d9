"""Write all the files of a release into its staging folder.

This takes two steps, because the version number follows from the data: `assemble` writes what does not depend on the
number, and `UnnumberedRelease.finish` writes the rest.
"""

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
from curation.release import dropin
from curation.release.card import dataset_card
from curation.release.card_history import Predecessor, history_lines
from curation.release.configs import release_configs
from curation.release.croissant import croissant
from curation.release.curators import earlier_curators
from curation.release.data import ReleasedTable, released_tables, write_data
from curation.release.datapackage import data_package
from curation.release.description import ReleaseDescription
from curation.release.licences import LICENCE_FILE
from curation.release.manifest import (
    AUDIT,
    DECISIONS,
    FileHash,
    Release,
    digest_of,
    files_in,
    hash_file,
)
from curation.release.provenance import provenance
from curation.release.row_ids import choose_row_id_columns, with_row_ids
from curation.repair import Repair
from curation.repair.decisions import dump_decisions
from curation.repair.status import status_columns
from curation.report.formats import as_json
from curation.report.html import as_html
from curation.spec.model import Schema, TableSpec
from curation.spec.storage import dump_schema
from curation.tables import ReadOptions
from curation.tables.filenames import is_licence
from curation.tables.hubcard import CARD_FILE, Config
from curation.tables.location import RELEASE_LEDGER, RELEASE_MANIFEST, RELEASE_SCHEMA
from curation.tables.table import stem


class HashedFolder:
    """A folder that remembers the hashes of its files, so that the large ones are hashed only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._hashes: dict[str, FileHash] = {}

    def write_text(self, name: str, text: str) -> None:
        self._hashes.pop(name, None)
        (self.path / name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="")

    def write_json(self, name: str, document: object) -> None:
        self.write_text(name, json.dumps(document, indent=1, ensure_ascii=False) + "\n")

    def hashes(self) -> dict[str, FileHash]:
        self._hashes = {name: self._hashes.get(name) or hash_file(self.path / name) for name in files_in(self.path)}
        return dict(self._hashes)


@dataclass(frozen=True)
class UnnumberedRelease:
    folder: HashedFolder
    repair: Repair
    schema: Schema
    tables: Sequence[ReleasedTable]
    configs: Sequence[Config]
    licence_files: Sequence[str]
    provenance: dict[str, Any]
    """The manifest so far."""
    content_digest: str
    """A hash of all that calls for a new version when it changes."""

    def as_release(self) -> Release:
        """A view of it that has tables and a schema, to compare with another release."""
        return Release(self.folder.path, self.provenance)

    def finish(self, version: str, predecessor: Predecessor | None) -> None:
        """Write the card, the metadata files and the manifest. This may be repeated with another version."""
        date = _release_date()
        previous_version = predecessor.release.version if predecessor else None
        description = ReleaseDescription(
            self.schema,
            version,
            date,
            self.tables,
            self.configs,
            self.folder.hashes(),
            self.licence_files,
            previous_version,
            earlier_curators(self.repair.before.dataset),
        )
        history = history_lines(predecessor, self.repair, self.schema, self.provenance) if predecessor else []
        self.folder.write_text(CARD_FILE, dataset_card(description, self.repair, history))
        self.folder.write_json("croissant.json", croissant(description))
        self.folder.write_json("datapackage.json", data_package(description))
        manifest = self.provenance | {
            "version": version,
            "previous": previous_version,
            "content": self.content_digest,
            "date": date,
            "curate": __version__,
            "outputs": self.folder.hashes(),
        }
        manifest["open_issues"] = manifest.pop("open_issues")  # it can be long, and so goes to the end
        self.folder.write_json(RELEASE_MANIFEST, {"digest": digest_of(manifest)} | manifest)


def assemble(repair: Repair, name: str, curators: tuple[str, ...], read: ReadOptions, path: Path) -> UnnumberedRelease:
    """Write the data, the ledger, the decisions, the schema and the audit into the empty folder at `path`."""
    dataset, drafts = repair.before.dataset, [table.draft for table in repair.tables.values()]
    configs = release_configs(dataset)
    dropin.write_tables(drafts, repair.ledger, path)
    if dataset.location:
        dropin.write_companions(dataset.location, drafts, path)
    tables = released_tables(drafts, _repaired_specs(repair), configs)
    tables = with_row_ids(tables, drafts, repair.ledger, choose_row_id_columns(tables, configs))
    write_data(tables, path)

    licence_files = [f"{dropin.FOLDER}/{file}" for file in dropin.companions(dataset.unread) if is_licence(file)]
    if licence_files:
        shutil.copyfile(path / licence_files[0], path / LICENCE_FILE)
    folder, schema = HashedFolder(path), _release_schema(repair, name, curators, tables)
    folder.write_text(RELEASE_LEDGER, "".join(entry.to_line() + "\n" for entry in repair.ledger))
    folder.write_text(DECISIONS, dump_decisions(repair.applied))
    folder.write_text(RELEASE_SCHEMA, dump_schema(schema))

    manifest = provenance(repair, schema, tables, configs, read)
    # Neither a new unread file beside the source, such as a report, nor the two files below call for a new version.
    content_digest = digest_of([manifest | {"unread": None}, folder.hashes()])
    folder.write_text(AUDIT, as_json(Audit((repair.before,))) + "\n")
    folder.write_text("report.html", as_html([repair]))
    return UnnumberedRelease(folder, repair, schema, tables, configs, licence_files, manifest, content_digest)


def _release_date() -> str:
    """Today, or the day of `SOURCE_DATE_EPOCH`, which reproducible builds set."""
    seconds = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def _repaired_specs(repair: Repair) -> list[TableSpec]:
    """Each table's schema, with its status columns. A declared number of rows is brought up to date."""
    dataset = repair.after.dataset
    rows_in_all_shards = {sheet: sum(shard.rows for shard in shards) for shards in dataset.shards for sheet in shards}
    return [
        replace(
            sheet.spec,
            columns=dict(sheet.spec.columns) | status_columns(repair.tables[sheet.file].sheet),
            rows=None if sheet.spec.rows is None else rows_in_all_shards[sheet],
        )
        for sheet in dataset.sheets
    ]


def _release_schema(repair: Repair, name: str, curators: tuple[str, ...], tables: Sequence[ReleasedTable]) -> Schema:
    """The schema for `schema.toml`. It keeps the `[rules.NAME]` tables; decisions have a file of their own."""
    specs = []
    for table in tables:
        files = [table.source_name]
        # A table that was renamed for `data/` must be recognised under that name too.
        if table.name != stem(table.source_name).replace("/", "-"):
            files.append(f"{table.name}.parquet")
        specs.append(replace(table.spec, files=tuple(files)))
    return replace(repair.after.dataset.schema, name=name, curators=curators, tables=tuple(specs), decisions=())
