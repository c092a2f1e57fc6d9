"""Replace pieces of a text file and keep every other byte."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from curation.errors import CurateError
from curation.tables.compression import read_bytes
from curation.tables.table import SourceFile


class Splice(NamedTuple):
    """Put `new` in place of the characters, or the lines, from `start` up to `stop`. They are counted from 0."""

    start: int
    stop: int
    new: str


class EncodedText:
    """A file's bytes, and their text without the byte order mark."""

    def __init__(self, source: SourceFile) -> None:
        self._path, self._data = source.path, read_bytes(source.checked_path())
        self.codec = _codec_without_mark(source.options.encoding or "utf-8", self._data)
        decoded = self._data.decode(self.codec)
        self.text = decoded.lstrip("\ufeff")
        self._byte_order_mark = decoded[: len(decoded) - len(self.text)]

    def can_hold(self, text: str) -> bool:
        """True if the file's encoding has all the characters of a text."""
        try:
            return text.encode(self.codec).decode(self.codec) == text
        except UnicodeError:
            return False

    def spliced(self, splices: Iterable[Splice]) -> Iterator[bytes]:
        """Yield the file's bytes with these characters replaced. The splices must be in order, and not overlap."""
        byte, character = self._byte_length(self._byte_order_mark), 0
        yield self._data[:byte]
        end_of_text = Splice(len(self.text), len(self.text), "")
        for start, stop, new in [*splices, end_of_text]:
            # The bytes are copied, not encoded again: some encodings can write one character in two ways.
            kept_bytes = self._byte_length(self.text[character:start])
            yield self._data[byte : byte + kept_bytes] + new.encode(self.codec)
            byte += kept_bytes + self._byte_length(self.text[start:stop])
            character = stop
        if byte != len(self._data):
            raise CurateError(f"{self._path}: a file in {self.codec} cannot be edited in place. Save it as UTF-8.")

    def _byte_length(self, text: str) -> int:
        return len(text.encode(self.codec))


def _codec_without_mark(encoding: str, data: bytes) -> str:
    """The codec that neither drops nor adds a byte order mark. New text in an ASCII file is UTF-8."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else f"{name}-le"
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def line_end(line: str) -> str:
    """The CR and LF at the end of a line."""
    return line[len(line.rstrip("\r\n")) :]


def character_splices(lines: list[str], line_splices: Iterable[Splice]) -> Iterator[Splice]:
    """Turn splices of lines into splices of characters. The last line gets a line end if lines are added after it."""
    starts = [0, *accumulate(map(len, lines))]
    last_end = line_end(lines[-1]) if lines else "\n"
    # Among lines that end in LF, a last CR alone may be read as part of its line.
    lacks_last_line_end = not last_end or (last_end.endswith("\r") and lines[0].endswith("\n"))
    for start, stop, new in line_splices:
        if lacks_last_line_end and start == len(lines) and new:
            new, lacks_last_line_end = ("\n" if last_end else line_end(new)) + new, False
        elif stop == len(lines) and not new:  # the last line is dropped
            lacks_last_line_end = False
        yield Splice(starts[start], starts[stop], new)
