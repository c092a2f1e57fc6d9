"""`drop-in/`: the repaired data under the source's own file names, in the source's own format."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import yaml

from curation.errors import CurateError
from curation.release.comparing import Expected, first_mismatch
from curation.repair.ledger import Draft, Entry
from curation.spec.matching import split_named
from curation.tables import Location, Unread
from curation.tables.hubcard import CARD_FILE, DEFAULT_CONFIG, FRONT_MATTER
from curation.tables.patching import Place, write_patched

FOLDER = "drop-in"


def by_source_file(drafts: Iterable[Draft]) -> dict[str, list[Draft]]:
    """The tables of each file; only a workbook has several."""
    files: dict[str, list[Draft]] = {}
    for draft in drafts:
        if draft.raw.source:
            files.setdefault(draft.raw.source_file, []).append(draft)
    return files


def write_file(drafts: Sequence[Draft], target: Path) -> list[Place]:
    """Write one file with the ledger's changes to its own columns, and return where they were made."""
    assert drafts[0].raw.source
    tables = [(draft.raw, draft.changes().within(draft.raw.frame.columns)) for draft in drafts]
    return write_patched(drafts[0].raw.source, tables, target)


def mismatch(drafts: Sequence[Draft], ledger: Iterable[Entry], copy: Path, places: Sequence[Place]) -> str:
    """How a file in `drop-in/` is not its source plus the ledger, or "" if it is."""
    first = drafts[0].raw
    assert first.source
    expected = Expected(ledger, {draft.raw.file: set(draft.raw.frame) for draft in drafts})
    return first_mismatch(first.source, copy, first.delimiter, places, expected)


def write_tables(drafts: Sequence[Draft], ledger: Sequence[Entry], folder: Path) -> None:
    """Write every file, and check each as `verify` will, so that no release is made that would fail it."""
    for file, own in by_source_file(drafts).items():
        target = folder / FOLDER / file
        if problem := mismatch(own, ledger, target, write_file(own, target)):
            raise CurateError(
                f"{file}: cannot be released, since its copy is not the source plus the ledger: {problem}"
            )


def companions(unread: Sequence[Unread]) -> dict[str, Path]:
    """The files that go along with the data, by their names in `drop-in/`. The nearest licence wins a name."""
    found: dict[str, Path] = {}
    for own in sorted(unread, key=lambda own: own.file.count("../")):
        if own.path:
            found.setdefault(re.sub(r"^(\.\./)+", "", own.file), own.path)
    return found


def write_companions(location: Location, drafts: Sequence[Draft], folder: Path) -> None:
    for name, path in companions(location.unread).items():
        target = folder / FOLDER / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
        if name == CARD_FILE and location.configs:
            text = target.read_bytes().decode(errors="surrogateescape")
            target.write_bytes(_with_row_counts(text, location, drafts).encode(errors="surrogateescape"))


def differ_in_row_counts_only(one: Path, other: Path) -> bool:
    first, second = (re.sub(rb"(num_examples\W+)\d+", rb"\1", path.read_bytes()) for path in (one, other))
    return first == second


def _with_row_counts(card: str, location: Location, drafts: Sequence[Draft]) -> str:
    """Correct the card's `num_examples`: `datasets` refuses to load a split that has another number of rows."""
    gained = {draft.raw.file: len(draft.row_ids()) - len(draft.raw.frame) for draft in drafts}
    changes: dict[tuple[str, str], int] = {}
    for config in location.configs:
        for split, files in config.splits.items():
            for file in files:
                named = "" if config.lists_files else split_named(file)
                place = (config.name, split or {"dev": "validation", "eval": "test"}.get(named, named) or "train")
                changes[place] = changes.get(place, 0) + gained.get(file, 0)
    front = FRONT_MATTER.match(card)
    if not front or not any(changes.values()):
        return card
    for config_name, split, node in reversed(list(_row_counts(yaml.compose(front[1], yaml.SafeLoader)))):
        start, end = (front.start(1) + mark.index for mark in (node.start_mark, node.end_mark))
        card = f"{card[:start]}{int(node.value) + changes.get((config_name, split), 0)}{card[end:]}"
    return card


def _row_counts(document: yaml.Node | None) -> Iterator[tuple[str, str, yaml.Node]]:
    """Each `num_examples` under `dataset_info`, with the names of its config and its split."""

    def mappings(node: yaml.Node | None) -> Iterator[dict[str, yaml.Node]]:
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if isinstance(item, yaml.MappingNode):
                yield {key.value: value for key, value in item.value}

    for info in mappings(next(mappings(document)).get("dataset_info")):
        config = info["config_name"].value if "config_name" in info else DEFAULT_CONFIG
        for split in mappings(info.get("splits")):
            if "name" in split and "num_examples" in split and str(split["num_examples"].value).isdecimal():
                yield config, split["name"].value, split["num_examples"]
