"""Replace pieces of a text file and keep every other byte."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import accumulate

from curation.errors import CurateError
from curation.tables.compression import read_bytes
from curation.tables.table import SourceFile

Splice = tuple[int, int, str]
"""The start and the end of a piece of the text, and what takes its place."""


class EncodedText:
    """A file's text, without its byte order mark, beside its bytes."""

    def __init__(self, source: SourceFile) -> None:
        self.path, self.data = source.path, read_bytes(source.checked_path())
        self.codec = _codec_without_mark(source.options.encoding or "utf-8", self.data)
        marked = self.data.decode(self.codec)
        self.text = marked.lstrip("\ufeff")
        self._mark = marked[: len(marked) - len(self.text)]

    def can_hold(self, text: str) -> bool:
        try:
            return text.encode(self.codec).decode(self.codec) == text
        except UnicodeError:
            return False

    def spliced(self, splices: Iterable[Splice]) -> Iterator[bytes]:
        """The file's bytes with these pieces replaced. The pieces are in order, and do not overlap."""
        byte, character = len(self._mark.encode(self.codec)), 0
        yield self.data[:byte]
        for start, end, new in [*splices, (len(self.text), len(self.text), "")]:
            # The bytes are copied, not encoded again: some encodings can write one character in two ways.
            kept, replaced = (len(self.text[a:b].encode(self.codec)) for a, b in ((character, start), (start, end)))
            yield self.data[byte : byte + kept] + new.encode(self.codec)
            byte, character = byte + kept + replaced, end
        if byte != len(self.data):
            raise CurateError(f"{self.path}: a file in {self.codec} cannot be edited in place; save it as UTF-8")


def _codec_without_mark(encoding: str, data: bytes) -> str:
    """The codec that neither drops nor adds a byte order mark. New text in an ASCII file is UTF-8."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else f"{name}-le"
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def line_splices(lines: list[str], edits: Iterable[tuple[int, int, str]]) -> Iterator[Splice]:
    """Turn edits of whole lines, numbered from 0, into splices. Lines added after an unended last line end it."""
    starts = [0, *accumulate(map(len, lines))]
    unended = bool(lines) and not line_end(lines[-1])
    for first, stop, new in edits:
        if unended and first == len(lines) and new:
            new, unended = line_end(new) + new, False
        elif stop == len(lines) and not new:
            unended = False
        yield starts[first], starts[stop], new
