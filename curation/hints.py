"""Messages that point to an option or a command without naming a flag.

The library says what to do in plain words. The command line appends the flags; see `commands/_flags.py`.
"""

from collections.abc import Iterable
from typing import Self


class Hinted(str):
    """A message, with the options and the command that would act on it. It can stand wherever a message can.

    Options go by their names in Python: `Hinted("Name the right encoding.", "encoding")`.
    A note that is also stored, as in a release's card, states only a fact. Its `remedy` is shown with the flags.
    Formatting it into another string gives a plain `str`, so use `with_hints_of` to keep the hints.
    """

    options: tuple[str, ...]
    command: str
    remedy: str

    def __new__(cls, text: str, *options: str, command: str = "", remedy: str = "") -> Self:
        message = super().__new__(cls, text)
        message.options, message.command, message.remedy = options, command, remedy
        return message


def with_hints_of(text: str, *sources: object) -> str:
    """Return `text` with the hints of the messages or the exceptions that it was made from."""
    messages = (source.args[0] if isinstance(source, Exception) and source.args else source for source in sources)
    hinted = [message for message in messages if isinstance(message, Hinted)]
    if not hinted:
        return text
    options = dict.fromkeys(option for message in hinted for option in message.options)
    return Hinted(text, *options, command=next(filter(None, (message.command for message in hinted)), ""))


def message_of(error: Exception) -> str:
    """Like `str(error)`, but with its hints."""
    return with_hints_of(str(error), error)


def joined(messages: Iterable[str]) -> str:
    """Join messages with semicolons, each once, and keep their hints."""
    distinct = list(dict.fromkeys(messages))
    return with_hints_of("; ".join(distinct), *distinct)
