"""Talk to an outside service at its pace, and turn each way that it can fail into a ToolError."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

import httpx

from curation import __version__
from curation.factcheck.records import ToolError

_ATTEMPTS = 3
_LONGEST_WAIT = 30.0
_MOST_BYTES = 8 * 2**20
_PASSING = frozenset({429, 500, 502, 503, 504})
_REFUSED = {401: "the key was refused", 403: "access was refused"}


class Service:
    """One request at a time on one connection, `interval` seconds apart, however many claims are being checked.

    `final` names the statuses after which asking again is useless, such as a spent quota; they end its use for the run.
    """

    def __init__(
        self,
        name: str,
        url: str,
        interval: float,
        headers: Mapping[str, str] | None = None,
        final: Mapping[int, str] | None = None,
        timeout: float = 20.0,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.name, self.url, self.interval, self.timeout, self.sleep = name, url.rstrip("/"), interval, timeout, sleep
        self._headers = {"User-Agent": f"curate/{__version__}", **(headers or {})}
        self._final = {**_REFUSED, **(final or {})}
        self._client: httpx.Client | None = None
        self._turn = threading.Lock()
        self._not_before = 0.0
        self._closed = ""

    def request(self, method: str, path: str, accept: tuple[int, ...] = (200,), **options: Any) -> bytes:
        with self._turn:
            for attempt in range(_ATTEMPTS):
                if self._closed:
                    raise ToolError(self._closed)
                if (early := self._not_before - time.monotonic()) > _LONGEST_WAIT:
                    raise ToolError(f"{self.name} asks for a pause of {early:,.0f} s")
                self.sleep(max(early, 0))
                pause = max(self.interval, 1) * 2**attempt
                try:
                    response, body = self._send(method, path, options)
                except httpx.HTTPError as error:
                    # The text of a protocol error can quote a header, and so a key.
                    failure = f"{self.name} could not be reached ({type(error).__name__})"
                else:
                    status = response.status_code
                    if status in accept:
                        return body
                    failure = f"{self.name} answered HTTP {status}: {self._final.get(status) or self._excerpt(body)}"
                    if status in self._final:
                        self._closed = failure
                    if status not in _PASSING:
                        raise ToolError(failure)
                    pause = max(pause, _asked_pause(response.headers))
                self._not_before = time.monotonic() + pause
            raise ToolError(f"{failure}, {_ATTEMPTS} times")

    def _send(self, method: str, path: str, options: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        # Redirects are not followed: a key must not travel to another host.
        self._client = self._client or httpx.Client(headers=self._headers, timeout=self.timeout)
        body, deadline = bytearray(), time.monotonic() + self.timeout
        try:
            with self._client.stream(method, self.url + path, **options) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > _MOST_BYTES:
                        raise ToolError(f"{self.name} sent more than {_MOST_BYTES // 2**20} MiB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("the answer is still arriving")
        finally:
            self._not_before = time.monotonic() + self.interval
        return response, bytes(body)

    def _excerpt(self, body: bytes) -> str:
        text = body.decode(errors="replace")
        for name, value in self._headers.items():
            if name not in ("User-Agent", "Accept"):
                text = text.replace(value.removeprefix("Bearer "), "[key]")
        return " ".join(text.split())[:200] or "no reason given"


def _asked_pause(headers: httpx.Headers) -> float:
    """Seconds from Retry-After, or from Brave's pair of lists, which have one entry for each window of its plan."""
    windows = zip(*(headers.get(f"X-RateLimit-{name}", "").split(",") for name in ("Remaining", "Reset")), strict=False)
    asked = [headers.get("Retry-After", ""), *(reset for remaining, reset in windows if remaining.strip() == "0")]
    return max((float(seconds) for seconds in asked if seconds.strip().isdecimal()), default=0.0)
