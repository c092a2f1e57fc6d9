"""A text is cut off.

Three signs count: several texts of exactly the column's greatest length that end in mid-sentence; a question
whose options stop after the first; and, where nearly every text ends as a sentence does, one that ends in a
comma, a joining word or half a word.

Example: "Which statement is sarcastic? Options: (A) The".
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

import pandas as pd

from curation.analysis.flags import causes, cells_of, flag, flags
from curation.checks import Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW, Finding
from curation.text.cells import ENDS_SENTENCE, contains
from curation.text.language import is_english
from curation.text.normalise import vocabulary
from curation.text.phrases import count

_DANGLING = (
    r"(?:[^.!?],|\(|\b(?:the|an?|of|and|or|but|than|if|with|his|their|der|die|das|den|dem|des|und|oder|dass|eine[mnrs]?"
    r"|für|fuer|von|im|les?|la|et|du|los|las|del|y|il))\s*$"
)
_USUAL_LIMITS = (50, 64, 80, 100, 128, 140, 200, 250, 254, 255, 256, 500, 512, 1000, 1023, 1024, 2048, 4096, 32767)
_FAULTS = {
    "cap": "cut at a fixed length",
    "options": "cut off among the options",
    "sentence": "ending in mid-sentence",
}


def _open_ends(names: list[str], part: Part) -> pd.DataFrame:
    pieces = []
    for name in names:
        cells = part.filled(name)
        if name == part.spec.inline_choices:
            few = pd.Series([len(row or []) for row in part.choices], part.frame.index).loc[cells.index]
            pieces.append(
                flag(cells[(few == 1) | ((few == 0) & contains(cells, r"(?i)(options|choices):\s*$"))], "options")
            )
        else:
            pieces.append(flag(cells[~contains(cells, ENDS_SENTENCE)], "sentence"))
    return flags(pieces)


def _longest(names: list[str], part: Part) -> pd.DataFrame:
    return pd.DataFrame({name: [part.frame[name].str.len().fillna(0).max()] for name in names})


def _at_length(limits: dict[str, int], part: Part) -> pd.DataFrame:
    return flags(
        flag(part.frame[name][(part.frame[name].str.len() >= limit - 1).fillna(False)], "cap")
        for name, limit in limits.items()
    )


def _capped(sheet: Sheet, names: list[str]) -> Iterator[pd.DataFrame]:
    longest = sheet.scan(partial(_longest, names)).max()
    limits = {name: int(longest[name]) for name in names if longest[name] >= 40}
    for name, _, found in causes(sheet.scan(partial(_at_length, limits))):
        cut = ~contains(found["value"], ENDS_SENTENCE) | contains(found["value"], r"(\.\.\.|…)$")
        usual_cells = sheet.head.filled(name)
        shorter = usual_cells[usual_cells.str.len() < limits[name] - 1]
        closes = contains(shorter, ENDS_SENTENCE)
        # A template piles up at many lengths; a limit, at the last one alone.
        below = (~closes & (shorter.str.len() > limits[name] - 12)).sum() / 5 * sheet.rows / len(usual_cells)
        usual = closes.mean() > 0.6 or (len(found) > 0.05 * sheet.rows and limits[name] in _USUAL_LIMITS)
        if found["value"][cut].nunique() >= max(3, 4 * below) and usual:
            yield found[cut]


def _cut_off(sheet: Sheet, name: str, found: pd.DataFrame) -> pd.DataFrame:
    """Of the texts without a closing mark, those that also show a second sign."""
    known = sheet.head.filled(name)
    known = known[contains(known, ENDS_SENTENCE)]
    last = found["value"].str.extract(r"(?:^|\s)([^\W\d_]+)\s*$", expand=False).str.lower().fillna("")
    words = sorted(vocabulary(known.head(5000))) if (last != "").any() else []
    following = (words[min(bisect_left(words, own), len(words) - 1)] if own and words else "" for own in last)
    half = pd.Series(
        [bool(own) and own != word and word.startswith(own) for own, word in zip(last, following, strict=True)],
        last.index,
        bool,
    )
    rare = len(found) <= 0.01 * sheet.rows and sheet.spec.columns[name].role == "item"
    short = found["value"].str.len() < known.str.len().quantile(0.02)
    # Of a few thousand words, many a whole one is the beginning of another by chance.
    half &= ~last.map(is_english).astype(bool) if half.any() and contains(known, r"\bthe\b").mean() > 0.2 else True
    return found[contains(found["value"], _DANGLING) | half | (short & rare)]


@rule("truncated-text", "row", category="values", needs=(needs.PROSE,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        names = [name for name in sheet.head.present(sheet.spec.of_type("text")) if len(sheet.head.filled(name))]
        if not names:
            continue
        pieces = list(_capped(sheet, names))
        capped = {piece["column"].iloc[0] for piece in pieces}
        closed = [name for name in names if name not in capped and _ends_in_sentences(sheet.head, name)]
        for name, kind, found in causes(sheet.scan(partial(_open_ends, closed))):
            pieces.append(found if kind == "options" else _cut_off(sheet, name, found))
        for name, kind, found in causes(flags(pieces)):
            yield Finding(
                "error" if kind == "options" else "warning",
                f"{name}: {count(len(found), 'text')} {_FAULTS[kind]}",
                cells_of(sheet, found),
                evidence={"kind": kind, "longest": int(found["value"].str.len().max())},
                detail=repr("…" + found["value"].iloc[0][-60:]),
                advice="Restore the text from the source, or set the row aside.",
                proposal=DROP_ROW if kind == "options" else None,
                kind=kind,
            )


def _ends_in_sentences(head: Part, name: str) -> bool:
    if name == head.spec.inline_choices:
        return True
    cells = head.filled(name)
    # The stem of a multiple-choice question may well end where its choices begin.
    if head.choice_columns or len(cells) < 8:
        return False
    return bool((~contains(cells, ENDS_SENTENCE)).sum() <= max(1, 0.08 * len(cells)))
