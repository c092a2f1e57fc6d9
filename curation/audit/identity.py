"""Give findings their keys and fingerprints, which do not depend on the order of rows."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from curation.dataset import Dataset, Part
from curation.findings import ABSENT, Cells, Finding
from curation.spec.matching import row_keys
from curation.tables import Table, texts
from curation.tables.base64_view import base64_frames
from curation.tables.table import stem

KEYLESS = "row:"
"""A row without a key is named by this, followed by a hash of its content."""


def digest(*values: str | None) -> str:
    """A short hash that is stored in baselines and decisions, so its recipe must never change."""
    joined = "\x1f".join("\x00" if value is None else value for value in values)
    return hashlib.sha256(joined.encode(errors="backslashreplace")).hexdigest()[:16]


def row_digests(frame: pd.DataFrame) -> list[str]:
    columns = [texts(frame[name].fillna("")) for name in sorted(frame)]
    return [digest(*cells) for cells in zip(*columns, strict=True)] if columns else [digest()] * len(frame)


def stored_row_digests(table: Table, rows: np.ndarray) -> list[str]:
    """A binary cell counts by its base64 text, which is what stored baselines and decisions were hashed from."""
    if not table.opaque or not table.source:
        return row_digests(table.frame.loc[rows])
    digests: dict[int, str] = {}
    for frame in base64_frames(table, rows):
        digests.update(zip(frame.index.tolist(), row_digests(frame), strict=True))
    return [digests[row] for row in rows.tolist()]


def identities(part: Part, rows: np.ndarray) -> pd.DataFrame:
    """Each row's `key`, and the `name` that it goes by: its key, or else a hash of its content."""
    frame = part.table.frame
    keyed = [name for name in frame if name in (part.spec.key, part.spec.groups and part.spec.groups.column)]
    found = row_keys(frame[keyed].loc[rows], part.spec)
    keys = np.array(texts(found) if found is not None else [None] * len(rows), object)
    names, nameless = keys.copy(), pd.isna(keys)
    if nameless.any():
        broken = {record.row: digest(record.text) for record in part.table.malformed}
        hashes = zip(rows[nameless].tolist(), stored_row_digests(part.table, rows[nameless]), strict=True)
        names[nameless] = [f"{KEYLESS}{broken.get(row, own)}" for row, own in hashes]
    return pd.DataFrame({"key": keys, "name": names}, index=rows, dtype=object)


def _named(dataset: Dataset, cells: Cells) -> Cells:
    keys, names = cells.keys.copy(), cells.keys.copy()
    for file, own in pd.Series(cells.files, dtype=object).groupby(cells.files).indices.items():
        own = own[cells.rows[own] != ABSENT]
        if len(own) and file in dataset.by_file:
            found = dataset.by_file[file].gather(identities, cells.rows[own]).loc[cells.rows[own]]
            keys[own], names[own] = found["key"].to_numpy(), found["name"].to_numpy()
    return replace(cells, keys=keys, names=names)


def marks(dataset: Dataset, finding: Finding, cells: Iterable[Cells] = ()) -> list[str]:
    """One line for each cell of a finding, which stays the same when rows move or a lone file is renamed."""
    tables = dataset.shared(_table_names, dataset)
    found = [
        f"{tables.get(file, file)}\x1e{name}\x1e{column}"
        for own in cells or (finding.cells, finding.related)
        for file, name, column in zip(own.files, own.names, own.columns, strict=True)
    ]
    return found or [tables.get(finding.file, finding.file)]


def _table_names(dataset: Dataset) -> dict[str, str]:
    """The table of a lone file has no name in a hash. Further sheets of its workbook do not change that."""
    files = {sheet.sample.source_file for sheet in dataset.sheets}
    return {file: "" if files == {file} else stem(file) for file in dataset.by_file}


def with_identities(dataset: Dataset, findings: Sequence[Finding]) -> list[Finding]:
    pieces = [cells for finding in findings for cells in (finding.cells, finding.related)]
    named = _named(dataset, Cells.join([piece for piece in pieces if len(piece)]))
    edges = np.cumsum([0, *map(len, pieces)]).tolist()
    seen: Counter[str] = Counter()
    result = []
    for at, finding in enumerate(findings):
        start, middle, end = edges[2 * at : 2 * at + 3]
        cells, related = named[start:middle], named[middle:end]
        # Both sides count, since reordering can swap which of two repeats comes first.
        fingerprint = digest(finding.rule, finding.kind, *sorted(marks(dataset, finding, (cells, related))))
        seen[fingerprint] += 1
        if seen[fingerprint] > 1:
            fingerprint = digest(fingerprint, str(seen[fingerprint]))
        file = finding.file or (cells.files[0] if len(cells) else "")
        result.append(replace(finding, cells=cells, related=related, fingerprint=fingerprint, file=file))
    return result
