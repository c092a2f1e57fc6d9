"""Split text, Markdown, reStructuredText and HTML files into paragraphs, for a corpus."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from curation.tables.decoding import read_text

_HTML_SUFFIXES = (".html", ".htm")
_DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown", ".rst", *_HTML_SUFFIXES)
_HEADING = re.compile(r"#{1,6} +(.*)")
# The start of a list item ("- ", "1. ") or of a table row ("|").
_ITEM_MARKER = re.compile(r"\s*([-*+] |\d{1,2}[.)] |\|)")
_HEADING_TAG = re.compile(r"h\d|title")
_BLOCK_TAG = re.compile(r"p|div|li|tr|section|article|blockquote|dd|dt|pre|title|h\d")


class TextBlock(NamedTuple):
    """A paragraph or a cell, of any length."""

    address: str
    """Where it stands, as in "notes.md:12" or "claims.csv, row 3"."""
    title: str
    text: str


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _DOCUMENT_SUFFIXES


def document_blocks(path: Path, name: str) -> Iterator[TextBlock]:
    """Yield each paragraph, list item and table row, titled with the heading above it. Addresses start with `name`."""
    is_html = path.suffix.lower() in _HTML_SUFFIXES
    text = _html_as_markdown(read_text(path)) if is_html else read_text(path)
    title, first_line = path.stem, 0
    paragraph: list[str] = []
    # The empty line at the end closes the last paragraph.
    for number, line in enumerate([*text.splitlines(), ""], 1):
        heading, marker = _HEADING.match(line), _ITEM_MARKER.match(line)
        has_words = re.search(r"\w", line)
        if paragraph and (heading or marker or not has_words):
            # The line numbers of converted HTML are not those of the file.
            yield TextBlock(name if is_html else f"{name}:{first_line}", title, " ".join(paragraph))
            paragraph = []
        if heading:
            title = heading[1].strip(" #")
        elif has_words:
            if not paragraph:
                first_line = number
            paragraph.append(line[marker.end() :] if marker else line)


def _html_as_markdown(html: str) -> str:
    parser = _HtmlTextParser()
    parser.feed(html)
    parser.close()
    return "".join(parser.parts)


class _HtmlTextParser(HTMLParser):
    """Collects a page's visible text, with an empty line between blocks and "# " before headings."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add_separator(tag)
        if _HEADING_TAG.fullmatch(tag):
            self.parts.append("# ")

    def handle_endtag(self, tag: str) -> None:
        self._add_separator(tag)

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self.parts.append(re.sub(r"\s+", " ", data))

    def _add_separator(self, tag: str) -> None:
        if _BLOCK_TAG.fullmatch(tag):
            self.parts.append("\n\n")
        elif tag in ("br", "td", "th"):
            self.parts.append(" ")
