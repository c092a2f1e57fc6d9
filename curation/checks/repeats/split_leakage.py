"""Test items or their passages occur in another split, or in a training corpus.

A model that has seen an item is not tested by it. Splits are known from file names or a split column. An item
that is in the training split word for word is an error; near copies, shared passages and overlap between
other splits are warnings. `--against CORPUS` streams tables or text files of any size, and finds items inside
longer documents, whatever their case, spacing and punctuation.

Example: `curate validate mgsm/ --against gsm8k/` shows that MGSM's English file is GSM8K's first 250 test rows.

Fix (unsafe): set the test row aside.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from curation import progress
from curation.analysis.repeats import facts, groups, item_excerpt, same_items, with_items
from curation.analysis.similarity.findings import near_findings, split_rank
from curation.checks import USES_OF_CELLS, Need, Resources, Result, Use, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset, Part
from curation.dataset.engine import stacked
from curation.dataset.part import combined
from curation.findings import DROP_ROW, Cells, Finding
from curation.hints import Hinted
from curation.tables import texts
from curation.tables.corpus import batches, corpus_files
from curation.text.containment import Finder
from curation.text.phrases import count, listing

_PASSAGE_LENGTH = 150


def _has_splits(dataset: Dataset) -> bool:
    sheets = with_items(dataset)
    return len({sheet.spec.split for sheet in sheets}) > 1 or any(sheet.spec.with_role("split") for sheet in sheets)


_SPLITS_OR_CORPUS = Need(
    Hinted("there are no splits, and no corpus was given", "against"),
    lambda dataset, resources: _has_splits(dataset) or resources.corpora,
)


@rule(
    "split-leakage",
    "group",
    category="repeats",
    needs=(needs.ITEMS, _SPLITS_OR_CORPUS),
    uses=(*USES_OF_CELLS, Use.UNSEEN_ITEMS),
    required_for=(Use.UNSEEN_ITEMS,),
)
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    split = _has_splits(dataset)
    if split:
        found = _in_several_splits(dataset.shared(same_items, dataset))
        yield from _leaks(dataset, found, None)
        yield from _shared_passages(dataset, found)
        yield from near_findings(dataset, resources.encoder, across=True)
    if resources.corpora:
        yield from _in_corpora(dataset, resources.corpora, split)


def _in_several_splits(found: pd.DataFrame) -> pd.DataFrame:
    return found[found.groupby("hash")["split"].transform("nunique") > 1]


def _leaks(dataset: Dataset, found: pd.DataFrame, column: str | None) -> Iterator[Finding]:
    for cells, rows in groups(dataset, found, ["hash"], column):
        origin = min(rows["name"], key=split_rank)
        leaked = np.array([name != origin for name in rows["name"]])
        later = listing(list(dict.fromkeys(name for name in rows["name"] if name != origin)))
        yield Finding(
            "error" if split_rank(origin) == 0 and not column else "warning",
            f"{'A passage' if column else 'An item'} of {later} is also in {origin}",
            cells[leaked],
            cells[~leaked],
            evidence={"kind": "passage" if column else "exact", "splits": list(dict.fromkeys(rows["name"]))},
            detail=item_excerpt(rows["text"][0]),
            advice="Keep it in one split only.",
            proposal=DROP_ROW,
        )


def _passages(column: str, part: Part) -> pd.DataFrame:
    own = facts(part)
    own = own.assign(hash=combined([part.folded_hash(column), own["scope"].to_numpy()]))
    return own[(part.frame[column].str.len() >= _PASSAGE_LENGTH / 2).fillna(False)].drop(columns="scope")


def _shared_passages(dataset: Dataset, leaked: pd.DataFrame) -> Iterator[Finding]:
    sheets = [sheet for sheet in with_items(dataset) if len(sheet.head.item_columns) > 1]
    for column in dict.fromkeys(name for sheet in sheets for name in sheet.head.item_columns):
        holders = [sheet for sheet in sheets if column in sheet.head.item_columns]
        cells = holders[0].head.filled(column)
        # An instruction that every item repeats is no passage.
        if len(cells) and cells.str.len().median() >= _PASSAGE_LENGTH and (cells.nunique() > 1 or len(cells) < 20):
            found = dataset.shuffle(holders, partial(_passages, column), _in_several_splits)
            whole = pd.MultiIndex.from_frame(found[["sheet", "row"]]).isin(
                pd.MultiIndex.from_frame(leaked[["sheet", "row"]])
            )
            found = found[~pd.Series(whole, found.index).groupby(found["hash"]).transform("all")]
            yield from _leaks(dataset, found.sort_values(["sheet", "row"], ignore_index=True), column)


def _sought(held_out_only: bool, part: Part) -> pd.DataFrame:
    """Each text of each item that is not for training."""
    wanted = part.splits.map(split_rank) > 0 if held_out_only else pd.Series(True, part.frame.index)
    pieces = []
    for name in part.item_columns:
        cells = part.frame[name][wanted.astype(bool) & ~part.blank(name)].str[:1500]
        pieces.append(pd.DataFrame({"sheet": part.sheet, "row": cells.index, "column": name, "text": cells.array}))
    return stacked(pieces)


def _in_corpora(dataset: Dataset, corpora: tuple[str, ...], split: bool) -> Iterator[Finding]:
    sought = stacked([sheet.scan(partial(_sought, split)) for sheet in with_items(dataset)])
    own = {sheet.sample.path.resolve() for sheet in dataset.sheets if sheet.sample.path}
    finder = Finder(texts(sought["text"]))
    for path in (path for corpus in corpora for path in corpus_files(corpus) if path.resolve() not in own):
        hits = []
        for at, batch in enumerate(batches(path), 1):
            hits += [(hit.known, batch[hit.text][0], hit.score) for hit in finder.search([text for _, text in batch])]
            if at % 100 == 0:
                progress.note(f"{path}: searched up to record {batch[-1][0]:,}")
        found = pd.DataFrame(sorted(hits), columns=["known", "record", "score"]).join(sought, on="known")
        for (sheet, exact), rows in found.groupby(["sheet", found["score"] == 1]):
            yield Finding(
                "error" if exact else "warning",
                f"{count(rows['row'].nunique(), 'item')} of {dataset.sheets[sheet].rows:,} found in {path.name}, "
                + ("word for word" if exact else "slightly changed"),
                dataset.cells(rows["sheet"], rows["row"], rows["column"]),
                Cells.at(str(path), rows["record"]),
                evidence={"kind": "corpus", "corpus": str(path), "scores": rows["score"].round(3).tolist()},
                detail=item_excerpt(rows["text"].iloc[0]),
                advice="Do not score a model that was trained on this corpus with these items.",
                proposal=DROP_ROW,
                kind="corpus",
            )
