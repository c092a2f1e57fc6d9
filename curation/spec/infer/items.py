"""Find the columns that make up the item, which is what a model is shown, and those that might belong to it."""

from collections import Counter

import numpy as np
import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import is_named, name_as_words
from curation.shapes.profile import Profile, Profiles
from curation.text.cells import whole_numbers

# All thresholds were chosen by judgement. Numbers of words are means over a column.
_MIN_WORDS_OF_UNNAMED_TEXT = 4
_MIN_FILLED_SHARE_OF_UNNAMED_TEXT = 0.5
_MAX_WORDS_OF_DESCRIPTION, _MIN_RUNS_PER_SCATTERED_VALUE = 6, 1.5
# A further column belongs to the item if many items repeat without it, and hardly any with it.
_MIN_ROWS_TO_JUDGE_REPEATS = 12
_MIN_REPEATS_WITHOUT_COLUMN = 0.4
_MAX_REPEATS_WITH_COLUMN = 0.05
_MIN_WORDS_OF_JUDGED_PHRASE = 1.5
# It also does if it tells apart most of the repeats that have different answers, and few of the others.
_MIN_CONFLICTS_TO_JUDGE, _MIN_SHARE_OF_CONFLICTS = 5, 0.002
_MAX_CONFLICTS_LEFT = 0.2
_MIN_AGREEING_REPEATS_LEFT = 0.5
# A column of ids that is nearly unique names the row. One whose values recur may name something that a model is shown.
_NEARLY_UNIQUE = 0.95
_MIN_SHARE_THAT_FOLLOWS_LABEL = 0.95
_MAX_NAMES_OF_ONE_LABEL = 2
_MAX_SHARE_DISTINCT_IF_RECURRING = 0.5

_LICENCE = r"(.* )?licen[cs]e"
_HEADING = r"(.* )?(title|headline|name|metadata)"
_ADDRESS = r"(.* )?url"
# Seven words in a row. The first ends in a letter, or else a list of numbers would be a sentence.
_SENTENCE_IN_JSON = r'[\p{L}\p{M}] (?:[^\s",]+,? ){5}[^\s",]|[\p{Han}\p{Hiragana}]{12}'
_NAMED_AS_ITEM = f"(.* )?({names.ITEM})( text| en)?"


def find_items(free: Profiles, has_target: bool, has_item: bool) -> list[str]:
    """Return those of the `free` columns that a model would be shown. Their order in the table does not matter.

    These are the columns that are named so, and any other prose that is not named as commentary or as an answer.
    """
    named = [name for name, profile in free.items() if _is_named_as_item(profile)]
    prose = [one for one in free.values() if (one.type == "text" or one.holds_code) and one.name not in named]
    unnamed = [one for one in prose if not one.named(names.COMMENTARY, names.SOLUTION, names.ANSWER, names.MAIN_LABEL)]
    texts = [profile.name for profile in unnamed if _is_full_of_sentences(profile) and not profile.named(_LICENCE)]
    texts = _without_descriptions(texts, [free[name] for name in named + texts], free)
    has_text = has_item or texts or any(free[name].type == "text" for name in named)
    if not has_text:
        # Short texts are better than none, and "comment" or "source" is the item if there is nothing else.
        texts = [profile.name for profile in unnamed or sorted(prose, key=lambda one: -one.mean_length)[:1]]
    # Beside a question and its answer, nested sentences are as likely the facts or the steps behind that answer.
    # But where a row is a list of a passage and its questions, only the passage's column has no name.
    nested = [profile for profile in free.values() if _nests_sentences(profile)]
    texts += [profile.name for profile in nested if not (named and has_target) or profile.named(names.NAMELESS)]
    if not (has_item or named or texts):
        texts = _tokens_and_entities(free)
    if not (has_item or named or texts or has_target):
        return []
    others = [name for name, profile in free.items() if _is_other_input(profile)]
    items = {*named, *texts, *others}
    return [name for name in free if name in items] or ([] if has_item else _labelled_words(free))


def _tokens_and_entities(free: Profiles) -> list[str]:
    """A list of tokens, with the two entities in it whose relation is asked for, if there are any."""
    lists = [profile for profile in free.values() if profile.type == "json"]
    tokens = [profile.name for profile in lists if profile.named("tokens?")]
    entities = [profile.name for profile in lists if profile.named("h|t|head|tail")]
    return [*tokens, *entities] if tokens else []


def without_facts_of_dialogue(items: list[str], profiles: Profiles) -> list[str]:
    """Where each row is a turn, leave out what all turns of a dialogue share, such as its title or its address.

    A column that is named as an item or as other input stays, as does the passage that a dialogue is about. Without
    the dialogues' ids, only titles and addresses are left out.
    """
    ids = next((profile.cells for profile in profiles.values() if profile.named(names.DIALOGUE_ID)), None)
    if ids is None:
        return [name for name in items if not is_named(name, _HEADING, _ADDRESS)] or items
    varying = [name for name in items if (profiles[name].cells.groupby(ids).nunique() > 1).any()]
    return [name for name in items if name in varying or _is_named_as_input(profiles[name])] if varying else items


def _is_named_as_input(profile: Profile) -> bool:
    is_other_input = _is_other_input(profile) and not profile.named(_HEADING, _ADDRESS)
    return is_other_input or _is_named_as_item(profile) or profile.named("(.* )?knowledge")


def find_statement(free: Profiles) -> list[str]:
    """In a table of positions, return the one statement. It stands among its rationales, and is shorter than they."""
    prose = [one for one in free.values() if one.type == "text" and not one.named(names.COMMENTARY)]
    named = [profile for profile in prose if profile.named(_NAMED_AS_ITEM)]
    sentences = [profile for profile in prose if _is_full_of_sentences(profile)] or prose
    return [min(named or sentences, key=lambda profile: profile.mean_length).name] if prose else []


def _is_named_as_item(profile: Profile) -> bool:
    if profile.type in ("integer", "boolean") or profile.named(names.LABEL_IN_OTHER_FORM, names.COMMENTARY):
        return False
    return profile.named(_NAMED_AS_ITEM if profile.type == "text" else names.ITEM) and profile.filled_count > 0


def _is_full_of_sentences(profile: Profile) -> bool:
    return profile.mean_words >= _MIN_WORDS_OF_UNNAMED_TEXT and profile.is_filled_to(_MIN_FILLED_SHARE_OF_UNNAMED_TEXT)


def _without_descriptions(texts: list[str], items: list[Profile], free: Profiles) -> list[str]:
    """Leave out short phrases that recur all over the table, beside longer items that hardly do: a speech's venue.

    Taken for part of the item, they would hide repeats. A question that recurs with several passages stands in a block.
    """
    if not texts:
        return []
    unique = (one.mean_words for one in items if one.distinct >= _NEARLY_UNIQUE * one.filled_count)
    max_words = min(_MAX_WORDS_OF_DESCRIPTION, max(unique, default=0) / 2)
    return [name for name in texts if not (free[name].mean_words < max_words and _recurs_all_over(free[name]))]


def _recurs_all_over(profile: Profile) -> bool:
    recurs = profile.distinct <= _MAX_SHARE_DISTINCT_IF_RECURRING * profile.filled_count
    return recurs and bool(np.count_nonzero(np.diff(profile.codes)) > _MIN_RUNS_PER_SCATTERED_VALUE * profile.distinct)


def _is_other_input(profile: Profile) -> bool:
    """An offset says which words of the text are asked about."""
    if profile.named(names.OFFSET) and not profile.named(names.LABEL_IN_OTHER_FORM, names.BOOKKEEPING):
        return profile.type == "integer"
    return profile.named(names.MEDIA, names.OTHER_INPUT) and profile.type != "boolean" and profile.filled_count > 0


def _nests_sentences(profile: Profile) -> bool:
    """True for lists or objects with whole sentences in them, unless they are named or judged as something else."""
    if profile.type != "json" or profile.named(
        names.COMMENTARY, names.SOLUTION, names.LABEL_IN_OTHER_FORM, names.ANSWER
    ):
        return False
    has_sentence = profile.share_containing(_SENTENCE_IN_JSON) >= _MIN_FILLED_SHARE_OF_UNNAMED_TEXT
    return has_sentence and not profile.named(names.BOOKKEEPING, _HEADING) and not _holds_annotations(profile)


def _labelled_words(free: Profiles) -> list[str]:
    """In a table with labels and without prose, return the columns of varied words or file names."""
    return [
        name
        for name, profile in free.items()
        if profile.type == "string"
        and not profile.categories
        and not profile.named(names.COMMENTARY, names.BOOKKEEPING, names.ENDS_IN_ID)
        and profile.distinct > _MAX_SHARE_DISTINCT_IF_RECURRING * len(profile.cells)
    ]


def find_possible_inputs(free: Profiles, target: Profile | None) -> list[str]:
    """Return those of the columns without a role that a model might be shown after all.

    That is any which varies, unless it is known to be commentary, bookkeeping, an id of the row, or the label again.
    """
    return [name for name, profile in free.items() if _may_be_input(profile, target)]


def _may_be_input(profile: Profile, target: Profile | None) -> bool:
    if profile.named(names.COMMENTARY, names.BOOKKEEPING, names.LABEL_IN_OTHER_FORM, names.SCORE, names.KEY):
        return False
    if profile.named(names.UNANSWERABLE) or not profile.filled_count:
        return False
    if profile.distinct == 1 and profile.is_filled_to(1):
        return False
    if profile.named(names.POSSIBLE_KEY) and profile.distinct >= _NEARLY_UNIQUE * profile.filled_count:
        return False
    return not _holds_annotations(profile) and not (target and follows_label(profile, target))


def _holds_annotations(profile: Profile) -> bool:
    """True for objects that have labels or votes among their fields, as the judged evidence for a claim has."""
    first = next((value for value in profile.parsed_rows if value), None)
    first = first[0] if isinstance(first, list) else first
    return isinstance(first, dict) and any(is_named(str(field), names.LIST_OF_LABELS) for field in first)


def follows_label(profile: Profile, label: Profile) -> bool:
    """True if a column is the label under other names, as "positive" is for 1."""
    has_classes = 2 <= label.distinct <= _MAX_SHARE_DISTINCT_IF_RECURRING * label.filled_count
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
        has_few_values = candidate.distinct <= _MAX_SHARE_DISTINCT_IF_RECURRING * len(candidate.cells)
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


def is_unnamed_answer(profile: Profile, is_about_item: bool) -> bool:
    """True if the only column beside the item can be its answer. Prose must be about the item."""
    if profile.named(names.COMMENTARY, names.BOOKKEEPING, names.GROUP, names.ENDS_IN_ID, _HEADING, "annotations?"):
        return False
    if profile.distinct < 2 or profile.named(names.SPEAKER, names.ORIGIN) or _counts_other_column(profile):
        return False
    return profile.type != "text" or is_about_item


def _counts_other_column(profile: Profile) -> bool:
    """True for "tools_count" beside "tools"."""
    others = (name for name in profile.columns_of_table if name != profile.name)
    return profile.named(names.COUNT) and any(name_as_words(name) in name_as_words(profile.name) for name in others)
