"""Look closer at the rows whose items are equal: at their answers, and at the columns that might be input too."""

from functools import partial
from itertools import chain
from string import digits

import numpy as np
import pandas as pd

from curation.analysis.repeats.equal_items import NO_LABEL, equal_items, in_file_order
from curation.analysis.repeats.file_relations import is_one_split
from curation.analysis.repeats.folds import NO_FOLD, fold_numbers, with_folds_apart
from curation.analysis.repeats.other_sides import hashes_of_other_side
from curation.analysis.repeats.overlaps import Overlap, overlapping_files
from curation.analysis.separate_answers import AnswerJoin, answer_join, answer_sheet, answered, answered_by_line
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.hashing import combined, hashed
from curation.shapes.column_naming import is_named
from curation.shapes.joined import BEFORE_TAGS
from curation.shapes.names import BOOKKEEPING, DISTRACTORS, GROUP, NAMELESS
from curation.shapes.shape import Agreement, Shape
from curation.tables import TEXT, texts
from curation.text.cells import SPREADSHEET_ERROR, matches
from curation.text.normalise import squeezed, without_style
from curation.text.picks import is_withheld

MAX_ROWS_PAIRED = 20
"""So many rows of one item are compared with each other. It bounds the work, and was chosen by judgement."""


def repeated_items(dataset: Dataset) -> pd.DataFrame:
    """The rows of `equal_items`, where each fold, and each edition of another file, is compared only with itself.

    They gain their comparable `answer`, and as `inputs` a hash of each of their cells that might be input. Answers
    that the shape takes for the same have the same `label`. Those from another file are shown as `separate_answer`.
    An item `lacks_text` if one of its cells is empty that must not be, or holds a spreadsheet's error code.
    """
    rows = dataset.shared(equal_items, dataset)
    if overlaps := dataset.shared(overlapping_files, dataset):
        own_hashes = combined([rows["hash"].to_numpy(), rows["sheet"].to_numpy(np.uint64)])
        is_set_apart = np.logical_or.reduce([_is_set_apart(dataset, rows, overlap) for overlap in overlaps])
        rows = rows.assign(hash=np.where(is_set_apart, own_hashes, rows["hash"]))
    rows = with_folds_apart(dataset, rows)
    rows = rows[rows.duplicated("hash", keep=False)]
    if rows.empty:
        return rows.assign(answer="", inputs=None, lacks_text=False)
    pieces = [_with_details(dataset, dataset.sheets[sheet], own) for sheet, own in rows.groupby("sheet")]
    rows = _with_agreeing_labels_merged(dataset, in_file_order(pd.concat(pieces)))
    return _with_differing_tags_apart(dataset, rows)


def _is_set_apart(dataset: Dataset, rows: pd.DataFrame, overlap: Overlap) -> pd.Series:
    """All rows of an edition, with two exceptions that would hide leaks.

    A split's subset keeps the rows that the split lacks. A split that folds divide keeps those that they lack.
    """
    is_in_edition = rows["sheet"] == overlap.edition.index
    if overlap.is_subset_of_split:
        return is_in_edition & rows["row"].isin(overlap.rows["row"])
    folds = dataset.shared(fold_numbers, dataset)
    if is_one_split(overlap.edition) and folds[overlap.edition.index] == NO_FOLD != folds[overlap.other.index]:
        return is_in_edition & rows["hash"].isin(rows["hash"][folds[rows["sheet"].to_numpy()] != NO_FOLD])
    return is_in_edition


def judging_shape(dataset: Dataset, sheet: Sheet) -> Shape:
    """The shape that can compare the answers to a table's items."""
    if sheet.head.choice_columns:
        return answered(sheet.head, answer_join(dataset, sheet)).shape
    return dataset.shared(answer_sheet, dataset, sheet).head.shape


def _with_details(dataset: Dataset, sheet: Sheet, rows: pd.DataFrame) -> pd.DataFrame:
    # The same letter may name another choice in another row, so choices are compared with their answers beside them.
    join = answer_join(dataset, sheet) if sheet.head.choice_columns else None
    details = sheet.gather(partial(_details, _possible_inputs(sheet), join), rows["row"]).loc[rows["row"]]
    rows = rows.assign(answer=details["answer"].to_numpy(object), inputs=details["inputs"].to_numpy())
    rows = rows.assign(lacks_text=details["lacks_text"].to_numpy(bool))
    for name, hashes in hashes_of_other_side(dataset, sheet, rows["row"]).items():
        rows = rows.assign(inputs=[own | {name: side} for own, side in zip(rows["inputs"], hashes, strict=True)])
    answers = dataset.shared(answer_sheet, dataset, sheet)
    if answers is sheet:
        return rows
    joined = shown = details["answer"].astype(TEXT)
    if not sheet.head.choice_columns:
        by_key = answers.scan(_answers_with_keys).dropna().drop_duplicates("key").set_index("key")
        own_answers = by_key.reindex(details.index if answered_by_line(answers.spec) else details["key"]).fillna("")
        joined, shown = own_answers["answer"], own_answers["shown"]
    labels = np.where(joined == "", np.uint64(NO_LABEL), hashed(joined))
    return rows.assign(answer=joined.to_numpy(object), separate_answer=shown.to_numpy(object), label=labels)


def _possible_inputs(sheet: Sheet) -> list[str]:
    """The columns that the schema says may be input. A guessed label, open answer or column of groups may be too."""
    names = [name for name, column in sheet.spec.columns.items() if column.may_be_input]
    labels = sheet.spec.with_role("label") or ([] if sheet.head.choice_columns else sheet.spec.with_role("answer"))
    # Numbered labels may be votes and not the answer, but they are no input either way.
    are_numbered = len(labels) > 1 and len({name.rstrip(digits) for name in labels}) == 1
    if not are_numbered or is_named(labels[0], NAMELESS):
        names += [name for name in labels if sheet.spec.columns[name].guessed and not _withholds_all(sheet, name)]
    if sheet.spec.inferred and sheet.spec.groups and sheet.spec.groups.own_labels:
        names += [] if is_named(sheet.spec.groups.column, GROUP, BOOKKEEPING) else [sheet.spec.groups.column]
    return sheet.head.present(names)


def _withholds_all(sheet: Sheet, name: str) -> bool:
    """True for a column that is empty, or has only marks such as -1, as in a test split."""
    return name in sheet.columns and all(map(is_withheld, sheet.head.frame[name].dropna().unique()))


def _details(input_columns: list[str], join: AnswerJoin | None, part: Part, rows: np.ndarray) -> pd.DataFrame:
    hashes = {name: hashed(squeezed(part.frame[name].loc[rows])).tolist() for name in input_columns}
    hashes |= _hashes_of_distractors(part, rows)
    if part.spec.holding("speakers"):  # Each file is a dialogue, whose other turns are input too.
        hashes["dialogue id"] = [part.sheet] * len(rows)
    inputs = [{name: column[position] for name, column in hashes.items()} for position in range(len(rows))]
    keys = [None] * len(rows) if part.keys is None else texts(part.keys.loc[rows])
    details = {"answer": texts(answered(part, join).answers.loc[rows]), "inputs": inputs, "key": keys}
    needed = [name for name in part.item_columns if not part.spec.columns[name].nullable]
    is_lost = {
        name: part.blank(name).loc[rows] | matches(part.frame[name].loc[rows], SPREADSHEET_ERROR) for name in needed
    }
    lacks_text = pd.DataFrame(is_lost, rows).any(axis=1)
    return pd.DataFrame(details, rows, dtype=object).assign(lacks_text=lacks_text.to_numpy())


def _hashes_of_distractors(part: Part, rows: np.ndarray) -> dict[str, list[int]]:
    """Distractors may be shown as choices. Each of their columns gets the hash of all of a row's, in any order."""
    names = [name for name in part.present(part.spec.with_role("wrong")) if is_named(name, DISTRACTORS)]
    if not names:
        return {}
    by_row = zip(*map(part.shape_of_rows(rows).entries, names), strict=True)
    joined = [str(sorted(map(without_style, chain(*entries)))) for entries in by_row]
    return dict.fromkeys(names, hashed(pd.Series(joined, dtype=TEXT)).tolist())


def _answers_with_keys(part: Part) -> pd.DataFrame:
    """Each `answer`, also as `shown`, with its `key`. In a file that answers line by line, that is its row's number."""
    keys = part.frame.index if part.keys is None or answered_by_line(part.spec) else part.keys.loc[part.frame.index]
    return pd.DataFrame({"key": keys, "answer": part.answers, "shown": part.shape.shown_answers().fillna("")})


def _with_agreeing_labels_merged(dataset: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    """Give each row the label of the first row of its item whose answer says the same, as 4.9 does for 5.0."""
    labels, sheets, answers = rows["label"].to_numpy(copy=True), rows["sheet"].tolist(), rows["answer"].tolist()
    labelled = rows[rows["label"] != NO_LABEL]
    differing = labelled[labelled.groupby("hash")["label"].transform("nunique") > 1]
    for positions in differing.groupby("hash").groups.values():
        shape = judging_shape(dataset, dataset.sheets[sheets[positions[0]]])
        earlier: dict[np.uint64, str] = {}
        for position in positions:
            label, answer = labels[position], answers[position]
            if label not in earlier:
                same = (other for other, text in earlier.items() if shape.compare(text, answer) is Agreement.SAME)
                labels[position] = next(same, label)
            if len(earlier) < MAX_ROWS_PAIRED:
                earlier.setdefault(labels[position], answer)
    return rows.assign(label=labels)


def _with_differing_tags_apart(dataset: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    """A text may have a file of tags besides that of its labels. Copies that agree only in the label get other ones."""
    tags = pd.Series("", rows.index, object)
    for tag_sheet in (sheet for sheet in dataset.sheets if sheet.spec.answers_to and sheet.spec.holding("tags")):
        text = dataset.table_named(tag_sheet.spec.answers_to)
        if text and text.rows == tag_sheet.rows and dataset.shared(answer_sheet, dataset, text) is not tag_sheet:
            own = rows["row"][rows["sheet"] == text.index]
            tags[own.index] = texts(squeezed(tag_sheet.take(own, tag_sheet.columns).iloc[:, 0]).loc[own].fillna(""))
    if not tags.any():
        return rows
    differs = (tags != "") & (tags.where(tags != "").groupby([rows["hash"], rows["label"]]).transform("nunique") > 1)
    return rows.assign(
        label=np.where(differs, combined([rows["label"].to_numpy(), hashed(tags)]), rows["label"]),
        answer=rows["answer"].mask(differs, rows["answer"] + BEFORE_TAGS + tags),
        separate_answer=rows["separate_answer"].mask(differs, rows["separate_answer"] + ": " + tags),
    )
