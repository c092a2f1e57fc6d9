"""Recognise the failures of each search service that its HTTP status alone does not explain."""

import json
import re
from http import HTTPStatus

from curation.factcheck.services import Diagnosis, Reply

_BRAVE_FINAL_CODES = {
    "SUBSCRIPTION_TOKEN_INVALID": "the key was refused; check BRAVE_API_KEY",
    "QUOTA_LIMITED": "the plan's monthly quota is spent",
}
_SEARXNG_LIMITER_TEXTS = (b"Too Many Requests", b"IP is on BLOCKLIST")
_SEARXNG_LIMITER_REMEDY = (
    "set server.limiter and server.public_instance to false in its settings.yml, "
    "or add this client's address to pass_ip in its limiter.toml"
)
# SearXNG's default engines that look up a title, a currency or a word. They can answer while no web search works.
_SEARXNG_LOOKUP_ENGINES = frozenset({"wikipedia", "wikidata", "currency", "dictzone", "lingva", "mymemory translated"})


def brave(reply: Reply) -> Diagnosis | None:
    """Read the error's code. A wrong key shares status 422 with a bad query, and a spent quota 429 with a burst."""
    if reply.status == HTTPStatus.OK:
        return None
    try:
        return Diagnosis(_BRAVE_FINAL_CODES[json.loads(reply.body)["error"]["code"]], is_final=True)
    except (ValueError, LookupError, TypeError):
        return None


def arxiv(reply: Reply) -> Diagnosis | None:
    """Recognise throttling. Besides 429, users report an HTTP 406, and the text "Rate exceeded." under status 200."""
    if reply.status == HTTPStatus.NOT_ACCEPTABLE or reply.body.lstrip().startswith(b"Rate exceeded"):
        return Diagnosis("it is throttling requests", is_final=False)
    return None


def searxng(reply: Reply) -> Diagnosis | None:
    """Recognise the limiter. It refuses every request that lacks a browser's headers, so waiting does not help.

    It answers in plain text and names no pause. Any other 429 may come from a proxy, and is worth another try.
    """
    if reply.status != HTTPStatus.TOO_MANY_REQUESTS:
        return None
    if reply.body.startswith(_SEARXNG_LIMITER_TEXTS) and "Retry-After" not in reply.headers:
        return Diagnosis(f"its limiter turns programs away; {_SEARXNG_LIMITER_REMEDY}", is_final=True)
    return Diagnosis(f"too many requests (if its limiter is on, {_SEARXNG_LIMITER_REMEDY})", is_final=False)


def searxng_outage(reply: Reply) -> str:
    """Say why a reply without results is an outage, or return "" if the web was searched and nothing was found.

    The status is 200 either way. The body names the engines that failed, and only the header Server-Timing names those
    that answered, as in "total_0_duckduckgo;dur=412.5".
    """
    failures = json.loads(reply.body).get("unresponsive_engines")
    answered = set(re.findall(r"\btotal_\d+_([^;,]+)", reply.headers.get("Server-Timing", "")))
    if not failures or answered - _SEARXNG_LOOKUP_ENGINES:
        return ""
    causes = "; ".join(": ".join(engine_and_cause) for engine_and_cause in failures)
    if "Server-Timing" not in reply.headers:
        return f"SearXNG found nothing, and sent no Server-Timing header to show that any engine answered ({causes})"
    return f"None of SearXNG's web engines answered ({causes})"
