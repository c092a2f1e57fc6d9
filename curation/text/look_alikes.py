"""Replace characters that only look like the right ones: CJK radicals, and letters of another alphabet."""

import re
import unicodedata

from curation.text.wordlists import data_file

_DATA = data_file("look_alikes.toml")
_KANGXI_RADICALS = map(chr, range(0x2F00, 0x2FD6))
_IDEOGRAPH_OF_RADICAL = str.maketrans(
    {radical: unicodedata.normalize("NFKC", radical) for radical in _KANGXI_RADICALS}
    | {pair[0]: pair[1] for pair in _DATA["radicals"].split()}
)
RADICAL = "[\u2e80-\u2fd5]"

_ALPHABETS = {"latin": "A-Za-zÀ-ÖØ-öø-ɏ", "cyrillic": "\u0400-\u052f", "greek": "\u0386\u0388-\u03ce\u1f00-\u1ffc"}
_LATIN, _NOT_LATIN = _ALPHABETS["latin"], _ALPHABETS["cyrillic"] + _ALPHABETS["greek"]
_TO_LATIN = {alphabet: {pair[0]: pair[1] for pair in pairs.split()} for alphabet, pairs in _DATA["letters"].items()}
# For each alphabet, the letters of others that look like one of its own.
_TO_ALPHABET = {
    "latin": str.maketrans(_TO_LATIN["cyrillic"] | _TO_LATIN["greek"]),
    **{alphabet: str.maketrans({new: old for old, new in pairs.items()}) for alphabet, pairs in _TO_LATIN.items()},
}
MIXED_LETTERS = f"[{_LATIN}][{_NOT_LATIN}]|[{_NOT_LATIN}][{_LATIN}]"
"""Finds candidates quickly. It also matches sound text, such as "μm"."""
_WORD = re.compile(f"[{_LATIN}{_NOT_LATIN}]+")

# Both lengths were chosen by judgement. A shorter word is more likely a unit or a formula.
_MIN_WORD_LENGTH = 3
# A Latin variable with a short subscript ("Eкин"), or a Latin abbreviation with an ending ("PCшник") or a prefix.
_MEANT_TO_BE_MIXED = re.compile(f"[A-Z][{_NOT_LATIN}]{{1,4}}|[A-Z]{{2,}}[а-яά-ώ]+|[{_NOT_LATIN}]*[а-яά-ώ][A-Z]{{2,}}")


def with_ideographs(text: str) -> str:
    """Replace each radical with the ideograph that it looks like, unless the text is about radicals."""
    if any(word in text for word in _DATA["words_for_radical"]):
        return text
    return text.translate(_IDEOGRAPH_OF_RADICAL)


def in_one_alphabet(text: str) -> str:
    """Write each mixed word in the text's main alphabet, if the word then looks just as it did."""
    alphabet = max(_ALPHABETS, key=lambda name: len(re.findall(f"[{_ALPHABETS[name]}]", text)))
    return _WORD.sub(lambda word: _in_alphabet(word[0], alphabet), text)


def _in_alphabet(word: str, alphabet: str) -> str:
    if len(word) < _MIN_WORD_LENGTH or not re.search(MIXED_LETTERS, word):
        return word
    is_mostly_latin = 2 * len(re.findall(f"[{_LATIN}]", word)) > len(word)  # as "cos" with a variable is
    if alphabet != "latin" and (is_mostly_latin or _MEANT_TO_BE_MIXED.fullmatch(word)):
        return word
    rewritten = word.translate(_TO_ALPHABET[alphabet])
    return rewritten if re.fullmatch(f"[{_ALPHABETS[alphabet]}]+", rewritten) else word
