"""Text has garbled, lost, invisible or look-alike characters, entities or escapes, or LaTeX without its backslashes.

A model then sees other tokens than the author wrote, and equal texts no longer compare as equal. Garbled characters
(mojibake) come from reading a file with the wrong encoding. Joiners and zero-width spaces are left alone in the
scripts and emoji that need them. Look-alikes are CJK radicals in place of ideographs, which text copied from a PDF
often has, and Cyrillic or Greek letters inside a Latin word, or the reverse. Escapes that are written out count only
in prose, and not in code, LaTeX or paths. Entities belong in a cell of HTML, unless they are escaped twice, and in a
text that quotes them. The texts inside a list or an object are checked one by one.

Example: `MÃ¼nchen`; `caf�`; a zero-width space inside a word; `&amp;`; a form feed and `rac` for `\\frac`;
the radical `⼈` for `人`; `caf\\u00e9`.

Fix: undo the wrong decoding, with ftfy; remove invisible characters, but restore those that were letters or punctuation
in Windows-1252; decode entities and escapes; put the backslash back; replace look-alikes. An item may be about
these very characters, so each fix needs a decision. Only garbled and zero-width characters in rationales and comments
are fixed without one. Lost characters can only be restored from the source.
"""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pandas as pd

from curation.analysis.flags import by_column_and_kind, cells_of, concat_flags, fix_that_sets, flag_cells
from curation.analysis.inner_texts import LIST_OR_OBJECT, readable_cells, with_texts_changed
from curation.analysis.prose import holds_code_or_formulas
from curation.analysis.safety import are_remarks
from curation.checks import Covered, Finding, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.tables import texts
from curation.text.cells import contains
from curation.text.escapes import ESCAPE, without_escapes
from curation.text.latex import DAMAGED_COMMAND, ESCAPED_DAMAGED_COMMAND, with_backslashes
from curation.text.look_alikes import MIXED_LETTERS, RADICAL, in_one_alphabet, with_ideographs
from curation.wording import count, listing

# What the later bytes of a UTF-8 character look like in Latin-1 and Windows-1252.
_LATER_BYTES = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_GARBLED_A_GRAVE = "[a-z] ?Ã |Ã (?:[ a-z]|[A-Z][a-z])"  # as in "voilÃ " and "Ã Paris", but not the token and tag "Ã O"
_READ_AS_WINDOWS = f"[Â-ÅÎ-ÑØÙ][{_LATER_BYTES}]|[à-ð][{_LATER_BYTES}]{{2}}|â€|{_GARBLED_A_GRAVE}"
_READ_AS_MAC_ROMAN = "‚Ä[îìôòúù¶]|√[§∂ºü©®°≠±≥]"
# A garbled quotation mark that has lost its first byte, as in "it€™s". Garbled once more, it is "it¬Ä¬ôs".
_REST_OF_QUOTATION_MARK = "[A-Za-z'](?:€[™œ˜]|¬Ä¬[ôúò])"
_END_OF_HTML_BLOCK = r"</(p|div|li|td|pre|code|h\d)>"
_ESCAPED_TWICE = r"&amp;#?\w+;"
# The replacement character, or the escape for half of a surrogate pair.
_LOST_CHARACTER = f"\ufffd|\\\\ud[89a-f][0-9a-f]{{2}}|{_REST_OF_QUOTATION_MARK}"
_SURROGATE_PAIR = r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_LINE_BREAKING_CONTROLS = "\x0b\x0c\x85"
# Windows-1252's own characters, such as its quotation marks, if read as Latin-1. Two that begin with \x80 are the
# rest of a UTF-8 character instead, and \x85 may be a line break.
_WINDOWS_CHARACTER = "\x80[\x80-\x9f]|([\x80-\x84\x86-\x9f])"
_ZERO_WIDTH = "\xad\u2060\ufeff\u202d\u202e"
_JOINERS = "\u200b-\u200f\u202a-\u202c"
# The scripts from Hebrew to Myanmar, Khmer and Mongolian, symbols and emoji.
_NEEDS_JOINERS = "[\u0590-\u109f\u1780-\u18af\u2600-\u27bf\U0001f000-\U0001faff]"
_ENTITY = (
    r"&(?:amp|lt|gt|quot|apos|nbsp|[a-zA-Z](?:uml|acute|grave)|szlig|[lr][sd]quo|[nm]dash|#\d{2,5}|#x[0-9a-fA-F]{2,4});"
)
_QUOTED_ENTITY = "|".join(f"{mark}{_ENTITY}{mark}" for mark in "`'\"")


def _with_right_encoding(text: str) -> str:
    import ftfy

    # What is left of a character cannot be decoded, and would only be garbled in another way.
    return text if re.search(_REST_OF_QUOTATION_MARK, text) else str(ftfy.fix_encoding(text))


def _without_zero_width(text: str) -> str:
    unwanted = _ZERO_WIDTH if re.search(_NEEDS_JOINERS, text) else _ZERO_WIDTH + _JOINERS
    return re.sub(f"[{unwanted}]", "", text)


def _without_invisible(text: str) -> str:
    text = re.sub(_WINDOWS_CHARACTER, lambda found: (found[1] or "").encode("latin-1").decode("cp1252", "ignore"), text)
    text = re.sub(f"[{_LINE_BREAKING_CONTROLS}]", " ", text)
    return _without_zero_width(re.sub(f"[{_CONTROLS}]", "", text))


def _without_entities(text: str) -> str:
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)


def _are_entities_meant(cells: pd.Series) -> pd.Series:
    """True for sound HTML, and for a text that only quotes entities, as in "Write `&lt;` for it"."""
    is_sound_html = contains(cells, _END_OF_HTML_BLOCK) & ~contains(cells, _ESCAPED_TWICE)
    return is_sound_html | ~contains(cells.str.replace(_QUOTED_ENTITY, "", regex=True), _ENTITY)


@dataclass(frozen=True)
class _TextDamage:
    pattern: str
    description: str
    fix: Callable[[str], str] | None
    advice: str = ""
    is_sound_in_code: bool = False
    spans_columns: bool = False
    """True if a table gets one finding, and not one for each column."""
    is_intended: Callable[[pd.Series], pd.Series] | None = None
    """Tells the cells in which the pattern is no damage."""

    def fixed(self, text: str) -> str:
        return self.fix(text) if self.fix and re.search(self.pattern, text) else text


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
    "entities": _TextDamage(
        _ENTITY, "HTML entities", _without_entities, is_sound_in_code=True, is_intended=_are_entities_meant
    ),
    "radicals": _TextDamage(
        RADICAL, "CJK radicals in place of the ideographs that they look like", with_ideographs, spans_columns=True
    ),
    "alphabets": _TextDamage(
        MIXED_LETTERS, "words with a look-alike letter from another alphabet", in_one_alphabet, spans_columns=True
    ),
    "escapes": _TextDamage(
        ESCAPE, "escapes written out in place of characters", without_escapes, is_sound_in_code=True, spans_columns=True
    ),
}
_ANY_DAMAGE = "|".join(damage.pattern for damage in _DAMAGES.values())
# A list or an object writes control characters and backslashes as escapes, and may write any other character as one.
_DAMAGE_IN_LIST = "|".join(
    [
        *(damage.pattern for damage in _DAMAGES.values() if damage.pattern != ESCAPE),
        ESCAPED_DAMAGED_COMMAND,
        r"\\[bfux]|\\\\[n']",
    ]
)


@rule("damaged-text", "row", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file, sheet.columns)
        code_columns = tuple(name for name in sheet.columns if holds_code_or_formulas(sheet.head, name))
        flagged = sheet.flagged(_damaged_cells, code_columns)
        if flagged.empty:
            continue
        for _, kind, cells in by_column_and_kind(flagged):
            if not _DAMAGES[kind].spans_columns:
                yield _finding(sheet, kind, cells)
        for kind, damage in _DAMAGES.items():
            if damage.spans_columns and len(cells := flagged[flagged["kind"] == kind]):
                yield _finding(sheet, kind, cells)


def _damaged_cells(code_columns: tuple[str, ...], part: Part) -> pd.DataFrame:
    return concat_flags(
        flagged for name in part.frame for flagged in _damaged_in_column(part.frame[name], name in code_columns)
    )


def _damaged_in_column(cells: pd.Series, holds_code: bool) -> Iterator[pd.DataFrame]:
    """Flag cells by kind. The `value` of a list or an object is the texts inside it."""
    candidates = _candidates(cells)
    if candidates.empty:
        return
    readable = readable_cells(candidates)
    for kind, damage in _DAMAGES.items():
        matching = readable[contains(readable, damage.pattern)]
        if damage.is_intended:
            matching = matching[~damage.is_intended(matching)]
        if matching.empty or (holds_code and damage.is_sound_in_code):
            continue
        if damage.fix is None:
            # A whole pair is an escape that can be decoded, and no lost character.
            without_pairs = matching.str.replace(_SURROGATE_PAIR, "", regex=True)
            yield flag_cells(matching[contains(without_pairs, damage.pattern)], kind)
            continue
        old = candidates.loc[matching.index]
        fixed = pd.Series([with_texts_changed(cell, damage.fixed) for cell in texts(old)], old.index, old.dtype)
        is_changed = fixed != old
        # Since a cell gets only one fix, each fix also takes out zero-width characters.
        new = [with_texts_changed(cell, _without_zero_width) for cell in fixed[is_changed]]
        yield flag_cells(matching[is_changed], kind, new)
        readable = readable.drop(matching.index[is_changed])


def _candidates(cells: pd.Series) -> pd.Series:
    """The cells that may be damaged. The line breaks and quotation marks that a list escapes do not make it one."""
    cells = cells[contains(cells, f"{_ANY_DAMAGE}|{_DAMAGE_IN_LIST}")]
    return cells[~contains(cells, LIST_OR_OBJECT) | contains(cells, _DAMAGE_IN_LIST)]


def _is_safe_to_fix(sheet: Sheet, kind: str, flagged: pd.DataFrame) -> bool:
    if kind not in ("mojibake", "invisible"):
        return False
    # Control characters mean something in code and in a terminal's output.
    if kind == "invisible" and contains(flagged["value"], f"[{_CONTROLS}]").any():
        return False
    return are_remarks(sheet, flagged["column"])


def _finding(sheet: Sheet, kind: str, flagged: pd.DataFrame) -> Finding:
    damage, columns = _DAMAGES[kind], list(flagged["column"].unique())
    subject = f"{listing(columns)} {'has' if len(columns) == 1 else 'have'}"
    cells_by_column = [f"{cells:,} in {name}" for name, cells in flagged["column"].value_counts().items()]
    spread = f" The cells: {listing(cells_by_column)}." if len(columns) > 1 else ""
    return Finding(
        "warning",
        f"{subject} {damage.description} in {count(len(flagged), 'cell')}",
        cells_of(sheet, flagged),
        evidence={"kind": kind},
        detail=_detail(kind, flagged["value"].iloc[0]) + spread,
        advice=damage.advice,
        proposal=fix_that_sets(flagged, _is_safe_to_fix(sheet, kind, flagged)) if damage.fix else None,
        kind=kind,
        is_cosmetic=kind not in ("backslash", "lost"),
    )


def _detail(kind: str, text: str) -> str:
    """Quote the first damage in a text. A look-alike is also named, since the quotation does not show it."""
    if kind in ("radicals", "alphabets"):
        for position, (old, new) in enumerate(zip(text, _DAMAGES[kind].fixed(text), strict=True)):
            if old != new:
                return f"{_around(text, position)!r} has {old} (U+{ord(old):04X}) in place of {new} (U+{ord(new):04X})."
    match = re.search(_DAMAGES[kind].pattern, text)
    return repr(_around(text, match.start() if match else 0))


def _around(text: str, position: int) -> str:
    return text[max(0, position - 20) : position + 25]
