"""The review page's server: whom it answers, and that no decision is lost."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from curation.review.page.server import TOKEN_HEADER
from tests.making import quiz, write
from tests.review.reviewing import reviewing

CONFLICTS = 12


def with_conflicts():
    frame = quiz(120).assign(label=["yes", "no"] * 60)
    rivals = frame.head(CONFLICTS).assign(id=range(121, 121 + CONFLICTS), label="unsure")
    return pd.concat([frame, rivals])


def keep(entry):
    return {"entries": [entry["id"]], "action": "keep", "reason": "Both will do"}


@pytest.fixture
def review(tmp_path):
    write(tmp_path, {"t.csv": with_conflicts()})
    with reviewing(tmp_path, "t.csv", "--select", "conflicting-label") as running:
        yield running


def test_only_its_own_page_with_the_token_is_answered(review):
    (entry, *_), own = review.call("queue")["entries"], f"{review.host}:{review.port}"
    assert review.host == "127.0.0.1"
    for headers in (
        {TOKEN_HEADER: ""},
        {TOKEN_HEADER: review.token[::-1]},
        {"Origin": "http://elsewhere.example"},
        {"Origin": f"http://{review.host}:1"},
        {"Origin": "null"},
        {"Host": "elsewhere.example"},
        {"Host": f"elsewhere.example:{review.port}", "Origin": f"http://elsewhere.example:{review.port}"},
    ):
        for path, body in (("/", None), ("/api/queue", None), ("/api/decide", keep(entry))):
            assert review.request(path, body, **headers)[0] in (400, 403), (path, headers)
    assert review.request(f"/api/queue?token={review.token}", **{TOKEN_HEADER: ""})[0] == 403
    assert review.stored() == []
    assert review.request("/api/decide", keep(entry), Origin=f"http://{own}")[0] == 200


def test_a_bad_request_gets_a_sentence_and_changes_nothing(review):
    entry = review.call("queue")["entries"][0]
    for path, body, status, words in (
        ("/api/decide", "{", 400, "not understood"),
        ("/api/decide", keep(entry) | {"action": "burn"}, 400, "action"),
        ("/api/decide", keep(entry) | {"reason": " "}, 409, "with a reason"),
        ("/api/decide", keep(entry) | {"action": "choose", "row": "60"}, 409, "must be one of"),
        ("/api/edit", {"row": "1", "version": "old", "reason": "Why", "drop": True}, 409, "changed since you opened"),
        ("/api/undo", {"change": 1}, 409, "nothing to undo"),
        ("/api/row?name=999", None, 409, "No row has the key"),
    ):
        answer = review.request(path, body)
        assert (answer[0], words in answer[1]) == (status, True), answer
    assert review.stored() == []


def test_a_kill_loses_no_decision_and_the_next_review_goes_on(review, tmp_path):
    for entry in review.call("queue")["entries"][:5]:
        review.call("decide", keep(entry))
    review.process.send_signal(signal.SIGKILL)
    review.process.wait(60)
    with reviewing(tmp_path, "t.csv", "--select", "conflicting-label") as again:
        assert len(again.call("queue")["entries"]) == CONFLICTS - 5
        again.process.send_signal(signal.SIGINT)
        assert again.process.wait(60) == 0


def test_two_pages_and_a_command_overwrite_nothing(review, curate, tmp_path):
    entries = review.call("queue")["entries"]
    with reviewing(tmp_path, "t.csv", "--select", "conflicting-label") as other, ThreadPoolExecutor(4) as pool:
        pages = [review, other] * (CONFLICTS // 2)
        calls = [pool.submit(page.call, "decide", keep(entry)) for page, entry in zip(pages, entries, strict=True)]
        curate("edit", "t.csv", "--drop", "60", "--reason", "Unclear", "--no-models")
        changes = [call.result()["change"] for call in calls]
    assert len(review.stored()) == CONFLICTS + 1
    assert len(review.call("queue")["settled"]) == CONFLICTS
    assert "dropped" in review.call("row?name=60")["html"]
    review.call("undo", {"change": changes[0]})
    assert sorted(decision["action"] for decision in review.stored()) == ["drop", *["keep"] * (CONFLICTS - 1)]


def test_a_second_tab_cannot_decide_the_other_way(review):
    entry = review.call("queue")["entries"][0]
    first, second = entry["where"].split(", ")
    review.call("decide", keep(entry) | {"action": "choose", "row": first})
    status, text = review.request("/api/decide", keep(entry) | {"action": "choose", "row": second})
    assert (status, "already been decided" in text) == (409, True)
    assert [decision["key"] for decision in review.stored()] == [second]


def test_a_port_in_use_is_named(curate, quiz_file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = curate("review", quiz_file, "--no-browser", "--no-models", "--port", port, status=2)
    assert f"Port {port} cannot be used" in done.stderr
