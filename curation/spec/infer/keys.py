"""Find a table's key, and tell whether it counts up."""

from itertools import pairwise
from statistics import multimode

import pandas as pd

from curation.shapes import names
from curation.shapes.profile import Profile, Profiles
from curation.spec.matching import numbered_keys
from curation.tables import texts
from curation.text.cells import whole_numbers

# All thresholds were chosen by judgement.
# A sequence: most keys end in a number, most have a neighbour with the same prefix, and most steps are 1.
_MIN_SHARE_NUMBERED = 0.9
_MIN_STEPS_PER_KEY = 0.5
_MIN_SHARE_OF_UNIT_STEPS = 0.8
_MIN_SHARE_OF_UNIT_STEPS_IF_FEW = 0.65
_FEW_STEPS = 30

# Any key
_MIN_FILLED_SHARE = 0.8
_MAX_KEY_LENGTH = 80
_MAX_KEY_WORDS = 1.5

# A key may repeat, since that is a fault to report. The less a column's name says, the more of it must be unique.
MIN_UNIQUE_IF_NAMED = 0.8
_MIN_UNIQUE_IF_NAMED_WITH_FEW_REPEATS = 0.5
_FEW_REPEATS = 3
_MIN_UNIQUE_IF_COUNTING = 0.9
_MIN_UNIQUE_IF_FIRST_AND_HINTED = 0.97
_MIN_UNIQUE_IF_FIRST_AND_CODED = 0.98
_NEARLY_UNIQUE = 0.95

# A key whose name gives no hint
_MIN_ROWS_IF_COUNTING = 4
_MIN_ROWS_IF_FIRST = 20
_CODE = r"[\w.:#/-]*\d[\w-]*"
_MIN_SHARE_OF_CODES = 0.95


def counts_up(keys: pd.Series) -> bool:
    """True if the keys end in numbers that mostly rise by 1 under each prefix, as A1, A2, B1, B2 do."""
    return first_number(keys) is not None


def first_number(keys: pd.Series) -> int | None:
    """Return the number at which the keys start under most prefixes, or None if they do not count up."""
    _, prefixes, numbers, widths = numbered_keys(keys)
    ordered = sorted(set(zip(prefixes.tolist(), numbers.tolist(), widths.tolist(), strict=True)))
    if len(ordered) < _MIN_SHARE_NUMBERED * len(set(texts(keys)) - {None}):
        return None
    steps = [later[1] - earlier[1] for earlier, later in pairwise(ordered) if later[0] == earlier[0]]
    if len(steps) < max(2, _MIN_STEPS_PER_KEY * len(ordered)):
        return None
    min_share = _MIN_SHARE_OF_UNIT_STEPS if len(steps) > _FEW_STEPS else _MIN_SHARE_OF_UNIT_STEPS_IF_FEW
    if steps.count(1) / len(steps) < min_share:
        return None
    first_numbers = {prefix: number for prefix, number, _ in reversed(ordered)}
    return int(min(multimode(first_numbers.values())))


def find_key(profiles: Profiles) -> str:
    """Return the column that names the rows, or "".

    Of several, one that is nearly unique wins, then one that is named as a key, then the leftmost.
    """
    candidates = [
        profile for position, profile in enumerate(profiles.values()) if _can_be_key(profile, is_first=position == 0)
    ]
    return max(candidates, key=_key_rank).name if candidates else ""


def _key_rank(profile: Profile) -> tuple[bool, ...]:
    is_nearly_unique = profile.distinct / profile.filled_count >= _NEARLY_UNIQUE
    return is_nearly_unique, profile.named(names.KEY), profile.named(names.KEY, names.POSSIBLE_KEY)


def _can_be_key(profile: Profile, is_first: bool) -> bool:
    if not len(profile.cells) or not profile.is_filled_to(_MIN_FILLED_SHARE) or profile.mean_length > _MAX_KEY_LENGTH:
        return False
    has_key_type = profile.type in ("string", "integer") or _holds_codes_like_numbers(profile)
    if not has_key_type or profile.named(names.LABEL, names.ANSWER, names.BOOKKEEPING):
        return False
    unique = profile.distinct / profile.filled_count
    repeats = profile.filled_count - profile.distinct
    if profile.named(names.KEY):
        return unique >= (_MIN_UNIQUE_IF_NAMED_WITH_FEW_REPEATS if repeats <= _FEW_REPEATS else MIN_UNIQUE_IF_NAMED)
    if profile.named(names.POSSIBLE_KEY):
        if repeats == 0 or (is_first and (repeats == 1 or unique >= _MIN_UNIQUE_IF_FIRST_AND_HINTED)):
            return True
        return unique >= _MIN_UNIQUE_IF_COUNTING and counts_up(profile.filled)
    return _is_unnamed_key(profile, unique, is_first)


def _holds_codes_like_numbers(profile: Profile) -> bool:
    """True for ids such as "116E1", which look like numbers with an exponent."""
    return profile.type == "number" and profile.share_matching(r"\d+[eE]\d+") == 1


def _is_unnamed_key(profile: Profile, unique: float, is_first: bool) -> bool:
    """True for a column of single words that count up, or that are unique and stand in the first column."""
    if profile.mean_words >= _MAX_KEY_WORDS:
        return False
    rows = len(profile.cells)
    if rows >= _MIN_ROWS_IF_COUNTING and unique >= _MIN_UNIQUE_IF_COUNTING and counts_up(profile.filled):
        return True
    if not is_first or rows < _MIN_ROWS_IF_FIRST:
        return False
    holds_codes = profile.type == "string" and profile.share_matching(_CODE) >= _MIN_SHARE_OF_CODES
    return unique >= (_MIN_UNIQUE_IF_FIRST_AND_CODED if holds_codes else 1)


def find_key_in_group(profiles: Profiles, group: str) -> str:
    """Return a column of integers that numbers the rows anew in each group, or ""."""
    for name, profile in profiles.items():
        if profile.type != "integer" or name == group or profile.named(names.LABEL, names.ANSWER):
            continue
        keys = (profiles[group].filled + ":" + whole_numbers(profile.filled)).dropna()
        is_nearly_unique = keys.nunique() >= _NEARLY_UNIQUE * len(profile.cells)
        if is_nearly_unique and profile.distinct >= _MIN_ROWS_IF_COUNTING and counts_up(keys):
            return name
    return ""
