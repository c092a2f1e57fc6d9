"""Find the columns that say what is right: labels, positions and answers. Also the column that names the split."""

from collections.abc import Collection, Mapping

import pandas as pd

from curation.spec.infer import names
from curation.spec.infer.columns import Profile, Profiles
from curation.spec.matching import split_named
from curation.spec.model import Role

# All thresholds were chosen by judgement.
_MAX_SPLIT_NAME_LENGTH = 11
# For a label or a position whose name gives no hint
_MAX_CLASSES = 20
_MIN_FILLED_SHARE_OF_POSITION = 0.3
_MIN_FILLED_SHARE_OF_LABEL = 0.9
_MIN_RESPONDENTS = 3
# A column in blocks with at most this many values may be the label that the table is sorted by.
_MAX_CLASSES_IF_SORTED = 3


def find_split_and_named_answer(profiles: Profiles, roles: Mapping[str, Role]) -> dict[str, Role]:
    """Return the roles of columns that hold only names of splits, and of the first that is named as an answer."""
    new_roles: dict[str, Role] = {}
    has_answer = "answer" in roles.values()
    for name, profile in profiles.items():
        if name in roles:
            continue
        if profile.categories and all(map(_is_split_name, profile.categories)):
            new_roles[name] = "split"
        elif profile.named(names.ANSWER) and not has_answer:
            new_roles[name], has_answer = "answer", True
    return new_roles


def _is_split_name(value: str) -> bool:
    return bool(split_named(value)) and len(value) <= _MAX_SPLIT_NAME_LENGTH


def find_labels(candidates: Profiles, groups: pd.Series | None) -> dict[str, Role]:
    """Return the roles of the label, or of several respondents' positions. `groups` holds each row's group.

    A column that is named as a label wins. Then come positions, and then the column with the fewest classes.
    """
    named = [name for name, profile in candidates.items() if profile.named(names.LABEL) and profile.type != "text"]
    if named:
        main_labels = [name for name in named if candidates[name].named(names.MAIN_LABEL)]
        return dict.fromkeys(main_labels or named[:1], "label")
    categorical = [profile for profile in candidates.values() if _can_be_label(profile, groups)]
    if positions := _on_one_scale(categorical):
        return dict.fromkeys(positions, "position")
    # Of columns with equally few classes, the rightmost is the label.
    complete = [profile for profile in reversed(categorical) if profile.is_filled_to(_MIN_FILLED_SHARE_OF_LABEL)]
    if not complete:
        return {}
    return {min(complete, key=lambda profile: len(profile.categories)).name: "label"}


def _can_be_label(profile: Profile, groups: pd.Series | None) -> bool:
    """True for a column of a few classes that varies within a group, and is not named as something else."""
    return (
        2 <= len(profile.categories) <= _MAX_CLASSES
        and not profile.named(names.BOOKKEEPING, names.GROUP, names.ENDS_IN_ID)
        and profile.is_filled_to(_MIN_FILLED_SHARE_OF_POSITION)
        and (groups is None or profile.cells.groupby(groups).nunique().max() > 1)
    )


def _on_one_scale(profiles: list[Profile]) -> list[str]:
    """Return the first set of columns that share all their values, or all but one, as parties' positions do."""
    for profile in profiles:
        scale = set(profile.categories)
        min_shared = max(2, len(scale) - 1)
        alike = [other.name for other in profiles if len(scale.intersection(other.categories)) >= min_shared]
        if len(alike) >= _MIN_RESPONDENTS:
            return alike
    return []


def may_be_sorted_label(group: Profile) -> bool:
    """True if what looks like a column of groups could as well be the label that the table is sorted by."""
    return group.distinct <= _MAX_CLASSES_IF_SORTED and not group.named(names.GROUP)


def is_unnamed_answer(profile: Profile, about_item: Collection[str]) -> bool:
    """True if the only column beside the items can be their answer. Prose must be among the texts `about_item`."""
    if profile.named(names.COMMENTARY, names.BOOKKEEPING, names.GROUP, names.ENDS_IN_ID) or profile.distinct < 2:
        return False
    return profile.type != "text" or profile.name in about_item
