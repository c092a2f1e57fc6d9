"""Text has garbled, lost or invisible characters, HTML entities, or LaTeX that has lost its backslashes.

A model then sees other tokens than the author wrote, and equal texts no longer compare as equal. Garbled characters
(mojibake) come from reading a file with the wrong encoding. Joiners and zero-width spaces are left alone in the
scripts and emoji that need them.

Example: `MÃ¼nchen`; `caf�`; a zero-width space inside a word; `&amp;`; a form feed and `rac` for `\\frac`.

Fix: undo the wrong decoding, with ftfy; remove invisible characters; decode entities; put the backslash back. An
item may be about these very characters, so each fix needs a decision. Only garbled and zero-width characters in
rationales and comments are fixed without one. Lost characters can only be restored from the source.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pandas as pd

from curation.analysis.flags import by_column_and_kind, cells_of, concat_flags, fix_that_sets, flag_cells
from curation.analysis.safety import are_remarks
from curation.checks import Covered, Finding, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.tables import texts
from curation.text.cells import contains
from curation.text.latex import DAMAGED_COMMAND, with_backslashes
from curation.wording import count

# What the later bytes of a UTF-8 character look like in Latin-1 and Windows-1252.
_LATER_BYTES = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_READ_AS_WINDOWS = f"[Â-ÅÎ-ÑØÙ][{_LATER_BYTES}]|[à-ð][{_LATER_BYTES}]{{2}}|â€|Ã "
_READ_AS_MAC_ROMAN = "‚Ä[îìôòúù¶]|√[§∂ºü©®°≠±≥]"
# The replacement character, or the escape for half of a surrogate pair.
_LOST_CHARACTER = "\ufffd|\\\\ud[89a-f][0-9a-f]{2}"
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_LINE_BREAKING_CONTROLS = "\x0b\x0c\x85"
_ZERO_WIDTH = "\xad\u2060\ufeff\u202d\u202e"
_JOINERS = "\u200b-\u200f\u202a-\u202c"
# The scripts from Hebrew to Myanmar, Khmer and Mongolian, symbols and emoji.
_NEEDS_JOINERS = "[\u0590-\u109f\u1780-\u18af\u2600-\u27bf\U0001f000-\U0001faff]"
_ENTITY = (
    r"&(?:amp|lt|gt|quot|apos|nbsp|[a-zA-Z](?:uml|acute|grave)|szlig|[lr][sd]quo|[nm]dash|#\d{2,5}|#x[0-9a-fA-F]{2,4});"
)


def _with_right_encoding(text: str) -> str:
    import ftfy

    return str(ftfy.fix_encoding(text))


def _without_zero_width(text: str) -> str:
    unwanted = _ZERO_WIDTH if re.search(_NEEDS_JOINERS, text) else _ZERO_WIDTH + _JOINERS
    return re.sub(f"[{unwanted}]", "", text)


def _without_invisible(text: str) -> str:
    text = re.sub(f"[{_LINE_BREAKING_CONTROLS}]", " ", text)
    return _without_zero_width(re.sub(f"[{_CONTROLS}]", "", text))


def _without_entities(text: str) -> str:
    """Decode HTML entities. If the text is a list or an object in JSON, a decoded quotation mark is escaped."""
    is_json = text.startswith(('["', '{"', "[{", "[["))

    def decoded(entity: re.Match[str]) -> str:
        character = html.unescape(entity[0])
        return json.dumps(character, ensure_ascii=False)[1:-1] if is_json else character

    return re.sub(_ENTITY, decoded, text)


@dataclass(frozen=True)
class _TextDamage:
    pattern: str
    description: str
    fix: Callable[[str], str] | None
    advice: str = ""


# By the findings' kind. A cell gets only the first fix that changes it.
_DAMAGES = {
    "lost": _TextDamage(
        _LOST_CHARACTER, "characters that were lost in decoding", None, "Restore the text from the source."
    ),
    "backslash": _TextDamage(
        DAMAGED_COMMAND,
        "LaTeX commands that have lost their backslash",
        with_backslashes,
        "Accept the fix, which puts the backslash back. In JSON, a backslash must be written twice.",
    ),
    "mojibake": _TextDamage(
        f"{_READ_AS_WINDOWS}|{_READ_AS_MAC_ROMAN}", "characters garbled by a wrong encoding", _with_right_encoding
    ),
    "invisible": _TextDamage(f"[{_CONTROLS}{_ZERO_WIDTH}{_JOINERS}]", "invisible characters", _without_invisible),
    "entities": _TextDamage(_ENTITY, "HTML entities", _without_entities),
}
_ANY_DAMAGE = "|".join(damage.pattern for damage in _DAMAGES.values())


@rule("damaged-text", "row", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file, sheet.columns)
        for column, kind, flagged in by_column_and_kind(sheet.scan(_damaged_cells)):
            yield _finding(sheet, column, kind, flagged)


def _damaged_cells(part: Part) -> pd.DataFrame:
    return concat_flags(flagged for name in part.frame for flagged in _damaged_in_column(part.frame[name]))


def _damaged_in_column(cells: pd.Series) -> Iterator[pd.DataFrame]:
    candidates = cells[contains(cells, _ANY_DAMAGE)]
    if candidates.empty:
        return
    for kind, damage in _DAMAGES.items():
        matching = candidates[contains(candidates, damage.pattern)]
        if damage.fix is None:
            yield flag_cells(matching, kind)
            continue
        fixed = pd.Series([damage.fix(text) for text in texts(matching)], matching.index, matching.dtype)
        is_changed = fixed != matching
        # Since a cell gets only one fix, each fix also takes out zero-width characters.
        yield flag_cells(matching[is_changed], kind, [_without_zero_width(text) for text in fixed[is_changed]])
        candidates = candidates.drop(matching.index[is_changed])


def _is_safe_to_fix(sheet: Sheet, column: str, kind: str, flagged: pd.DataFrame) -> bool:
    if kind not in ("mojibake", "invisible"):
        return False
    # Control characters mean something in code and in a terminal's output.
    if kind == "invisible" and contains(flagged["value"], f"[{_CONTROLS}]").any():
        return False
    return are_remarks(sheet, [column])


def _finding(sheet: Sheet, column: str, kind: str, flagged: pd.DataFrame) -> Finding:
    damage = _DAMAGES[kind]
    return Finding(
        "warning",
        f"{column} has {damage.description} in {count(len(flagged), 'cell')}",
        cells_of(sheet, flagged),
        evidence={"kind": kind},
        detail=repr(_around_first_match(damage.pattern, flagged["value"].iloc[0])),
        advice=damage.advice,
        proposal=fix_that_sets(flagged, _is_safe_to_fix(sheet, column, kind, flagged)) if damage.fix else None,
        kind=kind,
        is_cosmetic=True,
    )


def _around_first_match(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    start = match.start() if match else 0
    return text[max(0, start - 20) : start + 25]
