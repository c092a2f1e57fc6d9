"""Connect to a Dask cluster."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType

from curation.dataset.dask_engine import DaskEngine
from curation.errors import CurateError, require
from curation.hints import Hinted

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKER_SECONDS = 60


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
            workers = {"n_workers": os.cpu_count() or 2, "threads_per_worker": 1, "silence_logs": logging.ERROR}
            address = stack.enter_context(distributed.LocalCluster(host="127.0.0.1", dashboard_address=None, **workers))
        try:
            client = stack.enter_context(distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise CurateError(f"No Dask scheduler with a worker answers at {scheduler} ({error}).") from error
        yield DaskEngine(client, scheduler)


def _import_distributed() -> ModuleType:
    try:
        return require("distributed", "distributed", "Running on a cluster")
    except CurateError as error:
        raise CurateError(Hinted(f"{error}, or run without a scheduler.", "scheduler")) from error
