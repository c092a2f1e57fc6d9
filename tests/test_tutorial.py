"""The tutorial and the page on Python do what they say."""

import shlex
import shutil

import pytest

from tests.making import ROOT, blocks
from tests.review.reviewing import Tab, reviewing

DOCS = ROOT / "docs"


@pytest.fixture(autouse=True)
def in_a_copy_of_the_tutorials_folder(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "tutorial", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")


def review_as_the_tutorial_says(tab):
    tab.press("1")
    tab.enter("Canberra is the capital")
    tab.press("e")
    tab.fill("C", "Indian")
    tab.press("Control+Enter")
    tab.enter("The answer was offered twice")
    tab.press("a")
    tab.enter("A wrong encoding")
    assert ("No error is left open" in tab.text(), tab.text("#tally")) == (True, "3 of 3 decided · 0 errors open")


def test_the_tutorial_ends_in_a_release_that_datasets_loads(curate, browser, tmp_path):
    lines = "".join(blocks("tutorial.md", "sh")).splitlines()
    shown_audit, shown_errata = blocks("tutorial.md", "text")
    for _, command, *arguments in (shlex.split(line) for line in lines if line.startswith("curate ")):
        if command == "review":
            with reviewing(tmp_path, *arguments) as review:
                review_as_the_tutorial_says(Tab(browser, review))
        elif command == "validate":
            printed = curate(command, *arguments, "--no-models", status=1).stdout
            assert set(shown_audit.splitlines()) <= set(printed.splitlines())
        else:
            curate(command, *arguments, *([] if command == "verify" else ["--no-models"]))
    assert shown_errata == (tmp_path / "errata.csv").read_text()

    exec(*blocks("tutorial.md", "python"), names := {})
    rows = {row["id"]: row for row in names["quiz"]}
    assert ({"q15", "q17"} & rows.keys(), rows["q21"]["A"]) == (set(), "Mercury")
    assert (rows["q7"]["C"], rows["q11"]["answer"], "Zürich" in rows["q9"]["question"]) == ("Indian", "B", True)
    card = (tmp_path / "clean" / "quiz" / "1.0.0" / "README.md").read_text()
    assert all(words in card for words in ("Example Lab", "Canberra is the capital", "Spiders have eight legs"))
    assert card.count("“Pacific” became “Indian”") == 1


def test_the_example_in_python_runs():
    exec(*blocks("python.md", "python"), names := {})
    assert len(names["release"].tables()[0].frame) == 19
