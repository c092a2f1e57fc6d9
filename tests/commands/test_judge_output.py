"""What the commands and the card say of the judge's opinions, and of those that it did not give."""

import json

import pytest

from tests.making import quiz, write
from tests.models.scripted_chat import translations, verdict

pytestmark = pytest.mark.one_process
ONE_RULE = ("--select", "near-duplicate")


@pytest.fixture(autouse=True)
def near_copies(tmp_path):
    frame = quiz()[["id", "question", "label"]]
    for row in (3, 9):
        frame.loc[row + 30, ["question", "label"]] = frame.at[row, "question"] + " So", frame.at[row, "label"]
    write(tmp_path / "set", {"test.csv": frame})


def test_repair_shows_the_opinions_and_the_card_names_no_gap(chat, curate, tmp_path):
    judge = chat(judge=lambda data: verdict("different", reason="One asks more."))
    printed = curate("repair", "set", *judge.judging, *ONE_RULE, "--all").stdout
    assert "wise sees a fault in 0 of these, and none in 2." in printed
    assert printed.count("One asks more.") == 2
    curate("release", "set", *judge.judging, *ONE_RULE)
    assert "was the judge. " in (tmp_path / "clean/set/1.0.0/README.md").read_text()


def test_the_card_counts_what_the_judge_gave_no_verdict_on(chat, curate, tmp_path):
    judging = (*chat().judging, "--max-requests", 0)
    curate("release", "set", *judging, *ONE_RULE)
    assert "but gave no verdict on 2 of the 2 findings" in (tmp_path / "clean/set/1.0.0/README.md").read_text()
    curate("release", write(tmp_path / "texts", translations()), *judging, "--out", "other")
    assert "but gave no verdict on 15 translations" in (tmp_path / "other/set/1.0.0/README.md").read_text()


def test_a_dry_run_says_that_it_is_one_and_what_it_cannot_count(chat, curate):
    options = (*chat().judging, *ONE_RULE, "--dry-run")
    printed = curate("validate", "set", *options).stdout
    assert "wise gave no verdict on any of these." in printed
    assert printed.endswith("Dry run: 2 requests would be sent. Nothing was written.\n")
    done = curate("validate", "set", *options, "--format", "json")
    assert json.loads(done.stdout) and "Dry run: 2 requests" in done.stderr
    accepting = ("--accept", "near-duplicate", "--reason", "One is enough")
    assert "may take more requests" in curate("repair", "set", *options, *accepting).stdout


def test_eval_score_sums_up_the_opinions(chat, curate, tmp_path):
    write(tmp_path, {"responses.csv": quiz()[["id"]].set_axis(["key"], axis=1).assign(model="m", answer="yes")})
    judge = chat(judge=lambda data: verdict("different", reason="One asks more."))
    printed = curate("eval", "score", "set", "--responses", "responses.csv", *judge.judging, "--format", "json").stdout
    note = "near-duplicate has 2 findings. wise sees a fault in 0 of these, and none in 2"
    assert any(one.startswith(note) for one in json.loads(printed)["notes"])
