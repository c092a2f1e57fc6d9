"""Put the same responses on both sides of a release's ledger: on the raw data, and on the released data.

A row's number, key, wording and order of choices may differ between the two. So each response is read on the side on
which it was collected, and the ledger carries its row and its reading to the other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from curation.analysis.responses.graded_tables import graded_parts
from curation.analysis.responses.item_index import NO_ROW
from curation.analysis.responses.matching import MatchedFile, Responses, item_ids, match_file
from curation.audit.responses import responses_by_dataset
from curation.dataset import Dataset
from curation.evaluation.leaderboard.ledger_sides import LedgerSide, Placed, ledger_sides
from curation.evaluation.leaderboard.loading import ScoredData
from curation.evaluation.leaderboard.result import ItemChanges
from curation.evaluation.opening import release_dataset
from curation.grouping import grouped
from curation.release import Release
from curation.responses.model_answers import ResponseFile
from curation.spec.row_ids import raw_row_id
from curation.tables import TEXT, Table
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
    raw = release_dataset(data.release, f"{released.name} before the ledger", list(_raw_tables(data.release)))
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
        on_raw = _placed(raw_file)
        on_release = _without_responses_to_twins(source, before, on_raw, _placed(file))
        on_raw, on_release, guessed = _on_both_sides(source, before, after, on_raw, on_release)
        raw_files.append(_with_places(raw_file, before.renamed(on_raw)))
        files.append(_with_places(file, after.renamed(on_release)))
        guesses |= guessed
    left_out = next(iter(matched.values())).left_out
    raw_responses, notes = Responses(raw_files, item_ids(raw), left_out), list(_notes_on_guesses(guesses))
    earlier = BeforeLedger(raw, raw_responses, after.counterparts, _changes(before, after), notes)
    return Responses(files, item_ids(released), left_out), earlier


def _raw_tables(release: Release) -> Iterator[Table]:
    """With the ids that the release gave their rows, or would have given to those that it dropped."""
    for table in release.raw_tables():
        if column := release.row_id_columns.get(table.file):
            ids = [raw_row_id(table.file, row) for row in table.frame.index]
            yield replace(table, frame=table.frame.assign(**{column: pd.array(ids, TEXT)}))
        else:
            yield table


def _changes(before: LedgerSide, after: LedgerSide) -> ItemChanges:
    """An answer that only moved with its choice, or whose class was renamed, is not corrected."""
    rows = np.flatnonzero(before.has_other_answer)
    right = np.array([min(before.index.right[row], default="") for row in rows], object)
    carried = after.renamed(before.carried(Placed(np.full(len(rows), ""), rows, right)))
    return ItemChanges(
        corrected=int((~after.are_right(carried, np.arange(len(rows)))).sum()),
        reworded=int(after.is_reworded.sum()),
        dropped=int((before.counterparts == NO_ROW).sum()),
        added=int((after.counterparts == NO_ROW).sum()),
    )


def _placed(file: MatchedFile) -> Placed:
    """The row and the reading of each of the source's responses, also of those that match no row."""
    responses = file.source.responses
    readings = file.responses["reading"].reindex(responses.index, fill_value="")
    rows = file.item_rows[responses["item"].to_numpy(np.int64)]
    return Placed(responses["answer"].to_numpy(object), rows, readings.to_numpy(object))


def _with_places(file: MatchedFile, placed: Placed) -> MatchedFile:
    responses = file.source.responses.assign(row=placed.rows, reading=placed.readings)
    return replace(file, responses=responses[placed.rows != NO_ROW])


def _without_responses_to_twins(source: ResponseFile, before: LedgerSide, on_raw: Placed, on_release: Placed) -> Placed:
    """Unmatch a response whose key names one released row but several raw ones, if its model was asked the source.

    A model was asked the source if it has several responses with such a key, or one to a row that was dropped.
    """
    responses = source.responses
    is_ambiguous = np.fromiter(map(before.index.is_ambiguous, source.items), bool)[responses["item"]]
    is_ambiguous &= (on_raw.rows == NO_ROW) & (on_release.rows != NO_ROW)
    if not is_ambiguous.any():
        return on_release
    is_repeat = responses.assign(row=on_release.rows).duplicated(["model", "row"]).to_numpy()
    shows_source = (is_ambiguous & is_repeat) | ((on_raw.rows != NO_ROW) & (on_release.rows == NO_ROW))
    was_asked_source = responses["model"].isin(responses["model"][shows_source]).to_numpy()
    return on_release._replace(rows=np.where(is_ambiguous & was_asked_source, NO_ROW, on_release.rows))


def _on_both_sides(
    source: ResponseFile, before: LedgerSide, after: LedgerSide, on_raw: Placed, on_release: Placed
) -> tuple[Placed, Placed, dict[str, bool]]:
    """Keep each response's place on the side on which it was collected, and carry it to the other.

    Returns the places before the ledger, those after it, and for each model whose side is a guess, whether that is
    the release.
    """
    has_only_number = np.array([item.has_only_number for item in source.items], bool)[source.responses["item"]]
    from_raw, from_release = before.carried(on_raw), after.carried(on_release)
    is_same_row = (from_raw.rows == on_release.rows) & (from_raw.rows != NO_ROW)
    # A key or a text that only one side has settles it, and so does an answer that can be read only there.
    only_released = ((on_raw.rows == NO_ROW) & ~has_only_number) | (is_same_row & (on_raw.readings == ""))
    only_raw = ((on_release.rows == NO_ROW) & ~has_only_number) | (is_same_row & (on_release.readings == ""))
    is_open = ~(only_released | only_raw) & (~is_same_row | (from_raw.readings != on_release.readings))
    # A model may repeat the wrong answers of the source, so a response that is right on either side counts.
    unsettled, gains = np.flatnonzero(is_open), np.zeros(len(is_open), int)
    as_released = after.are_right(on_release, unsettled) | before.are_right(from_release, unsettled)
    as_raw = before.are_right(on_raw, unsettled) | after.are_right(from_raw, unsettled)
    gains[unsettled] = as_released.astype(int) - as_raw
    signs = {
        model: _sign_for_release(before, after, on_raw.rows[own], on_release.rows[own], gains[own])
        for model, own in source.responses.groupby("model").indices.items()
        if is_open[own].any()
    }
    guesses = {model: (sign or sum(signs.values())) > 0 for model, sign in signs.items()}
    is_guessed_so = source.responses["model"].isin([model for model, guess in guesses.items() if guess]).to_numpy()
    is_from_release = only_released | (is_open & is_guessed_so)
    return from_release.or_else(is_from_release, on_raw), on_release.or_else(is_from_release, from_raw), guesses


def _sign_for_release(
    before: LedgerSide, after: LedgerSide, raw_rows: np.ndarray, rows: np.ndarray, gains: np.ndarray
) -> int:
    """1 if one model's responses fit the release better, -1 if they fit the source better, and 0 if neither.

    A gain is 1 for a response that is right only if it is read as the release's, and -1 for the opposite.
    """
    raw_rows, rows = np.setdiff1d(raw_rows, NO_ROW), np.setdiff1d(rows, NO_ROW)
    is_clear = abs(gains.sum()) >= _STANDARD_ERRORS_OF_CLEAR_LEAD * np.count_nonzero(gains) ** 0.5
    wholeness = after.are_whole_tables(rows) - before.are_whole_tables(raw_rows)
    return int(np.sign(len(rows) - len(raw_rows) or is_clear * gains.sum() or wholeness))


def _notes_on_guesses(guesses: dict[str, bool]) -> Iterator[str]:
    for is_from_release, models in grouped((guess, model) for model, guess in guesses.items()).items():
        side = "release" if is_from_release else "source"
        yield f"Row numbers and letters are read as those of the {side}, for {listing(models)}."
