"""Text holds mojibake, lost or invisible characters, HTML entities, or LaTeX that has lost its backslashes.

A model sees other tokens than the author wrote, and equal texts stop comparing equal. Joiners and zero-width
spaces are left alone in the scripts and emoji that need them.

Example: `MÃ¼nchen`; `caf�`; a zero-width space inside a word; `&amp;`; a form feed and `rac` for `\\frac`.

Fix: undo the wrong decoding, with ftfy; remove invisible characters; decode entities; put the backslash back. An
item may be about these very characters, so each needs a decision. Only mojibake and zero-width characters in
rationales and comments are mended by default. Lost characters can only come from the source.
"""

import html
import json
import re
from collections.abc import Callable, Iterator

import pandas as pd

from curation.analysis.flags import causes, cells_of, flag, flags, setting
from curation.analysis.safety import are_remarks
from curation.checks import Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import Finding
from curation.tables import texts
from curation.text.cells import contains
from curation.text.latex import DAMAGED_COMMAND, with_backslashes
from curation.text.phrases import count

_TRAIL = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_MOJIBAKE = f"[Â-ÅÎ-ÑØÙ][{_TRAIL}]|[à-ð][{_TRAIL}]{{2}}|â€|Ã |‚Ä[îìôòúù¶]|√[§∂ºü©®°≠±≥]"
_LOST = "\ufffd|\\\\ud[89a-f][0-9a-f]{2}"
# Control characters mean something in code and in a terminal's output, so they never go without a decision.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_ZERO_WIDTH = "\xad\u2060\ufeff\u202d\u202e"
_JOINERS = "\u200b-\u200f\u202a-\u202c"
_INVISIBLE = f"[{_CONTROLS}{_ZERO_WIDTH}{_JOINERS}]"
_ENTITY = (
    r"&(?:amp|lt|gt|quot|apos|nbsp|[a-zA-Z](?:uml|acute|grave)|szlig|[lr][sd]quo|[nm]dash|#\d{2,5}|#x[0-9a-fA-F]{2,4});"
)
_ANY = f"{_MOJIBAKE}|{_LOST}|{_INVISIBLE}|{_ENTITY}|{DAMAGED_COMMAND}"
_NEEDS_JOINERS = "[\u0590-\u109f\u1780-\u18af\u2600-\u27bf\U0001f000-\U0001faff]"


def _decoded(text: str) -> str:
    import ftfy

    return str(ftfy.fix_encoding(text))


def _without_zero_width(text: str) -> str:
    return re.sub(f"[{_ZERO_WIDTH}]" if re.search(_NEEDS_JOINERS, text) else f"[{_ZERO_WIDTH}{_JOINERS}]", "", text)


def _visible(text: str) -> str:
    return _without_zero_width(re.sub(f"[{_CONTROLS}]", "", re.sub("[\x0b\x0c\x85]", " ", text)))


def _unescaped(text: str) -> str:
    """In a list or an object written as JSON, a decoded quotation mark must be escaped."""
    in_json = text.startswith(('["', '{"', "[{", "[["))

    def decoded(entity: re.Match[str]) -> str:
        character = html.unescape(entity[0])
        return json.dumps(character, ensure_ascii=False)[1:-1] if in_json else character

    return re.sub(_ENTITY, decoded, text)


_MENDS: dict[str, tuple[str, Callable[[str], str]]] = {
    "backslash": (DAMAGED_COMMAND, with_backslashes),
    "mojibake": (_MOJIBAKE, _decoded),
    "invisible": (_INVISIBLE, _visible),
    "entities": (_ENTITY, _unescaped),
}
_FAULTS = {
    "backslash": "with a LaTeX command whose backslash was read as an escape",
    "mojibake": "decoded with the wrong encoding (mojibake)",
    "lost": "with characters lost in decoding",
    "invisible": "with invisible characters",
    "entities": "with HTML entities",
}
_ADVICE = {
    "lost": "Restore the text from the source.",
    "backslash": "Accept the fix, which puts the backslash back. In JSON, a backslash is written twice.",
}


def _damaged(part: Part) -> Iterator[pd.DataFrame]:
    for name in part.frame:
        cells = part.frame[name][contains(part.frame[name], _ANY)]
        if cells.empty:
            continue
        yield flag(cells[contains(cells, _LOST)], "lost")
        for kind, (pattern, mend) in _MENDS.items():
            own = cells[contains(cells, pattern)]
            new = pd.Series([mend(text) for text in texts(own)], own.index, own.dtype)
            changed = new != own
            # A cell gets one edit, which also takes out its zero-width characters.
            yield flag(own[changed], kind, [_without_zero_width(text) for text in new[changed]])
            cells = cells.drop(own.index[changed])


def _scan(part: Part) -> pd.DataFrame:
    return flags(_damaged(part))


def _is_safe(sheet: Sheet, column: str, kind: str, found: pd.DataFrame) -> bool:
    harmless = kind == "mojibake" or (kind == "invisible" and not contains(found["value"], f"[{_CONTROLS}]").any())
    return harmless and are_remarks(sheet, [column])


@rule("damaged-text", "row", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        for column, kind, found in causes(sheet.scan(_scan)):
            text = found["value"].iloc[0]
            spot = re.search(_MENDS[kind][0] if kind in _MENDS else _LOST, text)
            at = spot.start() if spot else 0
            yield Finding(
                "warning",
                f"{column}: {count(len(found), 'cell')} {_FAULTS[kind]}",
                cells_of(sheet, found),
                evidence={"kind": kind},
                detail=repr(text[max(0, at - 20) : at + 25]),
                advice=_ADVICE.get(kind, ""),
                proposal=None if kind == "lost" else setting(found, _is_safe(sheet, column, kind, found)),
                kind=kind,
                is_cosmetic=True,
            )
