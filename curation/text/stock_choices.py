"""Recognise stock choices, such as "All of the above", in the languages of `words.toml`."""

import re

from curation.text.wordlists import in_all_languages

_ABOUT_CHOICES_ABOVE = re.compile("|".join(in_all_languages("choices_about_those_above")), re.IGNORECASE)
_CLOSING_CHOICE = re.compile("|".join(in_all_languages("closing_choices")), re.IGNORECASE)
_WHOLE_STOCK_CHOICE = re.compile(
    "|".join(f"(?P<{kind}>{'|'.join(in_all_languages(kind))})" for kind in ("all_options", "no_option", "cannot_tell"))
)


def speaks_of_choices_above(choice: str) -> bool:
    """True for a choice that begins like "All of the above" or "Neither of the previous answers"."""
    return bool(_ABOUT_CHOICES_ABOVE.match(choice))


def is_closing_choice(choice: str) -> bool:
    """True for a choice that usually ends a list, such as "Cannot be determined" or "A and B"."""
    return bool(_CLOSING_CHOICE.match(choice))


def stock_meaning(choice: str) -> str:
    """Return "all_options", "no_option" or "cannot_tell" if a choice says that and no more. Otherwise ""."""
    match = _WHOLE_STOCK_CHOICE.fullmatch(choice.lower().rstrip(".。"))
    return str(match.lastgroup) if match else ""
