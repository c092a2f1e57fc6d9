"""LaTeX commands whose backslash was read as the start of an escape, so that `\\frac` became a form feed and "rac"."""

import re

_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
_COMMANDS = (
    "aleph alpha angle approx arccos arcsin arctan ast "
    "backslash bar because begin beta bf big bigcap bigcup bigg bigl bigr binom bmod boldsymbol bot boxed bullet "
    "fbox flat forall frac "
    "nabla ne neg neq newline ngeq ni nleq nmid noindent not notin nu "
    "rangle rbrace rceil rfloor rho right rightarrow rightleftharpoons rm rvert "
    "tan tanh tau tbinom text textbf textit textrm textstyle texttt tfrac therefore theta tilde times to top triangle "
    "varepsilon varnothing varphi vartheta vdots vec vee vert"
)
_DAMAGED = "|".join(
    f"{character}(?:{'|'.join(name[1:] for name in _COMMANDS.split() if name[0] == letter)})"
    for character, letter in _ESCAPES.items()
)
DAMAGED_COMMAND = f"(?:{_DAMAGED})(?:[^A-Za-z]|$)"
"""Finds candidates quickly. Tabs and line breaks before such letters are also found in sound text."""
_COMMAND = re.compile(f"(?:{_DAMAGED})(?![A-Za-z])")
# As in Markdown, a dollar sign opens a formula only before a non-blank, and closes it only after one.
_FORMULA = re.compile(
    r"\$\$.+?\$\$|\\\[.+?\\\]|\\\(.+?\\\)|(?<!\\)\$(?![ \d,.]+[a-z]{3}| )[^$]{1,400}?(?<![\s\\])\$(?!\d)", re.DOTALL
)


def with_backslashes(text: str) -> str:
    """Put the backslash back into each damaged command. After a tab or a line break, only inside a formula."""
    formulas = [match.span() for match in _FORMULA.finditer(text)]

    def restored(command: re.Match[str]) -> str:
        character, rest = command[0][0], command[0][1:]
        starts = [start for start, end in formulas if start < command.start() < end]
        if character in "\n\r\t" and not starts:
            return command[0]
        # A displayed formula runs over lines, and one of them may well begin with "e" or "u".
        if character in "\n\t" and len(rest) == 1 and text.startswith(("$$", "\\["), starts[0]):
            return command[0]
        return f"\\{_ESCAPES[character]}{rest}"

    return _COMMAND.sub(restored, text)
