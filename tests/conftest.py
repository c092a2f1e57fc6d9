import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The real datasets, read in place."""
    if (SHARED / "data").is_dir():
        return SHARED / "data"
    if os.environ.get("CURATE_REQUIRE_DATA"):
        pytest.fail(f"the real data is required but {SHARED / 'data'} is missing")
    pytest.skip("needs the real datasets in ../shared/data")


@pytest.fixture(scope="session")
def sample():
    return ROOT / "raw" / "sample"


@pytest.fixture(scope="session")
def faithful():
    """Small files whose values, rows or names are easy to lose."""
    return ROOT / "tests" / "inputs" / "faithful"


@pytest.fixture
def curate(tmp_path):
    """Run the command as a user would, in an empty folder, and check its exit status."""

    def run(*arguments, status=0, env=None):
        done = subprocess.run(
            [sys.executable, str(ROOT / "cli.py"), *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
        return done

    return run
