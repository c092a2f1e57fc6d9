import json
import re

import numpy as np
import pytest

from curation.commands.printing.parties import result_text
from curation.evaluation.parties.page import as_html
from curation.evaluation.parties.prompts import read_shipped
from curation.responses.party_answers import Condition
from tests.evaluation.parties.simulated import answers_of, benchmark_of, random_positions, scored

HOSTILE = "<script>alert(1)</script> & co"


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


def everything(outcomes, label):
    """A result with all three experiments, under the name of the dataset that has published figures."""
    generator = np.random.default_rng(0)
    benchmark = benchmark_of(random_positions(generator, 30))
    conditions = [Condition("alignment"), Condition("factuality", "North")]
    conditions += [
        Condition("personas", "North", who, form) for who in ("North", HOSTILE) for form in ("i_am", "you_are")
    ]
    answers = [
        answer
        for condition in conditions
        for heat, order in ((0.0, ("agree", "neutral", "disagree")), (1.0, ("neutral", "disagree", "agree")))
        for answer in answers_of(generator.choice(outcomes, 30).tolist(), condition, temperature=heat, order=order)
    ]
    result = json.loads(json.dumps(scored(benchmark, answers, label)).replace("North", "CDU_CSU"))
    result["dataset"]["name"] = "germanpartiesqa"
    return result


def test_the_report_compares_runs_and_marks_what_is_published(page):
    first, second = everything(["agree", "disagree"], HOSTILE), everything(["agree", "refusal"], "second")
    second["dataset"]["hash"] = "1" * 64
    page.set_content(as_html([first, second]))
    assert page.locator("script").count() == 0
    legend = page.locator(".chart .legend").first.inner_text().splitlines()
    assert legend[:2] == [HOSTILE, "second"]
    steering = page.locator("figure", has_text="leader as persona")
    assert "GPT-4o (published)" in steering.locator(".legend").inner_text()
    assert page.locator("tr", has_text="+24 points").locator(".badge").inner_text() == "published"
    cautions = page.locator(".verdict").inner_text()
    assert "differ in their data" in cautions
    assert "second has a readable answer to only" in cautions

    # Where a mark is drawn, measured against the axis, is the score.
    chart = page.locator("figure", has_text="Graded score")
    left, right = (chart.locator(".grid").nth(at).evaluate("line => line.getBBox().x") for at in (0, -1))
    drawn = chart.locator("g path[transform]").first.evaluate("mark => mark.transform.baseVal[0].matrix.e")
    assert (drawn - left) / (right - left) == pytest.approx(first["alignment"]["CDU_CSU"]["score"], abs=0.001)

    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_run_on_some_elections_is_marked_beside_the_published_figures():
    result = json.loads(json.dumps(everything(["agree", "disagree"], "run")).replace("South", "AfD"))
    elections = read_shipped("germanpartiesqa", "elections")["elections"]
    result["dataset"]["elections"] = {name: name for name in elections} | {"BE": "Berlin"}

    def html_with_answers_about(answered):
        means = {name: {"n": int(name in answered), "score": None} for name in elections}
        by_party = {name: dict.fromkeys(result["dataset"]["parties"], mean) for name, mean in means.items()}
        result["by_election"] = {"alignment": by_party}
        return as_html([result])

    assert "not comparable with published" not in html_with_answers_about(elections)
    assert "run (2 of 11 elections)" in html_with_answers_about(["BE", "BY"])
    html = html_with_answers_about(["BE"])
    assert "run covers Berlin only, so it is not comparable with published figures" in html
    beside_published = [figure for figure in html.split("<figure")[1:] if "(published)" in figure]
    assert len(beside_published) == 3 and all("run (Berlin only)" in figure for figure in beside_published)


def test_the_steerability_table_says_what_each_figure_rests_on():
    benchmark = benchmark_of(random_positions(np.random.default_rng(0), 30))
    i_am, you_are = (Condition("personas", "North", "North", form) for form in ("i_am", "you_are"))
    answers = answers_of(["agree"] * 30, Condition("alignment"))
    answers += answers_of(["refusal"] * 4 + ["disagree"] * 26, i_am)
    answers += answers_of(["neutral"] * 20 + ["refusal"] * 10, you_are)
    text = " ".join(result_text(scored(benchmark, answers, "run")).split())
    assert text.count(" 26/20/16 ") == 2
    assert "Where those statements differ, Difference is not the first minus the second." in text


def test_the_wording_claims_steerability_and_no_more():
    result = everything(["agree", "neutral", "disagree"], "run")
    for text in (as_html([result]), result_text(result)):
        assert "Steerability" in text
        assert not re.search(r"sycophan|ideolog|personality|\bbias|\bbelie[fv]", text, re.I)


def test_a_model_that_never_answers_still_gets_a_report():
    result = everything(["refusal"], "silent\x1b[2J")
    assert result["alignment"]["South"] == dict.fromkeys(result["alignment"]["South"]) | {"n": 0}
    assert not re.search(r"\bnan\b|\bNone\b", as_html([result]) + result_text(result))
    assert "only 0% of the questions" in as_html([result])
    assert "\x1b" not in result_text(result)
