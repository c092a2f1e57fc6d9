r"""Find and decode escapes that were left written out in prose, such as `\u00e9`, `\xe2\x80\x99` and `\n`."""

import json
import re

from curation.text.code import has_code
from curation.text.latex import COMMAND_LIKE_LINE_BREAK
from curation.text.wordlists import data_file

_UNICODE = r"(?:\\u[0-9a-fA-F]{4})+"
_BYTES = r"(?:\\x[89a-fA-F][0-9a-fA-F])+"
# Only in English contractions, since LaTeX writes "é" as \'e.
_APOSTROPHE = r"\\'(?:s|t|d|m|re|ve|ll)\b"
ESCAPE = rf"{_UNICODE}|{_BYTES}|{_APOSTROPHE}|\\n"
"""Finds candidates quickly. It also matches code, LaTeX and paths."""
_ANY_ESCAPE = re.compile(rf"""{_UNICODE}|{_BYTES}|\\[nrt'"]""")
_MEANINGS = {"n": "\n", "r": "\r", "t": "\t", "'": "'", '"': '"'}

_BACKSLASH_IS_MEANT = re.compile(
    "|".join(
        [
            r"(?<!\\)[^\W\d]\\n[a-z]",  # within a word, as in CORP\nancy
            COMMAND_LIKE_LINE_BREAK,
            r"\\[nrt][a-z]*[{_^]|\$(?:[^$\s\\][^$\\]*)?\\[^$]*[^$\s]\$(?:\D|$)",  # other LaTeX
            r"(?:\b[A-Z]:|%|(?:^|\s)\.\.?)\\[a-z]|\\[a-z][\w-]*\.[a-z]{2,4}\b",  # a Windows path
            r"""^\s*(?:[\[{(]+\s*["']|".*"\s*$)""",  # a list or a string, as a program writes it
            r"""[`'"“‘](?:\\[nrt]|\\u\w{4}|\\x\w\w){1,2}[`'"”’]""",  # an escape that is quoted
            r"^[^`]*(?:`[^`]*`[^`]*)*`[^`\\]*\\[^`]*`",  # or that stands in code between backticks
            rf"(?i:\b(?:{'|'.join(data_file('escapes.toml')['technical_words'])})\b)",
        ]
    )
)
_STRING_OF_PROGRAM = re.compile(r"""%[sdr]\b|%\(\w+\)s|\bstring:? ["']""")
_WORD = re.compile(r"[^\W\d_]{2}")


def without_escapes(text: str) -> str:
    """Decode the escapes in prose. Code, LaTeX, paths and texts about escapes are returned as they are."""
    rest = _ANY_ESCAPE.sub(" ", text)
    if "\\" in rest or not re.search(ESCAPE, text) or _BACKSLASH_IS_MEANT.search(text) or has_code(text):
        return text
    # Whatever wrote out one line break would have written out all of them. A program's string keeps its own.
    if "\\n" in text and ("\n" in text or _STRING_OF_PROGRAM.search(text)):
        return text
    decoded = _ANY_ESCAPE.sub(lambda escape: _decoded(escape[0]), text)
    return decoded if _WORD.search(decoded) else text


def _decoded(escape: str) -> str:
    """What one escape, or a run of numbered ones, stands for. What stands for no visible text is kept."""
    if escape[1] in _MEANINGS:
        return _MEANINGS[escape[1]]
    if escape[1] == "u":
        characters = str(json.loads(f'"{escape}"'))
    else:
        data = bytes.fromhex(escape.replace("\\x", ""))
        try:
            characters = data.decode()
        except UnicodeDecodeError:
            characters = data.decode("latin-1") if len(set(data)) == 1 else escape
    return escape if re.search("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]", characters) else characters
