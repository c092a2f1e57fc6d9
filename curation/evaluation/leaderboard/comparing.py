"""Add to a release's leaderboard the scores before its ledger, and what the ledger changed."""

import numpy as np
import pandas as pd

from curation.analysis.responses.item_index import NO_ROW, item_index
from curation.analysis.responses.suspicion import graded
from curation.evaluation.intervals import percentile_interval
from curation.evaluation.leaderboard.before_and_after import BeforeLedger
from curation.evaluation.leaderboard.ranking import Marks, marks_of, rank_changes, resampled_accuracies, standings
from curation.evaluation.leaderboard.result import Difference, Leaderboard
from curation.wording import listing


def with_scores_before(result: Leaderboard, marks: Marks, before: BeforeLedger) -> Leaderboard:
    """`marks` are those on the release, with the models in the order of `result`."""
    names = pd.Index(result["models"])
    raw_marks = marks_of(graded(before.dataset, before.responses), item_index(before.dataset).starts[-1], names)
    raw_marks, marks = _on_same_items(raw_marks, marks, before.raw_items)
    resampled = resampled_accuracies(raw_marks, marks)
    models = dict(result["models"])
    for name, standing, differences in zip(names, standings(raw_marks), (resampled[1] - resampled[0]).T, strict=True):
        if standing["n"]:
            change = models[name]["accuracy"] - standing["accuracy"]
            difference = Difference(accuracy=change, interval=percentile_interval(differences))
            models[name] = {**models[name], "before": standing, "difference": difference}
    changes = list(rank_changes(names, raw_marks, marks, resampled))
    notes = [*result["notes"], *before.notes]
    was_asked_dropped = raw_marks.was_asked[len(before.raw_items) :].sum(axis=0) > 0
    if before.changes["dropped"] and (unasked := list(names[~was_asked_dropped])):
        notes.append(f"The dropped items were not asked of {listing(unasked)}, so the score before leaves them out.")
    return {**result, "models": models, "ledger": before.changes, "rank_changes": changes, "notes": notes}


def _on_same_items(raw_marks: Marks, marks: Marks, raw_items: np.ndarray) -> tuple[Marks, Marks]:
    """Give both a line for each released item, and then one for each dropped item."""
    dropped = np.setdiff1d(np.arange(len(raw_marks.is_right)), raw_items)
    lines = np.append(raw_items, dropped)
    is_added = (lines == NO_ROW)[:, None]
    return (
        Marks(*(np.where(is_added, False, one[lines]) for one in raw_marks)),
        Marks(*(np.pad(one, ((0, len(dropped)), (0, 0))) for one in marks)),
    )
