"""A real scheduler and two worker processes, on loopback."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import pandas as pd
import pytest

import curation
from benchmarks.generated import SCHEMA, write_table
from curation.tables import slices
from tests.dataset import faulty_tables as faulty
from tests.dataset.faulty_tables import TRANSLATION_RULES, cut_into_slices, rules_of, same_audit
from tests.making import bare_dialogues, dialogues_without_header, quiz, write

MEMORY = 450_000_000


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": MEMORY, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def generated_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    write_table(folder / "t.csv", 12_000)
    with (folder / "t.csv").open("a") as stream:
        stream.write("12005,t11,too,many,fields,in,this,row\n")
    return folder / "t.csv"


def rules_that_fire(path, client, **options):
    """Assert that both ways agree, and return the rules that found something."""
    return rules_of(same_audit(path, client.scheduler.address, **options))


def test_every_rule_over_slices_of_one_file(client, generated_file, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_BYTES", 900_000)
    expected = {
        "malformed-row",
        "missing-row",
        "duplicate-key",
        "duplicate-row",
        "near-duplicate",
        "placeholder",
        "invalid-value",
    }
    assert rules_that_fire(generated_file, client) >= expected


def test_splits_in_shards_of_several_formats(client, tmp_path, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_BYTES", 9_000)
    train, test = quiz(200), quiz(seed=1)
    test.loc[5, ["question", "label"]] = train.loc[150, ["question", "label"]].to_numpy()
    shards = {
        "train-0-of-2.parquet": train[:100].to_parquet(),
        "train-1-of-2.parquet": train[99:].to_parquet(row_group_size=40),
    }
    assert rules_that_fire(write(tmp_path, shards | {"test.jsonl": test}), client) >= {"split-leakage", "duplicate-key"}


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        (partial(faulty.misassigned, is_shuffled=True), {"misassigned-text"}),
        (faulty.language_versions, {*TRANSLATION_RULES, "parallel-mismatch"}),
        (faulty.with_reference, {"reference-mismatch", "missing-row", "placeholder", "empty-block"}),
    ],
    ids=["misassigned texts in a shuffled file", "language versions", "reference"],
)
def test_faults_across_the_borders_of_slices(client, tmp_path, monkeypatch, files, rules):
    cut_into_slices(monkeypatch, write(tmp_path, files()))
    assert rules_that_fire(tmp_path, client, select=rules) == rules


def test_data_larger_than_a_workers_memory(client, tmp_path):
    frame = pd.DataFrame({"id": range(1, 60_001), "note": "x" * 8000, "label": "yes"})
    frame.loc[50_000, ["id", "label"]] = 17, "maybe"
    with (tmp_path / "t.csv").open("w") as stream:
        stream.write("id,note,label\n")
        stream.writelines(f"{key},{note},{label}\n" for key, note, label in frame.itertuples(index=False))
    write(
        tmp_path,
        {"curate.toml": 'key = "id"\nsequence = true\n[columns]\nid = {}\nnote = {}\nlabel = { values = ["yes"] }'},
    )
    assert (tmp_path / "t.csv").stat().st_size > MEMORY
    rules = {"duplicate-key", "missing-row", "invalid-value"}
    assert rules_that_fire(tmp_path, client, select=rules) == rules

    with (tmp_path / "t.csv").open("ab") as stream:
        stream.write("60001,Größe,yes\n".encode("cp1252"))
    with pytest.raises(curation.CurateError, match="too little memory to detect its encoding"):
        curation.validate(tmp_path / "t.csv", models=False, scheduler=client.scheduler.address)
    (tmp_path / "t.csv").unlink()


def test_a_worker_killed_midway(client, generated_file, tmp_path, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_BYTES", 400_000)
    victim = next(iter(client.run(os.getpid).values()))
    killed = threading.Event()

    def kill_during_a_shuffle():
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and not killed.is_set():
            if any("shuffle" in str(key) for key in list(client.cluster.scheduler.tasks)):
                os.kill(victim, signal.SIGKILL)
                killed.set()
            time.sleep(0.005)

    threading.Thread(target=kill_during_a_shuffle, daemon=True).start()
    schema = write(tmp_path, {"s.toml": SCHEMA}) / "s.toml"
    rules = {"duplicate-key", "duplicate-row", "near-duplicate"}
    assert rules_that_fire(generated_file, client, schema=schema, select=rules) == rules
    assert killed.is_set()


def test_a_local_cluster_from_the_command_line(curate, sample):
    out = curate(
        "validate", sample, "--scheduler", "local", "--select", "misassigned-text,missing-row", status=1
    ).stdout
    assert "OW7" in out
    assert "misassigned-text" in out
    assert "one process" not in out


# Keeps heartbeats in flight, so that the cluster closes during one.
KEEP_BEATING = """
import asyncio
def dask_setup(worker):
    async def beat():
        while worker.status.name != "running":
            await asyncio.sleep(0.01)
        while worker.status.name == "running":
            await worker.heartbeat()
    for _ in range(8):
        worker.loop.add_callback(beat)
"""


def test_a_local_cluster_starts_beside_another_and_closes_in_silence(client, curate, tmp_path):
    write(tmp_path, {"t.csv": quiz(), "beat.py": KEEP_BEATING})
    env = {"DASK_DISTRIBUTED__WORKER__PRELOAD": json.dumps([str(tmp_path / "beat.py")])}
    assert not curate("validate", "t.csv", "--scheduler", "local", "--select", "empty-table", env=env).stderr


def test_a_local_cluster_leaves_the_environment_as_it_was(sample, monkeypatch):
    monkeypatch.delenv("MALLOC_MMAP_THRESHOLD_", raising=False)
    before = dict(os.environ)
    curation.validate(sample, models=False, scheduler="local", select="empty-table")
    assert dict(os.environ) == before


def test_json_lines_of_lists_and_dialogues_of_one_length(client, tmp_path, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_BYTES", 2_000)
    assert "split-leakage" in rules_that_fire(write(tmp_path, bare_dialogues()), client)


def test_a_first_turn_that_looks_like_a_header(client, tmp_path):
    assert "missing-column" not in rules_that_fire(write(tmp_path, dialogues_without_header()), client)


def test_sheets_and_an_unreadable_file(client, faithful, tmp_path):
    write(tmp_path, {"book.xlsx": (faithful / "two-sheets.xlsx").read_bytes(), "broken.json": '{"data": ['})
    assert "unreadable-file" in rules_that_fire(tmp_path, client)


# Closes the scheduler once the audit's first rule is about to run.
LOSE_THE_SCHEDULER = """
import os, signal, sys
from curation.audit import running
from curation.commands import main
run, scheduler = running._run, sys.argv.pop(1)
def lose_and_run(*arguments):
    os.kill(int(scheduler), signal.SIGKILL)
    return run(*arguments)
running._run = lose_and_run
main()
"""


def test_a_lost_scheduler_is_one_line_and_exit_2(tmp_path):
    write(tmp_path, {"t.csv": quiz()})
    dask, quiet = [sys.executable, "-m", "dask"], {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    where = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        tmp_path / "s",
    ]
    scheduler = subprocess.Popen([*dask, "scheduler", "--port", "0", *where], **quiet)
    worker = subprocess.Popen([*dask, "worker", "--no-nanny", *where], **quiet)
    try:
        deadline = time.monotonic() + 60
        while (
            not ((tmp_path / "s").exists() and (tmp_path / "s").read_text().endswith("}"))
            and time.monotonic() < deadline
        ):
            time.sleep(0.1)
        address = json.loads((tmp_path / "s").read_text())["address"]
        command = [str(scheduler.pid), "validate", tmp_path / "t.csv", "--no-models", "--scheduler", address]
        done = subprocess.run(
            [sys.executable, "-c", LOSE_THE_SCHEDULER, *command],
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
    finally:
        for process in (scheduler, worker):
            process.kill()
            process.wait()
    assert (done.returncode, done.stderr) == (
        2,
        f"error: The connection to the Dask scheduler at {address} was lost.\n",
    )
