"""Propose pairs of items that may be nearly the same, without comparing all pairs.

1. MinHash gives each item 32 *band* hashes. Similar items very likely agree in one, and so meet in its *bucket*.
2. It also gives each item a *sketch* of 64 bits. The more similar two items are, the fewer of these bits differ.
3. A bucket is sorted by sketch, and each item is paired with only the next few. So the work stays linear even if a
   template puts all items into one bucket.
"""

from functools import partial

import numpy as np
import pandas as pd

from curation.analysis.repeats.equal_items import sheets_with_items
from curation.analysis.similarity.items import comparable_rows, exact_repeat_ids, item_words
from curation.dataset import Dataset, Part
from curation.dataset.engine import repeated
from curation.tables import texts
from curation.text.minhash import BANDS, signatures

# All three were chosen by judgement.
_NEIGHBOURS_IN_BUCKET = 3
_CANDIDATES_PER_ITEM = 2
# The sketches of unrelated texts differ in about 32 bits. With a sixth of the words replaced, they differ in about 13.
_MAX_DIFFERING_BITS = 22


def candidate_pairs(dataset: Dataset) -> pd.DataFrame:
    """Columns: the row ids `first` and `later`, and the number of `differing_bits` in their sketches."""
    pairs = dataset.shuffle(sheets_with_items(dataset), partial(_bands, exact_repeat_ids(dataset)), _pairs_in_buckets)
    return _closest_pairs(pairs).reset_index(drop=True)


def _bands(left_out_ids: np.ndarray, part: Part) -> dict[str, np.ndarray]:
    """One line for each item and band: the band's `hash`, and the item's `id` and `sketch`."""
    rows = comparable_rows(part, left_out_ids)
    bands, sketches = np.hsplit(part.each_row(_signatures)[rows["position"]], [BANDS])
    bands = bands ^ rows["scope"][:, None]  # so that items of different scopes share no bucket
    return {"hash": bands.ravel(), "id": rows["id"].repeat(BANDS), "sketch": sketches.repeat(BANDS)}


def _signatures(part: Part) -> np.ndarray:
    """For each row, the hashes of its bands and then its sketch. They are 0 in a row that shows no item."""
    is_shown, _ = part.item_hashes
    rows = np.zeros((len(part.frame), BANDS + 1), np.uint64)
    rows[is_shown] = np.column_stack(signatures(texts(item_words(part, part.frame.index[is_shown]))))
    return rows


def _pairs_in_buckets(bands: pd.DataFrame) -> pd.DataFrame:
    bands = repeated(bands)
    order = np.lexsort([bands[name].to_numpy() for name in ("id", "sketch", "hash")])  # the last key sorts first
    buckets, ids, sketches = (bands[name].to_numpy()[order] for name in ("hash", "id", "sketch"))
    pieces = []
    for step in range(1, _NEIGHBOURS_IN_BUCKET + 1):
        differing_bits = np.bitwise_count(sketches[step:] ^ sketches[:-step])
        is_close = (buckets[step:] == buckets[:-step]) & (differing_bits <= _MAX_DIFFERING_BITS)
        one, other = ids[step:][is_close], ids[:-step][is_close]
        pairs = {"first": np.minimum(one, other), "later": np.maximum(one, other)}
        pieces.append(pd.DataFrame(pairs | {"differing_bits": differing_bits[is_close]}))
    return _closest_pairs(pd.concat(pieces))


def _closest_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Keep for each later item the few earlier ones whose sketches are closest to its own."""
    pairs = pairs.drop_duplicates(["later", "first"]).sort_values(["later", "differing_bits", "first"])
    return pairs.groupby("later").head(_CANDIDATES_PER_ITEM)
