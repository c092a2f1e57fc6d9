"""Find the columns that make up the item, which is what a model is shown."""

from collections.abc import Collection, Mapping

import pandas as pd

from curation.spec.infer import names
from curation.spec.infer.columns import Profiles
from curation.spec.model import TARGET_ROLES, Role

# All thresholds were chosen by judgement. Numbers of words are means over a column.
_MIN_WORDS_BEFORE_LABEL = 4
_MIN_WORDS_OF_SENTENCE = 5
# With more columns of sentences than this, and none named as an item, all but one are taken for texts about the item.
_MAX_UNNAMED_TEXTS = 3
# A further column belongs to the item if many items repeat without it, and hardly any with it.
_MIN_ROWS_TO_JUDGE_REPEATS = 12
_MIN_REPEATS_WITHOUT_COLUMN = 0.4
_MAX_REPEATS_WITH_COLUMN = 0.05


def find_item_texts(profiles: Profiles, prose: Profiles, roles: Mapping[str, Role]) -> list[str]:
    """Return the columns of `prose` that a model would be shown: those named so, or standing before the label."""
    not_answers = [name for name in prose if roles.get(name) != "answer"]
    candidates = [name for name in not_answers if not prose[name].named(names.COMMENTARY)] or not_answers[:1]
    if not candidates:
        return []
    named = [name for name in candidates if prose[name].named(f"(.* )?({names.ITEM})") or roles.get(name) == "item"]
    leading = _before_first_label(list(profiles), roles)
    before_label = [
        name for name in candidates if name in leading and prose[name].mean_words >= _MIN_WORDS_BEFORE_LABEL
    ]
    sentences = [name for name in candidates if prose[name].mean_words >= _MIN_WORDS_OF_SENTENCE] or candidates
    if "position" in roles.values() or (len(sentences) > _MAX_UNNAMED_TEXTS and not named):
        # One statement stands among its rationales, and it is shorter than they are.
        return named[:1] or [min(before_label or sentences, key=lambda name: prose[name].mean_length)]
    return [name for name in candidates if name in named or name in before_label] or sentences[:1]


def _before_first_label(columns: list[str], roles: Mapping[str, Role]) -> list[str]:
    """Return the columns to the left of the first label, position or answer. If there is none, return none."""
    positions = [columns.index(name) for name, role in roles.items() if role in TARGET_ROLES]
    return columns[: min(positions, default=0)]


def find_other_inputs(profiles: Profiles, taken: Collection[str]) -> list[str]:
    """Return the columns that are no prose, but are named as something that a model is shown, such as an image."""
    return [
        name
        for name, profile in profiles.items()
        if name not in taken
        and profile.named(names.OTHER_INPUT, names.ITEM)
        and not profile.named(names.COMMENTARY)
        and profile.type != "integer"
    ]


def find_labelled_words(candidates: Profiles) -> list[str]:
    """In a table with labels and without prose, return the columns of varied words or file names."""
    return [
        name
        for name, profile in candidates.items()
        if profile.type == "string"
        and not profile.categories
        and not profile.named(names.COMMENTARY, names.BOOKKEEPING, names.ENDS_IN_ID)
        and profile.distinct > len(profile.cells) / 2
    ]


def find_completing_column(profiles: Profiles, items: list[str], group: str, taken: Collection[str]) -> str:
    """Return the column that tells the repeats of an item apart, or "".

    In a table with one row for each statement and party, the party is part of the item.
    """
    if not items or len(profiles[items[0]].cells) < _MIN_ROWS_TO_JUDGE_REPEATS:
        return ""
    frame = pd.DataFrame({name: profiles[name].cells for name in (*items, group) if name})
    if frame.duplicated().mean() < _MIN_REPEATS_WITHOUT_COLUMN:
        return ""
    for name, profile in profiles.items():
        if name in taken or name in frame or not profile.categories or profile.named(names.BOOKKEEPING):
            continue
        if frame.assign(**{name: profile.cells}).duplicated().mean() < _MAX_REPEATS_WITH_COLUMN:
            return name
    return ""
