"""Download one file over HTTP, and try again while the server is busy."""

import urllib.request
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from tenacity import RetryCallState, retry, retry_if_exception, stop_after_attempt, wait_exponential

from curation.errors import CurateError

_TIMEOUT_SECONDS = 8
_ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 60
_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)


def download(url: str) -> bytes:
    try:
        return _get(_in_ascii(url))
    except HTTPError as error:
        raise CurateError(f"{url}: cannot be downloaded ({error.code} {error.reason}). {_advice(error)}") from error
    except (OSError, HTTPException) as error:
        raise CurateError(
            f"{url}: cannot be downloaded ({getattr(error, 'reason', error)}). "
            "Without a network, give a folder that holds the files with --from or CURATE_MIRROR"
        ) from error
    except ValueError as error:
        raise CurateError(f"{url}: is not a valid address: {error}") from error


def _in_ascii(url: str) -> str:
    parts = urlsplit(url)
    return quote(parts._replace(netloc=parts.netloc.encode("idna").decode()).geturl(), safe="%/:?#[]@!$&'()*+,;=")


def _is_busy(error: BaseException) -> bool:
    return isinstance(error, HTTPError) and error.code in _BUSY_STATUSES


def _seconds_to_wait(state: RetryCallState) -> float:
    """As long as the server's Retry-After asks, or else twice as long as the last time."""
    error = state.outcome.exception() if state.outcome else None
    asked = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
    return min(int(asked), _LONGEST_WAIT_SECONDS) if asked.isdecimal() else wait_exponential(0.5)(state)


@retry(retry=retry_if_exception(_is_busy), wait=_seconds_to_wait, stop=stop_after_attempt(_ATTEMPTS), reraise=True)
def _get(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
        return bytes(response.read())


def _advice(error: HTTPError) -> str:
    if _is_busy(error):
        return f"The server was busy or failing in {_ATTEMPTS} attempts; try again later"
    if error.code in (401, 403):
        return "The server refuses access; download the file yourself, and give its folder with --from"
    return "The server has no such file; check the address under [[sources]] in the schema"
