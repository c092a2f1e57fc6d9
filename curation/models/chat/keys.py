"""Keep API keys and passwords out of logs, results and messages, even when a server quotes one back."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

T = TypeVar("T")
MASK = "[redacted]"
# Chosen by judgement. Shorter values are placeholders such as "none" or "EMPTY", and also occur in ordinary text.
_SHORTEST_KEY = 8
_SECRET_NAME = re.compile(r"(^|[_-])((api|access)?key|token|secret|password|authorization|credentials?)$", re.I)
# Client libraries read these by themselves, and send them even beside a key that they were given: a bearer token, an
# organisation, a project, a workspace or extra headers. The version of an API says nothing about an account.
_ACCOUNT_VARIABLE = re.compile(r"(OPENAI|ANTHROPIC|AZURE|AZUREAI|GOOGLE|GEMINI)_(?!.*API_VERSION$)")


def is_secret_name(name: str) -> bool:
    """True for names such as OPENAI_API_KEY, `token` and `Authorization`."""
    return bool(_SECRET_NAME.search(name))


def keys_in(settings: Mapping[str, Any]) -> set[str]:
    """The values that stand under a secret name, at any depth."""
    keys: set[str] = set()
    for name, value in settings.items():
        if isinstance(value, Mapping):
            keys |= keys_in(value)
        elif isinstance(value, str) and is_secret_name(name):
            keys.add(value.removeprefix("Bearer "))
    return keys


def keys_in_url(url: str) -> set[str]:
    """The keys in the query, and the password in each form that a server might quote. A user name alone is a key."""
    parts = urlsplit(url)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    basic_authentication = b64encode(f"{user}:{password}".encode()).decode()
    return keys_in(dict(parse_qsl(parts.query))) | {password or user, parts.password or "", basic_authentication}


@contextmanager
def accounts_hidden() -> Iterator[None]:
    """Take the variables of providers' accounts out of the environment, while a client for another server is made."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if _ACCOUNT_VARIABLE.match(name)}
    try:
        yield
    finally:
        os.environ.update(hidden)


def public_url(url: str) -> str:
    """The address without its user, password and query."""
    parts = urlsplit(url)
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))


def redact(value: T, other_keys: Iterable[str] = ()) -> T:
    """Mask the keys in environment variables, and `other_keys`, in a text or in lists and dicts of texts."""
    keys = [key for key in {*keys_in(os.environ), *other_keys} if len(key) >= _SHORTEST_KEY]
    # The longest goes first, since one key may contain another.
    return _masked(value, sorted(keys, key=len, reverse=True)) if keys else value


def _masked(value: Any, keys: Sequence[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(inner, keys) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_masked(inner, keys) for inner in value)
    if isinstance(value, str):
        for key in keys:
            value = value.replace(key, MASK)
    return value


def redact_error(error: BaseException, other_keys: Iterable[str] = ()) -> None:
    """Mask keys in an exception and its causes. This is done in place, since retries depend on its type and status."""
    for link in exception_chain(error):
        link.args = redact(link.args, other_keys)
        for name in ("message", "body"):
            if name in vars(link):
                setattr(link, name, redact(getattr(link, name), other_keys))


def exception_chain(error: BaseException) -> list[BaseException]:
    """The exception, then its cause, then the cause of that, and so on."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return chain
