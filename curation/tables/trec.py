"""Relevance judgements in TREC's layout: no header, and four fields with spaces or tabs between them."""

import re
from collections.abc import Sequence
from pathlib import Path

from curation.errors import CurateError
from curation.tables.compression import read_head
from curation.tables.filenames import has_table_suffix, non_data_kind
from curation.tables.layout import GridLayout
from curation.tables.splitting import Dialect

_COLUMNS = ("query_id", "iteration", "doc_id", "relevance")
_NOTE = f"It is read as relevance judgements in TREC's layout, with the columns {', '.join(_COLUMNS)}."
LAYOUT = GridLayout(_COLUMNS, titles=(), has_header=False, body_start=0, notes=(_NOTE,))

_JUDGEMENT = re.compile(r" *\S+ +(?P<iteration>Q0|[\d.]+) +\S+ +-?\d{1,2}(\.\d+)? *\r?\n?")
_JUDGEMENT_WITH_TABS = re.compile(r"[^\t]+\t(Q0|0)\t[^\t]+\t-?\d{1,2}(\.\d+)?\r?\n?")
# Two or three ids and a grade, in any layout that has spaces or tabs between them.
_IDS_AND_GRADE = re.compile(r"\s*(\S+\s+){2,3}-?\d{1,2}(\.0)?\s*")
# Both were chosen by judgement.
_MIN_SHARE_OF_LINES = 0.8  # the rest may be broken records
_MIN_SHARE_OF_USUAL_ITERATION = 0.95


def dialect_of_judgements(path: Path, lines: Sequence[str]) -> Dialect | None:
    """None if the lines are no judgements. With tabs they may be any table, so the file must be named as such."""
    filled = [line for line in lines if line.strip()]
    with_tabs = [bool(_JUDGEMENT_WITH_TABS.fullmatch(line)) for line in filled] if is_named_as_judgements(path) else []
    if with_tabs and with_tabs[0] and sum(with_tabs) >= _MIN_SHARE_OF_LINES * len(filled):
        return Dialect("\t", quote="")
    return Dialect(" ", quote="", padded=True) if _are_judgements_with_spaces(path, filled) else None


def _are_judgements_with_spaces(path: Path, filled: Sequence[str]) -> bool:
    """True if the first line and nearly all others are judgements.

    Unless the file is named as such, their second field must nearly always be 0 or Q0.
    Otherwise any table of numbers would fit.
    """
    if not (filled and _JUDGEMENT.fullmatch(filled[0])):
        return False
    iterations = [match["iteration"] for match in map(_JUDGEMENT.fullmatch, filled) if match]
    if len(iterations) < _MIN_SHARE_OF_LINES * len(filled):
        return False
    usual = sum(iteration in ("0", "Q0") for iteration in iterations)
    return is_named_as_judgements(path) or usual >= _MIN_SHARE_OF_USUAL_ITERATION * len(iterations)


def is_file_of_judgements(path: Path) -> bool:
    """True for a text file that is named as judgements and begins with some, in TREC's layout or another."""
    if not (is_named_as_judgements(path) and path.is_file()) or has_table_suffix(path.name) or non_data_kind(path):
        return False
    try:
        head = read_head(path).decode("utf-8-sig", errors="replace")
    except CurateError:
        return False
    fits = [bool(_IDS_AND_GRADE.fullmatch(line)) for line in head.splitlines() if line.strip()]
    return bool(fits) and sum(fits) >= _MIN_SHARE_OF_LINES * len(fits)


def is_named_as_judgements(path: Path) -> bool:
    return "qrel" in f"{path.parent.name}/{path.name}".lower() or path.suffix == ".trec"
