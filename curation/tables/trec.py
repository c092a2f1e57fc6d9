"""Relevance judgements in TREC's layout: no header, and four fields with spaces between them."""

import re
from collections.abc import Sequence

from curation.tables.filenames import names_relevance_judgements
from curation.tables.layout import GridLayout
from curation.tables.splitting import Dialect

DIALECT = Dialect(" ", quote="", padded=True)
_COLUMNS = ("query_id", "iteration", "doc_id", "relevance")
_NOTE = f"It is read as relevance judgements in TREC's layout, with the columns {', '.join(_COLUMNS)}."
LAYOUT = GridLayout(_COLUMNS, titles=(), has_header=False, body_start=0, notes=(_NOTE,))

_JUDGEMENT = re.compile(r" *\S+ +(?P<iteration>Q0|[\d.]+) +\S+ +-?\d{1,2} *\r?\n?")
_MIN_SHARE_OF_LINES = 0.8  # the rest may be broken records; chosen by judgement


def holds_judgements(place: str, lines: Sequence[str]) -> bool:
    """True if the first line and nearly all others are judgements.

    Unless the file is named as such, their second field must be the usual 0 or Q0. Else any table of numbers would fit.
    """
    is_named = names_relevance_judgements(place)
    matches = [_JUDGEMENT.fullmatch(line) for line in lines if line.strip()]
    fits = [bool(match and (is_named or match["iteration"] in ("0", "Q0"))) for match in matches]
    return any(fits[:1]) and sum(fits) >= _MIN_SHARE_OF_LINES * len(fits)
