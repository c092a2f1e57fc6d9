"""Test items or their passages also occur in another split, or in a training corpus.

A model that was trained on an item can recall the answer, so its score comes out too high. Splits are known from file
names or from a split column. An item that is in the training split word for word is an error. A near copy, a shared
passage, and an item that two other splits share are warnings.

`--against CORPUS` also looks for the items in tables or text files of any size. It finds them inside longer
documents, whatever their case, spacing and punctuation. An item that is there word for word is an error, and a
slightly changed one is a warning. Findings on near copies have the similarity as their score.

Example: `curate validate mgsm/ --against gsm8k/` shows that MGSM's English file is GSM8K's first 250 test rows.

Fix (unsafe): drop the test row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from curation.analysis.contamination import corpus_hits, held_out_texts
from curation.analysis.repeats import MatchingRows, matching_rows, quoted_item, sheets_with_items
from curation.analysis.similarity.edited import MIN_SIMILARITY, find_edited_copies
from curation.analysis.similarity.findings import near_finding, near_pairs
from curation.analysis.similarity.paraphrases import MIN_COSINE, find_paraphrases
from curation.analysis.splits import TRAINING, has_splits, leaked_items, leaked_passages, split_stage
from curation.checks import USES_OF_CELLS, Covered, Need, Note, Resources, Result, Use, option, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.findings import DROP_ROW, Cells, Finding
from curation.hints import Hinted
from curation.models.encoder import Encoder
from curation.wording import listing

_SPLITS_OR_CORPUS = Need(
    Hinted("there are no splits, and no corpus was given", "against"),
    lambda dataset, resources: has_splits(dataset) or resources.corpora,
)


@dataclass(frozen=True)
class SplitLeakageOptions:
    min_similarity: float = option(
        MIN_SIMILARITY,
        "The share of their characters that items of two splits must have in common, if they differ by a few words. "
        "Raise it to report fewer pairs. The default was chosen on the development sets.",
        minimum=MIN_SIMILARITY,
        maximum=1,
    )


@rule(
    "split-leakage",
    "group",
    category="repeats",
    needs=(needs.ITEMS, _SPLITS_OR_CORPUS),
    uses=(*USES_OF_CELLS, Use.UNSEEN_ITEMS),
    required_for=(Use.UNSEEN_ITEMS,),
    options=SplitLeakageOptions,
)
def check(dataset: Dataset, resources: Resources, options: SplitLeakageOptions) -> Iterator[Result]:
    if has_splits(dataset):
        yield from _exact_leaks(dataset)
        yield from _near_leaks(dataset, resources.encoder, options.min_similarity)
    if resources.corpora:
        yield from _corpus_leaks(dataset, resources.corpora)


def _exact_leaks(dataset: Dataset) -> Iterator[Result]:
    for sheet in sheets_with_items(dataset):
        # A language version of another table is compared with no other file.
        if not sheet.spec.parallel or sheet.spec.with_role("split"):
            yield Covered(sheet.file, sheet.head.item_columns)
    items = leaked_items(dataset)
    for rows in matching_rows(dataset, items, ["hash"]):
        yield _split_finding(rows, is_passage=False)
    for column, passages in leaked_passages(dataset, items):
        for rows in matching_rows(dataset, passages, ["hash"], column):
            yield _split_finding(rows, is_passage=True)


def _near_leaks(dataset: Dataset, encoder: Encoder | None, min_similarity: float) -> Iterator[Result]:
    edited = dataset.shared(find_edited_copies, dataset).pairs
    paraphrases = dataset.shared(find_paraphrases, dataset, encoder, MIN_COSINE)
    if paraphrases.why_not_sought:
        yield Note(paraphrases.why_not_sought)
    similar_enough = edited[edited["similarity"] >= min_similarity]
    for pair in near_pairs(dataset, similar_enough, paraphrases.pairs, across_splits=True):
        yield near_finding(pair, f"An item in {pair.copy.split} is {pair.relation} one in {pair.original.split}")


def _corpus_leaks(dataset: Dataset, corpora: Sequence[str]) -> Iterator[Result]:
    sought = held_out_texts(dataset)
    for sheet, columns in sought.groupby("sheet")["column"]:
        yield Covered(dataset.sheets[sheet].file, columns.unique().tolist())
    for path, hits in corpus_hits(dataset, sought, corpora):
        for (_, is_exact), table_hits in hits.groupby(["sheet", hits["similarity"] == 1]):
            yield _corpus_finding(dataset, path, table_hits, is_exact)


def _split_finding(rows: MatchingRows, is_passage: bool) -> Finding:
    splits = list(dict.fromkeys(rows.splits))
    earliest = min(splits, key=split_stage)
    later_splits = listing([split for split in splits if split != earliest])
    is_leaked = np.array([split != earliest for split in rows.splits])
    return Finding(
        "error" if split_stage(earliest) == TRAINING and not is_passage else "warning",
        f"{'A passage' if is_passage else 'An item'} in {later_splits} is also in {earliest}",
        rows.cells[is_leaked],
        rows.cells[~is_leaked],
        evidence={"kind": "passage" if is_passage else "exact", "splits": splits},
        detail=quoted_item(rows.texts[0]),
        advice="Keep it in one split only.",
        proposal=DROP_ROW,
    )


def _corpus_finding(dataset: Dataset, path: Path, hits: pd.DataFrame, is_exact: bool) -> Finding:
    """`hits` are rows of `corpus_hits` from one table, and are all exact or all slightly changed."""
    sheet, items = dataset.sheets[hits["sheet"].iloc[0]], hits["row"].nunique()
    how = "word for word" if is_exact else "slightly changed"
    return Finding(
        "error" if is_exact else "warning",
        f"The corpus file {path.name} holds {items:,} of the {sheet.rows:,} items in {sheet.file}, {how}",
        dataset.cells(hits["sheet"], hits["row"], hits["column"]),
        Cells.at(str(path), hits["record"]),
        evidence={"kind": "corpus", "corpus": str(path), "scores": hits["similarity"].round(3).tolist()},
        detail=quoted_item(hits["text"].iloc[0]),
        advice="Leave these items out when you score a model that was trained on this corpus.",
        proposal=DROP_ROW,
        kind="corpus",
        score=None if is_exact else round(float(hits["similarity"].mean()), 3),
    )
