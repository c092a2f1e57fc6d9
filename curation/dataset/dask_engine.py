"""The engine that runs rules on a Dask cluster."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from operator import call, getitem
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import pandas as pd

from curation.dataset.engine import Combination, EmitRecords, Reduce, bucket_count, in_buckets, stacked
from curation.dataset.kept_slices import KeptSlice, SliceLayout
from curation.dataset.part import Part
from curation.errors import ClusterError
from curation.spec.model import TableSpec

T = TypeVar("T")
Future = Any
"""Dask's handle on the result of a task, which stays on a worker for as long as the handle exists."""

# One stage of a shuffle splits records at most this many ways, which bounds its tasks. For 32 million records, two
# stages of a few branches took two thirds of the time of one stage with 32.
_MAX_BRANCHES = 6


class RemotePart(NamedTuple):
    """A part on a cluster."""

    kept_slice: Future
    layout: SliceLayout


class DaskEngine:
    """An `Engine` whose parts are `RemotePart`s. `address` names the scheduler in messages.

    All its work is ordinary tasks, whose results Dask may spill to disk, and which it runs again if a worker dies.
    """

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address

    def submit(self, name: str, function: Callable[..., Any], *arguments: Sequence[Any]) -> list[Future]:
        """Start tasks as `map(function, *arguments)` would. A future among the arguments arrives as its result."""
        token = uuid4().hex
        keys = [(f"{name}-{token}", position) for position in range(len(arguments[0]))]
        with self._reporting_failures():
            return list(self.client.map(function, *map(list, arguments), key=keys)) if keys else []

    def run(self, function: Callable[[Any], T], values: Sequence[Any]) -> list[T]:
        return self._gather(self.submit("run", function, values))

    def map(self, function: Callable[[Part], T], parts: Sequence[RemotePart]) -> list[T]:
        return self._gather(self._on_parts("scan", [(function, part) for part in parts]))

    def shuffle(self, emit: EmitRecords, parts: Sequence[RemotePart], reduce: Reduce) -> pd.DataFrame:
        records = self._on_parts("shuffle-emit", [(partial(_as_frame, emit), part) for part in parts])
        count = bucket_count(sum(self.run(len, records)))
        # Each bucket is a list of frames. A stage splits every bucket, until there are enough.
        buckets = [records]
        del records  # so that Dask frees each frame once it is split
        while len(buckets) < count:
            branches = min(_MAX_BRANCHES, math.ceil(count / len(buckets)))
            buckets = [new for frames in buckets for new in self._split(frames, branches, len(buckets))]
        reduced = self.submit("shuffle-reduce", partial(_reduced, reduce), buckets)
        del buckets
        return stacked(self._gather(reduced))

    def combine(self, combinations: Sequence[Combination]) -> list[Any]:
        """Besides `RemotePart`s, this takes `Part`s in this process, such as a reference that an adapter made."""
        remote = [(cut, part) for one in combinations for cut, part in one.pieces if isinstance(part, RemotePart)]
        futures = iter(self._on_parts("cut", remote))
        pieces = [
            [next(futures) if isinstance(part, RemotePart) else cut(part) for cut, part in one.pieces]
            for one in combinations
        ]
        results = self.submit("combine", call, [one.function for one in combinations], pieces)
        del futures, pieces  # so that Dask frees each piece once it is used
        return self._gather(results)

    def relabelled(self, part: RemotePart, file: str, spec: TableSpec, sheet: int) -> RemotePart:
        return RemotePart(part.kept_slice, replace(part.layout, file=file, spec=spec, sheet=sheet))

    def _on_parts(self, name: str, calls: Sequence[tuple[Callable[[Part], Any], RemotePart]]) -> list[Future]:
        functions = [partial(_on_part, function, part.layout) for function, part in calls]
        return self.submit(name, call, functions, [part.kept_slice for _, part in calls])

    def _split(self, frames: list[Future], branches: int, buckets_so_far: int) -> list[list[Future]]:
        """Split the frames of one bucket by their hashes, and return the frames of each of `branches` new buckets."""
        # In the first stage each task splits one frame. Later the frames are small, so a task stacks several first.
        frames_by_task = _in_groups(frames, min(buckets_so_far, _MAX_BRANCHES))
        splits = self.submit("shuffle-split", partial(_stacked_and_split, branches, buckets_so_far), frames_by_task)
        # A split is a list with a frame for each branch. Each frame gets a future of its own, to be sent by itself.
        branch_numbers = [branch for branch in range(branches) for _ in splits]
        new_frames = self.submit("shuffle-piece", getitem, splits * branches, branch_numbers)
        return _in_groups(new_frames, len(splits))

    def _gather(self, futures: list[Future]) -> list[Any]:
        with self._reporting_failures():
            return list(self.client.gather(futures))

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        """Raise `ClusterError` for a failure of the cluster, and pass on a failure of the task that it ran."""
        import distributed

        try:
            yield
        except distributed.KilledWorker as error:
            raise ClusterError(f"Workers at {self.address} keep dying on one task. Give them more memory.") from error
        except ModuleNotFoundError as error:
            raise ClusterError(f"The workers at {self.address} need the same curate installed ({error}).") from error
        except Exception as error:
            if isinstance(error, CancelledError | distributed.comm.CommClosedError) or self.client.status != "running":
                raise ClusterError(f"The connection to the Dask scheduler at {self.address} was lost.") from error
            raise


def _on_part(function: Callable[[Part], T], layout: SliceLayout, kept_slice: KeptSlice) -> T:
    return kept_slice.use_part(function, layout)


def _as_frame(emit: EmitRecords, part: Part) -> pd.DataFrame:
    return pd.DataFrame(emit(part), copy=False)


def _in_groups(futures: list[Future], size: int) -> list[list[Future]]:
    return [futures[start : start + size] for start in range(0, len(futures), size)]


def _stacked_and_split(branches: int, buckets_so_far: int, frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    return [frame.reset_index(drop=True) for frame in in_buckets(stacked(frames), branches, buckets_so_far)]


def _reduced(reduce: Reduce, frames: list[pd.DataFrame]) -> pd.DataFrame:
    return reduce(stacked(frames))
