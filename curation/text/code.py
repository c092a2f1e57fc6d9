"""Tell program code and formulas from prose, and find syntax errors in Python. Nothing here runs any code."""

import ast
import re
import warnings

import pandas as pd

from curation.text.cells import contains, matches

# Any trace of code, which is enough to keep a rule for prose off a cell.
_SIGN_OF_CODE = "|".join(
    [
        r"```",
        r"(?:^|\n)\s*(?:def|class|fn|func|function) \w+ ?[({:<]",
        r"(?:^|\n)\s*(?:#include\b|#!/|import [\w.]+(?: as \w+)?;?(?:\n|$)|from [\w.]+ import |>>> )",
        r"(?:^|\n)(?:\t| {2,})(?:return|assert|elif|raise|yield)\b",
        r"(?:^|\n)\s*for \w+(?:, ?\w+)* in \S+:\n[ \t]",
        r"[)\]];[ \t]*(?:\n|$)|\) ?\{[ \t]*\n|\n\s*\};?[ \t]*(?:\n|$)",  # how lines end in the C family
        r"\b[a-z_]\w*\((?:\)|[\"']|\w+=)",  # a call
        r"\b[a-z_]\w* ?= ?[\"'\[{]",  # an assignment
        r"\{\s*\\?[\"']\w+\\?[\"'] ?:",  # an object
        r"\bSELECT\b.+\bFROM\b|^\s*select\b.+\bfrom \w+ (?:where|join|group by|order by)\b",
    ]
)

# Numbers, operators, LaTeX commands, names of functions, and variables such as "x" and "number0".
_TERM = r"[\d\s.,!%$(){}\[\]|^_*/+=<>×÷−-]|\\[A-Za-z]+|\b[A-Za-z]\b|\d[A-Za-z]\b|\b[A-Za-z]+[\d(]"
_WITHOUT_WORDS = rf"^(?:{_TERM})*[\d=^\\](?:{_TERM})*$"

# A whole line of code. This stricter test shows that a column holds programs.
_LINE_OF_CODE = "|".join(
    [
        r"^\s*(async )?def \w+ ?\(",
        r"^\s*class \w+(\(.*\))? ?[:{]",
        r"^\s*(import [\w.]+( as \w+)?;?|from [\w.]+ import .*|#include ?[<\"].*|package [\w.]+;?)\s*$",
        r"^\s*(for \w.* in .*|while .*|if .*|else|try):\s*\n\s+\S",
        r"^\s+return\b",
        r"^\s*(assert|print) ?\(?\w.*[)\]=]",
        r"^\s*(function|func|fn|public|private|static|const|let|var) .*[{;]\s*$",
        r"^\s*(function|func|fn|public|private|protected|static) [^(){}]*\(.*\{.*\}\s*$",  # a function on one line
        r"\) ?\{\s*$",
        r"^\s*[a-z_]\w* = [\w.]+\(.*\)\s*$",
    ]
)
LITERAL = r"""(?s)['"(\[{].*|-?\d+(, .*)?|True|False|None"""
"""Matches the start of a value as Python prints it, or of several such values."""
_SQL_THAT_FILLS_TABLE = r"(?i)^\s*(insert\s+into|create\s+table)\s"
_QUERY = (
    r"(?is)^\s*(with\s+\w+\s+as\s*\(|select\s.*\sfrom\s+[\w(\"`]"
    r"|(prefix\s.*)?(select\s.*|ask\s+)where\s*\{)"  # SPARQL
)
_OPERAND = r"(?:(?:byte|[dq]?word|short|near|far|ptr) +)*(?:\[[^\]]*\]|'[^']*'|[^\s,]+)"
_MNEMONIC = (
    r"(?:mov|push|pop|add|sub|inc|dec|xor|and|or|not|neg|cmp|test|lea|i?mul|i?div|s[ah][lr]|ro[lr])[bwlqsiu]?|mov[sz]x"
    r"|jmp|jn?(?:[zesocp]|[abgl]e?)|call|loop|int|xchg|d[bwdq]|ld[rp]|st[rp]|[ls][wb]|l[ia]|b(?:l|eq|ne|lt|gt)"
)
_REGISTER = r"\b(?:[er]?[abcd]x|[abcd][lh]|[er](?:[sd]i|[sb]p)|[rxw]\d\d?)\b|\$[astv]\d"
_ASSEMBLY = rf"^\s*(?:\w+:\s*)?(?:{_MNEMONIC}) +{_OPERAND}(?: *, *{_OPERAND})*\s*(?:$|;|\n|\\n)|^\s*\w+:\s*$"
_TOOL = "(?:grep|awk|sed|xargs|sort|wc|head|tail|cut|tr|jq|perl|echo)"
# A command with an option or with a pipe into a common tool, or such a tool with a quoted argument.
_SHELL = (
    rf"^\s*(?:\$ )?[a-z][\w.-]+(?: .*[^=+*(-])?(?: --?[a-zA-Z](?:[\w-]*\w)?(?:[ =]|$)| ?\| ?{_TOOL}\b)"
    rf"|^\s*(?:\$ )?{_TOOL} +(?:-\S+ +)*['\"]"
)
# What programs have in any language: lines with operators or brackets, and names that no prose or formula has.
_LINE_WITH_OPERATOR = r"(?m)^.{0,80}[=(){}\[\]|].{0,80}$"
_LINE_OF_PROSE = r"(?m)^\pL[^=(){}\[\]|\n]{20,}$|^.{160,}$|^.*(?: \pL+){5}[.:?] *$"
_NAME_IN_PROGRAM = (
    r"[a-z]{2}_[a-z]{2}|\b[a-z]{2,}[A-Z][a-z]{2}"  # max_length, maxLength
    r"|\b[a-zA-Z]{2,}[.:][a-zA-Z]{3,}[( ]*[({]|\b[a-z]{2,}\[\w"  # lists:map(, items[i
    r"|\([a-z][a-z?!*-]+ \(|(?m:^[ \t]*(?:[eE]nd(?: \w+)?|where|done)$)"  # (define (
)
_SPACED_STATEMENT = (
    r"^\s*\w+(?: \. \w+)* [-+]?= \S|^\s*(?:(?:return|raise) )?\w+(?: \. \w+)* \( .*\)\s*$"
    r"|^\s*(?:def|class|if|elif|else|for|while|try|except|with)\b.* :\s*$"
)
_LATEX = r"\\(?:[dt]?frac|sqrt|boxed|times|cdot|left|text|begin|math[a-z]+)\b"
PUNCTUATION_OF_CODE = r"[_$|=<>{}\[\]\\]|\w\(|\(\w+ .*\)\s*\)"
"""Characters that nearly every formal language has, and prose rarely."""
# Numbers, operators, brackets and single letters, with at least one operator.
_FORMULA = r"(?:[\d.,\s()=]|\b[a-zA-Z]\b|[a-z]+_?\d+)*(?:[-+*/^%=](?:[\d.,\s()]|\b[a-zA-Z]\b|[a-z]+_?\d+)*)+"
# An operator, a call, a dotted name, a command's option, a LaTeX command or a query. Prose may quote any of them.
_TRACE_OF_CODE = re.compile(
    r"[=^]|[a-zA-Z]{2}\.(?!(?:com|org|net)\b)[a-zA-Z]{2}|(?<!\S)--?[a-z]|\\[a-z]{2}|^(?:SELECT|sudo) "
    r"|[a-zA-Z]\((?!(?:e?[sn]|[ae]|in|innen)\))"  # "file(s)" is no call
)
_SIGN_OF_PROSE = re.compile(
    r"(?<![^\s(\"“])(?:(?![A-Z]{2})[^\W\d_][\w'’]+,? (?:[^\W\d_] )?){2}[^\W\d_]{2,}(?![\w(])"  # three words in a row
    r"|[^\W\d_]{3} ?[.?!]$"  # the end of a sentence
    r"|[^\W\d_]{2}[^\W\x00-\x7f]|[^\W\x00-\x7f][^\W\d_]{2}"  # a word with a letter outside ASCII
)
_IMPORT = re.compile(r"import [\w.]+(?: as \w+)?;?|from [\w.]+ import \w+(?:, \w+)*")
_PYTHON_2 = re.compile(
    r"""(?m)(^|[:;])\s*(print|exec)\s*[^\s(=]|^\s*except [\w.]+ ?, ?\w+:|^\s*raise \w+ ?,|<>|`|\b\d+L\b|\bur['"]"""
    r"|\braw_input\b|\bxrange\b|\b0\d+\b|lambda ?\("
)
_SIGN_OF_OTHER_LANGUAGE = re.compile(
    r"(?m)\) ?\{|^[ \t]*(?:[%!]\w|//|end$|(?:const|let|var|func|fn) \w)|;[ \t]*\n[ \t]*\}"
)
_FENCED_BLOCK = r"^\s*```[\w+#]*[ \t\r]*\n((?:[^`]|`[^`]|``[^`])*)```\s*$"
_OPENS_PYTHON = r"(?i)^\s*```(py|python3?)?\s"

# Both were chosen by judgement.
_MIN_SHARE_OF_SYMBOLS = 0.15
_MAX_CHARACTERS_PARSED = 200_000


def is_code(cells: pd.Series) -> pd.Series:
    """True for each cell that is an SQL statement, or has a line of a common programming language."""
    return contains(cells, f"(?m){_LINE_OF_CODE}") | is_query(cells) | contains(cells, _SQL_THAT_FILLS_TABLE)


def is_query(cells: pd.Series) -> pd.Series:
    """True for each cell that is a query in SQL or SPARQL."""
    return contains(cells, _QUERY)


def resembles_program(cells: pd.Series) -> pd.Series:
    """True for each cell that looks like a program in any language. Some calculations, logs and tables do too."""
    has_names = contains(cells, _NAME_IN_PROGRAM) & contains(cells, r"\n") & ~contains(cells, _LATEX)
    if not has_names.any():
        return has_names
    lines_of_prose = cells.str.count(_LINE_OF_PROSE)
    return has_names & (cells.str.count(_LINE_WITH_OPERATOR) > lines_of_prose + 1).fillna(False)


def is_spaced_statement(cells: pd.Series) -> pd.Series:
    """True for each cell that is an assignment, a call or the head of a block, with spaces between its tokens."""
    return contains(cells, _SPACED_STATEMENT)


def is_assembly(cells: pd.Series) -> pd.Series:
    """True for each cell that begins like assembly. Some prose does too, so it counts only beside registers."""
    return contains(cells, _ASSEMBLY)


def has_register(cells: pd.Series) -> pd.Series:
    """True for each cell that names a processor's register, such as "eax"."""
    return contains(cells, _REGISTER)


def is_shell(cells: pd.Series) -> pd.Series:
    """True for each cell that begins like a shell command. Some prose does too, so it counts only for a column."""
    return contains(cells, _SHELL)


def is_formal_language(cells: pd.Series) -> pd.Series:
    """True for each cell that is thick with brackets and symbols, as a logical form or a regular expression is."""
    symbols, characters = cells.str.count(r"[()\[\]{}<>_|&*~;]"), cells.str.count(r"\S")
    is_thick = (symbols >= _MIN_SHARE_OF_SYMBOLS * characters).fillna(False)
    return is_thick & contains(cells, r"\(.*\pL.*\)") & ~contains(cells, r"\\[a-z]{3}|\$")  # the last is LaTeX


def has_code_or_no_words(cells: pd.Series) -> pd.Series:
    """True for each cell that has any code in it, or is only a number or a formula."""
    return contains(cells, _SIGN_OF_CODE) | contains(cells, _WITHOUT_WORDS)


def has_code(text: str) -> bool:
    return bool(contains(pd.Series([text]), _SIGN_OF_CODE).iloc[0])


def is_bare_code(text: str) -> bool:
    """True for a line of code, a command or a formula that has no clause of prose around it."""
    text = text.strip()
    return bool(_IMPORT.fullmatch(text) or (_TRACE_OF_CODE.search(text) and not _SIGN_OF_PROSE.search(text)))


def is_indented_code(cells: pd.Series) -> pd.Series:
    """True for each cell with code whose indentation may matter."""
    is_indented = contains(cells, r"\n[ \t]")
    return is_indented & is_code(cells.where(is_indented)) if is_indented.any() else is_indented


def is_formula(cells: pd.Series) -> pd.Series:
    """True for each cell that is a bare expression or equation, such as "( 76 - 25 )" or "x = 3 * n0"."""
    return matches(cells, _FORMULA)


def without_fences(cells: pd.Series) -> pd.Series:
    """Replace each cell that is one block of code in Markdown fences by the code inside."""
    has_fence = cells.str.contains("```", regex=False).any()
    return cells.str.replace(_FENCED_BLOCK, r"\1", regex=True) if has_fence else cells


def python_without_fences(cells: pd.Series) -> pd.Series:
    """Like `without_fences`, but a block that is marked as another language, or stands in prose, becomes ""."""
    code = without_fences(cells).where(~contains(cells, r"^\s*```") | contains(cells, _OPENS_PYTHON), "")
    return code.mask(contains(code, "(?m)^```"), "")


def without_trailing_space(cells: pd.Series) -> pd.Series:
    """Remove the white space that no language gives a meaning: at the ends of lines, and blank lines at both ends."""
    return cells.str.replace(r"[ \t\r]+\n", "\n", regex=True).str.rstrip().str.lstrip("\n")


def python_syntax_error(source: str) -> SyntaxError | None:
    """The error that Python's compiler finds in a source text. None if it finds none, or the text is too large."""
    if len(source) > _MAX_CHARACTERS_PARSED:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError, OverflowError):
        return None
    return None


def may_be_other_language(source: str) -> bool:
    """True if a source text has lines as they end in the C family, or the commands of a notebook."""
    return bool(_SIGN_OF_OTHER_LANGUAGE.search(source))


def may_be_python_2(source: str) -> bool:
    """True if a source text has something that only Python 2 allowed."""
    return bool(_PYTHON_2.search(source))
