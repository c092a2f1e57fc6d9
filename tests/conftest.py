import csv
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.factcheck.stand_ins import StandIns
from tests.models.scripted_chat import ScriptedChat
from tests.models.scripted_server import ScriptedServer
from tests.models.small_model import UnavailableError, install, serve
from tests.running import run_forked, run_fresh, run_in_process

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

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
def curate(tmp_path, request):
    """Run the command as a user would, in an empty folder, and check its exit status."""
    run_quickly = run_in_process if request.node.get_closest_marker("one_process") else run_forked

    def run(*arguments, status=0, env=None):
        # Settings such as PYTHONPATH count only when Python starts, and Dask starts processes of its own.
        start = run_fresh if env or "--scheduler" in arguments else run_quickly
        done = start(list(map(str, arguments)), tmp_path, os.environ | {"COLUMNS": "120"} | (env or {}))
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Playwright's event loop would disturb tests that run their own, so it ends with the module."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CURATE_REQUIRE_DATA") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture
def scripted():
    """Start a ScriptedServer with the given reply function."""
    servers = []

    def start(reply):
        servers.append(ScriptedServer(reply))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def chat(scripted, tmp_path, monkeypatch):
    """Start a ScriptedChat with the given functions. Its replies are cached apart from those of other tests."""
    monkeypatch.setenv("CURATE_CACHE", str(tmp_path / "cache"))
    return lambda **functions: ScriptedChat(scripted, **functions)


@pytest.fixture(scope="session")
def small_model():
    """SmolLM2-135M-Instruct behind llama.cpp, which enforces JSON schemas."""
    try:
        install()
    except UnavailableError as error:
        (pytest.fail if os.environ.get("CURATE_REQUIRE_DATA") else pytest.skip)(str(error))
    with serve() as served:
        yield served


@pytest.fixture(autouse=True)
def services(monkeypatch):
    """In force for every test, so that none can reach a real service."""
    server = StandIns()
    for name, value in server.settings().items():
        monkeypatch.setenv(name, value)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def table(tmp_path):
    """Write a CSV file into the folder that `curate` runs in."""

    def write(name, header, rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header.split(","), *rows])
        return tmp_path / name

    return write
