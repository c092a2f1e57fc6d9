"""Find the items that refer to a figure or a table which their row does not have. The phrases are in `figures.toml`."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from curation.analysis.flags import concat_flags, flag_cells
from curation.analysis.inner_texts import inner_texts
from curation.dataset import Part
from curation.files import packaged_toml
from curation.tables import TEXT
from curation.text.cells import MEDIA_SUFFIX, contains

_LANGUAGES = packaged_toml("curation.analysis", "figures.toml")


def _any_phrase_of(list_name: str) -> str:
    return f"(?i:{'|'.join(phrase for lists in _LANGUAGES.values() for phrase in lists.get(list_name, ()))})"


# By the findings' kind.
_REFERENCES = {"figure": _any_phrase_of("figures"), "table": _any_phrase_of("tables")}
_OTHER_USE = _any_phrase_of("other_uses")
_ASKING = f"[?？]|{_any_phrase_of('asking')}"

_NAME_OF_FIGURE_COLUMN = r"(?i)image|img|picture|photo|fig|diagram|chart|graph(?:$|[^a-z])|table|caption|video|svg"
_FIGURE_OR_TABLE = "|".join(
    [
        rf"{MEDIA_SUFFIX}\b|data:image/|!\[|<(?:img|image|svg|table)\b|(?i:[<\[](?:image|img|figure)[ _]?\d*[>\]:])",
        r"\[asy\]|\\begin\{(?:tikzpicture|picture|tabular|array|table|[pb]?matrix)|```|\bdigraph\b",
        r"\|.*\|.*\|.*\||\|.*(?:\n|\\n).*\|.*\||\t.*\t|[-=_─]{5}.*\n|[┌│└]|(?:->|→).*(?:->|→)",
    ]
)
# After a reference, a colon or a line break may well lead to the thing itself, written out as text.
_LEADS_TO_CONTENT = re.compile(r"[^.?!。？\n]*(?:[:：]|[.。]?[ \t]*\n)\s*\S")
_OPTION_LINES = re.compile(r"\n\s*(?:\(?[A-Ea-e][).:]|(?i:options|choices|answer choices):).*")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")

# These were chosen by judgement, with the development sets in view. Lengths are in bytes of UTF-8, so that they mean
# about the same in Chinese as in English. A longer text is a passage that cites its figures, or holds a table.
_MAX_BYTES = {"figure": 900, "table": 350}
_MAX_NUMBERS_WITHOUT_TABLE = 5
_MAX_LINES_WITHOUT_FIGURE = 3


def references_without_figure(names: Sequence[str], part: Part) -> pd.DataFrame:
    """Flag the cells of these columns that refer to what is not there. The `value` of each is the phrase."""
    frames = []
    for name in names:
        rows = part.frame.index[contains(part.frame[name], "|".join(_REFERENCES.values()))]
        for row, cells in part.frame.loc[rows].to_dict("index").items():
            filled = {str(column): cell for column, cell in cells.items() if isinstance(cell, str) and cell.strip()}
            if unmet := _unmet_reference(part, filled, name):
                kind, phrase = unmet
                frames.append(flag_cells(pd.Series([phrase], [row], TEXT, name), kind))
    return concat_flags(frames).drop_duplicates("row")


def _unmet_reference(part: Part, row: Mapping[str, str], name: str) -> tuple[str, str] | None:
    """The kind and the phrase of a cell's reference, unless the row may have what it refers to."""
    shown = "\n".join(_text_of(cell) for column, cell in row.items() if _may_be_shown(part, column))
    size = len(shown.encode(errors="replace"))
    if size > max(_MAX_BYTES.values()) or shown.count("\n") >= _MAX_LINES_WITHOUT_FIGURE:
        return None
    has_path_of_table = any(row.get(column, "").endswith((".csv", ".tsv")) for column in part.item_columns)
    if has_path_of_table or _has_figure_or_table(part, row):
        return None
    # A statement, a comment or a sentence to translate can be judged without the picture that it mentions.
    if not part.choice_columns and not re.search(_ASKING, shown):
        return None
    text = re.sub(_OTHER_USE, " ", _text_of(row[name]))
    for kind, pattern in _REFERENCES.items():
        reference = re.search(pattern, text)
        if not reference or size > _MAX_BYTES[kind]:
            continue
        has_many_numbers = len(_NUMBER.findall(shown)) > _MAX_NUMBERS_WITHOUT_TABLE
        if not _LEADS_TO_CONTENT.match(text, reference.end() - 1) and not (kind == "table" and has_many_numbers):
            return kind, reference[0].strip(" ,.，。")
    return None


def _text_of(cell: str) -> str:
    """A cell's text, without the lines that list its options."""
    return _OPTION_LINES.sub("", " ".join(inner_texts(cell))).strip()


def _may_be_shown(part: Part, name: str) -> bool:
    column = part.spec.columns.get(name)
    return column is not None and (column.role == "item" or column.may_be_input or column.holds == "passage")


def _has_figure_or_table(part: Part, row: Mapping[str, str]) -> bool:
    media_columns = {*part.table.opaque, *part.spec.holding("media")}
    return any(
        name in media_columns or re.search(_NAME_OF_FIGURE_COLUMN, name) or re.search(_FIGURE_OR_TABLE, cell)
        for name, cell in row.items()
        if cell not in ("[]", "{}")
    )
