"""Match the same responses to a release, and to its data as it was before the ledger.

Responses may have been collected on either, and a row's number, key or wording may differ between the two. So each
file is matched to the one that it fits better, and the ledger says which row that is in the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from curation.analysis.responses.graded_tables import graded_parts
from curation.analysis.responses.item_index import NO_ROW, ItemIndex
from curation.analysis.responses.matching import MatchedFile, Responses, count_right, item_ids, match_file
from curation.audit.responses import responses_by_dataset
from curation.dataset import Dataset
from curation.evaluation.leaderboard.loading import ScoredData, items_of, release_dataset
from curation.repair.ledger import Entry, row_ids_after
from curation.responses.model_answers import ResponseFile


@dataclass(frozen=True)
class BeforeLedger:
    dataset: Dataset
    responses: Responses
    raw_items: np.ndarray
    """For each of the release's items, its number among those of `dataset`, or `NO_ROW` if the ledger added it."""
    reworded: int
    """The number of released items whose text or choices the ledger changed."""


class _LedgerSide:
    """The raw or the released data, with the responses that were matched to it alone."""

    def __init__(self, dataset: Dataset, matched: Responses | None) -> None:
        self.index = ItemIndex(dataset, graded_parts(dataset).values())
        self.files = {file.source: file for file in (matched.files if matched else ())}

    def own_match(self, source: ResponseFile) -> MatchedFile:
        return self.files.get(source) or match_file(self.index, source)

    def fit(self, file: MatchedFile) -> tuple[int, bool, int]:
        """The rows that a file answers, whether these are whole tables, and how many of its answers are right."""
        rows = np.unique(file.item_rows[file.item_rows != NO_ROW])
        answered, sizes = np.histogram(rows, self.index.starts)[0], np.diff(self.index.starts)
        return len(rows), bool((answered == sizes)[answered > 0].all()), count_right(self.index, file)

    def following(self, file: MatchedFile, leading: MatchedFile, own_rows: np.ndarray) -> MatchedFile:
        """Match a file as it is matched on the other side. `own_rows` has the row here of each row there."""
        # A number that names no row there would name a wrong one here.
        is_numbered = np.array([bool(item.row and not item.key) for item in file.source.items], bool)
        unmatched_there = np.where(is_numbered, NO_ROW, file.item_rows)
        rows = np.where(leading.item_rows == NO_ROW, unmatched_there, own_rows[leading.item_rows])
        return file if np.array_equal(rows, file.item_rows) else match_file(self.index, file.source, rows)


def matched_to_release(data: ScoredData, paths: Sequence[Path]) -> tuple[Responses, BeforeLedger | None]:
    """There is no `BeforeLedger` if the raw data had no answers."""
    assert data.release
    ledger, released = data.release.ledger(), data.dataset
    raw = release_dataset(data.release, f"{released.name} before the ledger", data.release.raw_tables())
    matched = responses_by_dataset(paths, [raw, released])
    if not graded_parts(raw):
        return matched[released.name], None
    before, after = _LedgerSide(raw, matched.get(raw.name)), _LedgerSide(released, matched.get(released.name))
    rows_in_source = _rows_in_source(data, raw, ledger)
    raw_rows = pd.MultiIndex.from_frame(items_of(raw)[["file", "row"]])
    raw_items, released_items = raw_rows.get_indexer(rows_in_source), rows_in_source.get_indexer(raw_rows)
    raw_files, files = [], []
    for source in before.files | after.files:
        raw_file, file = before.own_match(source), after.own_match(source)
        do_agree = np.array_equal(np.append(released_items, NO_ROW)[raw_file.item_rows], file.item_rows)
        if do_agree or before.fit(raw_file) >= after.fit(file):
            file = after.following(file, raw_file, released_items)
        else:
            raw_file = before.following(raw_file, file, raw_items)
        raw_files.append(raw_file)
        files.append(file)
    left_out = next(iter(matched.values())).left_out
    reworded = int(rows_in_source.isin(_reworded_rows(raw, ledger)).sum())
    raw_responses = Responses(raw_files, item_ids(raw), left_out)
    return Responses(files, item_ids(released), left_out), BeforeLedger(raw, raw_responses, raw_items, reworded)


def _rows_in_source(data: ScoredData, raw: Dataset, ledger: Sequence[Entry]) -> pd.MultiIndex:
    """The file of each released item, and its number there before the ledger. That of an added row is negative."""
    numbers = []
    for file, rows in data.items.groupby("file", sort=False)["row"]:
        entries = [entry for entry in ledger if entry.file == file]
        numbers.append(np.array(row_ids_after(entries, raw.by_file[file].rows))[rows.to_numpy() - 1])
    return pd.MultiIndex.from_arrays([data.items["file"], np.concatenate(numbers)])


def _reworded_rows(raw: Dataset, ledger: Sequence[Entry]) -> list[tuple[str, int]]:
    shown = {part.table.file: {*part.item_columns, *part.choice_columns} for part in graded_parts(raw).values()}
    return [(entry.file, entry.row) for entry in ledger if entry.row and entry.column in shown.get(entry.file, ())]
