"""Run `curate` as a process of its own, without paying for the import of pandas and its kin each time."""

import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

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


def _become_curate(arguments, cwd, env, outputs):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = [CLI, *arguments]
    runpy.run_path(CLI, run_name="__main__")
