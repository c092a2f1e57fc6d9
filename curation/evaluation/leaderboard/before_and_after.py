"""Put the same responses on both sides of a release's ledger: on the raw data, and on the released data.

A row's number, key, wording and order of choices may differ between the two. So each response is read on the side on
which it was collected, and the ledger carries its row and its reading to the other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from curation.analysis.responses.graded_tables import graded_parts
from curation.analysis.responses.item_index import NO_ROW
from curation.analysis.responses.matching import MatchedFile, Responses, item_ids, match_file
from curation.audit.responses import responses_by_dataset
from curation.dataset import Dataset
from curation.evaluation.joining import grouped
from curation.evaluation.leaderboard.ledger_sides import LedgerSide, Placed, ledger_sides
from curation.evaluation.leaderboard.loading import ScoredData, release_dataset
from curation.evaluation.leaderboard.result import ItemChanges
from curation.responses.model_answers import ResponseFile
from curation.wording import listing

_STANDARD_ERRORS_OF_CLEAR_LEAD = 2  # the usual 95%


@dataclass(frozen=True)
class BeforeLedger:
    dataset: Dataset
    responses: Responses
    raw_items: np.ndarray
    """For each of the release's items, its number among those of `dataset`, or `NO_ROW` if the ledger added it."""
    changes: ItemChanges
    notes: Sequence[str]


def matched_to_release(data: ScoredData, paths: Sequence[Path]) -> tuple[Responses, BeforeLedger | None]:
    """There is no `BeforeLedger` if the raw data had no answers."""
    assert data.release
    released = data.dataset
    raw = release_dataset(data.release, f"{released.name} before the ledger", data.release.raw_tables())
    matched = responses_by_dataset(paths, [raw, released])
    if not graded_parts(raw):
        return matched[released.name], None
    before, after = ledger_sides(raw, released, data.release.ledger())
    known = {(name, file.source): file for name, responses in matched.items() for file in responses.files}
    raw_files, files = [], []
    guesses: dict[str, bool] = {}
    for source in dict.fromkeys(source for _, source in known):
        raw_file = known.get((raw.name, source)) or match_file(before.index, source)
        file = known.get((released.name, source)) or match_file(after.index, source)
        on_raw, on_release = _placed(raw_file), _placed(file)
        is_from_release, guessed = _is_from_release(source, before, after, on_raw, on_release)
        raw_files.append(
            _with_places(raw_file, before.renamed(after.carried(on_release).or_else(is_from_release, on_raw)))
        )
        files.append(_with_places(file, after.renamed(on_release.or_else(is_from_release, before.carried(on_raw)))))
        guesses |= guessed
    left_out = next(iter(matched.values())).left_out
    raw_responses, notes = Responses(raw_files, item_ids(raw), left_out), list(_notes_on_guesses(guesses))
    earlier = BeforeLedger(raw, raw_responses, after.counterparts, _changes(before, after), notes)
    return Responses(files, item_ids(released), left_out), earlier


def _changes(before: LedgerSide, after: LedgerSide) -> ItemChanges:
    rows = np.array([row for row, right in enumerate(before.index.right) if right], np.int64)
    answers = after.renamed(
        before.carried(Placed(rows, np.array([min(before.index.right[row]) for row in rows], object)))
    )
    kept = np.flatnonzero(answers.rows != NO_ROW)
    return ItemChanges(
        corrected=int((~after.are_right(answers, kept)).sum()),
        reworded=int(after.is_reworded.sum()),
        dropped=int((before.counterparts == NO_ROW).sum()),
        added=int((after.counterparts == NO_ROW).sum()),
    )


def _placed(file: MatchedFile) -> Placed:
    """The row and the reading of each of the source's responses, also of those that match no row."""
    responses = file.source.responses
    readings = file.responses["reading"].reindex(responses.index, fill_value="")
    return Placed(file.item_rows[responses["item"].to_numpy(np.int64)], readings.to_numpy(object))


def _with_places(file: MatchedFile, placed: Placed) -> MatchedFile:
    responses = file.source.responses.assign(row=placed.rows, reading=placed.readings)
    return replace(file, responses=responses[placed.rows != NO_ROW])


def _is_from_release(
    source: ResponseFile, before: LedgerSide, after: LedgerSide, on_raw: Placed, on_release: Placed
) -> tuple[np.ndarray, dict[str, bool]]:
    """For each response, whether it was collected on the release. And the same by model, where that is a guess."""
    has_only_number = np.array([item.has_only_number for item in source.items], bool)[source.responses["item"]]
    carried = before.carried(on_raw)
    is_same_row = (carried.rows == on_release.rows) & (carried.rows != NO_ROW)
    # A key or a text that only one side has settles it, and so does an answer that can be read only there.
    only_released = ((on_raw.rows == NO_ROW) & ~has_only_number) | (is_same_row & (on_raw.readings == ""))
    only_raw = ((on_release.rows == NO_ROW) & ~has_only_number) | (is_same_row & (on_release.readings == ""))
    is_open = ~(only_released | only_raw) & (~is_same_row | (carried.readings != on_release.readings))
    is_from_release, guesses = only_released.copy(), {}
    for model, own in source.responses.groupby("model").indices.items() if is_open.any() else ():
        if len(unsettled := own[is_open[own]]):
            guesses[model] = _fits_release(before, after, on_raw, on_release, own, unsettled)
            is_from_release[unsettled] = guesses[model]
    return is_from_release, guesses


def _fits_release(
    before: LedgerSide, after: LedgerSide, on_raw: Placed, on_release: Placed, own: np.ndarray, unsettled: np.ndarray
) -> bool:
    """Judge by one model's `own` responses, of which the `unsettled` ones mean something else on each side.

    The side wins on which they answer more rows, or else are clearly more often right, or else cover whole tables.
    """
    raw_rows, rows = (np.setdiff1d(placed.rows[own], NO_ROW) for placed in (on_raw, on_release))
    if len(rows) != len(raw_rows):
        return len(rows) > len(raw_rows)
    gains = after.are_right(on_release, unsettled).astype(int) - before.are_right(on_raw, unsettled)
    if abs(gains.sum()) > _STANDARD_ERRORS_OF_CLEAR_LEAD * np.count_nonzero(gains) ** 0.5:
        return bool(gains.sum() > 0)
    return after.are_whole_tables(rows) and not before.are_whole_tables(raw_rows)


def _notes_on_guesses(guesses: dict[str, bool]) -> Iterator[str]:
    for is_from_release, models in grouped((guess, model) for model, guess in guesses.items()).items():
        side = "release" if is_from_release else "source"
        yield f"Row numbers and letters are read as those of the {side}, for {listing(models)}."
