"""The judge's opinion on findings that rest on a score."""

import pandas as pd

import curation
from tests.making import exam, found, quiz, write
from tests.models.scripted_chat import translations, verdict


def test_it_works_out_a_suspect_answer_without_being_told_which_is_the_datasets(chat, tmp_path):
    table = exam().assign(id=range(1, 41))
    responses = pd.DataFrame({"key": table["id"], **dict.fromkeys("xyz", table["answer"])})
    right = table["choices"][4][table["answer"][4]]
    table.loc[[4, 9], "answer"] = (table["answer"][[4, 9]] + 1) % 4
    kept = table["choices"][9][table["answer"][9]]
    write(tmp_path, {"set/test.jsonl": table, "responses.csv": responses})
    judge = chat(judge=lambda data: verdict("first" if data["first_answer"] in (right, kept) else "second"))
    findings = found(tmp_path / "set", "suspect-answer", responses=tmp_path / "responses.csv", judge=judge.model())
    assert {finding.cells.keys[0]: (finding.severity, finding.opinion) for finding in findings} == {
        "5": ("warning", "In the opinion of wise, the other answer is right: “It is so.”"),
        "10": ("warning", "In the opinion of wise, the dataset's answer is right: “It is so.”"),
    }
    assert [(data["first_answer"] < data["second_answer"], len(data["item"]["choices"])) for data in judge.asked] == [
        (True, 4)
    ] * 2


def test_it_reads_only_the_flagged_items_and_changes_no_finding(chat, curate, tmp_path):
    table = quiz(120)
    table.loc[50, ["question", "label"]] = [table["question"][7].replace("?", " really?"), table["label"][7]]
    table.loc[50, "reason"] = table["reason"][7] + " Really."
    table.loc[[20, 90], "reason"] = table["reason"][[90, 20]].tolist()
    source = write(tmp_path / "set", {"quiz.csv": table})
    judge = chat(judge=lambda data: verdict("different") if "first_item" in data else "Hm.")
    plain, judged = (curation.validate(source, models=False, judge=model) for model in (None, judge.model()))
    assert [(one.fingerprint, one.severity) for one in judged.findings] == [
        (one.fingerprint, one.severity) for one in plain.findings
    ]
    assert {one.rule: one.opinion for one in judged.findings if one.opinion} == {
        "near-duplicate": "In the opinion of wise, the two items differ in substance: “It is so.”",
        "misassigned-text": "Not checked by wise: the reply is no verdict.",
    }
    assert len(judge.asked) == 2
    assert {"subject": table["question"][20], "text": table["reason"][20]} in judge.asked
    curate("report", "set", *judge.judging)
    assert "the two items differ in substance" in (tmp_path / "reports" / "set.html").read_text()


def test_a_translation_that_a_rule_flags_costs_no_further_request(chat, tmp_path):
    judge, source = chat(), write(tmp_path / "set", translations(s1="Die Hunde sollen im Park bleiben dürfen."))
    findings = found(source, "untranslated,judged-translation", judge=judge.model())
    assert [finding.evidence["opinion"]["verdict"] for finding in findings] == ["meaning", "meaning"]
    assert len(judge.asked) == 15
