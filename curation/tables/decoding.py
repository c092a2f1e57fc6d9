"""Turn a file's bytes into text."""

import codecs
from pathlib import Path

import chardet

from curation.errors import CurateError
from curation.hints import Hinted
from curation.tables.compression import read_bytes

# These two encodings use only ASCII characters, so a formula such as "C+AGE-" or "x~{ab~}" would pass for them.
_NEVER_GUESSED = ("utf-7", "hz")


def detect_encoding(data: bytes) -> str:
    guess = chardet.detect(data, max_bytes=len(data) or 1, exclude_encodings=_NEVER_GUESSED)
    return guess["encoding"] or "utf-8"


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig")


def decode(place: object, data: bytes, encoding: str | None = None) -> str:
    """Return the text without a byte order mark. Without `encoding`, it is detected."""
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"the file is binary data, or text in another encoding than {encoding}"
        raise CurateError(Hinted(f"{place}, line {line}: {cause}. Name the right encoding.", "encoding")) from error


def as_utf8(place: object, data: bytes, encoding: str) -> bytes:
    """Return the content as UTF-8 without a byte order mark. ASCII needs no copy."""
    return data if is_utf8(encoding) and data.isascii() else decode(place, data, encoding).encode()


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def encoding_notes(encoding: str) -> tuple[str, ...]:
    """The note for the user on an encoding that was detected. UTF-8 needs none."""
    if is_utf8(encoding):
        return ()
    note = f"It does not seem to be UTF-8, and is read as {codecs.lookup(encoding).name}."
    return (Hinted(note, "encoding", remedy="If that is wrong, name the right encoding."),)
