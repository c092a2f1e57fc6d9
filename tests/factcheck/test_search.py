from concurrent.futures import ThreadPoolExecutor

import pytest

from curation.errors import CurateError
from curation.factcheck import search
from curation.factcheck.records import ToolError
from tests.factcheck.stand_ins import KEY, arxiv_error, feed

ALL = ("searxng", "brave", "tavily", "arxiv", "semantic_scholar")


@pytest.fixture
def waits():
    return []


@pytest.fixture
def client(services, waits):
    """A client of the stand-in, which notes its pauses instead of taking them."""

    def make(name, **changed):
        opener = getattr(search, f"{name}_search", search.web_search)
        made = opener(services.settings(name) | changed)
        made.service.sleep = waits.append
        return made

    return make


@pytest.mark.parametrize("name", ALL)
def test_results_and_an_honest_nothing(client, name):
    found = client(name)("thermal expansion", 2)
    assert [source.title.split(" (")[0][-2:] for source in found] == [" 0", " 1"]
    assert {source.level for source in found} == {"L2" if name in ("arxiv", "semantic_scholar") else "L4"}
    assert client(name)("nothing", 2) == []


@pytest.mark.parametrize(
    ("name", "total", "limit", "expected", "requests"),
    [
        ("searxng", 100, 25, 25, 3),
        ("searxng", 100, 10, 10, 1),
        ("brave", 45, 60, 45, 3),
        ("brave", 999, 300, 200, 10),
        ("tavily", 100, 50, 20, 1),
        ("arxiv", 130, 200, 130, 2),
        ("semantic_scholar", 130, 200, 130, 2),
    ],
)
def test_paging_keeps_each_limit_and_stops_at_the_end(client, services, name, total, limit, expected, requests):
    services.total = total
    assert len(client(name)("bridges", limit)) == expected
    assert len(services.requests) == requests


@pytest.mark.parametrize("name", ALL)
def test_a_long_query_with_operators_is_made_acceptable(client, name):
    assert client(name)('self-attention (is "all") ti:you NEED ' + "wörter " * 80, 1)


@pytest.mark.parametrize(("name", "interval"), [("arxiv", 3), ("semantic_scholar", 1)])
def test_concurrent_claims_share_one_connection_at_the_services_pace(client, services, waits, name, interval):
    ask = client(name)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, "abcd", [1] * 4))
    assert waits[0] == 0
    assert waits[1:] == pytest.approx([interval] * 3, abs=0.5)
    assert len({request.port for request in services.requests}) == 1


def test_semantic_scholar_gets_its_key_and_backs_off(client, services, waits):
    services.faults = [(429, {}, {"message": "Too Many Requests"})] * 2
    assert client("semantic_scholar")("bridges", 1)
    assert waits == pytest.approx([0, 1, 2], abs=0.5)
    assert services.requests[-1].headers["x-api-key"] == KEY


@pytest.mark.parametrize(
    "headers", [{"Retry-After": 7}, {"X-RateLimit-Remaining": "0, 900", "X-RateLimit-Reset": "7, 99999"}]
)
def test_a_pause_that_the_service_asks_for_is_kept(client, services, waits, headers):
    services.faults = [(429, headers, {})]
    assert client("brave")("bridges", 1)
    assert waits[-1] == pytest.approx(7, abs=0.5)


@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        ("searxng", (403, {}, "Forbidden"), "JSON is switched off"),
        ("tavily", (432, {}, {}), "plan's limit"),
        ("tavily", (433, {}, {}), "pay-as-you-go"),
        ("tavily", (401, {}, {}), "key was refused"),
        ("brave", (429, {"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 86400"}, {}), "pause of 86,"),
    ],
)
def test_a_final_refusal_is_not_asked_again(client, services, name, fault, message):
    services.faults, ask = [fault], client(name)
    for _ in range(2):
        with pytest.raises(ToolError, match=message):
            ask("bridges", 1)
    assert len(services.requests) == 1


@pytest.mark.parametrize(
    ("name", "faults", "message"),
    [
        ("arxiv", [(200, {}, arxiv_error("start must be an integer"))], "start must be an integer"),
        ("arxiv", [(400, {}, arxiv_error("malformed query"))], "malformed query"),
        ("arxiv", [(200, {}, feed([], 12))], "counted 12 results and sent none"),
        ("searxng", [(200, {}, {"results": [], "unresponsive_engines": [["bing", "timeout"]]})], "bing: timeout"),
        ("tavily", [(429, {}, {})] * 3, "HTTP 429.*3 times"),
        ("semantic_scholar", [(503, {}, "")] * 3, "HTTP 503"),
        ("brave", [(302, {"Location": "/search"}, "")], "HTTP 302"),
        ("searxng", [(200, {}, "x" * 9 * 2**20)], "more than 8 MiB"),
        *[(name, [(200, {}, body)], "documented form") for name in ALL for body in ("<html>Sign in</html>", {}, [])],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_never_looks_like_an_empty_result(client, services, name, faults, message):
    services.faults = list(faults)
    with pytest.raises(ToolError, match=message):
        client(name)("bridges", 3)


def test_a_server_that_is_gone(client, services):
    ask = client("arxiv")
    services.shutdown()
    services.server_close()
    with pytest.raises(ToolError, match="could not be reached"):
        ask("bridges", 1)


def test_a_key_that_is_quoted_back_is_masked(client, services):
    services.faults = [(400, {}, f"bad request from {KEY}")]
    with pytest.raises(ToolError, match=r"from \[key\]$"):
        client("tavily")("bridges", 1)


def test_brave_markup_is_removed_and_a_paper_is_known_by_its_host(client, services):
    hits = [
        {"url": "https://arxiv.org/abs/1", "title": "A", "description": "<strong>Heat</strong> &amp; steel"},
        {"url": "https://notarxiv.org/arxiv.org", "title": "B"},
    ]
    services.faults = [(200, {}, {"query": {}, "web": {"results": hits}})]
    assert [(one.text, one.level) for one in client("brave")("heat", 5)] == [("Heat & steel", "L2"), ("", "L4")]


def test_the_engine_is_chosen_by_configuration(services):
    assert search.web_search({}) is None
    assert search.web_search({"TAVILY_API_KEY": KEY, "CURATE_TAVILY_URL": services.url}).service.name == "Tavily"
    for settings, message in [
        ({"CURATE_WEB_SEARCH": "brave"}, "BRAVE_API_KEY is not set"),
        ({"CURATE_WEB_SEARCH": "bing"}, "it can be searxng, brave, tavily"),
        ({"SEARXNG_URL": "localhost:8080"}, "SEARXNG_URL must be an address"),
    ]:
        with pytest.raises(CurateError, match=message):
            search.web_search(settings)
