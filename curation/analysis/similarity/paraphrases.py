"""Items that say the same in other words, found with sentence embeddings."""

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from curation.analysis.repeats import with_items
from curation.analysis.similarity.edited import comparable_rows, item_words, later_copies, similar_items
from curation.dataset import Dataset, Part, Skip
from curation.errors import CurateError
from curation.models.encoder import Encoder
from curation.tables import texts
from curation.text.edits import changes_meaning, is_negated, numbers, tokens

_COSINE = 0.95
# The encoder reads 128 tokens, so longer items would be judged by their beginnings.
_LONGEST = 450
_TEMPLATE_WORDS = 15
_MOST = 50_000


def _candidates(copies: np.ndarray, part: Part) -> pd.DataFrame:
    own = comparable_rows(part, copies)
    first, *others = (part.frame[name].loc[own.index].fillna("") for name in part.item_columns)
    for other in others:
        first = first + " " + other
    own = own.assign(shown=first, words=item_words(part, own.index)["text"])
    return own[own["shown"].str.len().between(20, _LONGEST)]


def find_paraphrases(dataset: Dataset, encoder: Encoder | None) -> pd.DataFrame | str:
    """Pairs like those of `similar_items`, or why they could not be looked for."""
    if encoder is None:
        return "paraphrases need a model (--no-models)"
    similar = dataset.shared(similar_items, dataset)
    sheets = [sheet for sheet in with_items(dataset) if sheet.index not in similar.templated]
    if sum(sheet.rows for sheet in sheets) > _MOST:
        return f"paraphrases are sought among at most {_MOST:,} items"
    found = []
    try:
        if sheets:
            rows = pd.concat([_candidates(later_copies(dataset), sheet.whole) for sheet in sheets], ignore_index=True)
            found = _close_pairs(encoder, rows)
    except (CurateError, Skip) as error:
        return f"paraphrases were not sought: {error}"
    pairs = pd.DataFrame(found, columns=list(similar.pairs)).astype({"across": bool})
    return pairs[~pairs["later"].isin(similar.pairs["later"])]


def _close_pairs(encoder: Encoder, rows: pd.DataFrame) -> list[tuple]:
    words = [tokens(text) for text in texts(rows["words"])]
    # Embeddings hardly notice a number or a "not", so these must agree, and most items then need no embedding.
    rows["gist"] = [f"{numbers(own)}{is_negated(own)}" for own in words]
    rows = rows[rows.duplicated(["scope", "gist"], keep=False)]
    if not (rows["label"] == 0).any():
        rows = rows[rows.duplicated(["scope", "gist", "label"], keep=False)]
    vectors = encoder.encode(texts(rows["shown"]))
    ids, labels, splits, groups = (rows[name].to_numpy() for name in ("id", "label", "split", "group"))
    found = []
    for members in rows.groupby(["scope", "gist"], sort=False).indices.values():
        for start in range(0, len(members), 1000):
            block = members[start : start + 1000]
            earlier = members[: start + 1000]
            cosines = np.where(block[:, None] > earlier, vectors[block] @ vectors[earlier].T, 0)
            for at in np.flatnonzero(cosines.max(axis=1) >= _COSINE):
                later, first = block[at], earlier[cosines[at].argmax()]
                agree = labels[first] == labels[later] or 0 in (labels[first], labels[later])
                agree = agree and (groups[first] == groups[later] or splits[first] != splits[later])
                crowd = (cosines[at] >= _COSINE).sum()
                if agree and crowd < 4 and _is_paraphrase(words[rows.index[first]], words[rows.index[later]]):
                    found.append((ids[first], ids[later], float(cosines[at].max()), splits[first] != splits[later]))
    return found


def _is_paraphrase(one: list[str], other: list[str]) -> bool:
    """Not a small edit, on which `is_reworded` has ruled, nor the same words reordered, nor a shared template."""
    shared = max((block.size for block in Levenshtein.editops(one, other).as_matching_blocks()), default=0)
    reworded = Levenshtein.distance(one, other) > 2 and sorted(one) != sorted(other)
    return reworded and shared < _TEMPLATE_WORDS and not changes_meaning(one, other)
