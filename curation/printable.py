"""Escape control characters, so that data cannot steer a terminal, and replace what cannot be written."""


def printable(text: str) -> str:
    """The text as one line, with every control character escaped."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\xa0" else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """The text with every control character escaped, except line feeds."""
    return "\n".join(map(printable, text.split("\n")))


def encodable(text: str) -> str:
    """Replace lone surrogates with "?". JSON can carry them, but they cannot be written to a file or a request."""
    return text.encode(errors="replace").decode()
