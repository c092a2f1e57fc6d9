"""A reference solution in Python, or its tests, do not compile.

No model can match a solution that is broken, and broken tests fail every answer. The code is compiled and never run.
A solution is compiled alone or after its prompt, whichever works for nearly all rows of the table. If neither does,
the code is taken to be in another language, and is not checked. But if it defines functions as Python does, or is
partly Python beside a file in which it is, its broken rows are one warning. In a table without tests, code may be an
excerpt, such as a `return` without its function. Rows that may be Python 2, a notebook or another language are passed
over. Of a list of solutions, at least one must compile.

Example: the first line of a function's body is indented by three spaces, and the second by four.

Fix (needs a decision): drop the row. Or correct the code.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import pandas as pd

from curation.analysis.merged_findings import as_one_finding
from curation.checks import Cells, Covered, Finding, Need, Note, Result, rule
from curation.checks._needs import sheets_of_shape
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.shapes.code_tasks import CodeTasks
from curation.shapes.column_naming import is_named
from curation.tables import TEXT, texts
from curation.text.cells import contains
from curation.text.code import may_be_other_language, may_be_python_2, python_syntax_error, python_without_fences
from curation.wording import count, excerpt

# These were chosen by judgement.
_ROWS_TO_LEARN_FROM = 100
_ENTRIES_TO_LEARN_FROM = 30  # of one row's list
_MIN_SHARE_THAT_COMPILES = 0.8
_MIN_SHARE_BESIDE_PYTHON = 0.4  # if the same column of another file is Python
_MIN_SHARE_WITH_FUNCTIONS = 0.8

_PYTHON_FUNCTION = r"(?m)^[ \t]*def \w+\(.*\)( ?->.*)?:[ \t\r]*$"
_NEEDS_CODE_AROUND_IT = re.compile(r"outside (of )?(async )?(function|loop)|not properly in loop|nonlocal")
_ADVICE_ON_MANY = "So many have one cause. Find out whether the code was joined wrongly, or is meant as a fragment."

_CODE_TASKS = Need("no table has code as its answers", lambda dataset, _: sheets_of_shape(dataset, CodeTasks))


@rule("broken-code", "row", category="answers", needs=(_CODE_TASKS,))
def check(dataset: Dataset) -> Iterator[Result]:
    shares = {
        (sheet, column): max(_share_that_compiles(sheet.head, prompt, column) for prompt in _prompts(sheet, column))
        for sheet in sheets_of_shape(dataset, CodeTasks)
        for column in sheet.head.shape.with_role("answer", "tests")
        if column in sheet.head.shape.holding("code")
    }
    python_columns = {column for (_, column), share in shares.items() if share >= _MIN_SHARE_THAT_COMPILES}
    for (sheet, column), share in shares.items():
        is_python_elsewhere = column in python_columns and share >= _MIN_SHARE_BESIDE_PYTHON
        if not (is_python_elsewhere or _defines_python_functions(sheet.head, column)):
            where = " in some files" if column in python_columns else ""
            yield Note(f"only Python is compiled, and {column} is not Python{where}")
            continue
        yield Covered(sheet.file, [column])
        broken = sheet.scan(partial(_broken_rows, _prompts(sheet, column), column)).itertuples(index=False)
        findings = [_finding(sheet, column, row, cause, line) for row, cause, line in broken]
        yield from findings if share >= _MIN_SHARE_THAT_COMPILES or not findings else [_merged(column, findings)]


def _prompts(sheet: Sheet, column: str) -> list[str]:
    """The columns that the code may continue. "" stands for none."""
    return ["", *sheet.head.item_columns] if sheet.spec.columns[column].role == "answer" else [""]


def _merged(column: str, findings: list[Finding]) -> Finding:
    first, *others = findings
    example = replace(first, detail=f"{first.evidence['cause']}. {first.detail}".strip())
    message = f"{column} looks like Python, but does not compile in {count(len(findings), 'row')}"
    return as_one_finding([example, *others], message, _ADVICE_ON_MANY)


def _defines_python_functions(head: Part, column: str) -> bool:
    return bool(contains(head.filled(column), _PYTHON_FUNCTION).mean() >= _MIN_SHARE_WITH_FUNCTIONS)


def _programs(part: Part, prompt: str, column: str) -> list[str]:
    """Each row's code, after the text of the column `prompt` if one is named."""
    starts = texts(part.frame[prompt].fillna("")) if prompt else [""] * len(part.frame)
    if part.spec.columns[column].type != "json":
        code = texts(python_without_fences(part.frame[column].fillna("")))
    else:
        lists = [[entry for entry in map(_without_fence, row) if entry.strip()] for row in part.shape.entries(column)]
        if part.spec.columns[column].role == "answer" and _are_whole_solutions(starts, lists):
            code = list(map(_first_that_compiles, starts, lists))
        else:
            code = list(map("\n".join, lists))
    return [start + rest if rest.strip() else "" for start, rest in zip(starts, code, strict=True)]


def _without_fence(code: str) -> str:
    return texts(python_without_fences(pd.Series([code], dtype=TEXT)))[0] if "```" in code else code


def _are_whole_solutions(starts: list[str], lists: list[list[str]]) -> bool:
    """True if most entries of these lists compile by themselves, and false if they are the lines of one program.

    Each row weighs the same, however long its list is. Entries that may be Python 2 do not count.
    """
    shares = []
    for start, entries in islice(zip(starts, lists, strict=True), _ROWS_TO_LEARN_FROM):
        errors = [python_syntax_error(start + entry) for entry in entries[:_ENTRIES_TO_LEARN_FROM]]
        if verdicts := [error is None for error in errors if error is None or not _may_be_from_python_2(error)]:
            shares.append(sum(verdicts) / len(verdicts))
    return sum(shares) >= _MIN_SHARE_THAT_COMPILES * len(shares)


def _may_be_from_python_2(error: SyntaxError) -> bool:
    return not isinstance(error, IndentationError) and may_be_python_2(error.text or "")


def _first_that_compiles(start: str, solutions: list[str]) -> str:
    """If none does, they may be the lines of one solution after all. Otherwise the first is returned."""
    candidates = [*solutions, "\n".join(solutions)]
    return next((one for one in candidates if not python_syntax_error(start + one)), candidates[0])


def _share_that_compiles(head: Part, prompt: str, column: str) -> float:
    programs = list(filter(None, _programs(head, prompt, column)))[:_ROWS_TO_LEARN_FROM]
    return sum(python_syntax_error(program) is None for program in programs) / max(1, len(programs))


def _broken_rows(prompts: list[str], column: str, part: Part) -> pd.DataFrame:
    """Each `row` whose code compiles in no way, with the `cause` and the `line` in the way that suits most rows."""
    prompts = sorted(prompts, key=lambda prompt: -_share_that_compiles(part, prompt, column))
    # A solution may fill a gap, and need the code that comes after it.
    suffixes = [name for name in part.frame if is_named(name, "(.* )?(suffix|postfix|after|right context)")]
    broken = []
    for row, *programs in zip(part.frame.index, *(_programs(part, name, column) for name in prompts), strict=True):
        error = python_syntax_error(programs[0])
        if error is None or may_be_other_language(programs[0]):
            continue
        endings = ["", *part.frame.loc[row, suffixes].dropna()]
        if not all(python_syntax_error(program + ending) for program in programs for ending in endings):
            continue
        if not (_may_be_from_python_2(error) or _may_be_excerpt(part, programs[0], error)):
            broken.append((row, error.msg, (error.text or "").strip()))
    return pd.DataFrame(broken, columns=["row", "cause", "line"])


def _may_be_excerpt(part: Part, program: str, error: SyntaxError) -> bool:
    """Code that no tests run may be a few lines from a function or a loop, or the head of a block.

    A whole function is none.
    """
    if part.spec.with_role("tests") or re.search(_PYTHON_FUNCTION, program):
        return False
    lacks_last_block = error.msg.startswith("expected an indented block") and program.rstrip().endswith(":")
    return lacks_last_block or bool(_NEEDS_CODE_AROUND_IT.search(error.msg))


def _finding(sheet: Sheet, column: str, row: int, cause: str, line: str) -> Finding:
    return Finding(
        "error",
        f"{column} does not compile as Python: {cause}",
        Cells.at(sheet.file, [row], column),
        evidence={"cause": cause},
        detail=f"The line is: {excerpt(line)}" if line else "",
        advice="Correct the code, or drop the row.",
        proposal=DROP_ROW,
    )
