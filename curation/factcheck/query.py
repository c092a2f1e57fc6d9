"""Read-only SQL over a release, so that a claim about the data is checked by running it."""

import csv
import io
import json
import re
import sqlite3
import threading
import time
from pathlib import Path

import pandas as pd

from curation.errors import CurateError
from curation.factcheck.records import ToolError

SECONDS = 5.0
MOST_ROWS = 30
_LONGEST_VALUE = 16 * 2**20
_MEMORY = 256 * 2**20
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


class ReleaseDatabase:
    """A copy in memory, so that no statement could reach the release even if it were allowed."""

    def __init__(self, folder: Path, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._turn = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        described: dict[str, str] = {}
        for file in sorted(folder.rglob("*.parquet")):
            name = re.sub(r"\W+", "_", str(file.relative_to(folder).with_suffix(""))).lower()
            name = "t_" + name if name[0].isdigit() else name
            while name in described:
                name += "_"
            frame = pd.read_parquet(file, dtype_backend="numpy_nullable")
            try:
                _flat(frame).to_sql(name, self._database, index=False)
            except (sqlite3.Error, pd.errors.DatabaseError, OverflowError) as error:
                raise CurateError(f"{file}: cannot be loaded for queries: {error}") from error
            columns = self._database.execute("SELECT name, type FROM pragma_table_info(?)", (name,))
            described[name] = ", ".join(f'"{column}" {kind}' for column, kind in columns)
        self.tables = "; ".join(f"{name}({columns})" for name, columns in described.items())
        # Sorts stay in memory, where they are bounded, and write no temporary file.
        pages, size = (self._database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size"))
        self._database.execute("PRAGMA temp_store = MEMORY")
        self._database.execute(f"PRAGMA hard_heap_limit = {_MEMORY + 3 * pages * size}")
        self._database.execute("PRAGMA query_only = ON")
        self._database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        self._database.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
        )

    def query(self, sql: str) -> str:
        """The result as CSV, cut to MOST_ROWS rows."""
        with self._turn:
            deadline = time.monotonic() + self._seconds
            self._database.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
            try:
                cursor = self._database.execute(sql)
                header, rows = cursor.description, cursor.fetchmany(MOST_ROWS + 1)
                cursor.close()
            except MemoryError as error:
                raise ToolError("the query needs too much memory") from error
            except (sqlite3.Error, ValueError) as error:
                if time.monotonic() > deadline:
                    raise ToolError(f"the query took more than {self._seconds:g} s") from error
                raise ToolError(f"{error}. Send one SELECT statement") from error
        if not header:
            raise ToolError("there is no SELECT statement")
        table = io.StringIO()
        cells = [["NULL" if cell is None else str(cell)[:300] for cell in row] for row in rows[:MOST_ROWS]]
        csv.writer(table, lineterminator="\n").writerows([[column[0] for column in header], *cells])
        ending = f"(more than {MOST_ROWS} rows; count them with COUNT)" if len(rows) > MOST_ROWS else ""
        return (table.getvalue() + (ending if rows else "(no rows)")).strip()


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Lists and objects as JSON text, which SQLite's json functions read."""
    for column in frame.columns[frame.dtypes == "object"]:
        lines = frame[[column]].to_json(orient="values", force_ascii=False)
        frame[column] = [None if cell is None else json.dumps(cell, ensure_ascii=False) for [cell] in json.loads(lines)]
    return frame
