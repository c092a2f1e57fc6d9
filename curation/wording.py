"""Put counts, lists and excerpts of cells into words for messages."""

from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance import Prefix

from curation.text.normalise import spelled_out

_WORDS_BEFORE_DIFFERENCE = 2


def count(number: int, noun: str, plural: str = "") -> str:
    """Return "1 row" or "1,200 rows". Give `plural` where it is not the noun with an "s"."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def listing(names: Sequence[Any], most: int = 5) -> str:
    """Join the first `most` names with commas, and count the rest: "a, b and 3 more"."""
    shown = ", ".join(map(str, names[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def excerpt(text: object, length: int = 80) -> str:
    """Return the start of a text as one line of at most `length` characters. It ends in "…" if it was cut."""
    # A cell can hold megabytes, so only its start is split. The factor leaves room for runs of white space.
    line = " ".join(str(text)[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def contrast(one: str, other: str, length: int = 44) -> tuple[str, str]:
    """Return an excerpt of each text that begins just before the first word in which they differ.

    "We think it is red" and "We think it is blue" give "…it is red" and "…it is blue".
    A word that is only transliterated ("für" and "fuer") counts as the difference only if there is no other.
    """
    one_words, other_words = one.split(), other.split()
    start = max(0, _first_difference(one_words, other_words) - _WORDS_BEFORE_DIFFERENCE)
    rests = [" ".join(words[start:]) for words in (one_words, other_words)]
    # Long words, or a script without spaces, would push the difference out of the excerpt.
    common = Prefix.similarity(*rests)
    cut = common - length // 2 if common >= length - 2 and rests[0] != rests[1] else 0
    one, other = (excerpt(("…" if start or cut else "") + rest[cut:], length) for rest in rests)
    return one, other


def contrasted(texts: Sequence[str], length: int) -> list[str]:
    """Return an excerpt of each text. Long ones are quoted from where they begin to differ from the first."""
    if len(texts) < 2 or max(map(len, texts)) <= length:
        return [excerpt(text, length) for text in texts]
    pairs = [contrast(texts[0], text, length) for text in texts[1:]]
    return [pairs[0][0], *(other for _, other in pairs)]


def _first_difference(one: list[str], other: list[str]) -> int:
    """The position of the first word that differs, or the length of the shorter list if none does."""
    pairs = list(zip(one, other, strict=False))
    differing = [position for position, (word, other_word) in enumerate(pairs) if word != other_word]
    for position in differing:
        if spelled_out(one[position]) != spelled_out(other[position]):
            return position
    return differing[0] if differing else len(pairs)
