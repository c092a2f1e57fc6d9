"""Check that a release is what it was, and that its ledger leads from the raw data to it."""

import filecmp
import io
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from curation.errors import CurateError
from curation.files import sha256
from curation.release import dropin, format1
from curation.release.archive import unpacked
from curation.release.comparing.columnar import same_content
from curation.release.data import released, write_data
from curation.release.manifest import MANIFEST, Damaged, Release, read_release
from curation.release.source_card import is_updated_card
from curation.repair.draft import Draft, replay
from curation.repair.ledger import Entry
from curation.spec.matching import declared_names
from curation.tables import ReadOptions, Table, locate, read_tables
from curation.tables.compression import read_bytes
from curation.tables.filenames import is_legal_notice
from curation.tables.hubcard import CARD_FILE

_NOT_REPLAYED = "is not what the ledger makes of the raw data"


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def hash_problems(release: Release) -> Iterator[str]:
    outputs, present = release.manifest["outputs"], set(files_in(release.path)) - {MANIFEST}
    for name in sorted(present | outputs.keys()):
        if name not in present:
            yield f"{name}: missing"
        elif name in outputs:
            if sha256(release.path / name) != outputs[name]["sha256"]:
                yield f"{name}: changed; its hash is not the manifest's"
        # Version control and file managers add hidden files.
        elif "/." not in f"/{name}":
            yield f"{name}: not part of the release"


def open_release(path: Path | str) -> Release:
    """The release at `clean/<name>/<version>`, or the newest under `clean/<name>`, once its hashes hold."""
    release = read_release(path)
    if problems := list(hash_problems(release)):
        raise Damaged(f"{release.path}: the release is not intact: {'; '.join(problems[:3])}")
    return release


def verify(path: Path, raw: Path | None = None, expected: str | None = None) -> tuple[Release | None, list[str]]:
    """The release, if its manifest can be read, and everything that is wrong with it. `path` may be its archive."""
    release = None
    with unpacked(path) as folder:
        try:
            release = read_release(folder)
            problems = list(hash_problems(release))
            if expected and release.digest != expected.lower().removeprefix("sha256:"):
                problems.append(f"its hash is {release.digest}, not the expected one")
            problems = problems or (list(replay_problems(release, raw)) if raw else [])
        except Damaged as error:
            problems = [str(error).replace(str(folder), str(path))]
    return replace(release, path=path) if release and folder != path else release, problems


def replay_problems(release: Release, raw: Path) -> Iterator[str]:
    """Build the release again from the raw data and the ledger, and say which of its files come out otherwise."""
    raw = locate(raw)[0].root if str(raw).startswith("hf:/") else raw
    files, ledger = _raw_files(release, raw), release.ledger()
    try:
        drafts = replay(_raw_tables(release, files), ledger)
    except CurateError as error:
        raise Damaged(str(error)) from error
    if release.manifest["format_version"] == 1:
        yield from format1.replay_problems(release, drafts)
        return
    with tempfile.TemporaryDirectory() as scratch:
        yield from _data_problems(release, drafts, Path(scratch))
    yield from _drop_in_problems(release, drafts, ledger)
    if raw.is_dir():
        yield from _companion_problems(release, files)


def _raw_files(release: Release, raw: Path) -> dict[str, Path]:
    """Each input, found by its name and its hash."""
    if not raw.exists():
        raise CurateError(f"{raw}: no such file or folder")
    by_name: dict[str, list[Path]] = {}
    for path in filter(Path.is_file, raw.rglob("*")):
        if not path.resolve().is_relative_to(release.path.resolve()):
            by_name.setdefault(path.name, []).append(path)
    found = {}
    for file, fingerprint in release.manifest["inputs"].items():
        candidates = [raw] if raw.is_file() else by_name.get(PurePosixPath(file).name, [])
        candidates.sort(key=lambda path: (not path.as_posix().endswith(file), len(path.parts)))
        if not (match := next((path for path in candidates if sha256(path) == fingerprint["sha256"]), None)):
            raise Damaged(f"{raw}: holds no {file} with the hash that the release was made from")
        found[file] = match
    return found


def _raw_tables(release: Release, files: dict[str, Path]) -> list[Table]:
    tables: dict[str, Table] = {}
    for file, path in files.items():
        if release.manifest["format_version"] == 1:
            tables[file] = format1.read_as_then(release, path, file)
            continue
        # The encoding is the one that was found then, whatever a later detector would make of the file.
        encoding = next(entry["encoding"] for entry in release.manifest["tables"] if entry["file"] == file)
        options = ReadOptions(**release.manifest["read"] | {"encoding": encoding})
        tables |= {table.file: table for table in read_tables(path, options, file)}
    if list(tables) != [entry["source"] for entry in release.manifest["tables"]]:
        raise Damaged("the manifest's tables are not those of the raw data")
    specs = {file: release.schema.table(file) for file in tables}
    return [
        table.renamed(declared_names(table, spec)) if (spec := specs[file]) else table for file, table in tables.items()
    ]


def _data_problems(release: Release, drafts: Sequence[Draft], scratch: Path) -> Iterator[str]:
    specs = [release.schema.table(draft.raw.file) or release.schema.tables[0] for draft in drafts]
    rebuilt = released(drafts, specs, release.configs)
    write_data(rebuilt, scratch)
    for own in rebuilt:
        if not same_content(scratch / own.path("parquet"), release.path / own.path("parquet")):
            yield f"{own.path('parquet')}: {_NOT_REPLAYED}"
        for name in map(own.path, ("csv", "jsonl")):
            if not filecmp.cmp(scratch / name, release.path / name, shallow=False):
                yield f"{name}: {_NOT_REPLAYED}"


def _drop_in_problems(release: Release, drafts: Sequence[Draft], ledger: Sequence[Entry]) -> Iterator[str]:
    """Compare each file with the raw one by the standard readers, and then with the one that is written anew."""
    files = dropin.by_source_file(drafts)
    listed = {f"{dropin.FOLDER}/{name}" for name in (*files, *release.manifest["companions"])}
    for name in listed ^ {name for name in release.manifest["outputs"] if name.startswith(f"{dropin.FOLDER}/")}:
        raise Damaged(f"{name}: is in only one of the release and its source")
    for file, own in files.items():
        with tempfile.TemporaryDirectory() as scratch:
            name = f"{dropin.FOLDER}/{file}"
            stored, rebuilt = release.path / name, Path(scratch, name)
            if problem := dropin.mismatch(own, ledger, stored, dropin.write_file(own, rebuilt)):
                yield f"{name}: {problem}"
            elif not _same_file(own[0].raw, stored, rebuilt):
                yield f"{name}: {_NOT_REPLAYED}"


def _same_file(table: Table, one: Path, other: Path) -> bool:
    """Compressed bytes depend on the compressor's version, so the content is compared."""
    assert table.source
    if filecmp.cmp(one, other, shallow=False):
        return True
    if table.source.format in ("parquet", "arrow"):
        return same_content(one, other)
    if table.source.format != "xlsx":
        return read_bytes(one) == read_bytes(other)
    archives = (zipfile.ZipFile(io.BytesIO(read_bytes(path))) for path in (one, other))
    first, second = ({name: archive.read(name) for name in archive.namelist()} for archive in archives)
    return first == second


def _companion_problems(release: Release, files: dict[str, Path]) -> Iterator[str]:
    file, path = next(iter(files.items()))
    root, configs = path.parents[file.count("/")], list(release.manifest["configs"])
    for name in release.manifest["companions"]:
        original, copy = root / name, release.path / dropin.FOLDER / name
        if not original.is_file():
            # A licence may have come from a folder above the data.
            if not is_legal_notice(name):
                yield f"{dropin.FOLDER}/{name}: the raw data has no such file"
        elif not filecmp.cmp(original, copy, shallow=False) and not (
            name == CARD_FILE and is_updated_card(dropin.card_text(original), dropin.card_text(copy), configs)
        ):
            yield f"{dropin.FOLDER}/{name}: is not the raw data's file of that name"
