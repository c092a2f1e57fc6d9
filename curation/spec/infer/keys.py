"""Find a table's key, whether it counts up, and its groups."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from curation.spec.infer.columns import Profile
from curation.spec.matching import numbered
from curation.text.cells import whole_numbers

_KEY = r"id|uid|uuid|guid|key|idx|index|qid|no|nr|num|number|row|unnamed 0"
_MAYBE_KEY = r".*\b(id|uid|idx|key|index)|.*id"
GROUP = r"(.* )?(group|subject|category|task|domain|topic|election|country|region|state|subset|section)"
ABOUT_THE_WORK = (
    r"(.* )?(annotator|worker|rater|author|user|writer|judge|reviewer|labell?er|batch|round|source|url|date|day|time"
    r"|timestamp|year|version|difficulty|level|lang|language|licen[cs]e|fold)( .*)?"
)
COMMENTARY = (
    r"(.* )?(explanation|rationale|reason|reasoning|justification|comment|note|revised|remark|source|url|canary)"
    r"s?( .*)?"
)
LABEL = r"(.* )?(label|labels|class|stance|verdict|gold|sentiment|judge?ment|veracity|truth|position)|y"
ANSWER = r"(correct |gold |final |right )?(answer|target|output|solution|response|completion)s?( ?(key|idx|index))?|cop"


def _steps(keys: pd.Series) -> np.ndarray:
    """The distances between neighbouring numbers under each prefix."""
    parts = numbered(keys).drop_duplicates().sort_values(["prefix", "number"])
    if len(parts) < 0.9 * keys.nunique():
        return np.zeros(0)
    steps = parts.groupby("prefix")["number"].diff().dropna().to_numpy()
    return steps if len(steps) >= 0.5 * len(parts) else np.zeros(0)


def counts_up(keys: pd.Series) -> bool:
    steps = _steps(keys)
    return len(steps) > 1 and np.mean(steps == 1) >= (0.8 if len(steps) > 30 else 0.65)


def find_key(profiles: Mapping[str, Profile]) -> str:
    ranked = []
    for position, profile in enumerate(profiles.values()):
        rows = len(profile.cells)
        if not rows or len(profile.filled) < 0.8 * rows or profile.length > 80:
            continue
        if profile.type not in ("string", "integer") or profile.named(f"{LABEL}|{ANSWER}|{ABOUT_THE_WORK}"):
            continue
        unique = profile.distinct / len(profile.filled)
        repeats = len(profile.filled) - profile.distinct
        if profile.named(_KEY):
            fits, hint = unique >= 0.8 or (repeats <= 3 and unique >= 0.5), 2
        elif profile.named(_MAYBE_KEY):
            fits, hint = unique == 1 or (position == 0 and (unique >= 0.97 or repeats == 1)), 1
            fits = fits or (unique >= 0.9 and counts_up(profile.filled))
        else:
            coded = profile.share(r"[\w.:#/-]*\d[\w-]*") >= 0.95 and profile.type == "string"
            fits = rows >= 4 and unique >= 0.9 and counts_up(profile.filled)
            fits, hint = fits or (rows >= 20 and position == 0 and unique >= (0.98 if coded else 1)), 0
            fits = fits and (profile.words < 1.5)
        if fits:
            ranked.append((unique >= 0.95, hint, -position, profile.name))
    return max(ranked)[-1] if ranked else ""


def find_group(profiles: Mapping[str, Profile], key: str, taken: set[str]) -> str:
    """A column that goes with the key's prefix, or whose values stand in blocks, or that is named as a group."""
    prefixes = numbered(profiles[key].filled)["prefix"] if key else pd.Series()
    ranked = []
    for position, profile in enumerate(profiles.values()):
        if profile.name in taken or profile.name == key or profile.type not in ("string", "integer"):
            continue
        cells, values = profile.filled, profile.distinct
        if not 2 <= values <= len(cells) / 2 or len(cells) < 0.95 * len(profile.cells):
            continue
        if profile.named(f"{LABEL}|{ANSWER}") or (profile.named(ABOUT_THE_WORK) and not profile.named("year")):
            continue
        pairs = pd.DataFrame({"prefix": prefixes, "value": cells}).dropna()
        follows_key = prefixes.nunique() == values and len(pairs.drop_duplicates()) <= values * 1.1 + 1
        runs = int((cells != cells.shift()).fillna(True).sum())
        in_blocks = runs <= 1.2 * values + 2 and cells.value_counts().median() >= 4
        in_blocks = in_blocks and len(cells) >= 4 * runs and cells.value_counts().max() <= 0.8 * len(cells)
        if follows_key or in_blocks or profile.named(GROUP):
            ranked.append((follows_key, profile.named(GROUP), in_blocks, values, -position, profile.name))
    return max(ranked)[-1] if ranked else ""


def find_key_in_group(profiles: Mapping[str, Profile], group: str) -> str:
    """A column that numbers the rows of each group."""
    for profile in profiles.values():
        if profile.type == "integer" and profile.name != group and not profile.named(f"{LABEL}|{ANSWER}"):
            keys = (profiles[group].filled + ":" + whole_numbers(profile.filled)).dropna()
            if keys.nunique() >= 0.95 * len(profile.cells) and profile.distinct >= 4 and counts_up(keys):
                return profile.name
    return ""
