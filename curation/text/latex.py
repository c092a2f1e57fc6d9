"""Find and restore LaTeX commands whose backslash was read as an escape: `\\frac` as a form feed and "rac"."""

import re

_LETTER_OF_ESCAPE = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
_COMMANDS = (
    "aleph alpha angle approx arccos arcsin arctan ast "
    "backslash bar because begin beta bf big bigcap bigcup bigg bigl bigr binom bmod boldsymbol bot boxed bullet "
    "fbox flat forall frac "
    "nabla ne neg neq newcommand newline ngeq ni nleq nmid noindent not notin nu "
    "rangle rbrace rceil renewcommand rfloor rho right rightarrow rightleftharpoons rm rvert "
    "tan tanh tau tbinom text textbf textit textrm textstyle texttt tfrac therefore theta tilde times to top triangle "
    "varepsilon varnothing varphi vartheta vdots vec vee vert"
)
# For each control character, the rest of the commands that begin with its letter: "\f(?:box|lat|orall|rac)".
_DAMAGED = "|".join(
    f"{character}(?:{'|'.join(name[1:] for name in _COMMANDS.split() if name[0] == letter)})"
    for character, letter in _LETTER_OF_ESCAPE.items()
)
DAMAGED_COMMAND = f"(?:{_DAMAGED})(?:[^A-Za-z]|$)"
"""An RE2 pattern that finds candidates quickly. It also matches tabs and line breaks in undamaged text."""
ESCAPED_DAMAGED_COMMAND = DAMAGED_COMMAND.translate(
    {ord(character): rf"\\{letter}" for character, letter in _LETTER_OF_ESCAPE.items()}
)
"""The same inside a list in JSON, where the control character is itself written as an escape."""
COMMAND_LIKE_LINE_BREAK = rf"\\(?:{'|'.join(name for name in _COMMANDS.split() if name[0] in 'nrt')})(?![A-Za-z])"
"""A sound command that begins as the escape for a line break or a tab does."""
_DAMAGED_COMMAND_ONLY = re.compile(f"(?:{_DAMAGED})(?![A-Za-z])")
# $$…$$, \[…\], \(…\) or $…$. A price such as "$5 each" opens no formula.
# As in Markdown, a dollar sign opens a formula only if no space follows, and closes it only if none precedes.
_FORMULA = re.compile(
    r"\$\$.+?\$\$|\\\[.+?\\\]|\\\(.+?\\\)|(?<!\\)\$(?![ \d,.]+[a-z]{3}| )[^$]{1,400}?(?<![\s\\])\$(?!\d)", re.DOTALL
)


def with_backslashes(text: str) -> str:
    """Put the backslash back into each damaged command.

    Tabs and line breaks also occur in ordinary text, so they count as damage only inside a formula.
    """
    formulas = [match.span() for match in _FORMULA.finditer(text)]

    def restored(command: re.Match[str]) -> str:
        character, rest = command[0][0], command[0][1:]
        enclosing_starts = [start for start, end in formulas if start < command.start() < end]
        if character in "\n\r\t" and not enclosing_starts:
            return command[0]
        # A displayed formula runs over lines, and a line may begin with "e" or "u" without being \ne or \nu.
        if character in "\n\t" and len(rest) == 1 and text.startswith(("$$", "\\["), enclosing_starts[0]):
            return command[0]
        if character == "\n" and text.startswith(("_", "^"), command.end()):  # a variable with an index
            return command[0]
        return f"\\{_LETTER_OF_ESCAPE[character]}{rest}"

    return _DAMAGED_COMMAND_ONLY.sub(restored, text)
