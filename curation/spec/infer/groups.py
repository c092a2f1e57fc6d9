"""Find the column that divides a table into groups, such as subjects or elections."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from curation.shapes import names
from curation.shapes.profile import Profile, Profiles
from curation.spec.matching import numbered_keys
from curation.spec.model import TARGET_ROLES, Role

# All thresholds were chosen by judgement.
_MIN_FILLED_SHARE = 0.95
_MAX_SHARE_DISTINCT_IN_GROUPS = 0.5
# A column that follows the key's prefix may have a few rows in the wrong group.
_MAX_PREFIXES_PER_GROUP = 1.1
# Equal values are contiguous if each has about one run of rows, the runs are long, and no value fills the table.
_MAX_RUNS_PER_GROUP = 1.2
_SPARE_RUNS = 2
_MIN_BLOCK_ROWS = 4
_MAX_SHARE_OF_ONE_GROUP = 0.8
# Labels depend on the group if more than this share of the items that recur across groups change their label.
_MIN_SHARE_RELABELLED = 0.2


def find_group(profiles: Profiles, key: Profile | None) -> str:
    """Return the column of groups, or "".

    The best evidence is that a column follows the key's prefix, then that it is named as a group, then that its
    equal values are contiguous. Of equal columns, the one with the most groups wins, then the first by name.
    """
    candidates = {name: profile for name, profile in sorted(profiles.items()) if _can_be_group(profile)}
    prefixes = _prefixes_by_position(key) if key and candidates else {}
    ranks = {}
    for name, profile in candidates.items():
        evidence = (_follows_prefixes(profile, prefixes), profile.named(names.GROUP), _stands_in_blocks(profile))
        if any(evidence):
            ranks[name] = (*evidence, profile.distinct)
    return max(ranks, key=ranks.__getitem__, default="")


def _can_be_group(profile: Profile) -> bool:
    if profile.type not in ("string", "integer") or profile.named(names.LABEL, names.ANSWER, names.ITEM):
        return False
    if profile.named(names.BOOKKEEPING) and not profile.named("year"):
        return False
    values_recur = 2 <= profile.distinct <= _MAX_SHARE_DISTINCT_IN_GROUPS * profile.filled_count
    return values_recur and profile.is_filled_to(_MIN_FILLED_SHARE)


def _prefixes_by_position(key: Profile) -> dict[int, str]:
    numbered = numbered_keys(key.filled)
    return dict(zip(key.filled_positions[numbered.positions].tolist(), numbered.prefixes, strict=True))


def _follows_prefixes(profile: Profile, prefixes: Mapping[int, str]) -> bool:
    """True if each value goes with one prefix of the key, as "Bavaria" does with A1, A2 and A3."""
    if len(set(prefixes.values())) != profile.distinct:
        return False
    cells = zip(profile.filled_positions.tolist(), profile.codes.tolist(), strict=True)
    pairs = {(prefixes[position], code) for position, code in cells if position in prefixes}
    return len(pairs) <= profile.distinct * _MAX_PREFIXES_PER_GROUP + 1


def _stands_in_blocks(profile: Profile) -> bool:
    runs = 1 + np.count_nonzero(np.diff(profile.codes))
    if runs > _MAX_RUNS_PER_GROUP * profile.distinct + _SPARE_RUNS or profile.filled_count < _MIN_BLOCK_ROWS * runs:
        return False
    sizes = list(Counter(profile.codes.tolist()).values())
    return bool(np.median(sizes) >= _MIN_BLOCK_ROWS and max(sizes) <= _MAX_SHARE_OF_ONE_GROUP * profile.filled_count)


def labels_depend_on_group(frame: pd.DataFrame, group: str, roles: Mapping[str, Role], about: Collection[str]) -> bool:
    """False only if items recur across groups, and nearly always keep their label.

    A party's position can always change between groups, such as elections.

    `about` names the columns of texts about the item, such as rationales. They count as part of the label.
    """
    item_columns = [name for name, role in roles.items() if role in ("item", "choices", "choice")]
    if not item_columns or "position" in roles.values() or frame[item_columns[0]].is_unique:
        return True
    label_columns = [name for name, role in roles.items() if role in TARGET_ROLES]
    label_columns += [name for name in about if name not in item_columns and name not in label_columns]
    distinct_by_item = frame.groupby(item_columns)[[group, *label_columns]].nunique()
    recurring = distinct_by_item[distinct_by_item[group] > 1].drop(columns=group)
    return recurring.empty or bool((recurring > 1).any(axis=1).mean() > _MIN_SHARE_RELABELLED)
