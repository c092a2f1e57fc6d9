"""Join files of responses to the rows of a dataset, and read each response with its row's grader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from curation.analysis.responses.graded_tables import graded_parts, grader_of
from curation.analysis.responses.item_index import NO_ROW, ItemIndex, item_index
from curation.dataset import Dataset, Part
from curation.dataset.hashing import combined, hashed
from curation.responses.model_answers import AskedItem, ResponseFile
from curation.shapes.grading import Grader
from curation.wording import count, excerpt

# A file is for another dataset if it falls short of both shares, or of the third. All were chosen by judgement.
_MIN_SHARE_OF_ITEMS_FOUND = 0.2
_MIN_SHARE_OF_TABLE_ANSWERED = 0.5
_MIN_SHARE_OF_ANSWERS_READ = 0.2
_MIN_SHARE_OF_SAME_GOLDS = 0.5
_MIN_SHARE_RIGHT_IN_COPY = 0.97  # a few answers may have been corrected since; chosen by judgement
_RESPONSES_THAT_SHOW_A_FORM = 200  # chosen by judgement


@dataclass(frozen=True, eq=False)
class MatchedFile:
    """One file of responses, as it fits one dataset. Rows are numbered as in the dataset's `ItemIndex`."""

    source: ResponseFile
    item_rows: np.ndarray
    """The row of each of the source's items, or `NO_ROW`."""
    responses: pd.DataFrame
    """Those that have a row, with that `row` and their `reading` added."""
    other_golds: pd.DataFrame
    """The `reading` of what the harness took for right, in each `row` where that is not the dataset's answer."""
    why_not_for_dataset: str
    """Empty if the file is for this dataset."""


def match_file(index: ItemIndex, file: ResponseFile) -> MatchedFile:
    item_rows = index.rows_of(file)
    responses = file.responses.assign(row=item_rows[file.responses["item"].to_numpy(np.int64)])
    responses = responses[responses["row"] != NO_ROW]
    with_gold = [(item, row, file.items[item].gold) for item, row in enumerate(item_rows) if file.items[item].gold]
    golds = pd.DataFrame([gold for gold in with_gold if gold[1] != NO_ROW], columns=["item", "row", "answer"])
    responses = responses.assign(reading=_readings(index, file, golds, responses))
    golds = golds.assign(reading=_readings(index, file, golds, golds.assign(model="")))
    why_not = _why_items_do_not_fit(index, item_rows)
    # A log that has the dataset's right answers is for it, however badly its model answers.
    if not (why_not or (file.has_own_ids and _share_right(index, golds) > _MIN_SHARE_OF_SAME_GOLDS)):
        why_not = _why_answers_do_not_fit(responses)
    return MatchedFile(file, item_rows, responses, golds[_are_other_answers(index, golds)], why_not)


def _readings(index: ItemIndex, file: ResponseFile, golds: pd.DataFrame, answers: pd.DataFrame) -> np.ndarray:
    """The reading of each `answer` to an `item` in a `row`."""
    readings = np.full(len(answers), "", object)
    sheet_numbers, positions = index.places(answers["row"])
    for number in np.unique(sheet_numbers):
        start, stop = index.starts[number : number + 2]
        own_golds = golds[golds["row"].between(start, stop - 1)].itertuples(index=False)
        grader = grader_of(index.parts[number]).adapted_to(
            {row - start: (gold, file.items[item].choices) for item, row, gold in own_golds}
        )
        at = np.flatnonzero(sheet_numbers == number)
        own = answers.iloc[at].assign(position=positions[at], at=at)
        for own_grader, group in _by_grader(grader, own):
            readings[group["at"].to_numpy()] = _read_once_each(own_grader, file.items, group)
    return readings


def _by_grader(grader: Grader, answers: pd.DataFrame) -> Iterator[tuple[Grader, pd.DataFrame]]:
    """Yield the answers of each model that needs a grader of its own, and then those of all others together."""
    is_usual = np.ones(len(answers), bool)
    for at in () if grader.reads_alike_in_all_rows else answers.groupby("model").indices.values():
        sample = answers.iloc[at[:_RESPONSES_THAT_SHOW_A_FORM]]
        pairs = zip(sample["position"].tolist(), sample["answer"].tolist(), strict=True)
        if (own := grader.for_model([pair for pair in pairs if pair[1]])) is not grader:
            is_usual[at] = False
            yield own, answers.iloc[at]
    yield grader, answers[is_usual]


def _read_once_each(grader: Grader, items: Sequence[AskedItem], answers: pd.DataFrame) -> np.ndarray:
    """Many models give the same answer, so only the distinct ones are read."""
    codes, distinct = pd.factorize(answers["answer"])
    item_numbers, positions = (answers[name].to_numpy(np.int64) for name in ("item", "position"))
    depends_on_item = not grader.reads_alike_in_all_rows or any(item.choices for item in items)
    kinds = item_numbers * len(distinct) + codes if depends_on_item else codes
    _, firsts, kind_of_answer = np.unique(kinds, return_index=True, return_inverse=True)
    cases = zip(positions[firsts].tolist(), distinct[codes[firsts]], item_numbers[firsts].tolist(), strict=True)
    readings = [grader.read(at, answer, items[item].choices) if answer.strip() else "" for at, answer, item in cases]
    return np.array(readings, object)[kind_of_answer]


def _are_other_answers(index: ItemIndex, answers: pd.DataFrame) -> np.ndarray:
    cases = zip(map(index.graders.__getitem__, answers["row"].tolist()), answers["reading"].tolist(), strict=True)
    return np.array([grader.is_other_answer(at, reading) for (grader, at), reading in cases], bool)


def is_nearly_always_right(index: ItemIndex, file: MatchedFile, of_readable: bool) -> bool:
    """True for a copy of the dataset's own answers. With `of_readable`, what cannot be read is not counted."""
    counted = file.responses[file.responses["reading"] != ""] if of_readable else file.responses
    return _share_right(index, counted) >= _MIN_SHARE_RIGHT_IN_COPY


def _share_right(index: ItemIndex, answers: pd.DataFrame) -> float:
    """Rows that have no right answer are not counted. It is 0 if no other is left."""
    cases = zip(answers["row"].tolist(), answers["reading"].tolist(), strict=True)
    verdicts = [reading in index.right[row] for row, reading in cases if index.right[row]]
    return sum(verdicts) / max(len(verdicts), 1)


def _why_items_do_not_fit(index: ItemIndex, item_rows: np.ndarray) -> str:
    found = item_rows[item_rows != NO_ROW]
    are_few = len(found) < _MIN_SHARE_OF_ITEMS_FOUND * max(1, len(item_rows))
    if are_few and index.shares_of_tables(np.unique(found)).max() < _MIN_SHARE_OF_TABLE_ANSWERED:
        return f"{len(found):,} of its {count(len(item_rows), 'item')} were found by key or by content"
    return ""


def _why_answers_do_not_fit(responses: pd.DataFrame) -> str:
    given = responses[responses["answer"] != ""]
    unread = given["answer"][given["reading"] == ""]
    if len(given) - len(unread) < _MIN_SHARE_OF_ANSWERS_READ * len(given):
        example = excerpt(unread.iloc[0], 30)
        return f"its answers, such as {example!r}, name none of the items' choices or classes, and no short answer"
    return ""


@dataclass(frozen=True, eq=False)
class Responses:
    """All that models answered to one dataset. It holds for an edited copy too, in the rows whose item is unchanged."""

    files: Sequence[MatchedFile]
    item_ids: pd.MultiIndex
    """The `item_ids` of the dataset as it was when the files were matched."""
    left_out: Sequence[str]
    """A sentence on each file that was given and is not among `files`."""

    def sentences_on_left_out(self) -> list[str]:
        """On the files that are left out, and on the records that are left out of the others."""
        in_files = (f"{one.source.path}: {sentence}" for one in self.files for sentence in one.source.left_out)
        return [*self.left_out, *in_files]

    def located(self, dataset: Dataset, frame: pd.DataFrame) -> pd.DataFrame:
        """Give a frame the `row`, `sheet` and `position` that its rows have now, and leave out what has none."""
        rows_now = dataset.shared(item_ids, dataset).get_indexer(self.item_ids)[frame["row"].to_numpy(np.int64)]
        frame = frame.assign(row=rows_now)[rows_now != NO_ROW]
        numbers, positions = item_index(dataset).places(frame["row"])
        return frame.assign(sheet=np.array(list(graded_parts(dataset)), np.int64)[numbers], position=positions)

    @cached_property
    def all_responses(self) -> pd.DataFrame:
        """Those of all files. `is_repeat` marks a model's later answers to a row."""
        responses = pd.concat([one.responses for one in self.files], ignore_index=True).astype({"model": "category"})
        pairs = responses["row"].to_numpy(np.int64) * len(responses["model"].cat.categories)
        return responses.assign(is_repeat=pd.Series(pairs + responses["model"].cat.codes.to_numpy()).duplicated())


def item_ids(dataset: Dataset) -> pd.MultiIndex:
    """A name for each row of the `graded_parts`. It changes with its key, item or choices, but not its answer."""
    hashes = pd.Series(np.concatenate([np.zeros(0, np.uint64), *map(_item_hashes, graded_parts(dataset).values())]))
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])


def _item_hashes(part: Part) -> np.ndarray:
    def parts_of_name() -> Iterator[pd.Series]:
        yield part.shape.series(part.table.file)
        if part.keys is not None:
            yield part.keys.loc[part.frame.index]
        if part.choice_columns:
            yield part.shape.series(["\x01".join(text.strip() for _, text in row or []) for row in part.choices])

    return combined([*map(hashed, parts_of_name()), *map(part.item_hash, part.shape.ordered_item_columns)])
