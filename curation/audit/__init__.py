"""Open datasets and run the rules on them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from curation.audit.result import Audit, Check, DatasetAudit
from curation.audit.running import audit_dataset, chosen_rules
from curation.dataset import Dataset
from curation.dataset.opening import Opening, from_tables, read_dataset
from curation.errors import CurateError
from curation.reference import is_reference
from curation.spec.model import Schema
from curation.tables import Location, ReadOptions, from_frame, locate
from curation.tables.folders import with_distinct_names
from curation.text.encoder import Encoder

__all__ = ["Audit", "Check", "DatasetAudit", "audit_dataset", "open_dataset", "validate"]
Source: TypeAlias = str | Path | pd.DataFrame


def locations(paths: Iterable[str | Path], reference: str | Path | None = None) -> list[Location]:
    """The datasets at these paths. Files that are named together and share a folder are one dataset."""
    found: list[Location] = []
    loose: dict[Path, int] = {}
    aside = Path(reference).resolve() if reference else None
    named = list(dict.fromkeys(paths))

    def is_aside(inner: Path) -> bool:
        return is_reference(inner) or (inner.resolve() == aside and inner not in map(Path, named))

    for path in named:
        for location in locate(path, is_aside):
            if location.files == (Path(path),) and (at := loose.setdefault(location.root, len(found))) < len(found):
                found[at] = replace(found[at], name=location.root.resolve().name, files=(*found[at].files, Path(path)))
            else:
                found.append(location)
    if sum(len(location.files) for location in found) > 1:
        found = [replace(location, is_one_file=False) for location in found]
    return with_distinct_names(found)


def open_dataset(
    path: str | Path,
    schema: str | Path | Schema | None = None,
    no_schema: bool = False,
    reference: str | Path | None = None,
    read: ReadOptions | None = None,
) -> Dataset:
    """The one dataset at a path, under its schema."""
    found = locations([path], reference)
    if len(found) > 1:
        config = f"{path}/{found[0].configs[0].name}" if str(path).startswith("hf:") else ""
        raise CurateError(f"{path}: holds {len(found)} datasets; name one, such as {config or found[0].root}")
    dataset = read_dataset(found[0], Opening(schema, no_schema, reference, read=read or ReadOptions()))
    for unread in dataset.unread:
        if unread.failed:
            raise CurateError(f"{found[0].root / unread.file}: {unread.reason}")
    return dataset


def validate(
    source: Source | Iterable[str | Path],
    *,
    schema: str | Path | Schema | None = None,
    no_schema: bool = False,
    reference: str | Path | None = None,
    trust_reference: bool = False,
    models: bool = True,
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    against: str | Path | Iterable[str | Path] = (),
    engine: str = "pandera",
    scheduler: str | None = None,
    read: ReadOptions | None = None,
) -> Audit:
    """Audit a file, a folder, several of them, or a DataFrame. The arguments are those of `curate validate`."""
    if engine not in ("pandera", "gx"):
        raise CurateError(f"{engine!r} is not an engine; choose pandera or gx")
    rules = chosen_rules(select, ignore)
    opening = Opening(schema, no_schema, reference, trust_reference, read or ReadOptions())
    corpora = tuple(map(str, [against] if isinstance(against, str | Path) else against))
    for corpus in corpora:
        if not corpus.startswith("hf:") and not Path(corpus).exists():
            raise CurateError(f"{corpus}: no such corpus")
    encoder = Encoder() if models else None
    with ExitStack() as stack:
        audits = []
        for dataset in _datasets(source, opening, scheduler, stack):
            dataset.encoder, dataset.corpora, dataset.validator = encoder, corpora, engine
            audits.append(audit_dataset(dataset, rules))
            dataset.forget()
    return Audit(tuple(audits))


def _datasets(
    source: Source | Iterable[str | Path], opening: Opening, scheduler: str | None, stack: ExitStack
) -> Iterator[Dataset]:
    if isinstance(source, pd.DataFrame):
        if scheduler:
            raise CurateError("a scheduler works on files that its workers can read, not on a DataFrame")
        yield from_tables("dataframe", [from_frame(source)], opening)
        return
    found = locations([source] if isinstance(source, str | Path) else source, opening.reference)
    if scheduler:
        from curation.dataset.cluster import connected, spread_dataset

        engine = stack.enter_context(connected(scheduler))
        yield from (spread_dataset(location, opening, engine) for location in found)
    else:
        yield from (read_dataset(location, opening) for location in found)
