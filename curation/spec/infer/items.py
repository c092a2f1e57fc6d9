"""Find the columns that make up the item, which is what a model is shown."""

import re
from operator import eq

import numpy as np

from curation.shapes import names
from curation.shapes.column_naming import is_named, name_as_words
from curation.shapes.profile import Profile, Profiles

# All thresholds were chosen by judgement. Numbers of words are means over a column.
_MIN_WORDS_OF_UNNAMED_TEXT = 4
_MIN_FILLED_SHARE_OF_UNNAMED_TEXT = 0.5
_MAX_WORDS_OF_DESCRIPTION, _MIN_RUNS_PER_SCATTERED_VALUE = 6, 1.5
# A column of ids that is nearly unique names the row. One whose values recur may name something that a model is shown.
NEARLY_UNIQUE = 0.95
MAX_SHARE_DISTINCT_IF_RECURRING = 0.5

_FORM = r"(masked|placeholders?|anonymi[sz]ed|clean(ed)?|normali[sz]ed|tokeni[sz]ed|lower(cased?)?|raw)"
_LICENCE = r"(.* )?licen[cs]e"
_ADDRESS = r"(.* )?url"
# Seven words in a row. The first ends in a letter, or else a list of numbers would be a sentence.
_SENTENCE_IN_JSON = r'[\p{L}\p{M}] (?:[^\s",]+,? ){5}[^\s",]|[\p{Han}\p{Hiragana}]{12}'
_CHINESE_CLAUSE, _MIN_SHARE_OF_CHINESE_CLAUSES = r"\p{Han}{3}[。！？，!?,]", 0.4  # often shorter than four words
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
    items -= {name for name in texts if any(_is_other_form(free[name], free[item]) for item in named)}
    return [name for name in free if name in items] or ([] if has_item else _labelled_words(free))


def _is_other_form(profile: Profile, item: Profile) -> bool:
    """True for a column such as "text_masked" that is named as another form of an item, and mostly equals it."""
    name = re.escape(name_as_words(item.name))
    if not profile.named(f"{name} (with )?{_FORM}", f"{_FORM} {name}"):
        return False
    return 2 * sum(map(eq, profile.sampled_rows, item.sampled_rows)) > len(item.sampled_rows)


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
        return [name for name in items if not is_named(name, names.HEADING, _ADDRESS)] or items
    varying = [name for name in items if (profiles[name].cells.groupby(ids).nunique() > 1).any()]
    return [name for name in items if name in varying or _is_named_as_input(profiles[name])] if varying else items


def _is_named_as_input(profile: Profile) -> bool:
    is_other_input = _is_other_input(profile) and not profile.named(names.HEADING, _ADDRESS)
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
    are_sentences = profile.mean_words >= _MIN_WORDS_OF_UNNAMED_TEXT or _holds_chinese_clauses(profile)
    return are_sentences and profile.is_filled_to(_MIN_FILLED_SHARE_OF_UNNAMED_TEXT)


def _holds_chinese_clauses(profile: Profile) -> bool:
    """Lists of keywords have commas between their words too."""
    is_list = profile.named("(.* )?(keyword|tag|topic)s?")
    return not is_list and profile.share_containing(_CHINESE_CLAUSE) >= _MIN_SHARE_OF_CHINESE_CLAUSES


def _without_descriptions(texts: list[str], items: list[Profile], free: Profiles) -> list[str]:
    """Leave out short phrases that recur all over the table, beside longer items that hardly do: a speech's venue.

    Taken for part of the item, they would hide repeats. A question that recurs with several passages stands in a block.
    """
    if not texts:
        return []
    unique = (one.mean_words for one in items if one.distinct >= NEARLY_UNIQUE * one.filled_count)
    max_words = min(_MAX_WORDS_OF_DESCRIPTION, max(unique, default=0) / 2)
    return [name for name in texts if not (free[name].mean_words < max_words and _recurs_all_over(free[name]))]


def _recurs_all_over(profile: Profile) -> bool:
    recurs = profile.distinct <= MAX_SHARE_DISTINCT_IF_RECURRING * profile.filled_count
    return recurs and bool(np.count_nonzero(np.diff(profile.codes)) > _MIN_RUNS_PER_SCATTERED_VALUE * profile.distinct)


def _is_other_input(profile: Profile) -> bool:
    """An offset says which words of the text are asked about."""
    if profile.named(names.OFFSET) and not profile.named(names.LABEL_IN_OTHER_FORM, names.BOOKKEEPING):
        return profile.type == "integer"
    return profile.named(names.MEDIA, names.OTHER_INPUT) and profile.type != "boolean" and profile.filled_count > 0


def _nests_sentences(profile: Profile) -> bool:
    """True for lists or objects with whole sentences in them, unless they are named or judged as something else."""
    other_names = (names.COMMENTARY, names.SOLUTION, names.LABEL_IN_OTHER_FORM, names.ANSWER, names.BOOKKEEPING)
    if profile.type != "json" or profile.named(*other_names, names.HEADING):
        return False
    has_sentence = profile.share_containing(_SENTENCE_IN_JSON) >= _MIN_FILLED_SHARE_OF_UNNAMED_TEXT
    return has_sentence and not holds_annotations(profile)


def _labelled_words(free: Profiles) -> list[str]:
    """In a table with labels and without prose, return the columns of varied words or file names."""
    return [
        name
        for name, profile in free.items()
        if profile.type == "string"
        and not profile.categories
        and not profile.named(names.COMMENTARY, names.BOOKKEEPING, names.ENDS_IN_ID)
        and profile.distinct > MAX_SHARE_DISTINCT_IF_RECURRING * len(profile.cells)
    ]


def holds_annotations(profile: Profile) -> bool:
    """True for objects that have labels or votes among their fields, as the judged evidence for a claim has."""
    first = next((value for value in profile.parsed_rows if value), None)
    first = first[0] if isinstance(first, list) else first
    return isinstance(first, dict) and any(is_named(str(field), names.LIST_OF_LABELS) for field in first)
