"""A finding's cells, named as decisions name them: by the raw row, whatever was repaired since."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curation.audit.identity import digest, identities, stored_row_digests
from curation.dataset import Sheet
from curation.findings import Edit, Finding
from curation.repair.ledger import Draft
from curation.spec.model import Action, Decision


def ticket(rule: str, file: str, name: str, column: str, seen: str) -> str:
    """Names a spot in a review sheet. The letter keeps a spreadsheet from reading it as a number."""
    return "t" + digest(rule, file, name, column, seen)


@dataclass(frozen=True, slots=True)
class Spot:
    finding: Finding
    file: str
    row: int
    """The row's id in its draft; 0 where the finding is about no row that exists."""
    name: str
    column: str
    seen: str
    edit: Edit | None

    @property
    def ticket(self) -> str:
        return ticket(self.finding.rule, self.file, self.name, self.column, self.seen)

    @property
    def title(self) -> str:
        """The row as people name it: by its key, or by its number where it has none."""
        return f"{self.file} row {self.row}" if self.name.startswith("row:") else self.name

    def decided(self, action: Action, reason: str, value: str | None = None, origin: str = "") -> Decision:
        return Decision(self.finding.rule, self.name, self.seen, action, reason, self.column, self.file, value, origin)


class Bench:
    """One table on the workbench: its raw sheet, its draft, and the names of its rows."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.draft = Draft(sheet.table)
        self.restored: dict[int, str] = {}
        self.ids = self.draft.row_ids()
        """The id of each row of the table that was last audited."""
        self._numbered: tuple[np.ndarray, dict[int, int]] | None = None

    @cached_property
    def _names(self) -> list[str]:
        return identities(self.sheet.whole, np.arange(1, self.sheet.rows + 1))["name"].tolist()

    @cached_property
    def _row_digests(self) -> list[str]:
        return stored_row_digests(self.sheet.table, np.arange(1, self.sheet.rows + 1))

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self._names, 1):
            rows.setdefault(name, []).append(row)
        return rows

    def name(self, row: int) -> str:
        return self._names[row - 1] if row > 0 else self.restored[row]

    def key(self, row: int) -> str | None:
        return None if self.sheet.whole.keys is None or self.name(row).startswith("row:") else self.name(row)

    def released_row(self, row: int) -> int | None:
        """A row's number in the repaired table, or None if it was dropped."""
        if self._numbered is None or self._numbered[0] is not self.ids:
            self._numbered = (self.ids, {own: number for number, own in enumerate(self.ids.tolist(), 1)})
        return self._numbered[1].get(row)

    def rows_named(self, name: str) -> list[int]:
        return self._rows.get(name) or [row for row, own in self.restored.items() if own == name]

    def seen(self, row: int, column: str) -> str:
        """A hash of the raw cell, or of the whole raw row. An empty cell and a null are one."""
        if not column and row > 0 and self.sheet.table.opaque:
            # Hashing binary cells is slow, and the name of a row without a key is this same hash.
            return self._row_digests[row - 1] if self.key(row) else self.name(row).removeprefix("row:")
        names = [column] if column else sorted(self.sheet.columns) if row > 0 else [""]
        return digest(*(self.draft.raw_value(row, name) or "" for name in names))


def spots(benches: dict[str, Bench], finding: Finding) -> Iterator[Spot]:
    if not len(finding.cells):
        yield Spot(finding, finding.file, 0, "", "", digest(finding.kind), None)
        return
    edits, cells = list(finding.edits()), finding.cells
    for at, (file, row, key, column) in enumerate(
        zip(cells.files, cells.rows.tolist(), cells.keys, cells.columns, strict=True)
    ):
        bench = benches[file]
        own = int(bench.ids[row - 1]) if row else 0
        name = bench.name(own) if own else key or ""
        yield Spot(finding, file, own, name, column or "", bench.seen(own, column or ""), edits[at] if edits else None)
