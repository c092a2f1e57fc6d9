"""What a cell looks like: blank, a stand-in, a number."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

INTEGER = r"[-+]?\d+(?:\.0+)?"
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
FORMATTED = r"[-+−]?\d{1,3}(?:[,.' \xa0]\d{3})+(?:[.,]\d+)?|[-+−]?\d+(?:[.,]\d+)?"
BOOLEAN = r"(?i:true|false)"
ENDS_SENTENCE = r"""[.!?…。！？؟।:;][\s"'”“’»«)\]*]*$|["”“»)\]][\s\x{a0}]*$"""
_SEPARATORS = re.compile(r"[\s_-]+")
_STAND_INS = [
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "none",
    "nil",
    "undefined",
    "\\n",
    "k.a.",
    "-",
    "--",
    "---",
    "–",
    "—",
    "?",
    "??",
    "???",
    ".",
    "...",
    "…",
    "tbd",
    "tba",
    "todo",
    "xxx",
    "missing",
    "placeholder",
    "[deleted]",
    "[removed]",
    "[missing]",
    "[empty]",
    "(empty)",
    "(none)",
]


def is_blank(cells: pd.Series) -> pd.Series:
    return ((cells == "") | cells.str.isspace()).fillna(True).astype(bool)


def is_placeholder(cells: pd.Series) -> pd.Series:
    """Tokens that programs and people write for "no value"."""
    array = pa.array(cells, pa.large_string())
    short = pc.less_equal(pc.binary_length(array), 14).fill_null(False)
    found = short.to_numpy(zero_copy_only=False).copy()
    tokens = pc.utf8_lower(pc.utf8_trim_whitespace(array.filter(short)))
    found[found] = pc.is_in(tokens, pa.array(_STAND_INS, pa.large_string())).to_numpy(zero_copy_only=False)
    return pd.Series(found, index=cells.index)


def matches(cells: pd.Series, pattern: str) -> pd.Series:
    return contains(cells, f"^(?:{pattern})$")


def contains(cells: pd.Series, pattern: str) -> pd.Series:
    """Search with RE2, which knows Unicode classes and takes linear time on any input."""
    found = pc.match_substring_regex(pa.array(cells, pa.large_string()), pattern).fill_null(False)
    return pd.Series(found.to_numpy(zero_copy_only=False), index=cells.index)


def only_digits(cells: pd.Series) -> bool:
    """The common case of a column of integers, far cheaper to see than any pattern."""
    return pc.all(pc.ascii_is_decimal(pa.array(cells, pa.large_string()))).as_py() is not False


def whole_numbers(cells: pd.Series) -> pd.Series:
    """Trimmed, with "2.0" as "2"."""
    if only_digits(cells):
        return cells
    cells = cells.str.strip()
    floats = cells.str.endswith("0") & cells.str.contains(".", regex=False)
    return cells.str.replace(r"^([-+]?\d+)\.0+$", r"\1", regex=True) if floats.any() else cells


def spelling(label: str) -> str:
    """A label without the case, spacing and full stop by which its spellings differ.

    A mark between two digits and a leading sign are kept: "1-2 years" is not "12 years", and "-ve" is not "ve".
    """
    if len(label) < 2 or not any(map(str.isalpha, label)):
        return label.strip().casefold()
    # In two letters, case is often the meaning: "Aa" and "AA", "Co" and "CO".
    if len(label.strip()) == 2 and label.strip().casefold() not in ("ok", "no", "ja", "si"):
        return label.strip()
    bare = label.strip().rstrip(".").casefold()
    return _SEPARATORS.sub(_meaningful_part, bare)


def _meaningful_part(separator: re.Match[str]) -> str:
    before, after = separator.string[: separator.start()], separator.string[separator.end() :]
    marks = "".join(separator[0].split())
    if before[-1:].isdigit() and after[:1].isdigit():
        return marks or " "
    is_sign = separator[0].endswith("-") and after[:1].isdigit() and len(separator[0]) > 1
    return "-" if is_sign else "" if before and after else marks[-1:]


def differ_in_style_only(one: str, other: str) -> bool:
    """True if two spellings are the same words, each in lower case, in capitals or capitalised.

    "re-sign" and "resign" are not, and neither are "mPa" and "MPa".
    """
    first, second = (_SEPARATORS.split(label.strip().rstrip(".")) for label in (one, other))
    return len(first) == len(second) and all(
        a == b or (a.casefold() == b.casefold() and all(w in (w.lower(), w.upper(), w.capitalize()) for w in (a, b)))
        for a, b in zip(first, second, strict=True)
    )
