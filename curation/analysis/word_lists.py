"""The words in `word_lists.toml`, as regular expressions that match any word of a list, in any language."""

import re

from curation.files import packaged_toml

_LISTS = packaged_toml("curation.analysis", "word_lists.toml")


def _any_word_of(list_name: str) -> str:
    words = (word for language_words in _LISTS[list_name].values() for word in language_words)
    return f"(?:{'|'.join(map(re.escape, words))})"


MONTH = _any_word_of("months")
JOINING_WORD = _any_word_of("joining_words")
SIGN_OF_ENGLISH = r"\bthe\b"
