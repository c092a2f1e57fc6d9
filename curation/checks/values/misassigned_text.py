"""A text belongs to another row: a copied block, a shifted block, or single cells.

Every such cell is valid prose, so no type check sees it. Each text is compared with the column that it is
`about` (TF-IDF over character 5-grams), and ranked among the other rows. How well sound texts rank is learnt
from the table, so no model and no reference is needed. Where two rows hold the same text, the one that it does
not fit is blamed, and rapidfuzz gives the similarity. Copied and shifted blocks are errors; the rest are
suspicions, with their log odds as score.

Example: one state's rationales stand under another state's statements.

Fix: swap the cells back, or move a shifted block back (unsafe). A copy can only be restored from a reference.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz import fuzz

from curation.analysis.misassignment.blocks import NOWHERE, Column, Run, find_runs, refined
from curation.analysis.misassignment.fit import Vectors, fits
from curation.analysis.misassignment.single_cells import Single, find_singles
from curation.analysis.reference_comparison import compare
from curation.checks import Note, Result, Use, rule
from curation.dataset import Dataset, NotApplicable, Sheet, Skip
from curation.findings import Cells, Finding, Proposal
from curation.spec.matching import numbered
from curation.tables import texts
from curation.text.normalise import arrow, excerpt
from curation.text.phrases import count, listing


@dataclass
class Rows:
    """A table's anchor and its dependent columns, in key order, so that the order of the file does not matter."""

    sheet: Sheet
    frame: pd.DataFrame

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.frame.index.to_numpy()

    @cached_property
    def groups(self) -> np.ndarray:
        return self.sheet.whole.groups.loc[self.frame.index].to_numpy(object)

    @cached_property
    def _arrays(self) -> dict[str, pa.Array]:
        return {name: arrow(self.frame[name]) for name in self.frame}

    def text(self, at: int, column: str) -> str:
        return self._arrays[column][at].as_py() or ""

    def name(self, at: int) -> str:
        keys = self.sheet.whole.keys
        return f"row {self.numbers[at]}" if keys is None else str(keys[self.numbers[at]])

    def span(self, start: int, stop: int) -> str:
        groups, group = self.sheet.spec.groups, self.groups[start]
        inside = np.flatnonzero(self.groups == group)
        if groups and inside[0] <= start and stop <= inside[-1] + 1:
            whole = stop - start == len(inside)
            return groups.title(group) + ("" if whole else f", {self.name(start)} to {self.name(stop - 1)}")
        return f"{self.name(start)} to {self.name(stop - 1)}"

    def cells(self, places: list[tuple[int, str]]) -> Cells:
        return Cells.at(self.sheet.file, self.numbers[[at for at, _ in places]], [name for _, name in places])


@rule("misassigned-text", category="values", required_for=(Use.RATIONALES,), rank=7)
def check(dataset: Dataset) -> Iterator[Result]:
    links: dict[tuple[Sheet, str], list[str]] = {}
    for sheet in dataset.sheets:
        for name, column in sheet.spec.columns.items():
            if column.about in sheet.columns and name in sheet.columns:
                links.setdefault((sheet, column.about), []).append(name)
    if not links:
        raise NotApplicable("no text is about another")
    judged = False
    for (sheet, anchor), names in links.items():
        rows = Rows(sheet, _in_order(sheet, [anchor, *names]))
        anchors = pd.factorize(rows.frame[anchor].fillna(""))[0]
        found, vectors = fits(rows.frame) if len(rows.frame) >= 8 else ({}, None)
        columns = {name: Column(rows.frame[name], fit, anchors) for name, fit in found.items()}
        columns = {name: column for name, column in columns.items() if column.is_judgeable}
        if left_out := [name for name in names if name not in columns]:
            yield Note(f"too few texts of {listing(left_out)} share words with {anchor} to judge them")
        judged = judged or bool(columns)
        yield from _findings(dataset, rows, columns, vectors)
    if not judged:
        raise Skip("too few texts share words with the text that they are about")


def _in_order(sheet: Sheet, names: list[str]) -> pd.DataFrame:
    part = sheet.whole
    frame = pd.DataFrame({name: part.filled(name) for name in names}, index=part.frame.index)
    if not sheet.spec.sequence or part.keys is None:
        return frame
    order = numbered(part.keys.loc[frame.index]).sort_values(["prefix", "number"], kind="stable").index
    return frame.loc[order.append(frame.index.difference(order))]


def _blocks(rows: Rows, columns: dict[str, Column]) -> tuple[list[tuple[Run, list[str]]], dict[str, np.ndarray]]:
    """The misplaced runs with their columns, and for each column the cells outside them."""
    blocks: list[tuple[Run, list[str]]] = []
    free = {name: np.ones(len(rows.frame), bool) for name in columns}
    gains = {name: column.gains() for name, column in columns.items()}

    def claim(run: Run, names: list[str]) -> None:
        run = refined(run, [columns[name] for name in names], rows.groups)
        if all(free[name][run.start : run.stop].mean() > 0.9 for name in names):
            blocks.append((run, names))
            for name in names:
                free[name][run.start : run.stop] = False

    if len(columns) > 2:
        # Columns that moved together show a short run that none of them proves alone. One sound column,
        # such as a headline, must not outvote them.
        pooled = {shift: np.stack([own[shift] for own in gains.values()]) for shift in next(iter(gains.values()))}
        pooled = {shift: 0.6 * (own.sum(axis=0) - own.min(axis=0)) - 1 for shift, own in pooled.items()}
        for run in find_runs(pooled, np.ones(len(rows.frame), bool)):
            names = [name for name, own in gains.items() if own[run.shift][run.start : run.stop].sum() >= 0]
            names = [name for name in names if columns[name].present[run.start : run.stop].any()]
            if len(names) > 1:
                claim(run, names)
    for name in columns:
        for run in find_runs(gains[name], free[name]):
            claim(run, [name])
    return blocks, free


def _findings(dataset: Dataset, rows: Rows, columns: dict[str, Column], vectors: Vectors | None) -> Iterator[Finding]:
    # The first pass shows which texts are sound; the second learns from those alone.
    free = _blocks(rows, columns)[1]
    for name, column in columns.items():
        if (free[name] & column.present).sum() >= 8:
            column.learn(free[name])
    blocks, free = _blocks(rows, columns)
    for run, names in _merged(blocks):
        if len(names) == len(columns) > 2 and _has_witness(rows, names):
            yield _anchor_moved(rows, run)
        else:
            yield (_shifted if run.shift else _foreign)(rows, run, {name: columns[name] for name in names})
    for single in find_singles(columns, rows.frame, free, vectors):
        if not _is_vouched_for(dataset, rows.sheet, rows.numbers[single.at], single.column):
            yield _single(rows, single)


def _is_vouched_for(dataset: Dataset, sheet: Sheet, row: int, column: str) -> bool:
    """A trusted reference that has the same text in this place settles a suspicion."""
    if not (sheet.reference and sheet.reference.trusted and column in sheet.reference.table.frame):
        return False
    comparison = dataset.shared(compare, sheet)
    doubted = comparison.differences.query("row == @row and column == @column")["kind"].isin(
        ["misplaced", "wording", "added"]
    )
    return bool((comparison.rows == row).any() and not doubted.any())


def _merged(blocks: list[tuple[Run, list[str]]]) -> list[tuple[Run, list[str]]]:
    """Runs over nearly the same rows of several columns have one cause."""
    merged: list[tuple[Run, list[str]]] = []
    for run, names in sorted(blocks, key=lambda block: -block[0].score):
        for other, others in merged[:50]:
            shared = min(run.stop, other.stop) - max(run.start, other.start)
            if run.shift == other.shift and shared >= 0.8 * (max(run.stop, other.stop) - min(run.start, other.start)):
                others += names
                break
        else:
            merged.append((run, list(names)))
    return merged


def _has_witness(rows: Rows, names: list[str]) -> bool:
    """A headline travels with the rationales only if it is the statement that moved."""
    lengths = rows.frame.head(1000).apply(lambda cells: cells.str.len().mean())
    return bool((lengths[names] < lengths.iloc[0] / 2).any())


def _anchor_moved(rows: Rows, run: Run) -> Finding:
    anchor = rows.frame.columns[0]
    return Finding(
        "error",
        f"{anchor} fits nothing else in its row in {rows.span(run.start, run.stop)}",
        rows.cells([(at, anchor) for at in range(run.start, run.stop)]),
        evidence={"kind": "anchor", "shift": -run.shift, "score": round(run.score, 1)},
        advice="Restore the column from the source.",
        kind="anchor",
    )


def _places(rows: Rows, run: Run, columns: dict[str, Column]) -> list[tuple[int, str]]:
    names = [name for name in rows.frame if name in columns]
    return [(at, name) for at in range(run.start, run.stop) for name in names]


def _fit_rates(rows: Rows, run: Run, columns: dict[str, Column]) -> dict[str, float]:
    inside = np.zeros(len(rows.frame), bool)
    inside[run.start : run.stop] = True
    ranks = np.stack([column.fit.ranks[:, 0] for column in columns.values()])
    return {
        name: round(float((own <= 0.03).sum() / max(1, (~np.isnan(own)).sum())), 2)
        for name, own in (("fit_here", ranks[:, inside]), ("fit_elsewhere", ranks[:, ~inside]))
    }


def _shifted(rows: Rows, run: Run, columns: dict[str, Column]) -> Finding:
    places, rates = _places(rows, run, columns), _fit_rates(rows, run, columns)
    size = run.stop - run.start
    cells = {name: texts(rows.frame[name].iloc[run.start : run.stop]) for name in columns}
    values = [cells[name][(at - run.start - run.shift) % size] for at, name in places]
    homes = [(min(max(at + run.shift, 0), len(rows.frame) - 1), rows.frame.columns[0]) for at, _ in places]
    return Finding(
        "error" if size >= 5 else "warning",
        f"{listing(list(columns), 2)}: shifted {'up' if run.shift > 0 else 'down'} by {count(abs(run.shift), 'row')} "
        f"in {rows.span(run.start, run.stop)}, {count(len(places), 'cell')}",
        rows.cells(places),
        rows.cells(homes),
        evidence={"kind": "shifted", "shift": run.shift, "score": round(run.score, 1)} | rates,
        detail=f"{rates['fit_here']:.0%} fit their own row, against {rates['fit_elsewhere']:.0%} elsewhere.",
        advice="Move the block back, and check the row at its end.",
        proposal=Proposal("set", False, values),
        kind="shifted",
    )


def _foreign(rows: Rows, run: Run, columns: dict[str, Column]) -> Finding:
    places, rates = _places(rows, run, columns), _fit_rates(rows, run, columns)
    search = len(places) <= 3000
    homes = [columns[name].origin(at, run) if search else int(columns[name].twins[at]) for at, name in places]
    fit = f"{rates['fit_here']:.0%} fit their own row, against {rates['fit_elsewhere']:.0%} elsewhere."
    advice = (
        "Restore them from the source with --reference."
        if not rows.sheet.reference
        else "`curate repair` restores them from the reference."
    )
    evidence: dict[str, object] = {"score": round(run.score, 1), **rates}
    where = rows.span(run.start, run.stop)
    found = [(place, home) for place, home in zip(places, homes, strict=True) if home != NOWHERE]
    if len(found) < len(places) / 2:
        message = f"{listing(list(columns), 2)}: {count(len(places), 'text')} in {where} do not fit their rows"
        return Finding(
            "warning",
            message,
            rows.cells(places),
            evidence={"kind": "foreign"} | evidence,
            detail=fit,
            advice=advice,
            kind="foreign",
        )
    group = Counter(rows.groups[home] for _, home in found).most_common(1)[0][0]
    main = [(place, home) for place, home in found if rows.groups[home] == group]
    strays = [(place, home) for place, home in found if rows.groups[home] != group]
    pairs = _pairs(rows, main, list(columns))
    means = [pair["similarity"] for pair in pairs]
    groups = rows.sheet.spec.groups
    ends = sorted(home for _, home in main)
    origin = (
        groups.title(group)
        if groups and group != rows.groups[run.start]
        else f"{rows.name(ends[0])} to {rows.name(ends[-1])}"
    )
    exact = sum(rows.text(at, name) == rows.text(home, name) for (at, name), home in main)
    elsewhere = [
        {"key": rows.name(at), "column": name, "from": rows.name(home), "group": rows.groups[home]}
        for (at, name), home in strays
    ]
    others = listing([f"{stray['key']} {stray['column']} from {stray['from']}" for stray in elsewhere], 3)
    evidence |= {
        "kind": "copied",
        "origin": origin,
        "origin_group": group or None,
        "from_origin": len(main),
        "exact": exact,
        "nearly": len(main) - exact,
        "row_pairs": len(pairs),
        "pairs_above_0.95": sum(mean > 0.95 for mean in means),
        "mean_similarity": round(float(np.mean(means)), 3),
        "from_elsewhere": elsewhere,
        "pairs": pairs[:500],
    }
    paired = dict(found)
    return Finding(
        "error",
        f"{count(len(places), 'text')} of {where} are copies: {len(main):,} from {origin}",
        rows.cells(places),
        rows.cells([(paired[place], place[1]) for place in places if place in paired]),
        evidence=evidence,
        detail=f"{evidence['pairs_above_0.95']} of {count(len(pairs), 'row pair')} are over 0.95 alike, mean "
        f"{evidence['mean_similarity']}; {fit}" + (f" From elsewhere: {others}." if strays else ""),
        advice=advice,
        kind="copied",
    )


def _pairs(rows: Rows, found: list[tuple[tuple[int, str], int]], names: list[str]) -> list[dict]:
    """Each row of a copied block against the row that most of its texts come from."""
    homes: dict[int, Counter[int]] = {}
    for (at, _), home in found:
        homes.setdefault(at, Counter())[home] += 1
    pairs = []
    for at, votes in list(homes.items())[:5000]:
        home = votes.most_common(1)[0][0]
        scores = {name: round(fuzz.ratio(rows.text(at, name), rows.text(home, name)) / 100, 3) for name in names}
        mean = round(float(np.mean(list(scores.values()))), 3)
        pairs.append({"row": rows.name(at), "origin": rows.name(home), "similarity": mean, "columns": scores})
    return pairs


def _single(rows: Rows, single: Single) -> Finding:
    name, at, home, anchor = single.column, single.at, single.home, rows.frame.columns[0]
    cells, here, there = rows.frame[name], rows.name(at), rows.name(home)
    swap = single.kind == "swap"
    message = {
        "swap": f"{name}: {here} and {there} look swapped",
        "copy": f"{name}: {here} holds the text of {there}",
        "stray": f"{name}: {here} does not fit its row, and fits {there}",
    }[single.kind]
    return Finding(
        "warning",
        message,
        rows.cells([(at, name), (home, name)] if swap else [(at, name)]),
        rows.cells([(home, anchor), (at, anchor)] if swap else [(home, name if single.kind == "copy" else anchor)]),
        evidence={"kind": single.kind, "score": round(single.score, 1)},
        detail=f"“{excerpt(cells.iloc[at], 50)}” stands under “{excerpt(rows.frame[anchor].iloc[at], 50)}”",
        advice="Read both rows.",
        proposal=Proposal("set", False, [cells.iloc[home], cells.iloc[at]]) if swap else None,
        kind=single.kind,
    )
