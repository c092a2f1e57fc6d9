"""Find what makes a model's text no translation at all. The translation rules do not look for these faults."""

import re
import unicodedata

import pandas as pd

from curation.tables import TEXT
from curation.text.cells import is_placeholder
from curation.text.language import language_name, other_language_of

_REFUSAL = re.compile(
    r"(?i)\bI(['’]m| am)? (can['’]?t|cannot|won['’]t|unable to|not able to) "
    r"(translate|comply|(assist|help|provide|fulfill?) (with )?(that|this))\b"
    r"|\bI must decline this request|\bas an AI(,| language model)"
)


def fault_in_form(text: str, source: str, language: str) -> str:
    """Say why a text can hardly be a translation into this language, or return ""."""
    text_is_placeholder, source_is_placeholder = is_placeholder(pd.Series([text, source], dtype=TEXT))
    if text_is_placeholder and not source_is_placeholder:
        return "the text only stands for “no value”"
    if any(unicodedata.category(character) == "Cc" and not character.isspace() for character in set(text) - {*source}):
        return "the text has control characters"
    if _REFUSAL.search(text):
        return "the text reads like a refusal"
    if other := other_language_of(text, language):
        return f"the text seems to be in {language_name(other)}"
    return ""
