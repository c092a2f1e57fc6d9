"""Pairs of similar items as findings."""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.repeats import described
from curation.analysis.similarity.edited import places, similar_items
from curation.analysis.similarity.paraphrases import find_paraphrases
from curation.dataset import Dataset
from curation.findings import DROP_ROW, Finding, Note
from curation.models.encoder import Encoder
from curation.text.normalise import contrast

# The order in which splits are seen: a leaked item is at fault in the later one.
_ORDER = {"train": 0, "training": 0, "dev": 1, "val": 1, "valid": 1, "validation": 1}


def split_rank(name: str) -> int:
    return _ORDER.get(name, 2)


def near_findings(dataset: Dataset, encoder: Encoder | None, across: bool) -> Iterator[Finding | Note]:
    """The pairs within a split, or those across splits."""
    pairs = dataset.shared(similar_items, dataset).pairs.assign(kind="edited")
    paraphrases = dataset.shared(find_paraphrases, dataset, encoder)
    if isinstance(paraphrases, str):
        yield Note(paraphrases)
    elif len(paraphrases):
        pairs = (
            pd.concat([pairs, paraphrases.assign(kind="paraphrase")])
            if len(pairs)
            else paraphrases.assign(kind="paraphrase")
        )
    pairs = pairs[pairs["across"] == across]
    if pairs.empty:
        return
    sides = []
    for name in ("first", "later"):
        sheets, rows = places(pairs[name])
        shown = described(dataset, pd.DataFrame({"sheet": sheets, "row": rows}))
        sides.append((dataset.cells(sheets, rows), shown["text"].fillna("").tolist(), shown["name"].tolist()))
    for at, (score, kind) in enumerate(zip(pairs["score"], pairs["kind"], strict=True)):
        first, later = sorted(sides, key=lambda side: split_rank(side[2][at]))
        what = "a paraphrase of" if kind == "paraphrase" else "nearly the same as"
        yield Finding(
            "warning",
            f"An item of {later[2][at]} is {what} one of {first[2][at]}" if across else f"An item is {what} another",
            later[0][at : at + 1],
            first[0][at : at + 1],
            evidence={"kind": kind, "score": round(float(score), 3)},
            detail="“{}” and “{}”, {:.2f} alike".format(*contrast(later[1][at], first[1][at]), score),
            advice="Read both, and keep one if they ask the same.",
            proposal=DROP_ROW,
            kind="near",
        )
