"""Keep text from being run as a formula when a CSV file is opened in a spreadsheet."""

import re

# How a formula can start. A leading apostrophe is escaped too, so that escaping can always be undone.
_NEEDS_ESCAPE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r']")


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would run."""
    return f"'{text}" if _NEEDS_ESCAPE.match(text) else text


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_ESCAPE.match(cell[1:]) else cell
