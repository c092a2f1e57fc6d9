"""What version 1 stored about a file that is now read as other rows. `tests/stored/1/nested/` was made by it."""

import json
import shutil

import pytest

from tests.making import ROOT, write


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(ROOT / "tests/stored/1/nested", tmp_path, dirs_exist_ok=True)


def test_its_decisions_still_apply_and_without_them_questions_are_rows(curate, tmp_path):
    done = curate("release", "passages", "--no-models", "--out", "again")
    assert "read as the first version of curate read it" in done.stderr
    assert "stale" not in done.stderr
    assert len((tmp_path / "again/passages/1.0.0/drop-in/dev.jsonl").read_text().splitlines()) == 6
    curate("verify", "again/passages/1.0.0", "--raw", "passages")
    (tmp_path / "passages.decisions.toml").unlink()
    curate("repair", "passages", "--no-models", "--accept", "duplicate-row", "--reason", "One is enough")
    assert "12 rows" in curate("release", "passages", "--no-models", "--out", "anew").stdout


def test_its_baseline_still_knows_the_findings(curate):
    curate("validate", "passages", "--no-models", "--fail-on", "warning", status=1)
    done = curate(
        "validate", "passages", "--no-models", "--fail-on", "warning", "--baseline", "baseline.json", "--format=json"
    )
    assert json.loads(done.stdout)["datasets"][0]["rows"] == 7


def test_its_release_verifies(curate):
    assert "intact" in curate("verify", "clean/passages/1.0.0", "--raw", "passages").stdout


def test_its_review_sheet_is_imported(curate, tmp_path):
    (tmp_path / "passages.decisions.toml").unlink()
    assert "Recorded 1 decision" in curate("repair", "passages", "--no-models", "--import", "sheet.csv").stderr
    assert "6 rows" in curate("release", "passages", "--no-models", "--out", "again").stdout


def test_a_baseline_that_knows_nothing_of_the_old_reading_hides_nothing(curate, tmp_path):
    write(tmp_path, {"judged/qrels.txt": "".join(f"{row % 3} 0 {row} 1\n" for row in range(30)) + "0 0 0 0\n"})
    curate("validate", "judged", "--no-models", "--baseline", "baseline.json", status=1)
