"""`curate eval score`: which responses count, the scores and their bounds, and the outputs."""

import json

import pandas as pd
import pytest
from scipy.stats import binomtest

from curation.errors import CurateError
from tests.evaluation.leaderboard.exams import ROWS, answering, lettered_exam, other, released, scored
from tests.making import questions, sentence_list, write
from tests.shapes.sample_columns import EMOTIONS, LABEL_LISTS


def test_accuracies_intervals_and_shared_ranks(in_process, tmp_path):
    table = lettered_exam()
    write(tmp_path, {"quiz/test.jsonl": table})
    models = {
        "x": answering(table, range(50)),
        "y": answering(table, range(50, 70)),
        "z": answering(table, range(70, 90)),
    }
    models["z"][70] = ""
    result = scored(in_process, tmp_path, "quiz", pd.DataFrame({"key": table["id"], **models}))
    standings = {name: (one["n"], one["accuracy"], one["rank"]) for name, one in result["models"].items()}
    assert standings == {"y": (200, 0.9, 1), "z": (200, 0.9, 1), "x": (200, 0.75, 3)}
    assert result["models"]["x"]["interval"] == pytest.approx(binomtest(150, 200).proportion_ci(method="wilson"))
    assert (result["models"]["z"]["no_answer"], "before" in result["models"]["z"]) == (1, False)
    assert any("count as wrong: 1" in note for note in result["notes"])


def test_every_item_is_listed_and_a_suspect_one_bounds_the_scores(in_process, tmp_path):
    table = lettered_exam()
    write(tmp_path, {"quiz/test.jsonl": table})
    models = {name: answering(table, [7, 20 + at]) for at, name in enumerate("xyz")}
    result = scored(in_process, tmp_path, "quiz", pd.DataFrame({"key": table["id"], **models}).head(100))
    assert len(result["items"]) == ROWS
    proposal = {"file": "test.jsonl", "row": 8, "key": "q7", "suspicion": 1, "proposed": other(table["answer"][7])}
    assert [item for item in result["items"] if item["proposed"]] == [proposal]
    assert result["open_findings"] == {"items": 1, "by_rule": {"suspect-answer": 1}}
    assert result["models"]["x"]["open_findings"] == pytest.approx(
        {"lowest": 0.98, "highest": 0.99, "without": 98 / 99}
    )


@pytest.mark.parametrize(("setting", "proposed"), [("", []), ("min_agreement = 0.6", ["q7"])])
def test_proposed_answers_follow_the_rules_option(in_process, tmp_path, setting, proposed):
    table = lettered_exam()
    write(tmp_path, {"quiz/curate.toml": f"[rules.suspect-answer]\n{setting}\n"})
    release = released(tmp_path, table, lambda plan: plan)
    wrong = {"x": [7, 20], "y": [7, 21], "z": [22, 23]}
    responses = pd.DataFrame({"key": table["id"], **{name: answering(table, rows) for name, rows in wrong.items()}})
    for data in ("quiz", release):
        items = scored(in_process, tmp_path, data, responses)["items"]
        assert [item["key"] for item in items if item["proposed"]] == proposed


def test_conflicts_and_answers_that_are_no_choice_lower_the_best_reachable_score(in_process, tmp_path):
    table = lettered_exam()
    responses = pd.DataFrame({"key": table["id"], "x": answering(table)})
    table.loc[3, "answer"] = "F"
    table.loc[9] = [*table.loc[8, ["question", "choices"]], other(table["answer"][8]), "q9"]
    table.loc[11, "answer"] = None
    write(tmp_path, {"quiz/test.jsonl": table})
    result = scored(in_process, tmp_path, "quiz", responses)
    assert (result["models"]["x"]["n"], result["best_reachable"]) == (199, pytest.approx(197 / 199))
    assert result["open_findings"]["by_rule"] == {"conflicting-label": 2, "answer-not-in-choices": 1}


def test_every_response_is_accounted_for(in_process, tmp_path):
    table = lettered_exam()
    write(tmp_path, {"quiz/test.jsonl": table})
    responses = pd.DataFrame(
        {"key": [*table["id"], "q0", "lost"], "model": "x", "answer": [*table["answer"], "A", "A"]}
    )
    result = scored(in_process, tmp_path, "quiz", responses)
    assert result["responses"] == {
        "scored": 200,
        "no_answer": 0,
        "repeated": 1,
        "unmatched": 1,
        "dropped": 0,
        "not_scored": 0,
    }


def test_short_answers_and_several_paths_after_one_flag(in_process, tmp_path):
    table = pd.DataFrame({"id": range(40), "question": questions(), "answer": range(1000, 1040)})
    one = pd.DataFrame({"key": table["id"], "answer": [f"${number:,}" for number in table["answer"]]})
    write(tmp_path, {"sums/test.csv": table, "one.csv": one, "two.csv": one.assign(answer="1000")})
    models = in_process("eval", "score", "sums", "--responses", "one.csv", "two.csv")["models"]
    assert {name: model["accuracy"] for name, model in models.items()} == {"one": 1, "two": 1 / 40}


def test_what_cannot_be_scored_is_refused(in_process, tmp_path):
    table = lettered_exam()
    release = released(tmp_path, table, lambda plan: plan)
    with pytest.raises(CurateError, match="another dataset"):
        scored(in_process, tmp_path, release, pd.DataFrame({"key": range(50), "x": "A"}))
    with pytest.raises(CurateError, match="own schema"):
        in_process("eval", "score", release, "--responses", "responses.csv", "--role", "id=meta")
    with pytest.raises(CurateError, match="Give --responses"):
        in_process("eval", "score", release)


def test_the_page_draws_both_leaderboards_and_keeps_names_as_text(in_process, tmp_path, browser):
    table, name = lettered_exam(), "<img src=x>_a-very-long-name-of-a-model-2024-05-13"
    release = released(tmp_path, table, lambda plan: plan.drop("q1", reason="Unclear."))
    write(tmp_path, {"r.csv": pd.DataFrame({"key": table["id"], name: answering(table, [1]), "y": table["answer"]})})
    text = in_process(
        "eval", "score", release, "--responses", "r.csv", "--report", "r.html", "--out", "r.json", text=True
    )
    assert "No rank changed beyond noise." in text and name in json.loads((tmp_path / "r.json").read_text())["models"]
    page = browser.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    chart = page.locator("figure").first
    assert chart.locator("g > title").count() == 4 and not page.locator("img").count()
    assert [entry.strip() for entry in chart.locator("li").all_inner_texts()] == ["Before the ledger", "Release"]
    left = chart.locator("svg").first.bounding_box()["x"]
    assert all(label.bounding_box()["x"] >= left for label in chart.locator("text").all())


@pytest.mark.parametrize("column", ["response", "pred", "model_output"])
def test_a_column_of_the_right_answers_is_not_taken_for_the_responses(in_process, tmp_path, column):
    table = lettered_exam()
    write(tmp_path, {"quiz/test.jsonl": table})
    responses = table[["id", "answer"]].assign(model_name="x", **{column: answering(table, range(50))})
    assert scored(in_process, tmp_path, "quiz", responses)["models"]["x"]["accuracy"] == 0.75


def test_a_release_and_its_source_have_the_same_open_findings(in_process, tmp_path):
    table = lettered_exam()
    table.loc[9] = [*table.loc[8, ["question", "choices"]], other(table["answer"][8]), "q9"]
    release = released(tmp_path, table, lambda plan: plan.keep("conflicting-label", reason="Undecided."))
    for data in ("quiz", release):
        result = scored(in_process, tmp_path, data, pd.DataFrame({"key": table["id"], "x": table["answer"]}))
        assert result["open_findings"] == {"items": 2, "by_rule": {"conflicting-label": 2}}


def test_no_output_replaces_a_file_in_a_folder_of_responses(in_process, tmp_path):
    write(tmp_path, {"quiz/test.jsonl": lettered_exam(), "runs/x.csv": lettered_exam()[["id", "answer"]]})
    with pytest.raises(CurateError, match="overwrite an input"):
        in_process("eval", "score", "quiz", "--responses", "runs", "--out", "runs/x.csv")


def test_a_model_that_is_right_whenever_it_answers_is_not_replaced_by_the_gold_column(in_process, tmp_path):
    table = lettered_exam()
    write(tmp_path, {"quiz/test.jsonl": table})
    replies = [letter if row % 2 else "I cannot say." for row, letter in enumerate(table["answer"])]
    responses = pd.DataFrame({"key": table["id"], "answer": table["answer"], "response": replies})
    assert scored(in_process, tmp_path, "quiz", responses)["models"]["responses"]["accuracy"] == 0.5


def test_several_labels_are_right_in_any_order_but_only_all_together(in_process, tmp_path):
    keys = [f"q{row}" for row in range(len(LABEL_LISTS))]
    table = pd.DataFrame({"id": keys, "text": sentence_list(len(keys)), "labels": map("|".join, LABEL_LISTS)})
    write(tmp_path, {"quiz/test.csv": table})
    models = {
        "reversed": ["|".join(reversed(labels)) for labels in LABEL_LISTS],
        "listing": [str(labels) for labels in LABEL_LISTS],
        "talking": [f"Let me see.\nAnswer: {', '.join(labels).upper()}." for labels in LABEL_LISTS],
        "boxing": [rf"So it is \boxed{{{' and '.join(labels)}}}" for labels in LABEL_LISTS],
        "explaining": [f"{', '.join(labels)}, because of the tone.\nThat is all." for labels in LABEL_LISTS],
        "bullets": ["Answer:" + "".join(f"\n- {label} (clearly)" for label in labels) for labels in LABEL_LISTS],
        "quoting": [json.dumps({"answer": labels, "reason": "The tone."}) for labels in LABEL_LISTS],
        "ruling out": [f"Answer: {json.dumps(labels)}\n\nRuled out:\n- anger\n- sadness" for labels in LABEL_LISTS],
        "reasoning": ["Answer: " + "; ".join(f"{label} - clear" for label in labels) for labels in LABEL_LISTS],
        "revising": [f"Perhaps \\boxed{{anger}}. No.\nAnswer: {', '.join(labels)}" for labels in LABEL_LISTS],
        "denying": [f"Answer: {', '.join(labels)}, not envy" for labels in LABEL_LISTS],
        "indenting": [json.dumps({"answer": labels, "reason": "The tone."}, indent=2) for labels in LABEL_LISTS],
        "numbering": [
            "Answer:" + "".join(f"\n{n}. {one}" for n, one in enumerate(labels, 1)) + "\n\nThey fit."
            for labels in LABEL_LISTS
        ],
        "bracketing": ["Answer:" + "".join(f"\n{label} (clearly)" for label in labels) for labels in LABEL_LISTS],
        "dashing": ["Answer:" + "".join(f"\n{label} — clearly" for label in labels) for labels in LABEL_LISTS],
        "remarking": [f"Answer: {', '.join(labels)} (clearly)\nThe tone says so — no doubt." for labels in LABEL_LISTS],
        "rejecting": [f"Answer: {', '.join(labels)} (clearly)\nAnger - this is absent." for labels in LABEL_LISTS],
        "first only": [labels[0] for labels in LABEL_LISTS],
        "inventing": ["|".join([*labels, "envy"]) for labels in LABEL_LISTS],
        "inventing a bullet": ["Answer:\n* " + "\n* ".join([*labels, "envy"]) for labels in LABEL_LISTS],
        "inventing a line": ["\n".join([*labels, "envy"]) for labels in LABEL_LISTS],
        "inventing a reason": [", ".join(f"{label} - clear" for label in [*labels, "envy"]) for labels in LABEL_LISTS],
        "adding": [f"1. {', '.join(labels)}\nIt shows.\n2. {', '.join(EMOTIONS)}\nToo." for labels in LABEL_LISTS],
        "taking back": [f"The answer is {', '.join(labels)}. But wait.\nAnswer: envy" for labels in LABEL_LISTS],
    }
    result = scored(in_process, tmp_path, "quiz", pd.DataFrame({"key": keys, **models}))["models"]
    assert [result[name]["accuracy"] for name in models] == pytest.approx([*[1] * 17, 7 / 63, *[0] * 6])


def test_long_labels_with_their_reasons_are_all_read(in_process, tmp_path):
    lists = [[f"a sign of {label}" for label in labels] for labels in LABEL_LISTS]
    table = pd.DataFrame({"id": range(len(lists)), "text": sentence_list(len(lists)), "labels": map("|".join, lists)})
    write(tmp_path, {"quiz/test.csv": table})
    replies = ["Answer:" + "".join(f"\n{label} (clearly)" for label in labels) for labels in lists]
    responses = pd.DataFrame({"key": table["id"], "careful": replies})
    assert scored(in_process, tmp_path, "quiz", responses)["models"]["careful"]["accuracy"] == 1
