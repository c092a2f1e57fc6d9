"""The engine for a Dask cluster. A part is a recipe, read anew by each task, so that no worker holds the data."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.engine import Emit, Reduce, stacked
from curation.dataset.model import SAMPLE_ROWS, Dataset, Sheet
from curation.dataset.opening import Opening, attach_reference, describe, read_each
from curation.dataset.part import Part
from curation.errors import ClusterError, CurateError, require
from curation.spec.model import TableSpec
from curation.tables import TEXT, Location, Malformed, Table
from curation.tables.delimited import without_padding
from curation.tables.records import joined
from curation.tables.slices import Slice, cut

T = TypeVar("T")
Census = tuple[int, int, list[str], tuple[Malformed, ...]]
"""A slice's number of rows, its number of lines, its columns and its broken records."""


@dataclass(frozen=True)
class Recipe:
    piece: Slice
    file: str
    columns: tuple[str, ...]
    rows_before: int
    lines_before: int
    names: Mapping[str, str]
    spec: TableSpec
    sheet: int

    def part(self) -> Part:
        table = _conformed(self.piece.read()[0], self.file, self.columns)
        return Part(table.shifted(self.rows_before, self.lines_before).renamed(self.names), self.spec, self.sheet)


def _conformed(table: Table, file: str, columns: Sequence[str]) -> Table:
    return replace(table, file=file, frame=table.frame.reindex(columns=list(columns)).astype(TEXT))


def _on_part(function: Callable[[Part], T], recipe: Recipe) -> T:
    return function(recipe.part())


def _emitted(emit: Emit, recipe: Recipe) -> pd.DataFrame:
    return emit(recipe.part()).reset_index(drop=True)


def _form(emit: Emit, recipe: Recipe) -> pd.DataFrame:
    return _emitted(emit, recipe).iloc[:0]


def _census(piece: Slice) -> Census:
    table, lines = piece.read()
    return len(table.frame), lines, list(without_padding(table).frame), table.malformed


class Cluster:
    def __init__(self, client: Any, name: str) -> None:
        self.client, self.name = client, name

    def run(self, function: Callable[[Any], T], values: Sequence[Any]) -> list[T]:
        with self._reporting_failures():
            return list(self.client.gather(self.client.map(function, list(values), pure=False)))

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        """Tell a failure of the cluster from a failure of the task that it ran."""
        import distributed

        try:
            yield
        except distributed.KilledWorker as error:
            raise ClusterError(f"{self.name}: workers keep dying on one task; give them more memory") from error
        except ModuleNotFoundError as error:
            raise ClusterError(f"{self.name}: the workers need the same curate installed: {error}") from error
        except Exception as error:
            if isinstance(error, CancelledError | distributed.comm.CommClosedError) or self.client.status != "running":
                raise ClusterError(f"{self.name}: the connection to the Dask scheduler was lost") from error
            raise

    def map(self, function: Callable[[Part], T], parts: Sequence[Recipe]) -> list[T]:
        return self.run(partial(_on_part, function), parts)

    def shuffle(self, emit: Emit, parts: Sequence[Recipe], reduce: Reduce) -> pd.DataFrame:
        import dask
        import dask.dataframe as frames

        (form,) = self.run(partial(_form, emit), parts[:1])
        with dask.config.set({"dataframe.convert-string": False}):
            facts = frames.from_map(partial(_emitted, emit), list(parts), meta=form, enforce_metadata=False)
            # Plain tasks spill to disk, and are simply run again when a worker dies.
            buckets = facts.shuffle("hash", ignore_index=True, shuffle_method="tasks").to_delayed()
        with self._reporting_failures():
            return stacked(self.client.gather(self.client.compute([dask.delayed(reduce)(own) for own in buckets])))


@contextmanager
def connected(scheduler: str) -> Iterator[Cluster]:
    distributed = require("distributed", "distributed", "--scheduler")
    with ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # The client logs a traceback for a lost connection, which is reported here as one line.
        for name in ("distributed.client", "distributed.batched", "distributed.core"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        address = scheduler
        if scheduler == "local":
            workers = {"n_workers": os.cpu_count() or 2, "threads_per_worker": 1, "silence_logs": logging.ERROR}
            address = stack.enter_context(distributed.LocalCluster(host="127.0.0.1", dashboard_address=None, **workers))
        try:
            client = stack.enter_context(distributed.Client(address, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            raise CurateError(f"{scheduler}: no Dask scheduler with a worker answers there: {error}") from error
        yield Cluster(client, scheduler)


def _sample(pieces: Sequence[Slice], file: str, columns: Sequence[str]) -> Table:
    first: list[Table] = []
    for piece in pieces:
        if sum(len(table.frame) for table in first) < SAMPLE_ROWS:
            table = piece.read()[0]
            first.append(_conformed(table, f"{file}#{table.sheet}" if piece.sheet else file, columns))
    return replace(joined(first).rows(0, SAMPLE_ROWS), path=pieces[0].path)


def spread_dataset(location: Location, opening: Opening, engine: Cluster) -> Dataset:
    def counted(path: Path) -> list[tuple[list[Slice], list[Census], Table]]:
        tables = []
        for own in cut(path, opening.read):
            census = engine.run(_census, own)
            columns = list(dict.fromkeys(name for entry in census for name in entry[2]))
            tables.append((own, census, _sample(own, location.name_of(path), columns)))
        return tables

    tables, location = read_each(location, counted)
    samples = [sample for _, _, sample in tables]
    schema, described = describe(location.name, samples, opening, location)
    sheets = []
    for at, ((own, census, sample), (spec, names)) in enumerate(zip(tables, described, strict=True)):
        rows = np.cumsum([0, *(entry[0] for entry in census)]).tolist()
        lines = np.cumsum([own[0].plan.lines if own[0].plan else 0, *(entry[1] for entry in census)]).tolist()
        recipes = [
            Recipe(piece, sample.file, tuple(sample.frame), rows[n], lines[n], names, spec, at)
            for n, piece in enumerate(own)
        ]
        malformed = tuple(
            replace(bad, row=bad.row + rows[n], line=bad.line + lines[n])
            for n, entry in enumerate(census)
            for bad in entry[3]
        )
        sheets.append(Sheet(at, spec, sample.renamed(names), recipes, np.array(rows[1:]), malformed, engine))
    dataset = Dataset(schema.name, schema, sheets, location)
    attach_reference(dataset, opening)
    return dataset
