"""The review page in a real browser."""

import pandas as pd
import pytest

from tests.making import quiz, write
from tests.review.reviewing import Tab, reviewing

MARKUP = '</textarea></script><img src=x onerror="window.hit=1"> {{ 7*7 }}'


def decided(review):
    return sorted((decision["action"], decision["key"]) for decision in review.stored())


@pytest.fixture
def review(quiz_file, tmp_path):
    with reviewing(tmp_path, quiz_file) as running:
        yield running


def test_keys_skip_keep_drop_and_undo_and_the_end_says_what_blocks(browser, review):
    tab = Tab(browser, review)
    assert tab.text("#tally") == "0 of 3 decided · 2 errors open"
    assert [card.inner_text() for card in tab.page.locator(".right .said").all()] == ["Canberra", "Sydney"]
    tab.press("s", "d")
    assert (decided(review), tab.text("#message")) == ([], "Why? Type a reason, and press Enter.")
    tab.enter("It has no single answer")
    assert decided(review) == [("drop", "q7")]
    tab.press("u")
    assert (decided(review), "offered twice" in tab.text()) == ([], True)
    tab.press("k")
    tab.enter("Either counts")
    assert (decided(review), tab.text("#tally")) == ([("keep", "q7")], "1 of 3 decided · 1 error open")
    tab.press("a")
    tab.enter("Mojibake")
    tab.press("f")
    assert "Before a release, decide on 1 error" in tab.text(".verdict")
    assert ("conflicting-label" in tab.text(), "Zürich" in tab.text()) == (True, True)
    assert tab.errors == []
    assert {url.split("/")[2] for url in tab.requested} == {f"{review.host}:{review.port}"}


def test_filters_search_and_the_lookup_of_any_row(browser, review):
    tab = Tab(browser, review)
    tab.page.select_option("[name=severity]", "warning")
    tab.wait()
    assert (tab.text("#listed"), "garbled" in tab.text()) == ("1 listed", True)
    tab.page.select_option("[name=severity]", "")
    tab.press("/")
    tab.enter("ocean")
    assert (tab.text("#listed"), "offered twice" in tab.text()) == ("1 listed", True)
    tab.press("g")
    tab.enter("q11")
    tab.press("e")
    tab.fill("answer", "B")
    tab.press("Control+Enter")
    tab.enter("Spiders have eight legs")
    assert [(one["key"], one["column"], one["value"]) for one in review.stored()] == [("q11", "answer", "B")]


def test_a_tab_does_not_save_over_a_row_that_another_has_changed(browser, review):
    tabs = Tab(browser, review), Tab(browser, review)
    for tab, text in zip(tabs, ("Indian", "Southern"), strict=True):
        tab.press("s", "e")
        tab.fill("C", text)
    for tab in tabs:
        tab.press("Control+Enter")
        tab.enter("Offered twice")
    assert "changed since you opened it" in tabs[1].text("#message")
    assert [decision["value"] for decision in review.stored()] == ["Indian"]


def test_one_decision_settles_a_whole_rule_and_cell_text_stays_text(browser, tmp_path):
    frame = quiz(120).assign(label=["yes", "no"] * 60)
    frame["question"] += MARKUP
    frame["id"] = [f"<b>{number}" for number in frame.id]
    rivals = frame.head(5).assign(id=list("abcde"), label="unsure")
    write(tmp_path, {"t.csv": pd.concat([frame, rivals])})
    with reviewing(tmp_path, "t.csv", "--select", "conflicting-label") as review:
        tab = Tab(browser, review)
        assert MARKUP in tab.text()
        tab.press("e")
        assert tab.page.input_value('textarea[data-cell="question"]').endswith(MARKUP)
        tab.press("Escape", "Escape", "w", "a")
        tab.enter(MARKUP)
        assert len(review.stored()) == 10
        assert ("No error is left open" in tab.text(), MARKUP in tab.text()) == (True, True)
        assert (tab.page.locator("img").count(), tab.page.evaluate("window.hit")) == (0, None)


def test_nothing_scrolls_sideways_on_a_phone(browser, review):
    tab = Tab(browser, review, width=375)
    for keys in ([], ["e"], ["Escape", "f"]):
        tab.press(*keys)
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= 375
