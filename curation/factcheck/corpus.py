"""Local documents, tables and releases, cut into passages."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curation import progress
from curation.errors import CurateError
from curation.factcheck.records import CLAIM_COLUMNS, LABEL_COLUMNS, Evidence
from curation.factcheck.sample import SAMPLE, is_sample
from curation.models.chat.journal import digest
from curation.tables import Table, header_key, read_table, table_files
from curation.tables.decoding import read_text
from curation.text.phrases import listing

if TYPE_CHECKING:
    from curation.release import Release

# Entailment models are trained on premises of a sentence or a few.
LONGEST_PASSAGE = 600
_DOCUMENTS = (".txt", ".md", ".markdown", ".rst", ".html", ".htm")
_TEXT_NAMES = ("evidences", "evidence", "passages", "passage", "text", "contents", "content", "body", "abstract")
_TITLE_NAMES = ("title", "article", "heading")
_FEWEST_WORDS_IN_PROSE = 4
_BLOCK = re.compile(r"p|div|li|tr|section|article|blockquote|dd|dt|pre|title|h\d")


@dataclass(frozen=True)
class Corpus:
    name: str
    passages: tuple[Evidence, ...]
    release: "Release | None" = None

    def describe(self) -> dict[str, Any]:
        """The digest changes with anything that a tool could return."""
        parts = [self.release and self.release.digest, [(p.address, p.title, p.text) for p in self.passages]]
        described = {"name": self.name, "passages": len(self.passages), "digest": digest(parts)}
        return described | ({"release": self.release.digest} if self.release else {})


def release_at(path: Path) -> "Release | None":
    if not path.is_dir():
        return None
    from curation.release import is_release, open_release

    return open_release(path) if is_release(path) else None


def read_corpus(path: Path, without: Path | None = None) -> Corpus:
    """A file, a folder or a release; `sample`, where no such path exists, is the bundled corpus.

    `without` is the folder of the logs: were it searched, one run's verdicts would be the next one's evidence.
    """
    name, release = str(path), None
    if is_sample(path):
        pieces = list(_folder(SAMPLE / "corpus"))
    elif not path.exists():
        raise CurateError(f"{path}: no such file or folder")
    elif release := release_at(path):
        name = f"{release.name} {release.version}"
        pieces = list(_release(release))
    elif path.is_dir():
        pieces = list(_folder(path, without))
    else:
        pieces = list(_document(path, path.name) if path.suffix.lower() in _DOCUMENTS else _rows(read_table(path)))
    passages: dict[tuple[str, str], Evidence] = {}
    for address, title, text in pieces:
        parts = _cut(text)
        for number, part in enumerate(parts, 1):
            place = f"{address}, part {number}" if len(parts) > 1 else address
            passages.setdefault((title, part), Evidence(place, title, part, "L3"))
    if not passages:
        raise CurateError(f"{path}: holds no text to search. A corpus is text, Markdown, HTML, or tables with prose")
    return Corpus(name, tuple(passages.values()), release)


Piece = tuple[str, str, str]
"""An address, a title and a text of any length."""


def _release(release: "Release") -> Iterator[Piece]:
    """Its card and its prose; and its sizes as sentences, since an entailment model cannot count."""
    tables = release.tables()
    yield "data", release.name, f"This dataset has {sum(len(table.frame) for table in tables)} rows."
    for table in tables:
        rows, columns = table.frame.shape
        yield table.file, release.name, f"The table {table.name} has {rows} rows and {columns} columns."
        yield from _rows(table)
    yield from _document(release.path / "README.md", "README.md")


def _folder(root: Path, without: Path | None = None) -> Iterator[Piece]:
    visible = [path for path in sorted(root.rglob("*")) if "/." not in "/" + path.relative_to(root).as_posix()]
    if without and root.resolve() in (logs := without.resolve()).parents:
        visible = [path for path in visible if not path.resolve().is_relative_to(logs)]
    tables = {file for folder in (root, *visible) if folder.is_dir() for file in table_files(folder)}
    skipped = []
    for path in filter(Path.is_file, visible):
        name = path.relative_to(root).as_posix()
        if path in tables:
            yield from _rows(read_table(path, file=name))
        elif path.suffix.lower() in _DOCUMENTS:
            yield from _document(path, name)
        else:
            skipped.append(name)
    if skipped:
        progress.note(f"{root}: not searched, being neither text nor table: {listing(skipped, 3)}")


def _document(path: Path, name: str) -> Iterator[Piece]:
    """A piece for each paragraph, list item and table row, under the last heading."""
    text = read_text(path)
    if is_page := path.suffix.lower() in (".html", ".htm"):
        text = _PageText.of(text)
    title, start = path.stem, 0
    paragraph: list[str] = []
    for number, line in enumerate([*text.splitlines(), ""], 1):
        heading = re.match(r"#{1,6} +(.*)", line)
        item = re.match(r"\s*([-*+] |\d{1,2}[.)] |\|)", line)
        blank = not re.search(r"\w", line)
        if paragraph and (heading or item or blank):
            yield name if is_page else f"{name}:{start}", title, " ".join(paragraph)
            paragraph = []
        if heading:
            title = heading[1].strip(" #")
        elif not blank:
            start = start if paragraph else number
            paragraph.append(line[item.end() :] if item else line)


class _PageText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    @classmethod
    def of(cls, page: str) -> str:
        reader = cls()
        reader.feed(page)
        reader.close()
        return "".join(reader.parts)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        if re.fullmatch(r"h\d|title", tag):
            self.parts.append("# ")

    def handle_endtag(self, tag: str) -> None:
        self.parts.append("\n\n" if _BLOCK.fullmatch(tag) else " " if tag in ("br", "td", "th") else "")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self.parts.append(re.sub(r"\s+", " ", data))


def _rows(table: Table) -> Iterator[Piece]:
    """The table's text column, or else all its prose. A column of claims is never evidence."""
    columns = list(table.frame.columns)
    title, text = _named(columns, _TITLE_NAMES), _named(columns, _TEXT_NAMES)
    claim = _named(columns, CLAIM_COLUMNS if _named(columns, LABEL_COLUMNS) else ("claim",))
    titles = table.values(title) if title else [""] * len(table.frame)
    for column in [text] if text and text != claim else [name for name in columns if name not in (claim, title)]:
        cells = table.values(column)
        if column != text and not _is_prose(cells):
            continue
        for row, heading, cell in zip(table.frame.index, titles, cells, strict=True):
            address = f"{table.file}, row {row}" + ("" if column == text else f", {column}")
            yield from _cell(address, str(heading or ("" if column == text else column)), cell)


def _cell(address: str, title: str, cell: Any) -> Iterator[Piece]:
    """A cell may be a list of passages, each a text or an object. Only text and title are read, and so no label."""
    if isinstance(cell, str) and re.match(r'\[\s*(\{\s*)?"', cell):
        with suppress(ValueError):
            cell = json.loads(cell)
    if isinstance(cell, str):
        yield address, title, cell
    elif isinstance(cell, list):
        for number, entry in enumerate(cell, 1):
            yield from _cell(f"{address}, item {number}", title, entry)
    elif isinstance(cell, dict) and (text := _named(list(cell), _TEXT_NAMES)):
        yield from _cell(address, str(cell.get(_named(list(cell), _TITLE_NAMES)) or title), cell[text])


def _named(columns: list[str], names: tuple[str, ...]) -> str | None:
    return next((column for name in names for column in columns if header_key(column) == header_key(name)), None)


def _is_prose(cells: list[Any]) -> bool:
    lengths = [len(str(cell).split()) for cell in cells if cell]
    return bool(lengths) and sum(lengths) / len(lengths) >= _FEWEST_WORDS_IN_PROSE


def _cut(text: str) -> list[str]:
    """Whole sentences, as many as fit a passage."""
    parts: list[str] = []
    for sentence in re.split(r"(?<=[.!?]) (?=[^a-z])", " ".join(text.split())):
        for piece in [sentence] if len(sentence) <= LONGEST_PASSAGE else textwrap.wrap(sentence, LONGEST_PASSAGE):
            if parts and len(parts[-1]) + len(piece) < LONGEST_PASSAGE:
                parts[-1] += " " + piece
            elif piece:
                parts.append(piece)
    return parts
