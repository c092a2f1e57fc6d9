"""Run `curate` without paying for the import of pandas, inspect-ai and their kin each time."""

import asyncio
import gc
import io
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

CLI = str(Path(__file__).parent.parent / "cli.py")
_FORKS = multiprocessing.get_context("forkserver")
# Only libraries of the core install, so that each process still imports all of curate and its extras itself.
_FORKS.set_forkserver_preload(["pandas", "pandera.backends.pandas.builtin_checks", "pandera.pandas", "scipy.sparse"])


def run_forked(arguments, cwd, env):
    """Like `run_fresh`, but in a fork of a process that has imported the heavy libraries."""
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = _FORKS.Process(target=_become_curate, args=(arguments, cwd, env, outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(path.read_text() for path in outputs))


def run_fresh(arguments, cwd, env):
    command = [sys.executable, CLI, *arguments]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)


def run_in_process(arguments, cwd, env):
    """Like `run_fresh`, but in this process. What `main` sets for a whole process is put back afterwards."""
    from curation import commands, progress  # late, since each fork imports this module

    if asyncio._get_running_loop():  # that of the fixture `browser`, beside which inspect-ai cannot run its own
        return run_forked(arguments, cwd, env)
    status, thresholds = 0, gc.get_threshold()
    with (
        chdir(cwd),
        patch.dict(os.environ, env, clear=True),
        patch.object(sys, "argv", [CLI, *arguments]),
        patch.object(progress, "_format_note"),
        patch.object(gc, "freeze"),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
    ):
        try:
            commands.main()
        except SystemExit as end:
            status = end.code or 0
        finally:
            gc.set_threshold(*thresholds)
    return subprocess.CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())


def take_interrupts():
    """A `preexec_fn`. A test run in the background ignores SIGINT, and would pass that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _become_curate(arguments, cwd, env, outputs):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = [CLI, *arguments]
    runpy.run_path(CLI, run_name="__main__")
