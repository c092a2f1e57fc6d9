"""Set up clients for web and scholarly search from environment variables.

Each service's interval between requests follows its rate limit; docs/checking.md lists them.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from xml.etree import ElementTree

from curation.errors import CurateError
from curation.factcheck import search_apis, search_failures
from curation.factcheck.records import Evidence, ToolError
from curation.factcheck.services import Service

# For each web search engine, in order of preference, the variable that sets it up.
_ENGINE_VARIABLES = {"searxng": "SEARXNG_URL", "brave": "BRAVE_API_KEY", "tavily": "TAVILY_API_KEY"}
# A scheme, an optional user, a host, an optional port and an optional path, but no query.
_ADDRESS = re.compile(r"https?://([^\s/@]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[^\s?#]*)?")


@dataclass(frozen=True)
class SearchClient:
    service: Service
    fetch_results: Callable[[Service, str, int], Iterator[Evidence]]
    """The service's function in `search_apis`."""

    def __call__(self, query: str, limit: int) -> list[Evidence]:
        """Return up to `limit` distinct results. The list is empty only if the service searched and found nothing."""
        if not re.search(r"\w", query):
            raise ToolError("the query has no words")
        results: dict[str, Evidence] = {}
        try:
            for source in self.fetch_results(self.service, " ".join(query.split()), limit):
                results.setdefault(source.address, source)  # pages may overlap
                if len(results) == limit:
                    break
        except (ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError) as error:
            raise ToolError(f"{self.service.name} sent an answer that is not in its documented form") from error
        return list(results.values())


def web_search(environment: Mapping[str, str] = os.environ) -> SearchClient | None:
    """The engine that CURATE_WEB_SEARCH names, or else the first that is set up, or else None."""
    set_up = [engine for engine, variable in _ENGINE_VARIABLES.items() if environment.get(variable, "").strip()]
    engine = environment.get("CURATE_WEB_SEARCH", "").strip().lower() or next(iter(set_up), "")
    if not engine:
        return None
    if engine not in _ENGINE_VARIABLES:
        raise CurateError(f"CURATE_WEB_SEARCH is {engine!r}, but it can be {', '.join(_ENGINE_VARIABLES)} only.")
    if engine not in set_up:
        raise CurateError(f"CURATE_WEB_SEARCH is {engine}, but {_ENGINE_VARIABLES[engine]} is not set.")
    open_client = {"searxng": _searxng_search, "brave": _brave_search, "tavily": _tavily_search}[engine]
    return open_client(environment)


def _searxng_search(environment: Mapping[str, str]) -> SearchClient:
    url = _address(environment, "SEARXNG_URL").rstrip("/").removesuffix("/search")
    final_statuses = {403: "JSON is switched off; add json to search.formats in its settings.yml"}
    service = Service("SearXNG", url, interval=1.0, final_statuses=final_statuses, diagnose=search_failures.searxng)
    return SearchClient(service, search_apis.searxng)


def _brave_search(environment: Mapping[str, str]) -> SearchClient:
    headers = {"X-Subscription-Token": _key(environment, "BRAVE_API_KEY"), "Accept": "application/json"}
    url = _address(environment, "CURATE_BRAVE_URL", "https://api.search.brave.com")
    service = Service("Brave", url, interval=1.0, headers=headers, diagnose=search_failures.brave)
    return SearchClient(service, search_apis.brave)


def _tavily_search(environment: Mapping[str, str]) -> SearchClient:
    headers = {"Authorization": f"Bearer {_key(environment, 'TAVILY_API_KEY')}"}
    url = _address(environment, "CURATE_TAVILY_URL", "https://api.tavily.com")
    final_statuses = {432: "the plan's limit is reached", 433: "the pay-as-you-go limit is reached"}
    service = Service("Tavily", url, interval=0.6, headers=headers, final_statuses=final_statuses)
    return SearchClient(service, search_apis.tavily)


def arxiv_search(environment: Mapping[str, str] = os.environ) -> SearchClient:
    url = _address(environment, "CURATE_ARXIV_URL", "https://export.arxiv.org")
    return SearchClient(Service("arXiv", url, interval=3.0, diagnose=search_failures.arxiv), search_apis.arxiv)


def semantic_scholar_search(environment: Mapping[str, str] = os.environ) -> SearchClient:
    url = _address(environment, "CURATE_SEMANTIC_SCHOLAR_URL", "https://api.semanticscholar.org")
    key = _key(environment, "SEMANTIC_SCHOLAR_API_KEY")
    headers = {"x-api-key": key} if key else {}
    return SearchClient(Service("Semantic Scholar", url, interval=1.0, headers=headers), search_apis.semantic_scholar)


def _address(environment: Mapping[str, str], variable: str, default: str = "") -> str:
    url = environment.get(variable, "").strip() or default
    if not _ADDRESS.fullmatch(url):
        raise CurateError(f"{variable} must be an address such as http://localhost:8080.")
    return url


def _key(environment: Mapping[str, str], variable: str) -> str:
    key = environment.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CurateError(f"{variable} holds characters that cannot be part of a key. Copy the key again.")
    return key
