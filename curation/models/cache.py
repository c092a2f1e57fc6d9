"""Cache a model's results on disk by the content of its input, so that a known input needs no model.

A cache is an SQLite file in `curation.files.cache_folder()`. If it is damaged or cannot be written, the results are
still computed and returned.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from curation import progress
from curation.files import cache_folder

Input = TypeVar("Input")
Row = Sequence[Any]
"""One result: a value for each column of the table after `key`."""

# SQLite before 3.32 takes at most 999 parameters in a statement.
_KEYS_PER_QUERY = 900
_LOCK_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class ResultCache:
    """The stored results of one kind of model."""

    file_name: str
    table: str
    definition: str
    """The SQL that follows the table's name in CREATE TABLE. The first column is `key BLOB PRIMARY KEY`."""
    results_per_write: int
    """New results are stored this many at a time, so an interrupted run loses no more than that."""

    def get_or_compute(
        self,
        keys: Mapping[Input, bytes],
        compute: Callable[[list[Input]], Iterable[Row]],
        length: Callable[[Input], int],
        activity: str,
    ) -> dict[Input, Row]:
        """Return the result for each input in `keys`. A key is a hash of the model's identity and the input.

        `compute` is called only with inputs that are not stored. They come in order of `length`, so that a batch needs
        little padding. `activity` labels the progress bar, as in "embedding {count:,} texts".
        """
        with closing(self._connect()) as database:
            stored = self._read(database, list(keys.values()))
            results = {given: stored[key] for given, key in keys.items() if key in stored}
            missing = sorted((given for given in keys if given not in results), key=length)
            starts = range(0, len(missing), self.results_per_write)
            for start in progress.track(starts, f"{activity.format(count=len(missing))}, batch"):
                batch = missing[start : start + self.results_per_write]
                results.update(zip(batch, compute(batch), strict=True))
                self._write(database, [(keys[given], *results[given]) for given in batch])
        return results

    def _connect(self) -> sqlite3.Connection:
        """Open the file, or an empty database in memory if the file cannot be used."""
        path = cache_folder() / self.file_name
        create_table = f"CREATE TABLE IF NOT EXISTS {self.table} {self.definition}"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS)
            database.execute(create_table)
        except (OSError, sqlite3.Error) as error:
            progress.note(f"{path} cannot be used as a cache ({error}). The work goes on without it.")
            database = sqlite3.connect(":memory:")
            database.execute(create_table)
        return database

    def _read(self, database: sqlite3.Connection, keys: list[bytes]) -> dict[bytes, Row]:
        stored: dict[bytes, Row] = {}
        with suppress(sqlite3.Error):  # what cannot be read is computed again
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                batch = keys[start : start + _KEYS_PER_QUERY]
                rows = database.execute(f"SELECT * FROM {self.table} WHERE key IN ({_parameters(batch)})", batch)
                stored.update((row[0], row[1:]) for row in rows)
        return stored

    def _write(self, database: sqlite3.Connection, rows: list[Row]) -> None:
        with suppress(sqlite3.Error), database:  # a full disk must not stop the run
            database.executemany(f"INSERT OR REPLACE INTO {self.table} VALUES ({_parameters(rows[0])})", rows)


def _parameters(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))
