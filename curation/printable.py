"""Escape control characters, so that data cannot steer a terminal."""


def printable(text: str) -> str:
    """The text as one line, with every control character escaped."""
    if text.isprintable():
        return text
    return "".join(mark if mark.isprintable() or mark == "\xa0" else ascii(mark)[1:-1] for mark in text)


def printable_lines(text: str) -> str:
    """The same, with line feeds kept."""
    return "\n".join(map(printable, text.split("\n")))
