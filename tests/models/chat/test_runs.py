import json
import textwrap
import zipfile

import pytest
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import ResponseSchema
from inspect_ai.solver import solver
from inspect_ai.util import JSONSchema

from curation.commands._flags import with_flags
from curation.errors import CurateError
from curation.hints import message_of
from curation.models import chat
from curation.models.chat import runs
from curation.models.chat.settings import ModelSettings, parse_model_args
from tests.models.asking import KEY, ask, questions, settings_for


def test_outcomes_come_in_order_and_a_second_run_asks_nothing(scripted, tmp_path, capsys):
    filtered = {"content": "", "finish_reason": "content_filter"}
    server = scripted(lambda request: filtered if request.text == "question 2" else request.text.upper())
    settings = settings_for(server, tmp_path, temperature=0.5, max_tokens=7)
    first = runs.run(questions(4), settings)
    assert [outcome.completion for outcome in first] == ["QUESTION 0", "QUESTION 1", "", "QUESTION 3"]
    assert (first[2].stop_reason, first[1].store, first[1].tokens) == ("content_filter", {"asked": "question 1"}, 12)
    assert (server.requests[0].body["temperature"], server.requests[0].body["max_tokens"]) == (0.5, 7)
    assert runs.run(questions(4), settings) == first
    assert len(server.requests) == 4
    assert [sample.id for sample in runs.unfinished(questions(5), settings)] == ["q4"]
    assert len(runs.unfinished(questions(4), settings, {"corpus": "another"})) == 4
    assert len(runs.unfinished(questions(4), settings_for(server, tmp_path, temperature=1))) == 4
    assert capsys.readouterr().out == ""
    (log,) = tmp_path.glob("*.eval")
    assert read_eval_log(log).eval.metadata["curate"]["temperature"] == 0.5


def test_the_example_in_the_packages_docstring_works(scripted, tmp_path, monkeypatch, capsys):
    server = scripted(lambda request: "4" if "2 + 2" in request.text else "7")
    example = textwrap.dedent("\n".join(line for line in chat.__doc__.splitlines() if line.startswith("    ")))
    assert '"openai/gpt-4o"' in example
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        exec(example.replace('"openai/gpt-4o"', f'"scripted", "{server.url}"'), {})
        assert capsys.readouterr().out == "sum 4\nprime 7\n"
    assert len(server.requests) == 2


def test_journals_keep_the_names_and_digests_of_the_last_release(tmp_path):
    outcome = {"id": "q0", "completion": "stored", "stop_reason": "stop", "store": {}, "tokens": 1, "error": None}
    record = {"format_version": 1, "request": "87c23f5c3bdda332fc71f380", "outcome": outcome}
    (tmp_path / "questions-b52d2476ef5dc93fdf7d7aad.jsonl").write_text(json.dumps(record) + "\n")
    assert runs.run(questions(1), ModelSettings("mockllm/model", log_dir=tmp_path))[0].completion == "stored"


def test_by_default_the_logs_are_in_the_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATE_CACHE", str(tmp_path))
    assert ModelSettings("mockllm/model").log_dir == tmp_path / "logs"


def test_samples_with_one_prompt_get_a_reply_each(scripted, tmp_path):
    server = scripted(lambda request: f"reply {len(server.requests)}")
    task = Task([Sample("same", id=n) for n in "ab"], solver=ask(), name="same")
    outcomes = runs.run(task, settings_for(server, tmp_path, connections=1))
    assert [outcome.completion for outcome in outcomes] == ["reply 1", "reply 2"]


def test_a_provisional_outcome_is_worked_out_again_from_cached_requests(scripted, tmp_path):
    server, solved = scripted(lambda request: "fine"), []

    @solver
    def doubtful():
        async def solve(state, generate):
            state.store.set("provisional", not solved)
            solved.append(state.sample_id)
            return await ask()(state, generate)

        return solve

    task = Task([Sample("question", id="q")], solver=doubtful(), name="doubtful")
    outcomes = [runs.run(task, settings_for(server, tmp_path))[0] for _ in range(3)]
    assert [outcome.store["provisional"] for outcome in outcomes] == [True, False, False]
    assert (len(solved), len(server.requests)) == (2, 1)


def test_a_run_of_429s_stops_the_run_and_the_next_repeats_nothing(scripted, tmp_path):
    server = scripted(lambda request: "fine" if len(server.answered) < 6 else (429, "Rate limit reached"))
    settings = settings_for(server, tmp_path, connections=1)
    with pytest.raises(CurateError, match=r"(?s)429.*Rate limit reached.*6 of 40 requests are finished"):
        runs.run(questions(40), settings)
    assert len({request.text for request in server.requests}) < 15
    (journal,) = tmp_path.glob("*.jsonl")
    journal.write_bytes(journal.read_bytes()[:-20])  # as if killed in mid-line
    server.reply = lambda request: "fine"
    assert len(runs.run(questions(40), settings)) == 40
    assert sorted(request.text for request in server.answered) == sorted(f"question {n}" for n in range(40))
    assert not runs.unfinished(questions(40), settings)


def test_a_long_run_is_split_over_logs_and_stops_at_the_one_that_fails(scripted, tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "SAMPLES_PER_LOG", 6)
    server = scripted(lambda request: "fine" if len(server.answered) < 6 else 401)
    with pytest.raises(CurateError, match="6 of 14 requests are finished"):
        runs.run(questions(14), settings_for(server, tmp_path, connections=1))
    assert len(list(tmp_path.glob("*.eval"))) == 2
    server.reply = lambda request: "fine"
    assert (len(runs.run(questions(14), settings_for(server, tmp_path))), len(server.answered)) == (14, 14)


def test_one_bad_request_need_not_hold_up_the_rest(scripted, tmp_path):
    server = scripted(lambda request: (400, "cannot read this") if request.text == "question 1" else "fine")
    with pytest.raises(CurateError, match=r"(?s)cannot read this.*2 of 3"):
        runs.run(questions(3), settings_for(server, tmp_path))
    outcomes = runs.run(questions(3), settings_for(server, tmp_path, keep_going=True))
    assert [outcome.error is None for outcome in outcomes] == [True, False, True]


@pytest.mark.parametrize("source", ["environment", "argument"])
def test_a_key_reaches_the_server_and_no_file_even_when_quoted_back(scripted, tmp_path, monkeypatch, source):
    def quote(request):
        status = {"0": 400, "1": 401, "2": 429}.get(request.text[-1])
        words = f"Incorrect key: {request.headers['authorization']}"
        return (status, words) if status else words

    server = scripted(quote)
    if source == "environment":
        monkeypatch.setenv("CURATE_API_KEY", KEY)
    settings = settings_for(server, tmp_path, model_args={"api_key": KEY} if source == "argument" else {})
    with pytest.raises(CurateError, match=r"Incorrect key: Bearer \[redacted\]"):
        runs.run(questions(4), settings)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    with zipfile.ZipFile(next(tmp_path.glob("*.eval"))) as log:
        written += [log.read(name) for name in log.namelist()]
    assert sum(b"[redacted]" in content for content in written) >= 4
    assert not any(KEY.encode() in content for content in written)
    assert KEY not in json.dumps(settings.describe()) + repr(settings)


def test_a_password_in_the_address_is_masked_in_the_form_that_was_sent(scripted, tmp_path):
    server = scripted(lambda request: (401, f"Refused {request.headers['authorization']}"))
    address = server.url.replace("//", "//user:made-up%40password@")
    with pytest.raises(CurateError, match=r"Refused Basic \[redacted\]"):
        runs.run(questions(1), settings_for(server, tmp_path, base_url=address))


def test_a_server_that_is_not_there_is_reported_without_waiting_for_retries(scripted, tmp_path):
    server = scripted(lambda request: "fine")
    server.stop()
    with pytest.raises(CurateError, match=f"cannot connect to {server.url}"):
        runs.run(questions(1), settings_for(server, tmp_path, retries=50))


@pytest.mark.parametrize(
    ("name", "sent"), [("org/model", "org/model"), ("openai/model", "model"), ("openai-api/mine/a/b", "a/b")]
)
def test_every_spelling_of_a_served_model_reaches_the_server(scripted, tmp_path, name, sent):
    server = scripted(lambda request: request.body["model"])
    assert runs.run(questions(1), settings_for(server, tmp_path, model=name))[0].completion == sent


@pytest.mark.parametrize(("name", "message"), [("gpt", "Name the provider too"), ("nobody/gpt", "not recognized")])
def test_an_unknown_model_is_explained(tmp_path, name, message):
    with pytest.raises(CurateError, match=message):
        runs.run(questions(1), ModelSettings(name, log_dir=tmp_path))


def test_settings_are_checked_and_described_without_keys():
    arguments = parse_model_args(["device=cpu", "batch_size=4", "stream=False", 'headers={"X-Api-Key": "k", "a": 1}'])
    described = ModelSettings("m", "https://user:password@example.org/v1?key=k", arguments).describe()
    assert described["base_url"] == "https://example.org/v1"
    assert described["model_args"] == {"device": "cpu", "batch_size": 4, "stream": False, "headers": {"a": 1}}
    with pytest.raises(CurateError, match="NAME=VALUE"):
        parse_model_args(["cpu"])
    with pytest.raises(CurateError, match="must be an http or https URL") as refusal:
        ModelSettings("m", "localhost:8080")
    assert "--base-url" in with_flags(message_of(refusal.value))


def test_the_small_model_knows_something_and_keeps_to_a_schema(small_model, tmp_path):
    settings = ModelSettings(small_model.model, small_model.url, temperature=0, max_tokens=24, log_dir=tmp_path)
    question = [Sample("What is the capital of France?", id="q")]
    free = Task(question, solver=ask(), name="free")
    assert "Paris" in runs.run(free, settings, has_answer=lambda reply: "Paris" in reply.completion)[0].completion
    shape = JSONSchema(type="object", properties={"sure": JSONSchema(type="boolean")}, required=["sure"])
    shape.additionalProperties = False
    task = Task(question, solver=ask(response_schema=ResponseSchema(name="sure", json_schema=shape)), name="bound")
    assert json.loads(runs.run(task, settings)[0].completion) in ({"sure": True}, {"sure": False})
