"""`--translate` with a chat model, and what becomes of its proposals."""

import json
import tomllib

import pandas as pd
import pytest

from curation.models.chat_translator import names_chat_model
from tests.making import write
from tests.models.scripted_chat import ENGLISH, faithful_translator, translations
from tests.review.reviewing import Tab, reviewing

GERMAN = list(ENGLISH)
WRONG = "The dogs should be forbidden to stay by the river."
CLUMSY = "The cats should be to stay allowed in the park."
ACCEPT = ("--accept", "new-translation", "--reason", "Translated anew")


@pytest.fixture(autouse=True)
def source(tmp_path):
    return write(tmp_path / "set", translations(s1=GERMAN[0], s2=WRONG, s3=None, s4=CLUMSY))


def translate(curate, model, *more, **options):
    return curate("repair", "set", "--no-models", "--translate", "fluent", *model.address, *more, **options)


def released(curate, tmp_path, *more):
    curate("release", "set", "--no-models", *more)
    return pd.read_csv(tmp_path / "clean/set/1.0.0/data/set.csv", index_col="id")


def proposed(tmp_path):
    return {one["key"]: one for one in json.loads((tmp_path / "set.proposals.json").read_text())["proposals"]}


@pytest.mark.parametrize(
    ("more", "keys"),
    [((), ["s1", "s3"]), (("--judge", "wise"), ["s1", "s2", "s3"]), (("--translate-all",), ["s1", "s2", "s3", "s4"])],
)
def test_suspect_and_missing_translations_or_all_of_them(chat, curate, tmp_path, more, keys):
    model = chat()
    translate(curate, model, *more, *ACCEPT)
    model.server.stop()
    rows = released(curate, tmp_path)
    assert list(rows.index[rows["en_status"] == "machine-made"]) == keys
    assert list(rows["en"][keys]) == [ENGLISH[text] for text in rows["de"][keys]]


def test_a_proposal_is_checked_again_and_a_bad_one_is_not_accepted_with_the_rest(chat, curate, tmp_path):
    replies = {GERMAN[0]: GERMAN[0] + " ", GERMAN[1]: WRONG.replace("dogs", "hounds"), GERMAN[2]: ENGLISH[GERMAN[2]]}
    model = chat(translator=lambda data: replies[data["text"]])
    done = translate(curate, model, "--judge", "wise")
    assert "1 text got no new translation, since the model translates them as they stand" in done.stderr
    assert "wise thinks" in proposed(tmp_path)["s2"]["fault"]
    curate("repair", "set", "--no-models", *ACCEPT)
    statuses = released(curate, tmp_path, "--judge", "wise", *model.address)["en_status"]
    assert list(statuses[:4]) == ["suspect", "suspect", "machine-made", "unchecked"]


@pytest.mark.parametrize("reply", ['{"translation": "The do', {"content": "The dogs", "finish_reason": "length"}, 400])
def test_a_broken_reply_is_no_proposal(chat, curate, tmp_path, reply):
    translate(curate, chat(translator=lambda data: reply if data["text"] == GERMAN[0] else faithful_translator(data)))
    assert list(proposed(tmp_path)) == ["s3"]


def test_a_dry_run_and_a_server_that_answers_nothing(chat, curate, tmp_path):
    model = chat(translator=lambda data: 401)
    assert "2 requests would be sent" in translate(curate, model, "--dry-run", *ACCEPT).stdout
    assert model.asked == []
    assert "fluent answered no request" in translate(curate, model, status=2).stderr
    assert not list(tmp_path.glob("set.*"))


def test_a_proposal_lapses_with_its_source_and_a_curators_text_is_left_alone(chat, curate, tmp_path):
    model = chat()
    curate("edit", "set", "--no-models", "--set", "s4", "en", CLUMSY.replace("cats", "kittens"), "--reason", "Mine")
    translate(curate, model, "--translate-all")
    assert list(proposed(tmp_path)) == ["s1", "s2", "s3"]
    curate("edit", "set", "--no-models", "--set", "s3", "de", "Die Hunde sollen draußen bleiben.", "--reason", "So")
    curate("repair", "set", "--no-models", *ACCEPT)
    assert list(released(curate, tmp_path)["en_status"][:4]) == ["machine-made", "machine-made", "missing", "corrected"]


def test_turning_down_a_second_proposal_keeps_the_first(chat, curate, tmp_path):
    model = chat()
    translate(curate, model, *ACCEPT)
    model.translator = lambda data: ENGLISH[data["text"]].replace("stay", "remain")
    curate("repair", "set", "--no-models", "--translate", "other", "--translate-all", *model.address)
    done = curate("repair", "set", "--no-models", "--keep", "new-translation", "--reason", "No better")
    assert "new translation" not in done.stdout
    assert released(curate, tmp_path)["en"]["s3"] == ENGLISH[GERMAN[2]]


def test_a_language_version_in_its_own_file_is_translated_too(chat, curate, tmp_path):
    table = translations(s3=GERMAN[2])["set.csv"]
    files = {f"test_{code}.csv": table[["id", code]].rename(columns={code: "question"}) for code in ("de", "en")}
    write(tmp_path / "files", {"source_test_de.csv": files["test_de.csv"], "target_test_en.csv": files["test_en.csv"]})
    curate("repair", "files", "--no-models", "--translate", "fluent", *chat().address, *ACCEPT)
    (decision,) = tomllib.loads((tmp_path / "files.decisions.toml").read_text())["decisions"]
    assert (decision["file"], decision["key"], decision["value"]) == ("target_test_en.csv", "s3", ENGLISH[GERMAN[2]])


def test_the_review_page_shows_each_proposal_beside_its_source(browser, chat, curate, tmp_path):
    translate(curate, chat())
    with reviewing(tmp_path, "set") as review:
        tab = Tab(browser, review)
        shown = tab.page.locator(".pair").all_inner_texts()
        assert [" ".join(text.split()) for text in shown] == [
            f"source {GERMAN[0]}",
            f"present {GERMAN[0]} proposed {ENGLISH[GERMAN[0]]}",
        ]
        tab.press("a")
        tab.enter("Read")
        assert sorted(review.call("queue")["settled"].values()) == ["accepted", "edited"]
        tab.press("k")
        tab.enter("Better none")
        assert tab.errors == []
        assert [(one["key"], one["action"], one.get("origin")) for one in review.stored()] == [
            ("s1", "set", "machine:fluent"),
            ("s3", "keep", None),
        ]


def test_a_damaged_file_of_proposals_is_refused_before_any_request(chat, curate, tmp_path):
    (tmp_path / "set.proposals.json").write_text('{"format_version": 1, "proposals": [{"file": "set.csv"}]}')
    model = chat()
    assert "set.proposals.json: proposals.1.key is missing" in translate(curate, model, status=2).stderr
    assert model.asked == []


def test_a_providers_name_makes_a_chat_model():
    chats = [
        "openai/gpt-4o",
        "anthropic/claude-haiku-4-5",
        "google/gemini-2.5-pro",
        "hf/HuggingFaceTB/SmolLM2-135M-Instruct",
    ]
    others = ["google/flan-t5-base", "Helsinki-NLP/opus-mt-de-en", "facebook/m2m100_418M", "t5-small"]
    assert list(filter(names_chat_model, chats + others)) == chats
