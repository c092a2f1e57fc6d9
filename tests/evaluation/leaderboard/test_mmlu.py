"""The commands in docs/leaderboards.md take MMLU from responses to a leaderboard before and after."""

import json
import shlex
import shutil

import pandas as pd
import pytest

from tests.making import blocks


def test_the_documented_commands(curate, data, tmp_path):
    folder = data / "responses" / "mmlu"
    shutil.copytree(folder / "items", tmp_path / "mmlu")
    shutil.copyfile(folder / "responses.csv", tmp_path / "responses.csv")
    flawed = pd.read_csv(folder / "truth.csv").query("any_flaw == 1")
    is_corrected = (flawed["wrong_answer"] == 1) & flawed["corrected_answer"].notna()
    errata = flawed[["key"]].assign(answer=flawed["corrected_answer"][is_corrected], action="drop")
    errata.assign(action=errata["action"].mask(is_corrected)).to_csv(tmp_path / "errata.csv", index=False)
    assert (is_corrected.sum(), (~is_corrected).sum()) == (102, 236)

    audit, *steps, scoring = (
        shlex.split(line, comments=True)[1:] for line in blocks("leaderboards.md", "sh")[0].splitlines()
    )
    assert "suspect-answer" in curate(*audit, status=1).stdout
    for step in steps:
        curate(*step)
    result = json.loads(curate(*scoring, "--format", "json").stdout)

    responses = pd.read_csv(tmp_path / "responses.csv")
    for side, file in (("before", "mmlu/test.csv"), ("after", "clean/mmlu/1.0.0/drop-in/test.csv")):
        joined = responses.merge(pd.read_csv(tmp_path / file), left_on="key", right_on="id")
        expected = (joined["answer_x"] == joined["answer_y"]).groupby(joined["model"]).mean().to_dict()
        scores = {name: model.get(side, model)["accuracy"] for name, model in result["models"].items()}
        assert scores == pytest.approx(expected)
    assert all(0.0135 < model["difference"]["accuracy"] < 0.0185 for model in result["models"].values())
    assert not any(change["beyond_noise"] for change in result["rank_changes"])
    assert "Before the ledger" in (tmp_path / "mmlu.html").read_text()
