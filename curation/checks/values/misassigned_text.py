"""A text belongs to another row: a copied block, a shifted block, or single cells.

Such a cell holds sound prose, so no check of types or values notices it. The rule compares each text with the column
that the schema says it is `about`, such as a rationale with its statement. A text normally shares more rare words
with its own row than with others. How many more is learnt from the table, so no model and no reference is needed. If
two rows hold the same text, the row that it does not fit is reported.

Copied blocks, shifted blocks of five rows or more, and a misplaced block of the statements themselves are errors.
Other blocks that do not fit their rows, and single cells, are warnings. A finding's score rises with the evidence, but
is no probability. A column is not judged if too few of its texts share words with their rows. Unless a schema has
`about`, one text of a pair must match the other in four fifths of the rows. Runs that slipped by a row count too.

Without a schema, it passes over text that is reused or unrelated on purpose:

- a stock answer;
- a single text that is part of the item, or may be so in a table of positions, such as one of two actions;
- a text that also fits the row that repeats it, or that its row quotes;
- a few scattered copies in a column that reuses a quarter of its texts, and single ones where most copies fit their
  rows, and are at least 50 and 2% of the column;
- up to five consecutive titles or names, unless they have shifted;
- several references for one input, in a column whose texts often do not fit their rows;
- the second text of a labelled pair, unless a whole block of those has shifted. If the column's texts often share no
  words with their rows, a shift of up to twelve such texts is only a warning, and is reported only if they clearly fit
  the other rows.

In a file of up to 150 rows, a column is judged only if its texts fit their rows in a quarter of the files that have
the same columns.

Example: the rationales of one state's election stand beside the statements of another's.

Fix (needs a decision): swap two cells back, or move a shifted block back. The texts that a copy overwrote can only be
restored from the source, with `--reference`.
"""

from collections.abc import Iterator

from curation.analysis.judging.questions import cell_texts, on_text_and_its_subject
from curation.analysis.judging.verdicts import JudgeQuestion
from curation.analysis.misassignment.blocks import MisplacedBlock
from curation.analysis.misassignment.by_design import is_block_by_design, is_cell_by_design, may_be_shifted_by_chance
from curation.analysis.misassignment.copies import NEARLY_IDENTICAL, CopyTrace, trace_copies
from curation.analysis.misassignment.runs import UNSHIFTED
from curation.analysis.misassignment.search import find_misassignments, is_anchor_misplaced, score_of
from curation.analysis.misassignment.single_cells import MisplacedCell
from curation.analysis.misassignment.table import AnchoredTable, anchored_tables
from curation.checks import Cells, Covered, Finding, Need, Note, Proposal, Result, Skip, Use, rule
from curation.dataset import Dataset
from curation.hints import Hinted
from curation.wording import count, excerpt, listing

_MIN_ROWS_OF_CERTAIN_SHIFT = 5  # chosen by judgement
_KINDS_OF_SINGLE_CELLS = ("copy", "swap", "stray")

_DEPENDENT_TEXTS = Need("no text is about another", lambda dataset, _: anchored_tables(dataset))


def _question_for_judge(dataset: Dataset, finding: Finding) -> JudgeQuestion | None:
    """Only single cells are asked about. Of two that seem swapped, the first stands for both."""
    if finding.kind not in _KINDS_OF_SINGLE_CELLS:
        return None
    sheet, row, column = dataset.by_file[finding.cells.files[0]], finding.cells.rows[0], finding.cells.columns[0]
    cells = Cells.at(sheet.file, [row, row], [column, sheet.spec.columns[column].about])
    return on_text_and_its_subject(*cell_texts(dataset, cells))


@rule(
    "misassigned-text",
    "group",
    category="values",
    needs=(_DEPENDENT_TEXTS,),
    required_for=(Use.RATIONALES,),
    rank=7,
    question_for_judge=_question_for_judge,
)
def check(dataset: Dataset) -> Iterator[Result]:
    has_judged = False
    for table in anchored_tables(dataset):
        misassignments = find_misassignments(dataset, table)
        columns = misassignments.judged_columns
        judged = list(columns)
        if left_out := [name for name in table.dependents if name not in judged]:
            yield Note(f"{listing(left_out)} cannot be judged, as too few texts share words with their {table.anchor}")
        if judged:
            has_judged = True
            yield Covered(table.sheet.file, [table.anchor, *judged])
        yield from (_block_finding(block, judged) for block in misassignments.blocks if not is_block_by_design(block))
        table.load([position for cell in misassignments.cells for position in (cell.position, cell.home)])
        cells = [cell for cell in misassignments.cells if not is_cell_by_design(table, columns[cell.column], cell)]
        yield from (_cell_finding(table, cell) for cell in cells)
    if not has_judged:
        raise Skip("too few texts share words with the text that they are about")


def _block_finding(block: MisplacedBlock, judged_columns: list[str]) -> Finding:
    if is_anchor_misplaced(block, judged_columns):
        return _misplaced_anchor(block)
    if block.run.shift != UNSHIFTED:
        return _shifted_block(block)
    trace = trace_copies(block)
    return _copied_block(block, trace) if trace else _unrelated_block(block)


def _misplaced_anchor(block: MisplacedBlock) -> Finding:
    table, run = block.table, block.run
    return Finding(
        "error",
        f"{table.anchor} does not match the other texts of its row in {_rows(block)}",
        table.cells([(position, table.anchor) for position in run.positions]),
        evidence={"kind": "anchor", "shift": -run.shift, "score": round(run.odds, 1)},
        advice=f"Restore {table.anchor} in these rows from the source.",
        kind="anchor",
        score=score_of(run.odds),
    )


def _shifted_block(block: MisplacedBlock) -> Finding:
    run, places = block.run, block.places()
    distance = f"{count(abs(run.shift), 'row')} further {'down' if run.shift > 0 else 'up'}"
    return Finding(
        "error" if run.size >= _MIN_ROWS_OF_CERTAIN_SHIFT and not may_be_shifted_by_chance(block) else "warning",
        f"{listing(block.column_names, 2)}: {count(len(places), 'text')} in {_rows(block)} belong {distance}",
        block.table.cells(places),
        block.table.cells(block.intended_anchors()),
        evidence={"kind": "shifted", "shift": run.shift} | _block_evidence(block),
        detail=_match_rates_in_words(block),
        advice="Move the texts back, then read the first and the last of these rows.",
        proposal=Proposal("set", False, block.texts_shifted_back()),
        kind="shifted",
        score=score_of(run.odds),
    )


def _unrelated_block(block: MisplacedBlock) -> Finding:
    places = block.places()
    return Finding(
        "warning",
        f"{listing(block.column_names, 2)}: {count(len(places), 'text')} in {_rows(block)} do not match their rows",
        block.table.cells(places),
        evidence={"kind": "foreign"} | _block_evidence(block),
        detail=_match_rates_in_words(block),
        advice=_how_to_restore(block),
        kind="foreign",
        score=score_of(block.run.odds),
    )


def _copied_block(block: MisplacedBlock, trace: CopyTrace) -> Finding:
    places, copies = block.places(), trace.evidence()
    column = f"{block.column_names[0]}: " if len(block.column_names) == 1 else ""
    which = "" if copies["from_origin"] == len(places) else f" from other rows, {copies['from_origin']:,} of them"
    detail = (
        f"{_match_rates_in_words(block)} {copies['pairs_above_0.95']:,} of {count(copies['row_pairs'], 'row')} are "
        f"over {NEARLY_IDENTICAL:.0%} the same as the row that they copy (mean {copies['mean_similarity']:.1%})."
    )
    if others := [f"{copy['column']} of {copy['key']} from {copy['from']}" for copy in copies["from_elsewhere"]]:
        detail += f" Copied from other places: {listing(others, 3)}."
    return Finding(
        "error",
        f"{column}{count(len(places), 'text')} in {_rows(block)} are copied{which} from {copies['origin']}",
        block.table.cells(places),
        block.table.cells([(original, name) for (_, name), original in trace.originals.items()]),
        evidence={"kind": "copied"} | _block_evidence(block) | copies,
        detail=detail,
        advice=_how_to_restore(block),
        kind="copied",
        score=score_of(block.run.odds),
        display=trace.display(),
    )


def _rows(block: MisplacedBlock) -> str:
    return block.table.range_name(block.run.start, block.run.stop)


def _block_evidence(block: MisplacedBlock) -> dict[str, float]:
    inside, outside = block.match_rates()
    return {"score": round(block.run.odds, 1), "fit_here": round(inside, 2), "fit_elsewhere": round(outside, 2)}


def _match_rates_in_words(block: MisplacedBlock) -> str:
    inside, outside = block.match_rates()
    how_many = f"Only {inside:.0%}" if inside else "None"
    sentence = f"{how_many} of these texts match their {block.table.anchor}"
    return f"{sentence}; in the rest of the table {outside:.0%} do." if outside else f"{sentence}."


def _how_to_restore(block: MisplacedBlock) -> str:
    if block.table.sheet.reference:
        return Hinted("A repair restores the right texts from the reference.", command="repair")
    return Hinted("To restore the right texts, give the data's source as a reference.", "reference")


def _cell_finding(table: AnchoredTable, cell: MisplacedCell) -> Finding:
    here, home = (cell.position, cell.column), (cell.home, cell.column)
    anchor_here, anchor_at_home = (cell.position, table.anchor), (cell.home, table.anchor)
    row, home_row = table.row_name(cell.position), table.row_name(cell.home)
    cells, proposal = [here], None
    if cell.kind == "swap":
        message = f"the texts of {row} and {home_row} seem to be swapped"
        cells, related = [here, home], [anchor_at_home, anchor_here]
        proposal = Proposal("set", False, [table.text(*home), table.text(*here)])
    elif cell.kind == "copy":
        message, related = f"the text of {row} seems to be copied from {home_row}", [home]
    else:
        message, related = f"the text of {row} does not match its row, and is closer to {home_row}", [anchor_at_home]
    return Finding(
        "warning",
        f"{cell.column}: {message}",
        table.cells(cells),
        table.cells(related),
        evidence={"kind": cell.kind, "score": round(cell.gain, 1)},
        detail=f"“{excerpt(table.text(*here), 50)}” should be about “{excerpt(table.text(*anchor_here), 50)}”",
        advice="Read both rows, and correct the text if it belongs to the other one.",
        proposal=proposal,
        kind=cell.kind,
        score=score_of(cell.gain),
    )
