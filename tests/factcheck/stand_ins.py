"""SearXNG, Brave, Tavily, arXiv and Semantic Scholar on one loopback port, as their documentation describes them.

SearXNG's headers and limiter follow its source (webapp.py, limiter.py, botdetection/). Brave's error bodies and arXiv's
throttling are not documented, and follow what their users have reported.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

KEY = "stand-in-key-0123456789"


@dataclass(frozen=True)
class Request:
    path: str
    fields: dict
    headers: dict
    port: int


class StandIns(ThreadingHTTPServer):
    """Every query finds `total` documents, unless it holds the word "nothing".

    Entries of `faults`, each (status, headers, body), are sent first, one a request.
    SearXNG asks its `engines`, but for those in `suspended`. With `limiter`, it turns away what it takes for a bot.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.faults, self.total = [], [], 3
        self.engines, self.suspended, self.limiter = ["wikipedia", "duckduckgo", "google cse", "brave"], [], False
        self.text = "Bridges expand in the heat."
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def settings(self, engine="searxng"):
        """Every address and key, so that nothing is left pointing at a real service."""
        services = ("BRAVE", "TAVILY", "ARXIV", "SEMANTIC_SCHOLAR")
        return {
            "CURATE_WEB_SEARCH": engine,
            "SEARXNG_URL": self.url,
            **{f"CURATE_{name}_URL": self.url for name in services},
            **{f"{name}_API_KEY": KEY for name in services if name != "ARXIV"},
        }

    def numbers(self, query, start, count):
        total = 0 if "nothing" in query else self.total
        return range(start, min(start + count, total)), total

    def pages(self, numbers, field):
        return [{"url": f"https://example.org/{n}", "title": f"Page {n}", field: self.text} for n in numbers]

    def searxng(self, request):
        if self.limiter and "accept-language" not in request.headers:
            return 429, "Too Many Requests"
        if request.fields.get("format") != "json":
            return 200, "<html></html>"
        numbers, _ = self.numbers(request.fields["q"], (int(request.fields.get("pageno", 1)) - 1) * 10, 10)
        answering = [engine for engine in self.engines if engine not in self.suspended]
        # Wikipedia is only asked for an article with the query as its title, and answers even if there is none.
        results = self.pages(numbers, "content") if set(answering) - {"wikipedia"} else []
        failures = [[engine, "Suspended: too many requests"] for engine in self.suspended]
        timings = [f"{kind}_{n}_{engine};dur=80.5" for kind in ("total", "load") for n, engine in enumerate(answering)]
        headers = {"Server-Timing": ", ".join(["total;dur=95.1", "render;dur=0", *timings])}
        return 200, {"results": results, "unresponsive_engines": failures}, headers

    def brave(self, request):
        query, count, page = request.fields["q"], int(request.fields["count"]), int(request.fields["offset"])
        if request.headers.get("x-subscription-token") != KEY:
            return 422, brave_error(422, "SUBSCRIPTION_TOKEN_INVALID", "The provided API key is invalid.")
        if count > 20 or page > 9 or len(query) > 400 or len(query.split()) > 50:
            return 422, brave_error(422, "VALIDATION", "Unable to validate request parameter(s)")
        numbers, total = self.numbers(query, page * count, count)
        web = {"web": {"results": self.pages(numbers, "description")}} if numbers else {}
        return 200, {"type": "search", "query": {"more_results_available": numbers.stop < total}, **web}

    def tavily(self, request):
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return 401, {"detail": {"error": "Unauthorized: missing or invalid API key."}}
        if request.fields["max_results"] > 20 or len(request.fields["query"]) > 400:
            return 400, {"detail": {"error": "Invalid request."}}
        numbers, _ = self.numbers(request.fields["query"], 0, request.fields["max_results"])
        return 200, {"results": self.pages(numbers, "content")}

    def arxiv(self, request):
        query = request.fields["search_query"]
        if not re.fullmatch(r"all:\w+( AND all:\w+)*", query):
            return 400, arxiv_error("malformed query")
        numbers, total = self.numbers(query, int(request.fields["start"]), int(request.fields["max_results"]))
        return 200, feed([(f"http://arxiv.org/abs/2401.{n:05}v1", f"Paper\n  {n}", self.text) for n in numbers], total)

    def semantic_scholar(self, request):
        query, limit, offset = request.fields["query"], int(request.fields["limit"]), int(request.fields["offset"])
        if limit > 100:
            return 400, {"error": "limit must be at most 100"}
        numbers, total = self.numbers("nothing" if "-" in query else query, offset, limit)
        papers = [{"paperId": f"p{n}", "title": f"Paper {n}", "abstract": None, "year": 2020} for n in numbers]
        more = {"next": numbers.stop} if numbers.stop < total else {}
        return 200, {"total": total, "offset": offset, **more, **({"data": papers} if papers else {})}


def brave_error(status, code, detail):
    return {"type": "ErrorResponse", "error": {"status": status, "detail": detail, "meta": {}, "code": code}}


def brave_rate_limited(limit, remaining, reset):
    """A fault. Each argument has a number for the current second and one for the month."""
    headers = {"X-RateLimit-Limit": limit, "X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": reset}
    return 429, headers, brave_error(429, "RATE_LIMITED", "Request rate limit exceeded for plan")


def feed(entries, total):
    body = "".join(
        f"<entry><id>{address}</id><title>{title}</title><summary>{escape(summary)}</summary></entry>"
        for address, title, summary in entries
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        f'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"><opensearch:totalResults>{total}'
        f"</opensearch:totalResults>{body}</feed>"
    )


def arxiv_error(message):
    return feed([("http://arxiv.org/api/errors#query", "Error", message)], 1)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        address = urlsplit(self.path)
        self._answer(address.path, dict(parse_qsl(address.query)))

    def do_POST(self):
        self._answer(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _answer(self, path, fields):
        server = self.server
        headers = {name.lower(): value for name, value in self.headers.items()}
        server.requests.append(request := Request(path, fields, headers, self.client_address[1]))
        route = {
            "GET /search": server.searxng,
            "GET /res/v1/web/search": server.brave,
            "POST /search": server.tavily,
            "GET /api/query": server.arxiv,
            "GET /graph/v1/paper/search": server.semantic_scholar,
        }[f"{self.command} {path}"]
        if server.faults:
            status, extra, body = server.faults.pop(0)
        else:
            status, body, *more = route(request)
            extra = more[0] if more else {}
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **extra}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def handle(self):
        with suppress(ConnectionError):  # a client hangs up on an answer that is too long
            super().handle()

    def log_message(self, *_):
        pass
