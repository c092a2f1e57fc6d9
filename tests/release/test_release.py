import json
import shutil
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import curation
from curation.release.diffing import diff_paths
from curation.release.publishing import write_archive
from curation.release.verifying import verify
from curation.repair import make_plan, recheck, repaired
from tests.hub_stand_in import hub
from tests.making import quiz, write
from tests.release import releasing
from tests.release.releasing import release


@pytest.fixture(scope="module")
def released(sample, tmp_path_factory):
    return release(sample, tmp_path_factory.mktemp("clean")).release


def test_the_sample_goes_through_as_the_readme_shows(curate, sample, released, tmp_path):
    assert "Released clean/sample/1.0.0: 40 rows" in curate("release", sample, "--no-models").stdout
    assert "Nothing changed" in curate("release", sample, "--no-models").stdout
    assert "intact" in curate("verify", "clean/sample", "--raw", sample).stdout
    assert "1 row added: OW7" in curate("diff", sample, "clean/sample").stdout
    curate("validate", "clean/sample/1.0.0", "--no-models")
    assert [path.name for path in (tmp_path / "clean").iterdir()] == ["sample"]
    for name in ("ledger.jsonl", "data/positions.parquet", "data/positions.csv", "data/positions.jsonl"):
        assert (tmp_path / "clean/sample/1.0.0" / name).read_bytes() == (released.path / name).read_bytes()


def test_an_open_error_refuses_the_release(curate, tmp_path):
    write(tmp_path, {"t.csv": quiz().replace({"id": {9: 8}})})
    assert "duplicate-key" in curate("release", "t.csv", "--no-models", status=1).stdout
    assert not (tmp_path / "clean").exists()
    curate("repair", "t.csv", "--no-models", "--keep", "duplicate-key", "--reason", "Ids are unused")
    curate("release", "t.csv", "--no-models")
    assert "Kept: Ids are unused" in (tmp_path / "clean/t/1.0.0/README.md").read_text()


def test_versions_follow_the_diff_and_are_never_overwritten(tmp_path):
    frame, out = quiz(), tmp_path / "clean"
    edited = frame.assign(label=frame["label"].shift(fill_value="no"))
    steps = [
        frame[:50].to_csv(index=False),
        frame.to_csv(index=False),
        frame.to_csv(index=False, sep=";"),
        edited.to_csv(index=False),
    ]
    versions = [release(write(tmp_path / "set", {"t.csv": text}), out).release.version for text in steps]
    assert versions == ["1.0.0", "1.1.0", "1.1.1", "2.0.0"]
    with pytest.raises(curation.CurateError, match="never overwritten"):
        release(tmp_path / "set", out, "1.1.0")
    (difference,) = diff_paths(out / "set" / "1.0.0", out / "set" / "1.1.0")
    assert (difference.added_rows, difference.changed_cells) == ([str(n) for n in range(51, 61)], [])


@pytest.mark.parametrize("name", ["data/positions.csv", "ledger.jsonl", "README.md", "manifest.json", "data/extra.csv"])
def test_verify_notices_any_change(released, tmp_path, name):
    copy = shutil.copytree(released.path, tmp_path / "copy")
    target = copy / name
    target.write_text(target.read_text().replace("40", "41", 1).replace("OW7", "OW8", 1) if target.exists() else "x")
    assert name in verify(copy).problems[0]
    with pytest.raises(curation.CurateError):
        curation.open_release(copy)


def test_verify_exits_1_for_other_raw_data_and_2_for_no_release(curate, released, tmp_path):
    write(tmp_path, {"positions.csv": "id\n1\n"})
    assert "hash" in curate("verify", released.path, "--raw", "positions.csv", status=1).stdout
    curate("verify", "nowhere", status=2)
    assert verify(released.path, expected="0" * 64).problems


@pytest.mark.parametrize("nested", [False, True])
def test_other_tools_load_the_records(released, tmp_path, nested):
    import datasets
    import frictionless
    import mlcroissant

    path, key, expected = released.path, "id", released.tables()[0].frame["id"].tolist()
    if nested:
        frame = quiz(40).assign(choices=[["a, b", "c"]] * 40, answer=[0, 1] * 20)
        path, key, expected = (
            release(write(tmp_path / "set", {"test.jsonl": frame}), tmp_path / "out").release.path,
            "question",
            frame["question"].tolist(),
        )
    (split,) = datasets.load_dataset(str(path), cache_dir=str(tmp_path / "cache")).values()
    assert list(split[key]) == expected
    package = frictionless.Package(str(path / "datapackage.json"))
    assert package.validate().valid
    assert [row[key] for row in package.resources[0].read_rows()] == expected
    name = package.resources[0].name
    records = list(mlcroissant.Dataset(path / "croissant.json").records(name))
    assert [record[f"{name}/{key}"].decode() for record in records] == expected
    assert split[0]["choices"] == ["a, b", "c"] if nested else (split[0]["Wiese"], split[39]["Wiese"]) == (2, None)


def test_values_survive_that_a_loader_would_change(tmp_path):
    text = "id,zip,note,ratio\n1,007,NA,1.50\n2,010,=1+1,2\n3,100,,0.1\n"
    path = release(write(tmp_path / "set", {"t.csv": text}), tmp_path / "out").release.path
    assert (path / "data" / "t.csv").read_text() == text
    assert json.loads((path / "data" / "t.jsonl").read_text().splitlines()[0]) == {
        "id": 1,
        "zip": "007",
        "note": "NA",
        "ratio": "1.50",
    }


HARM = st.tuples(st.sampled_from(["drop", "repeat", "NA", "upper", "float", "cut", "blank"]), st.integers(0, 23))


@settings(max_examples=12)
@given(st.lists(HARM, max_size=6), st.sampled_from(["t.csv", "t.jsonl"]), st.booleans())
def test_the_ledger_replayed_over_raw_equals_the_release(tmp_path_factory, harms, name, keyed):
    sound = quiz(24).assign(count=[n * 7 % 50 for n in range(24)]).astype(object).iloc[:, 0 if keyed else 1 :]
    frame = sound.copy()
    for harm, row in harms:
        if row not in frame.index:
            continue
        if harm in ("drop", "repeat"):
            frame = (
                frame.drop(index=row)
                if harm == "drop"
                else pd.concat([frame, frame.loc[[row]].set_axis([99 + len(frame)])])
            )
        else:
            column, new = {
                "NA": ("reason", "NA"),
                "upper": ("label", "YES"),
                "float": ("count", 3.0),
                "cut": ("question", "Is it"),
                "blank": ("reason", None),
            }[harm]
            frame.at[row, column] = new
    folder = write(tmp_path_factory.mktemp("set"), {name: frame, f"reference/{name}": sound})
    audit = curation.validate(folder, models=False, trust_reference=True).datasets[0]
    first = repaired(audit)
    decisions = [cell.decided("accept" if cell.edit else "keep", "Planted") for cell in first.undecided]
    made = releasing.released(recheck(make_plan(audit, decisions)), tmp_path_factory.mktemp("out"))
    assert verify(made.path, folder / name).problems == []
    assert made.raw_tables()[0].frame.fillna("").equals(audit.dataset.sheets[0].table.frame.fillna(""))


# Runs a release, and makes the n-th write or rename under --out kill the process or report a full disk.
SABOTAGE = """
import errno, os, signal, sys
from curation.commands import main
fault, left = sys.argv.pop(1), int(sys.argv.pop(1))
def hook(event, arguments):
    global left
    writes = event == "os.rename" or event == "os.mkdir" or (event == "open" and str(arguments[1])[:1] == "w")
    if writes and "clean" in str(arguments[0]) and (left := left - 1) == 0:
        if fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
sys.addaudithook(hook)
main()
"""


@pytest.mark.parametrize(("fault", "status"), [("kill", -signal.SIGKILL), ("full", 2)])
def test_a_kill_or_a_full_disk_leaves_earlier_releases_whole_and_no_half_one(tmp_path, fault, status):
    earlier = release(write(tmp_path / "set", {"t.csv": quiz(20)}), tmp_path / "clean").release
    write(tmp_path / "set", {"t.csv": quiz(30)})
    command = ["release", "set", "--no-models", "--select", "duplicate-key"]
    failures = 0
    for step in range(2, 40, 2):
        done = subprocess.run(
            [sys.executable, "-c", SABOTAGE, fault, str(step), *command],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode == 0:
            break
        failures += 1
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        assert (list(earlier.path.parent.iterdir()), verify(earlier.path).problems) == ([earlier.path], [])
    assert failures >= 6
    assert verify(earlier.path.parent / "1.1.0").problems == []
    assert not list((tmp_path / "clean").glob(".staging-*/release"))


def test_releases_at_once_do_not_collide(curate, tmp_path):
    for n in range(3):
        write(tmp_path / str(n) / "set", {"t.csv": quiz()[: 50 + n // 2]})
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: curate("release", f"{n}/set", "--no-models"), range(3)))
    versions = list((tmp_path / "clean" / "set").iterdir())
    assert len(versions) in (2, 3)
    assert all(verify(path).problems == [] for path in versions)


def test_an_archive_is_reproducible_and_verifies(released, sample, tmp_path):
    one, other = (write_archive(released, tmp_path / name) for name in ("a.zip", "b.zip"))
    assert one.read_bytes() == other.read_bytes()
    assert verify(one, sample).problems == []
    assert [table.changed_cells for table in diff_paths(one, released.path)] == [[]]
    zipfile.ZipFile(one).extractall(tmp_path)
    assert verify(tmp_path / "sample-1.0.0").problems == []


def test_an_unknown_licence_needs_the_flag(curate, tmp_path):
    release(write(tmp_path / "set", {"t.csv": quiz()}), tmp_path / "clean")
    assert "--allow-unknown-license" in curate("publish", "clean/set", status=2).stderr
    assert curate("publish", "clean/set", "--allow-unknown-license").stdout == "set-1.0.0.zip\n"


def test_an_upload(curate, released, tmp_path):
    command = ("publish", released.path, "--to", "hf://owner/set")
    with hub(tmp_path / "hf") as server:
        server.files["data/outdated.csv"] = b"x"
        assert "upload failed" in curate(*command, env=server.env | {"HF_TOKEN": "hf_wrong"}, status=2).stderr
        curate(*command, env=server.env)
        assert "never overwritten" in curate(*command, env=server.env, status=2).stderr
    assert server.tags == ["v1.0.0"]
    assert verify(write(tmp_path / "downloaded", server.files)).problems == []
