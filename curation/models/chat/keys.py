"""Keep keys out of logs, results and messages, even when a server quotes one back."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

T = TypeVar("T")
MASK = "[redacted]"
# Shorter values are stand-ins such as "none" or "EMPTY"; masking those would damage ordinary text.
SHORTEST = 8
_SECRET_NAME = re.compile(r"(^|[_-])((api|access)?key|token|secret|password|authorization|credentials?)$", re.I)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def keys_in(settings: Mapping[str, Any]) -> set[str]:
    """The values whose names say that they are secret, at any depth."""
    found: set[str] = set()
    for name, value in settings.items():
        if isinstance(value, Mapping):
            found |= keys_in(value)
        elif isinstance(value, str) and is_secret_name(name):
            found.add(value.removeprefix("Bearer "))
    return found


def keys_in_url(url: str) -> set[str]:
    parts = urlsplit(url)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    as_sent = b64encode(f"{user}:{password}".encode()).decode()  # HTTP's basic authentication
    return keys_in(dict(parse_qsl(parts.query))) | {password or user, parts.password or "", as_sent}


def public_url(url: str) -> str:
    """The address without its user, password and query."""
    parts = urlsplit(url)
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))


def redact(value: T, also: Iterable[str] = ()) -> T:
    """Mask the environment's keys, and those in `also`, in text or in lists and dicts of it."""
    keys = sorted((key for key in {*keys_in(os.environ), *also} if len(key) >= SHORTEST), key=len, reverse=True)

    def mask(part: Any) -> Any:
        if isinstance(part, str):
            for key in keys:
                part = part.replace(key, MASK)
        elif isinstance(part, dict):
            return {name: mask(inner) for name, inner in part.items()}
        elif isinstance(part, list | tuple):
            return type(part)(mask(inner) for inner in part)
        return part

    return mask(value) if keys else value


def redact_error(error: BaseException, also: Iterable[str] = ()) -> None:
    """Mask keys in an exception and its causes, in place, so that its type and status still decide on retries."""
    for link in causes(error):
        link.args = redact(link.args, also)
        for name in ("message", "body"):
            if name in vars(link):
                setattr(link, name, redact(getattr(link, name), also))


def causes(error: BaseException) -> list[BaseException]:
    """The exception, then whatever led to it."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain
