"""`curate eval claims`, and the mistakes in options that it and `curate check` name."""

import json
import subprocess
import sys

import numpy as np
import pytest

from tests.factcheck.scripted_agent import call, submit
from tests.factcheck.stand_ins import KEY
from tests.making import ROOT

pytestmark = pytest.mark.one_process


@pytest.fixture
def many(table):
    """2,000 predictions whose errors thin out as their confidence rises."""
    generator = np.random.default_rng(0)
    confidence = generator.uniform(0.5, 1, 2000)
    wrong = generator.random(2000) < 2 * (1 - confidence) ** 2
    claims = [(n, f"Claim {n} holds.", not wrong[n]) for n in range(2000)]
    said = [(n, "confirmed", confidence[n]) for n in range(2000)]
    return table("c.csv", "id,claim,label", claims), "--predictions", table("p.csv", "id,verdict,confidence", said)


def evaluate(curate, *arguments):
    return json.loads(curate("eval", "claims", *arguments, "--format", "json").stdout)


def test_the_papers_figures_on_the_core_install(like_the_paper):
    absent = ["inspect_ai", "torch", "transformers", "httpx", "sklearn", "pydantic_monty"]
    program = f"import sys; sys.modules.update(dict.fromkeys({absent})); from curation.commands import main; main()"
    command = [sys.executable, "-c", program, "eval", "claims", *like_the_paper, "--format", "json"]
    result = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    figures, [card] = result["metrics"], result["methods"]
    assert [round(figures[name] * 100, 1) for name in ("accuracy", "coverage", "selective_accuracy")] == [
        91.6,
        93.7,
        97.8,
    ]
    assert list(figures) == ["accuracy", "coverage", "selective_accuracy", "macro_f1", "ece", "brier", "aurc"]
    assert all(low <= figures[name] <= high for name, (low, high) in result["intervals"].items())
    assert (len(card["by"]["domain"]), list(card["by"]["difficulty"])) == (8, ["easy", "medium", "hard"])
    assert (card["by"]["source_level"]["L4"]["n"], card["by"]["source_level"]["L4"]["answered"]) == (5, 0)
    assert result["majority"]["metrics"]["accuracy"] == 0.6


def test_climate_fever_is_audited_before_it_is_scored_and_loses_no_claim(curate, data, table):
    path = data / "claims/climate_fever/climate-fever.jsonl"
    ids = [json.loads(line)["claim_id"] for line in path.read_bytes().splitlines()]
    said = table("p.csv", "id,verdict,confidence", [(name, "confirmed", 0.7) for name in ids])
    done = curate("eval", "claims", path, "--predictions", said, "--format", "json")
    result = json.loads(done.stdout)
    conflicts = [one for one in result["audit"] if one["rule"] == "conflicting-label"]
    named = {cell["key"] for one in conflicts for cell in one["cells"] + one["related"]}
    assert "conflicting-label" in done.stderr
    assert "`curate validate` runs them" in done.stderr
    assert "--role" not in done.stderr
    assert {"100", "1507", "1544", "2090", "1548", "2092"} <= named
    assert (result["dataset"]["scored"], sum(result["dataset"]["left_out"].values())) == (907, 628)
    assert result["metrics"]["accuracy"] == 654 / 907


def test_every_label_of_climate_fever_can_be_predicted(curate, data, table):
    path = data / "claims/climate_fever/climate-fever.jsonl"
    rows = map(json.loads, path.read_bytes().splitlines())
    said = [(row["claim_id"], row["claim_label"].replace("REFUTES", "DISPUTED"), 0.7) for row in rows]
    result = evaluate(curate, path, "--predictions", table("p.csv", "id,verdict,confidence", said))
    assert (result["metrics"]["coverage"], result["metrics"]["selective_accuracy"]) == (654 / 907, 1)
    assert result["methods"][0]["abstentions"] == {"undecided": 253}


def test_the_audit_follows_mapped_columns(curate, table):
    rows = [(1, "Ice is hot.", "up", "a"), (2, "ice is hot", "down", "b"), (3, "Snow is white.", "up", "a")]
    said = table("p.csv", "id,verdict,confidence", [(n, "up", 1) for n in (1, 2, 3)])
    mapping = [
        "--column",
        "id=nr",
        "--column",
        "claim=was",
        "--column",
        "label=wie",
        "--label",
        "up=true",
        "--label",
        "down=false",
    ]
    result = evaluate(curate, table("c.csv", "nr,was,wie,domain", rows), "--predictions", said, *mapping)
    assert "conflicting-label" in [one["rule"] for one in result["audit"]]
    assert result["metrics"]["accuracy"] == 2 / 3


def test_the_notes_on_how_the_claims_were_read_are_shown(curate, table, tmp_path):
    (tmp_path / "c.csv").write_text("id,claim,label\n1,Öl ist flüssig.,true\n2,Eis ist heiß.,false\n", "cp1252")
    said = table("p.csv", "id,verdict,confidence", [(1, "confirmed", 0.9), (2, "refuted", 0.9)])
    done = curate("eval", "claims", "c.csv", "--predictions", said, "--format", "json")
    assert "c.csv: It does not seem to be UTF-8, and is read as cp1252." in " ".join(done.stderr.split())
    assert json.loads(done.stdout)["metrics"]["accuracy"] == 1


def test_max_risk_abstains_on_other_claims_than_it_was_set_on(curate, many):
    result = evaluate(curate, *many, "--max-risk", 0.1, "--save", "kept")
    [card] = result["methods"]
    assert card["calibration"]["guarantee"]["supported"]
    assert result["dataset"]["scored"] + result["dataset"]["for_calibration"] == 2000
    assert card["metrics"]["selective_accuracy"] > 0.9 > result["majority"]["metrics"]["accuracy"]
    assert 0.3 < card["metrics"]["coverage"] < 0.9
    again = evaluate(curate, *many, "--calibration", "kept/p.calibration.json")
    assert again["metrics"]["coverage"] == pytest.approx(card["metrics"]["coverage"], abs=0.05)


def test_too_little_data_for_a_guarantee_is_said(curate, like_the_paper):
    text = " ".join(curate("eval", "claims", *like_the_paper, "--max-risk", 0.05).stdout.split())
    assert "cannot support a risk of at most 5%" in text
    assert "below the threshold" not in text


def test_calibration_claims_that_are_also_scored_are_not_used(curate, table, many):
    scored = table("s.csv", "id,claim,label", [("a", "CLAIM 7 HOLDS", "true"), ("b", "Another one.", "false")])
    with many[2].open("a") as file:
        file.write("a,confirmed,0.9\nb,refuted,0.9\n")
    dataset = evaluate(curate, scored, *many[1:], "--calibrate", many[0])["dataset"]
    assert (dataset["scored"], dataset["for_calibration"]) == (2, 1999)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "  "], "the claim is empty"),
        (["check", "x", "--method", "cot"], "needs a chat model"),
        (["check", "x", "--online"], "--online applies only with --model"),
        (["check", "x", "--corpus", "absent"], "The corpus absent does not exist"),
        (["eval", "claims", "claims.csv"], "Give a corpus, or a chat model for another method (--corpus, --model"),
        (["eval", "claims", "sample", "--max-risk", "5"], "between 0 and 1, such as 0.05 (--max-risk)"),
        (["eval", "claims", "sample", "--calibrate", "2"], "between 0 and 1, not 2"),
        (["eval", "claims", "sample", "--column", "claim=words"], "Name it as claim=COLUMN (--column)"),
        (["eval", "claims", "sample", "--label", "up"], "SPELLING=false (--label)"),
        (["eval", "claims", "claims.csv", "--predictions", "paper.csv", "--out", "paper.csv"], "would overwrite"),
    ],
)
def test_mistakes_are_named(curate, like_the_paper, arguments, message):
    assert message in curate(*arguments, status=2).stderr


def test_methods_side_by_side_resume_and_can_be_scored_again(curate, in_process, scripted, tmp_path):
    def reply(request):
        if "tools" not in request.body:
            return '{"verdict": "false", "confidence": 0.6}'
        return submit() if '"status"' in request.text else call("web_search", query="planets")

    server = scripted(lambda request: 401 if "Mars" in request.text else reply(request))
    run = ["sample", "--limit", 4, "--method", "ece,vanilla", "--tools", "web_search", *server.options, "--save", "run"]
    assert "3 of 4 claims by ece are finished" in curate("eval", "claims", *run, status=2).stderr
    server.reply, before = reply, len(server.answered)
    result = in_process("eval", "claims", *run)
    assert len(server.answered) - before == 2 + 4
    assert [(card["name"], card["correct"]) for card in result["methods"]] == [("ece", 3), ("vanilla", 1)]
    assert result["methods"][0]["tools"] == {"web_search": {"calls": 4, "empty": 0, "failed": 0}}
    again = evaluate(curate, "sample", "--limit", 4, "--predictions", "run/ece.predictions.jsonl")
    assert again["metrics"] == result["metrics"]
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_the_user_is_told_once_how_to_mend_a_service_that_refuses(curate, scripted, services):
    services.limiter = True
    server = scripted(lambda request: submit() if '"status"' in request.text else call("web_search", query="planets"))
    done = curate("eval", "claims", "sample", "--limit", 3, "--method", "ece", "--tools", "web_search", *server.options)
    assert done.stderr.count("pass_ip in its limiter.toml") == 1
    assert "web_search 3 (3 failed" in done.stdout
    assert len(services.requests) == 1


def test_scores_on_a_release_name_it(curate, like_the_paper):
    curate("release", like_the_paper[0], "--no-models", "--out", "clean")
    result = evaluate(curate, "clean/claims", *like_the_paper[1:])
    assert (result["dataset"]["name"], len(result["dataset"]["release"])) == ("claims 1.0.0", 64)
    assert result["metrics"]["accuracy"] == 87 / 95
