"""Connect to a Dask cluster."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any
from unittest.mock import patch

from curation.dataset.dask_engine import DaskEngine
from curation.errors import CurateError, require
from curation.hints import Hinted

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKER_SECONDS = 60
_LOCAL_SETTINGS = {
    # With Dask's default, glibc hands every array above 128 KiB back to the system, which makes NumPy code up to three
    # times slower. These are the values that glibc reaches by itself in an ordinary process.
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 64 << 20,
    # The profiler only feeds the dashboard, which a local cluster does not have.
    "distributed.worker.profile.enabled": False,
    # A worker logs a traceback if the cluster closes during one of its heartbeats. A failed task raises in the client.
    "distributed.nanny.pre-spawn-environ.DASK_LOGGING__DISTRIBUTED": "critical",
}


@contextmanager
def connected(scheduler: str) -> Iterator[DaskEngine]:
    """Connect to the scheduler at an address. For "local", start one with a worker process for each core."""
    distributed = _import_distributed()
    with ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # The client logs a traceback for a lost connection, which the engine reports as one line.
        for name in ("distributed.client", "distributed.batched", "distributed.core"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        address = scheduler
        if scheduler == "local":
            address = stack.enter_context(_local_cluster(distributed))
        try:
            client = stack.enter_context(distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKER_SECONDS)
        except (OSError, ValueError) as error:
            remedy = "Check the address, and start at least one worker."
            raise CurateError(f"No Dask scheduler with a worker answers at {scheduler} ({error}). {remedy}") from error
        yield DaskEngine(client, scheduler)


@contextmanager
def _local_cluster(distributed: ModuleType) -> Iterator[Any]:
    import dask

    workers = {"n_workers": os.cpu_count() or 2, "threads_per_worker": 1, "silence_logs": logging.CRITICAL}
    # Even without a dashboard the scheduler serves HTTP, and it warns if its usual port is taken.
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with (
        patch.dict(os.environ),  # Dask leaves the workers' settings in the environment of this process
        dask.config.set(_LOCAL_SETTINGS),
        distributed.LocalCluster(
            host="127.0.0.1", dashboard_address=None, scheduler_kwargs=scheduler, **workers
        ) as cluster,
    ):
        yield cluster


def _import_distributed() -> ModuleType:
    try:
        return require("distributed", "distributed", "Running on a cluster")
    except CurateError as error:
        raise CurateError(Hinted(f"{error}, or run without a scheduler.", "scheduler")) from error
