"""Find the answer or the label by elimination, in a table whose column names point to neither."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import name_as_words
from curation.shapes.columns import Role
from curation.shapes.label_lists import holds_code_lists, label_separator
from curation.shapes.profile import MIN_SHARE_IN_CLASSES, MIN_USES_OF_CLASS, Profile
from curation.shapes.shape import Certainty, Recognition, entries_of
from curation.spec.infer.codes import names_files_of_media, only_names_rows
from curation.spec.infer.prose import find_texts_about_item

_CODE_OF_CLASS = re.compile(r"[0-9]{1,6}")
_DATE = r"\d{4}-\d\d-\d\d.*"
_FEW_WORDS = r"(\S+\s+){0,5}\S+"
_IDENTIFIER = r"\S*\pL[_.:/]\pL\S*"  # such as card_arrival and DESC:manner

# All were chosen by judgement.
_MIN_SHARE_WITH_NUMBERS = 0.5
_MIN_SHARE_OF_IDENTIFIERS = 0.5
_MIN_SHARE_OF_CODES_USED = 0.9
_MAX_LENGTH_OF_CLASS = 60
_MIN_SHARE_OF_DATES = 0.9
_MIN_SHARE_SHORT = 0.6
_MIN_SHARE_IN_PASSAGE = 0.8


def find_unnamed_answer(items: list[Profile], others: list[Profile]) -> Recognition | None:
    """The only column beside the item, or one of the texts that were taken for the item.

    `others` are the columns without a role. Hashes, addresses and constants among them are passed over.
    """
    candidates = [one for one in others if not one.is_incidental]
    if any(map(holds_code_lists, candidates)):  # Beside anything else, what looks like an id may be the answer.
        candidates = [one for one in candidates if not one.holds_ids]
    if all(one.type == "text" for one in candidates) and (labels := _labels_among_texts([*items, *candidates])):
        return labels
    if not candidates:
        return _answer_among_texts(items)
    if len(candidates) > 1 or not _may_be_answer(candidates[0]) or candidates[0].type == "text":
        return None
    (column,) = candidates
    passed_over = [one for one in others if one is not column]
    return _as_classes(column, items, passed_over) or _as_answer(column, items, passed_over)


def _as_classes(column: Profile, items: list[Profile], passed_over: list[Profile]) -> Recognition | None:
    """An id is only a key. Addresses and constants describe the rows, and so may the one column beside them."""
    may_describe_rows = not all(one.holds_hashes or only_names_rows(one, items) for one in passed_over)
    may_be_pages = may_describe_rows and column.type == "integer" and not any(one.asks for one in items)
    if may_be_pages or not _holds_classes(column, items):
        return None
    are_clearly_classes = column.type != "string" or bool(column.categories) or _holds_identifiers(column)
    if holds_code_lists(column):
        return replace(_with_role(column, "label", is_guess=may_describe_rows), separators={column.name: ","})
    return _with_role(column, "label", is_guess=may_describe_rows or not are_clearly_classes)


def _as_answer(column: Profile, items: list[Profile], passed_over: list[Profile]) -> Recognition | None:
    """Where other columns were passed over, this one may be as incidental, such as a date or a count of views."""
    if passed_over:
        is_answer = any(one.poses_problem for one in items) and column.share_matching(_DATE) < _MIN_SHARE_OF_DATES
        return _with_role(column, "answer", is_guess=True) if is_answer else None
    is_numeric = column.type in ("integer", "number")
    if not is_numeric or any(one.poses_problem or _has_numbers(one) for one in items):
        return _with_role(column, "answer")
    if column.holds_shares:
        return Recognition(Certainty.BY_ELIMINATION, {column.name: "label"}, {column.name: "score"})
    may_number_documents = (
        column.type == "integer" and pd.to_numeric(column.filled, errors="coerce").is_monotonic_increasing
    )
    return None if may_number_documents else _with_role(column, "answer", is_guess=True)


def _with_role(column: Profile, role: Role, is_guess: bool = False) -> Recognition:
    return Recognition(Certainty.BY_ELIMINATION, {column.name: role}, guessed=[column.name] if is_guess else ())


def _labels_among_texts(columns: list[Profile]) -> Recognition | None:
    """A list such as "joy, anger, fear" has enough words to pass for prose. Beside a question it may be its topics."""
    if len(columns) < 2 or any(one.poses_problem for one in columns):
        return None
    texts = (one for one in columns if one.type == "text" and not one.named(names.ITEM) and _may_be_answer(one))
    lists = [one for one in texts if label_separator([one])]
    return _with_role(lists[0], "label", is_guess=True) if len(lists) == 1 else None


def _answer_among_texts(texts: list[Profile]) -> Recognition | None:
    """Beside a question, a text that is about it or a short one. Beside its passage too, a short piece of that."""
    if len(texts) not in (2, 3):
        return None
    question = min(texts, key=_rank_as_question)
    answer, *passages = sorted((one for one in texts if one is not question), key=lambda one: one.mean_length)
    if answer.named(names.ITEM) or not _may_be_answer(answer):
        return None
    is_lone_question = not passages and (question.named(names.ITEM) or question.asks)
    if is_lone_question and (answer.type != "text" or find_texts_about_item(question, [answer], within_item=[])):
        return _with_role(answer, "answer")
    is_short = answer.mean_length < question.mean_length and answer.share_matching(_FEW_WORDS) >= _MIN_SHARE_SHORT
    if is_short and question.asks and not answer.asks and all(_is_quoted_from(answer, one) for one in passages):
        return _with_role(answer, "answer", is_guess=True)
    return None


def _rank_as_question(profile: Profile) -> tuple[bool, bool, float]:
    return not profile.named(names.ITEM), profile.named(names.PASSAGE), -profile.share_of_questions


def _is_quoted_from(answer: Profile, passage: Profile) -> bool:
    rows = [(short, long) for short, long in zip(answer.sampled_rows, passage.sampled_rows, strict=True) if short]
    return sum(short in long for short, long in rows) >= _MIN_SHARE_IN_PASSAGE * len(rows)


def _may_be_answer(profile: Profile) -> bool:
    """False for a column that does not vary, or whose name or values say that it is something else."""
    if profile.named(names.COMMENTARY, names.BOOKKEEPING, names.GROUP, names.ENDS_IN_ID, names.HEADING, "annotations?"):
        return False
    if names_files_of_media(profile):
        return False
    return profile.distinct > 1 and not profile.named(names.SPEAKER, names.ORIGIN) and not _counts_other_column(profile)


def _counts_other_column(profile: Profile) -> bool:
    """True for "tools_count" beside "tools"."""
    others = (name for name in profile.columns_of_table if name != profile.name)
    return profile.named(names.COUNT) and any(name_as_words(name) in name_as_words(profile.name) for name in others)


def _holds_classes(column: Profile, items: list[Profile]) -> bool:
    """True for names or codes, or lists of them, that recur as the classes of a task do, however many there are.

    The answers to questions may recur too. Beside questions, the classes must therefore look like identifiers.
    """
    uses = Counter(_entries(column))
    in_classes = sum(count for entry, count in uses.items() if _is_class(entry, count))
    if len(uses) < 2 or in_classes < MIN_SHARE_IN_CLASSES * uses.total():
        return False
    if all(map(_CODE_OF_CLASS.fullmatch, uses)):
        are_codes = len(uses) > _MIN_SHARE_OF_CODES_USED * max(map(int, uses))
        return are_codes and not column.named(names.COUNT) and not any(map(_has_numbers, items))
    may_be_answers = any(one.poses_problem for one in items) and not _holds_identifiers(column)
    return column.type in ("string", "json") and not may_be_answers


def _holds_identifiers(column: Profile) -> bool:
    return column.share_containing(_IDENTIFIER) >= _MIN_SHARE_OF_IDENTIFIERS


def _is_class(entry: str, uses: int) -> bool:
    return uses >= MIN_USES_OF_CLASS and len(entry) <= _MAX_LENGTH_OF_CLASS


def _entries(column: Profile) -> list[str]:
    """The cells, or the entries of their lists. Empty unless each list is a set of single values, as labels are."""
    if column.type == "string" and (separator := "," if holds_code_lists(column) else label_separator([column])):
        return [label for cell in column.filled for label in entries_of(cell, separator)]
    if column.type != "json":
        return column.filled.tolist()
    lists = [row for row in column.parsed_rows if row]
    are_flat = all(isinstance(row, list) and all(isinstance(entry, str | int) for entry in row) for row in lists)
    return list(map(str, chain(*lists))) if are_flat and all(len(set(row)) == len(row) for row in lists) else []


def _has_numbers(item: Profile) -> bool:
    return item.share_matching(r"(?s).*\d.*") >= _MIN_SHARE_WITH_NUMBERS
