"""Web and scholarly search. Each client yields its service's results page by page, and asks for no page in vain."""

import html
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit
from xml.etree import ElementTree

from bm25s.stopwords import STOPWORDS_EN

from curation.errors import CurateError
from curation.factcheck.records import Evidence, ToolError
from curation.factcheck.services import Service

_MOST_PAGES = 10
_ATOM = {"": "http://www.w3.org/2005/Atom", "search": "http://a9.com/-/spec/opensearch/1.1/"}
_PAPER_HOSTS = ("arxiv.org", "doi.org", "semanticscholar.org", "aclanthology.org", "ncbi.nlm.nih.gov")
_WEB_SETTINGS = {"searxng": "SEARXNG_URL", "brave": "BRAVE_API_KEY", "tavily": "TAVILY_API_KEY"}


@dataclass(frozen=True)
class Search:
    service: Service
    results: Callable[[Service, str, int], Iterator[Evidence]]

    def __call__(self, query: str, limit: int) -> list[Evidence]:
        """Up to `limit` different results. An empty list means that the service looked and found nothing."""
        if not re.search(r"\w", query):
            raise ToolError("the query has no words")
        found: dict[str, Evidence] = {}
        try:
            for source in self.results(self.service, " ".join(query.split()), limit):
                found.setdefault(source.address, source)  # pages may overlap
                if len(found) == limit:
                    break
        except (ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError) as error:
            raise ToolError(f"{self.service.name} sent an answer that is not in its documented form") from error
        return list(found.values())


def web_search(settings: Mapping[str, str] = os.environ) -> Search | None:
    """The engine that CURATE_WEB_SEARCH names, else the first that is set up, else None."""
    ready = [engine for engine, variable in _WEB_SETTINGS.items() if settings.get(variable, "").strip()]
    engine = settings.get("CURATE_WEB_SEARCH", "").strip().lower() or next(iter(ready), "")
    if not engine:
        return None
    if engine not in _WEB_SETTINGS:
        raise CurateError(f"CURATE_WEB_SEARCH is {engine!r}; it can be {', '.join(_WEB_SETTINGS)}")
    if engine not in ready:
        raise CurateError(f"CURATE_WEB_SEARCH is {engine}, but {_WEB_SETTINGS[engine]} is not set")
    if engine == "searxng":
        final = {403: "JSON is switched off; add json to search.formats in its settings.yml"}
        url = _address(settings, "SEARXNG_URL").rstrip("/").removesuffix("/search")
        return Search(Service("SearXNG", url, 1.0, final=final), _searxng)
    key = _key(settings, _WEB_SETTINGS[engine])
    if engine == "brave":
        url = _address(settings, "CURATE_BRAVE_URL", "https://api.search.brave.com")
        return Search(Service("Brave", url, 1.0, {"X-Subscription-Token": key, "Accept": "application/json"}), _brave)
    url = _address(settings, "CURATE_TAVILY_URL", "https://api.tavily.com")
    final = {432: "the plan's limit is reached", 433: "the pay-as-you-go limit is reached"}
    return Search(Service("Tavily", url, 0.6, {"Authorization": f"Bearer {key}"}, final), _tavily)


def arxiv_search(settings: Mapping[str, str] = os.environ) -> Search:
    return Search(Service("arXiv", _address(settings, "CURATE_ARXIV_URL", "https://export.arxiv.org"), 3.0), _arxiv)


def semantic_scholar_search(settings: Mapping[str, str] = os.environ) -> Search:
    url = _address(settings, "CURATE_SEMANTIC_SCHOLAR_URL", "https://api.semanticscholar.org")
    key = _key(settings, "SEMANTIC_SCHOLAR_API_KEY")
    return Search(Service("Semantic Scholar", url, 1.0, {"x-api-key": key} if key else {}), _semantic_scholar)


def _address(settings: Mapping[str, str], variable: str, default: str = "") -> str:
    url = settings.get(variable, "").strip() or default
    if not re.fullmatch(r"https?://([^\s/@]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[^\s?#]*)?", url):
        raise CurateError(f"{variable} must be an address such as http://localhost:8080")
    return url


def _key(settings: Mapping[str, str], variable: str) -> str:
    key = settings.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CurateError(f"{variable} holds characters that no key has")
    return key


def _searxng(service: Service, query: str, limit: int) -> Iterator[Evidence]:
    for page in range(1, _MOST_PAGES + 1):
        answer = json.loads(service.request("GET", "/search", params={"q": query, "format": "json", "pageno": page}))
        if not answer["results"]:
            # When its engines are blocked it still says 200, with an empty list.
            if page == 1 and (down := answer.get("unresponsive_engines")):
                raise ToolError("SearXNG's engines did not answer: " + "; ".join(": ".join(why) for why in down))
            return
        yield from (_page(hit, hit.get("content")) for hit in answer["results"])


def _brave(service: Service, query: str, limit: int) -> Iterator[Evidence]:
    query = " ".join(query.split()[:50])[:400]
    for page in range(_MOST_PAGES):  # its offset counts pages, and ends at 9
        params = {"q": query, "count": min(limit, 20), "offset": page}
        answer = json.loads(service.request("GET", "/res/v1/web/search", params=params))
        for hit in (answer.get("web") or {}).get("results", []):
            yield _page(hit, html.unescape(re.sub(r"</?strong>", "", hit.get("description") or "")))
        if not answer["query"].get("more_results_available"):
            return


def _tavily(service: Service, query: str, limit: int) -> Iterator[Evidence]:
    answer = json.loads(service.request("POST", "/search", json={"query": query[:400], "max_results": min(limit, 20)}))
    yield from (_page(hit, hit.get("content")) for hit in answer["results"])


def _page(hit: dict[str, Any], text: str | None) -> Evidence:
    host = "." + (urlsplit(hit["url"]).hostname or "")
    level = "L2" if host.endswith(tuple("." + name for name in _PAPER_HOSTS)) else "L4"
    return Evidence(hit["url"], _line(hit.get("title")), _line(text), level)


def _arxiv(service: Service, query: str, limit: int) -> Iterator[Evidence]:
    # Brackets, quotes and colons are its query language, and it indexes no stop words: only plain terms are sent.
    words = re.findall(r"\w+", query.lower())
    terms = [word for word in words if word not in STOPWORDS_EN] or words
    params = {"search_query": " AND ".join(f"all:{term}" for term in terms[:20]), "max_results": min(limit, 100)}
    start = 0
    for _ in range(_MOST_PAGES):
        body = service.request("GET", "/api/query", accept=(200, 400), params=params | {"start": start})
        feed = ElementTree.fromstring(body)
        entries = [
            [_line(entry.findtext(name, "", _ATOM)) for name in ("id", "title", "summary")]
            for entry in feed.findall("entry", _ATOM)
        ]
        if len(entries) == 1 and entries[0][1] == "Error" and "/abs/" not in entries[0][0]:
            raise ToolError(f"arXiv refused the query: {entries[0][2]}")
        total = int(feed.findtext("search:totalResults", "", _ATOM))
        if total and not entries and not start:
            raise ToolError(f"arXiv counted {total:,} results and sent none")
        yield from (Evidence(address, title, summary, "L2") for address, title, summary in entries)
        start += len(entries)
        if not entries or start >= total:
            return


def _semantic_scholar(service: Service, query: str, limit: int) -> Iterator[Evidence]:
    # Hyphenated terms match nothing there.
    params = {"query": re.sub(r"[-‐‑]", " ", query), "limit": min(limit, 100), "fields": "title,abstract,year,url"}
    offset = 0
    for _ in range(_MOST_PAGES):
        answer = json.loads(service.request("GET", "/graph/v1/paper/search", params=params | {"offset": offset}))
        for paper in answer["data"] if answer["total"] else []:
            address = paper.get("url") or f"https://www.semanticscholar.org/paper/{paper['paperId']}"
            year = f" ({paper['year']})" if paper.get("year") else ""
            yield Evidence(address, _line(paper.get("title")) + year, _line(paper.get("abstract")), "L2")
        if not (offset := answer.get("next")):
            return


def _line(text: str | None) -> str:
    return " ".join((text or "").split())
