"""Find texts that were cut off: at a length limit, among their options, or in mid-sentence.

Each column is judged by itself. `translation/truncation.py` compares a translation with its source.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from curation.analysis.flags import by_column_and_kind, concat_flags, flag_cells
from curation.analysis.word_lists import JOINING_WORD, SIGN_OF_ENGLISH
from curation.dataset import Part, Sheet
from curation.text.cells import ENDS_SENTENCE, contains, lengths
from curation.text.choices import has_marker
from curation.text.code import has_code_or_no_words
from curation.text.language import is_english
from curation.text.normalise import vocabulary

_OPEN_BRACKET_AT_END = r"(^|[^:;='-])\(\s*$"  # but not a sad face
_COMMA_AT_END = r",\s*$"
_JOINING_WORD_AT_END = rf"\b({JOINING_WORD})\s*$"
_JOINING_WORD_BEFORE_FULL_STOP = rf"\s({JOINING_WORD})[.!?]\s*$"
_SEVERAL_SENTENCES = r"\p{Ll}[.!?]\s+\p{Lu}"
_ELLIPSIS_AT_END = r"(\.\.\.|…)$"
_BLANK_AT_END = r"[_＿]{2}\s*$"  # where a question's answer is to be filled in
_HEADING_OF_OPTIONS_AT_END = r"(?i)(options|choices):\s*$"
_ALL_BUT_LAST_LINE = r"(?s)^.*\n"
_STARTS_IN_LOWER_CASE = r"^\s*\p{Ll}"
_LAST_WORD = r"(?:^|\s)([^\W\d_]+)\s*$"
# Field sizes that databases, forms and spreadsheets often have.
_COMMON_LIMITS = (50, 64, 80, 100, 128, 140, 200, 250, 254, 255, 256, 500, 512, 1000, 1023, 1024, 2048, 4096, 32767)

# The thresholds below were chosen by judgement, with the development sets in view.
_MIN_LIMIT = 40
# A cut text may have lost a final blank too, so the two greatest lengths count as being at the limit.
_LENGTHS_AT_LIMIT = 2
# A limit needs three different cut texts, and four times as many as the ten lengths below it would suggest.
_MIN_CUT_TEXTS = 3
_MIN_PILE_UP = 4
_LENGTHS_BELOW_LIMIT = 10
# It also needs most shorter texts to end as sentences do, or else many texts at one of the common limits.
_MIN_SHARE_OF_FINISHED_TEXTS = 0.6
_MIN_SHARE_AT_COMMON_LIMIT = 0.05
# Fewer texts than this do not show whether a column is written in whole sentences.
_MIN_TEXTS = 8
# An unfinished item is cut off if such items are rare, and it is far shorter than even the shortest finished ones.
_MAX_SHARE_OF_RARE_TEXTS = 0.01
_SHORT_QUANTILE = 0.02
_MAX_SHARE_OF_SHORT_LENGTH = 0.6
# Without a dictionary, about one whole word in ten looks like half a word. A text of one sentence may be a headline,
# so it counts only if a larger share of the unfinished texts looks so.
_MIN_SHARE_OF_HALF_WORDS = 0.25
_MIN_SHARE_OF_USUAL_ENDING = 0.001
# A row that starts in lower case continues the one before it only if few rows start so.
_MAX_SHARE_IN_LOWER_CASE = 0.1
_VOCABULARY_TEXTS = 5000
_MIN_SHARE_WITH_SIGN_OF_ENGLISH = 0.2


@dataclass(frozen=True)
class CutTexts:
    """The texts of one column that were cut off in the same way."""

    column: str
    kind: str
    """Where they were cut: "cap" at a length limit, "options" among their options, "sentence" in mid-sentence."""
    cells: pd.DataFrame
    """The flagged cells."""
    score: float | None = None


def cut_texts(sheet: Sheet, names: list[str], max_unfinished_share: float) -> list[CutTexts]:
    """The cut texts in these columns. A text is *unfinished* if it lacks the punctuation that ends a sentence."""
    at_limit = list(_cut_at_limit(sheet, [name for name in names if _may_have_limit(sheet, name)]))
    limited_columns = {cut.column for cut in at_limit}
    in_sentences = [
        name
        for name in names
        if name not in limited_columns and _should_end_in_full(sheet.head, name, max_unfinished_share)
    ]
    return [*at_limit, *_cut_in_options_or_sentence(sheet, in_sentences)]


def _may_have_limit(sheet: Sheet, name: str) -> bool:
    """False if a quick look shows that too few of a column's longest texts are unfinished."""
    if not sheet.head_is_whole:
        return True
    sizes = sheet.head.each_cell(name, lengths)
    is_at_limit = sizes > sizes.max() - _LENGTHS_AT_LIMIT
    return bool((is_at_limit & sheet.head.each_cell(name, _may_be_cut)).sum() >= _MIN_CUT_TEXTS)


def _may_be_cut(cells: pd.Series) -> pd.Series:
    return ~contains(cells, f"{ENDS_SENTENCE}|{_BLANK_AT_END}") | contains(cells, _ELLIPSIS_AT_END)


def _cut_at_limit(sheet: Sheet, names: list[str]) -> Iterator[CutTexts]:
    """The unfinished texts that pile up at a column's greatest length."""
    if not names:
        return
    longest = sheet.scan(partial(_greatest_lengths, names)).max()
    limits = {name: int(longest[name]) for name in names if longest[name] >= _MIN_LIMIT}
    for name, kind, at_limit in by_column_and_kind(sheet.scan_flags(partial(_cells_at_limit, limits))):
        limit, cut = limits[name], at_limit[_may_be_cut(at_limit["value"])]
        sample = sheet.head.filled(name)
        shorter = sample[sample.str.len() <= limit - _LENGTHS_AT_LIMIT]
        is_finished = contains(shorter, ENDS_SENTENCE)
        expected = _expected_at_limit(shorter[~is_finished], limit) * sheet.rows / len(sample)
        observed = cut["value"].nunique()
        if observed < max(_MIN_CUT_TEXTS, _MIN_PILE_UP * expected):
            continue
        is_common_limit = limit in _COMMON_LIMITS and len(at_limit) > _MIN_SHARE_AT_COMMON_LIMIT * sheet.rows
        if is_common_limit or is_finished.mean() > _MIN_SHARE_OF_FINISHED_TEXTS:
            yield CutTexts(name, kind, cut, score=float(1 - expected / observed))


def _expected_at_limit(shorter_unfinished: pd.Series, limit: int) -> float:
    """How many unfinished texts would be at the limit by chance, going by the lengths just below it.

    Texts from a template pile up at many lengths, but cut texts only at the greatest.
    """
    is_near_limit = shorter_unfinished.str.len() > limit - _LENGTHS_AT_LIMIT - _LENGTHS_BELOW_LIMIT
    return is_near_limit.sum() / (_LENGTHS_BELOW_LIMIT / _LENGTHS_AT_LIMIT)


def _greatest_lengths(names: list[str], part: Part) -> pd.DataFrame:
    return pd.DataFrame({name: [part.frame[name].str.len().fillna(0).max()] for name in names})


def _cells_at_limit(limits: dict[str, int], part: Part) -> pd.DataFrame:
    frames = []
    for name, limit in limits.items():
        cells = part.frame[name]
        frames.append(flag_cells(cells[(cells.str.len() > limit - _LENGTHS_AT_LIMIT).fillna(False)], "cap"))
    return concat_flags(frames)


def _should_end_in_full(head: Part, name: str, max_unfinished_share: float) -> bool:
    """True if a column's texts end in their options, or nearly all end as sentences do."""
    if name == head.spec.inline_choices:
        return True
    is_filled = head.is_filled(name)
    # The stem of a multiple-choice question may well end where its choices begin.
    if head.choice_columns or is_filled.sum() < _MIN_TEXTS:
        return False
    is_unfinished = is_filled & ~head.each_cell(name, contains, ENDS_SENTENCE)
    return bool(is_unfinished.sum() <= max(1, max_unfinished_share * is_filled.sum()))


def _cut_in_options_or_sentence(sheet: Sheet, names: list[str]) -> Iterator[CutTexts]:
    for name, kind, unfinished in by_column_and_kind(sheet.flagged(_unfinished_cells, tuple(names))):
        if kind == "options":
            yield CutTexts(name, kind, unfinished)
            continue
        cut = unfinished[_shows_second_sign(sheet, name, unfinished["value"])]
        cut = cut[~_ends_in_code(cut["value"]) & ~_goes_on_in_next_row(sheet, name, cut["row"])]
        if len(cut):
            yield CutTexts(name, kind, cut, score=1 - len(unfinished) / sheet.rows)


def _unfinished_cells(names: tuple[str, ...], part: Part) -> pd.DataFrame:
    frames = []
    for name in names:
        cells = part.filled(name)
        if name == part.spec.inline_choices:
            options = pd.Series([len(choices or []) for choices in part.choices], part.frame.index).loc[cells.index]
            stops_at_heading = (options == 0) & contains(cells, _HEADING_OF_OPTIONS_AT_END)
            cut = cells[(options == 1) | stops_at_heading]
            is_only_miswritten = [has_marker(text, "B") and has_marker(text, "C") for text in cut]
            frames.append(flag_cells(cut[~np.array(is_only_miswritten, bool)], "options"))
        else:
            frames.append(flag_cells(cells[~contains(cells, ENDS_SENTENCE)], "sentence"))
    return concat_flags(frames)


def _ends_in_code(cells: pd.Series) -> pd.Series:
    """For each text, whether its last line is code or a formula, which needs no full stop."""
    return has_code_or_no_words(cells.str.rstrip().str.replace(_ALL_BUT_LAST_LINE, "", regex=True))


def _goes_on_in_next_row(sheet: Sheet, name: str, rows: pd.Series) -> pd.Series:
    """For each row, whether the next one completes its sentence, as in a document that was split into lines."""
    if rows.empty or contains(sheet.head.filled(name), _STARTS_IN_LOWER_CASE).mean() > _MAX_SHARE_IN_LOWER_CASE:
        return pd.Series(False, rows.index)
    following = sheet.take(rows[rows < sheet.rows] + 1, [name])[name]
    return (rows + 1).isin(following.index[contains(following, _STARTS_IN_LOWER_CASE)])


def _shows_second_sign(sheet: Sheet, name: str, unfinished: pd.Series) -> pd.Series:
    """For each unfinished text, whether something besides the missing full stop shows that it was cut."""
    sample = sheet.head.filled(name)
    finished = sample[contains(sample, ENDS_SENTENCE)]
    # A single clause that ends in a comma is more often a salutation, an entry of a list or a slip for the full stop.
    has_comma = contains(unfinished, _COMMA_AT_END)
    is_cut = (has_comma & contains(unfinished, _SEVERAL_SENTENCES)) | contains(unfinished, _OPEN_BRACKET_AT_END)
    is_cut |= _ends_in_joining_word(unfinished, finished)
    is_cut |= _ends_in_half_a_word(unfinished, finished)
    if sheet.spec.columns[name].role == "item" and len(unfinished) <= _MAX_SHARE_OF_RARE_TEXTS * sheet.rows:
        short_length = finished.str.len().quantile(_SHORT_QUANTILE)
        return is_cut | (unfinished.str.len() < _MAX_SHARE_OF_SHORT_LENGTH * short_length)
    return is_cut


def _ends_in_joining_word(unfinished: pd.Series, finished: pd.Series) -> pd.Series:
    """Words that end whole sentences in this column do not count, such as "an" in German or "y" in algebra."""
    with_such_end = finished[contains(finished, _JOINING_WORD_BEFORE_FULL_STOP)]
    endings = with_such_end.str.extract(_JOINING_WORD_BEFORE_FULL_STOP, expand=False).value_counts()
    usual_endings = endings.index[endings >= _MIN_SHARE_OF_USUAL_ENDING * len(finished)]
    last_words = unfinished.str.extract(_JOINING_WORD_AT_END, expand=False)
    return last_words.notna() & ~last_words.isin(usual_endings)


def _ends_in_half_a_word(unfinished: pd.Series, finished: pd.Series) -> pd.Series:
    """For each unfinished text, whether the finished texts have its last word only as the start of a longer one."""
    last_words = unfinished.str.extract(_LAST_WORD, expand=False).str.lower().fillna("")
    known_words = sorted(vocabulary(finished.head(_VOCABULARY_TEXTS))) if (last_words != "").any() else []
    is_half = pd.Series([_only_starts_a_word(word, known_words) for word in last_words], last_words.index, bool)
    # Among a few thousand words, many a whole one starts another by chance. For English, a dictionary can tell.
    if is_half.any() and contains(finished, SIGN_OF_ENGLISH).mean() > _MIN_SHARE_WITH_SIGN_OF_ENGLISH:
        return is_half & ~last_words.map(is_english).astype(bool)
    return is_half & (contains(unfinished, _SEVERAL_SENTENCES) | (is_half.mean() >= _MIN_SHARE_OF_HALF_WORDS))


def _only_starts_a_word(fragment: str, sorted_words: list[str]) -> bool:
    position = bisect_left(sorted_words, fragment)
    if not fragment or position == len(sorted_words):
        return False
    return sorted_words[position] != fragment and sorted_words[position].startswith(fragment)
