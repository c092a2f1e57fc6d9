"""Among the columns without a role, find those that a model might be shown, and one that completes the item."""

import re
from collections import Counter

import pandas as pd

from curation.shapes import names
from curation.shapes.profile import Profile, Profiles
from curation.spec.infer.codes import numbers_the_item, only_names_rows, stands_for_input
from curation.spec.infer.items import MAX_SHARE_DISTINCT_IF_RECURRING, NEARLY_UNIQUE, holds_annotations
from curation.text.cells import whole_numbers

_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)*")  # pandas adds one each time that it saves and loads a table
_PERSONAL_NAME = r"\p{Lu}\S*( \p{Lu}\S*)+"
_RETRIEVED_PASSAGES = r"(.* )?(ctxs|contexts|passages|documents|docs)"  # which may have scores, as annotations do

# All thresholds were chosen by judgement.
# A further column belongs to the item if many items repeat without it, and hardly any with it.
_MIN_ROWS_TO_JUDGE_REPEATS = 12
_MIN_REPEATS_WITHOUT_COLUMN = 0.4
_MAX_REPEATS_WITH_COLUMN = 0.05
_MIN_WORDS_OF_JUDGED_PHRASE = 1.5
# It also does if it tells apart most of the repeats that have different answers, and few of the others.
_MIN_CONFLICTS_TO_JUDGE, _MIN_SHARE_OF_CONFLICTS = 5, 0.002
_MAX_CONFLICTS_LEFT = 0.2
_MIN_AGREEING_REPEATS_LEFT = 0.5
# A column is the label under other names if nearly all rows pair their values alike.
_MIN_SHARE_THAT_FOLLOWS_LABEL = 0.95
_MAX_NAMES_OF_ONE_LABEL = 2
_MAX_WORDS_OF_USER_NAME = 2.5
_MAX_WORDS_OF_CITATION = 60  # A longer "source" is the text itself.


def find_possible_inputs(free: Profiles, items: list[Profile], target: Profile | None) -> list[str]:
    """Return those of the columns without a role that a model might be shown after all.

    That is any which varies, unless it is known to be commentary, bookkeeping, an id of the row or of its
    item, or the label again.
    """
    varying = (one for one in free.values() if _may_be_input(one, target))
    return [one.name for one in varying if not (only_names_rows(one, items) or numbers_the_item(one, items))]


def _may_be_input(profile: Profile, target: Profile | None) -> bool:
    if _holds_what_users_said(profile) or (profile.named("source") and profile.mean_words > _MAX_WORDS_OF_CITATION):
        return True
    if target and _answers_other_rows(profile, target):
        return True
    if profile.named(names.BOOKKEEPING, names.KEY, names.POSSIBLE_KEY) and stands_for_input(profile):
        return True
    if profile.named(names.COMMENTARY, names.BOOKKEEPING, names.LABEL_IN_OTHER_FORM, names.SCORE, names.KEY):
        return False
    if profile.type == "integer" and _SAVED_INDEX.fullmatch(profile.name):
        return False
    if profile.named(names.UNANSWERABLE) or not profile.filled_count:
        return False
    if profile.distinct == 1 and profile.is_filled_to(1):
        return False
    if profile.named(names.POSSIBLE_KEY) and profile.distinct >= NEARLY_UNIQUE * profile.filled_count:
        return False
    is_annotation = holds_annotations(profile) and not profile.named(_RETRIEVED_PASSAGES)
    return not is_annotation and not (target and follows_label(profile, target))


def _answers_other_rows(profile: Profile, target: Profile) -> bool:
    """True for a column such as "answer" that is filled only where "answerKey" is not. Rows may differ in it."""
    if not (profile.named(names.MAIN_ANSWER) and profile.filled_count):
        return False
    return set(profile.filled_positions.tolist()).isdisjoint(target.filled_positions.tolist())


def _holds_what_users_said(profile: Profile) -> bool:
    """A column such as "user" may hold a dialogue's turns, and not the names or records of those who wrote the rows."""
    if not profile.named("(.* )?user") or profile.type == "json" or profile.mean_words <= _MAX_WORDS_OF_USER_NAME:
        return False
    return 2 * profile.share_matching(_PERSONAL_NAME) < 1


def follows_label(profile: Profile, label: Profile) -> bool:
    """True if a column is the label under other names, as "positive" is for 1."""
    has_classes = 2 <= label.distinct <= MAX_SHARE_DISTINCT_IF_RECURRING * label.filled_count
    if not has_classes or profile.distinct > _MAX_NAMES_OF_ONE_LABEL * label.distinct:
        return False
    labels = dict(zip(label.filled_positions.tolist(), label.codes.tolist(), strict=True))
    cells = zip(profile.filled_positions.tolist(), profile.codes.tolist(), strict=True)
    pairs = Counter((labels[position], code) for position, code in cells if position in labels)
    rarest_first = pairs.most_common()[::-1]
    # For each value of one column, the rows that have its most frequent partner in the other.
    usual = min(sum({pair[side]: rows for pair, rows in rarest_first}.values()) for side in (0, 1))
    return bool(pairs) and usual >= _MIN_SHARE_THAT_FOLLOWS_LABEL * pairs.total()


def find_completing_column(items: list[Profile], candidates: list[Profile], target: Profile | None) -> str:
    """Return the candidate that tells the repeats of an item apart, and so belongs to it, or "".

    In a table with one row for each statement and party, that is the party. Beside a question with blanks, it is the
    column with the numbers that fill them. Beside a question and a label, it may be the short answer that is judged.
    """
    if not items or not candidates or len(items[0].cells) < _MIN_ROWS_TO_JUDGE_REPEATS:
        return ""
    if any(profile.distinct == len(profile.cells) for profile in items):
        return ""
    item_ids = _row_ids([profile.cells for profile in items])
    if not item_ids.duplicated().any():
        return ""
    mostly_repeats = item_ids.duplicated().mean() >= _MIN_REPEATS_WITHOUT_COLUMN
    # Of several, the one with the fewest values explains the most with the least.
    for candidate in sorted(candidates, key=lambda profile: (profile.distinct, profile.name)):
        finer_ids = _row_ids([item_ids, candidate.cells])
        ends_repeats = finer_ids.duplicated().mean() < _MAX_REPEATS_WITH_COLUMN
        has_few_values = candidate.distinct <= MAX_SHARE_DISTINCT_IF_RECURRING * len(candidate.cells)
        is_judged_phrase = target and target.categories and _may_be_short_answer(candidate)
        if (has_few_values or is_judged_phrase) and ends_repeats and mostly_repeats:
            return candidate.name
        if target and _explains_conflicts(item_ids, finer_ids, target.cells):
            return candidate.name
    return ""


def _may_be_short_answer(profile: Profile) -> bool:
    """True for phrases, unless they are named as what an annotator marked."""
    is_phrase = profile.mean_words >= _MIN_WORDS_OF_JUDGED_PHRASE
    return is_phrase and not profile.named(r"(.* )?(highlight|span|keyword|quote|excerpt)s?")


def _row_ids(columns: list[pd.Series]) -> pd.Series:
    """A number for each row, which equal rows share."""
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.groupby(list(frame), dropna=False, sort=False).ngroup()


def _explains_conflicts(item_ids: pd.Series, finer_ids: pd.Series, answers: pd.Series) -> bool:
    """Any column of random values tells conflicts apart. So it must also leave together the repeats that agree."""
    answers = whole_numbers(answers)
    (conflicts, agreeing), (conflicts_left, agreeing_left) = (_repeats(ids, answers) for ids in (item_ids, finer_ids))
    are_few = conflicts < max(_MIN_CONFLICTS_TO_JUDGE, _MIN_SHARE_OF_CONFLICTS * len(answers))
    if are_few or conflicts_left > _MAX_CONFLICTS_LEFT * conflicts:
        return False
    return agreeing_left >= max(_MIN_CONFLICTS_TO_JUDGE, _MIN_AGREEING_REPEATS_LEFT * agreeing)


def _repeats(item_ids: pd.Series, answers: pd.Series) -> tuple[int, int]:
    """The rows that repeat an earlier item with a new answer, and those that repeat its answer too."""
    agreeing = int(_row_ids([item_ids, answers]).duplicated().sum())
    return int(item_ids.duplicated().sum()) - agreeing, agreeing
