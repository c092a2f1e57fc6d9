"""The same item occurs more than once, with the same label.

It then counts more than once in every score. An item is what a model would be shown: its texts and its choices.
Texts are compared without case, spacing and punctuation, and ids and other metadata are ignored. In a table that has
no such texts, whole rows are compared.

A question with other choices is no repeat. Nor is an item that recurs in a group with labels of its own, such as
another election. A repeat in another split is reported by `split-leakage`, and one with another label by
`conflicting-label`. One prompt with two different replies, programs or translations is neither: both may be right.

A file that mostly repeats another is one finding. It is only information if its name or format says that it is a
sample or another edition. So are the parts of a merged file, and folds that divide the same items in different ways.
Many repeats, in over a tenth of the rows, are one finding too, and so are more than ten repeats of very short items,
such as headings, among long ones, and those among rows that seem to be several people's judgements or that
name different pictures or recordings.

Example: one question is in both `clinical_knowledge` and `college_medicine`.

Fix (needs a decision): keep the first row and drop the others.
"""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from curation.analysis.merged_findings import (
    CORRECT_THE_ROLES,
    MAX_DOUBTFUL_FINDINGS,
    as_one_finding,
    has_several_annotators,
    info_on_stock_turns,
    with_fragments_merged,
)
from curation.analysis.repeats.equal_items import compared_columns
from curation.analysis.repeats.file_relations import SplitFamily
from curation.analysis.repeats.folds import find_folds
from curation.analysis.repeats.joined_splits import are_each_another_joined_split
from curation.analysis.repeats.matching_rows import MatchingRows, drop_fix, matching_rows, quoted_item
from curation.analysis.repeats.overlaps import Overlap, overlapping_files
from curation.analysis.repeats.same_items import repeated_items
from curation.analysis.repeats.stock_phrases import is_fragment, is_stock_turn
from curation.checks import Covered, Result, rule
from curation.dataset import Dataset
from curation.findings import Finding
from curation.shapes.column_naming import is_named
from curation.shapes.names import ID_OF_INPUT, MEDIA
from curation.wording import count, listing

# Repeats in more of the rows than this have one cause, unless they are few. Both were chosen by judgement.
_MAX_SHARE_OF_ACCIDENTS = 0.1
_FEW_CERTAIN_REPEATS = 100

_ADVICE_ON_MANY = "Find out why: a file may have been added twice, or have a row for each annotator. Keep one of each."


@rule("duplicate-row", "group", category="repeats")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if columns := compared_columns(sheet):
            yield Covered(sheet.file, columns)
    for overlap in dataset.shared(overlapping_files, dataset):
        yield _overlap_finding(dataset, overlap)
    if folds := dataset.shared(find_folds, dataset):
        yield _folds_finding(folds)
    repeats = dataset.shared(repeated_items, dataset)
    # Two sentences may be translated alike, and an item that the original repeats is reported there.
    repeats = repeats[repeats["sheet"].isin([sheet.index for sheet in dataset.sheets if not sheet.spec.parallel])]
    # Rows that lack a text may have differed in it, so they are repeats only if their possible inputs agree too.
    repeats = repeats.assign(all_inputs=repeats["inputs"].map(str).where(repeats["lacks_text"], ""))
    must_agree = ["hash", "group", "split", "label", "all_inputs"]
    certain: list[Finding] = []
    doubtful: list[Finding] = []
    stock_turns: list[Finding] = []
    fragments: list[Finding] = []
    leaks: list[Finding] = []
    columns_that_differ = set()
    for rows in matching_rows(dataset, repeats[repeats.duplicated(must_agree, keep=False)], must_agree):
        differing = rows.differing_inputs(0, 1)
        if are_each_another_joined_split(dataset, rows.cells.files.tolist()):
            leaks.append(_finding(dataset, rows, differing))
            continue
        if is_stock_turn(dataset, rows) and any(rows.differing_inputs(0, other) for other in range(len(rows.cells))):
            stock_turns.append(_finding(dataset, rows, differing))
            continue
        (doubtful if differing else certain).append(_finding(dataset, rows, differing))
        columns_that_differ.update(differing)
        if not differing and is_fragment(dataset, rows):
            fragments.append(certain[-1])
    yield from info_on_stock_turns(stock_turns, "recur")
    if leaks:  # They stay a finding of this rule, so that stored decisions to drop them apply.
        message = f"{count(len(leaks), 'item is', 'items are')} in files that are named as different splits"
        yield replace(as_one_finding(leaks, message, "See split-leakage."), severity="info")
    if len(certain) > MAX_DOUBTFUL_FINDINGS and _are_judgements_of_several(dataset, repeats):
        repeated_rows = count(sum(len(finding.cells) for finding in certain), "row")
        message = f"{repeated_rows} repeat an item and its label, as if several people had judged each"
        yield as_one_finding(certain, message, _ADVICE_ON_MANY)
    else:
        merged = _merged_if_widespread(
            dataset, certain, _FEW_CERTAIN_REPEATS, "repeat an earlier item", _ADVICE_ON_MANY
        )
        yield from merged or with_fragments_merged(certain, fragments, "recur")
    what = f"repeat an item, but differ in {listing(sorted(columns_that_differ))}"
    if len(doubtful) > MAX_DOUBTFUL_FINDINGS and _are_ids_of_input(dataset, columns_that_differ):
        repeated_rows = count(sum(len(finding.cells) for finding in doubtful), "row")
        yield as_one_finding(doubtful, f"{repeated_rows} {what}", CORRECT_THE_ROLES)
    else:
        yield from _merged_if_widespread(dataset, doubtful, MAX_DOUBTFUL_FINDINGS, what, CORRECT_THE_ROLES) or doubtful


def _are_ids_of_input(dataset: Dataset, possible_inputs: set[str]) -> bool:
    """True if these columns name pictures or the like, for which one text recurs by nature."""
    specs = (sheet.spec for sheet in dataset.sheets if sheet.spec.key in sheet.spec.columns)
    keys = {spec.key for spec in specs if spec.columns[spec.key].may_be_input}
    media = {name for sheet in dataset.sheets for name in sheet.spec.holding("media")}
    return all(name in keys | media or is_named(name, MEDIA, ID_OF_INPUT) for name in possible_inputs)


def _are_judgements_of_several(dataset: Dataset, repeats: pd.DataFrame) -> bool:
    """True if many rows repeat an item with another class, so that those which agree are judgements too."""
    with_classes = [sheet.index for sheet in dataset.sheets if sheet.spec.with_role("label")]
    labels = repeats[repeats["sheet"].isin(with_classes)].groupby(["hash", "group"])["label"].transform("nunique")
    return has_several_annotators(dataset, int((labels > 1).sum()))


def _merged_if_widespread(dataset: Dataset, findings: list[Finding], few: int, what: str, advice: str) -> list[Finding]:
    """A list of one finding for them all. It is empty if they are few. `what` follows the rows' number in it."""
    rows = sum(len(finding.cells) for finding in findings)
    if len(findings) > MAX_DOUBTFUL_FINDINGS and dataset.by_file[findings[0].cells.files[0]].head.shape.is_running_text:
        return [as_one_finding(findings, f"{count(rows, 'item')} {what}", findings[0].advice)]
    if len(findings) <= few or rows <= _MAX_SHARE_OF_ACCIDENTS * dataset.rows:
        return []
    return [as_one_finding(findings, f"{count(rows, 'row')} {what}", advice)]


def _finding(dataset: Dataset, rows: MatchingRows, differing: list[str]) -> Finding:
    occurrences, files = len(rows.cells), len(set(rows.cells.files))
    times = "twice" if occurrences == 2 else f"{occurrences:,} times"
    where = f", in {files} files" if files > 1 else ""
    return Finding(
        "warning",
        f"The same item occurs {times}{where}",
        rows.cells[1:],
        rows.cells[:1],
        evidence={"occurrences": occurrences},
        detail=quoted_item(rows.texts[0]) + (f" The rows differ in {listing(differing, 3)}." if differing else ""),
        advice="Keep one row of each item, and drop the others.",
        proposal=drop_fix(dataset, rows.cells),
    )


def _overlap_finding(dataset: Dataset, overlap: Overlap) -> Finding:
    edition, other = overlap.edition, overlap.other
    cells = dataset.cells(overlap.rows["sheet"], overlap.rows["row"])
    return Finding(
        "info" if overlap.is_intended else "warning",
        f"{edition.file} shares {count(len(cells), 'item')} with {other.file}",
        cells,
        dataset.cells(overlap.other_rows["sheet"], overlap.other_rows["row"]),
        evidence={"occurrences": 2, "files": [edition.file, other.file]},
        detail="Its items are compared with each other, and not with those of other files.",
        advice="" if overlap.is_intended else "If the two files are used together, drop these rows from one of them.",
        proposal=None if overlap.is_intended else drop_fix(dataset, cells),
    )


def _folds_finding(folds: list[SplitFamily]) -> Finding:
    files = [[sheet.file for sheet in fold.sheets] for fold in folds]
    return Finding(
        "info",
        f"The files form {len(folds)} folds, which divide the same items in different ways",
        file=files[0][0],
        evidence={"folds": files},
        detail=f"Items are compared only within a fold, and near copies sought in the first: {listing(files[0])}.",
        kind="folds",
    )
