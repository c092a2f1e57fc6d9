"""Pairs of items that are nearly the same, for `near-duplicate` and `split-leakage`. No step compares all pairs."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.analysis.repeats import facts, same_items, with_items
from curation.dataset import Dataset, Part
from curation.dataset.part import combined, hashed
from curation.tables import texts
from curation.text.edits import is_reworded, tokens
from curation.text.minhash import BANDS, signatures
from curation.text.normalise import words_only

ROW_BITS = 40
_NEIGHBOURS = 3
_PARTNERS = 2
# Sketch bits that must agree: unrelated texts agree on 32, and those with a sixth of their words replaced on 51.
_AGREEING = 42
_FAMILY = 5
_LONGEST = 2000


@dataclass(frozen=True)
class Similar:
    pairs: pd.DataFrame
    """`first` and `later` as row ids, their `score`, and whether they lie `across` splits."""
    templated: frozenset[int]
    """The sheets whose items are variants of each other by design."""


def row_ids(frame: pd.DataFrame) -> np.ndarray:
    return (frame["sheet"].to_numpy(np.int64) << ROW_BITS) | frame["row"].to_numpy(np.int64)


def places(ids: pd.Series | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values = np.asarray(ids, np.int64)
    return values >> ROW_BITS, values & ((1 << ROW_BITS) - 1)


def later_copies(dataset: Dataset) -> np.ndarray:
    """Exact repeats, which other rules report, and which would crowd out real neighbours here."""
    found = dataset.shared(same_items, dataset)
    return row_ids(found[found.duplicated(["hash", "group"])])


def comparable_rows(part: Part, copies: np.ndarray) -> pd.DataFrame:
    """Facts by row, with the choices as part of the scope: a question with other choices is another item."""
    own = facts(part).loc[part.items.index]
    choices = part.choice_hash
    if part.spec.inline_choices in part.frame:
        choices = hashed(
            pd.Series(["\x01".join(sorted(text for _, text in row or [])) for row in part.choices], dtype=object)
        )
    scope = combined([own["scope"].to_numpy(), pd.Series(choices, part.frame.index).loc[own.index].to_numpy()])
    # An item leaks between splits whatever its group.
    if not (part.spec.split or part.spec.with_role("split")):
        scope = combined([scope, own["group"].to_numpy()])
    own = own.assign(id=row_ids(own), scope=scope)
    return own[~np.isin(own["id"], copies)]


def item_words(part: Part, rows: np.ndarray | pd.Index) -> pd.DataFrame:
    """The item's texts as plain words, a tab between its columns."""
    longest = _LONGEST // len(part.item_columns)
    first, *others = (words_only(part.frame[name].loc[rows].str[:longest]).fillna("") for name in part.item_columns)
    for other in others:
        first = first + "\t" + other
    return facts(part).loc[rows, ["label", "split", "group"]].assign(text=first)


def _bands(copies: np.ndarray, part: Part) -> pd.DataFrame:
    own = comparable_rows(part, copies)
    bands, sketches = signatures(texts(item_words(part, own.index)["text"]))
    bands ^= own["scope"].to_numpy()[:, None]
    columns = {"hash": bands.ravel(), "id": own["id"].to_numpy().repeat(BANDS), "sketch": sketches.repeat(BANDS)}
    return pd.DataFrame(columns, copy=False)


def _best(pairs: pd.DataFrame) -> pd.DataFrame:
    pairs = pairs.drop_duplicates(["later", "first"]).sort_values(["later", "apart", "first"])
    return pairs.groupby("later").head(_PARTNERS)


def _neighbours(bands: pd.DataFrame) -> pd.DataFrame:
    """Within a bucket, each row meets only the next few in sketch order, however large the bucket is."""
    bands = bands[bands["hash"].duplicated(keep=False)]
    order = np.lexsort([bands[name].to_numpy() for name in ("id", "sketch", "hash")])
    hashes, ids, sketches = (bands[name].to_numpy()[order] for name in ("hash", "id", "sketch"))
    pieces = []
    for step in range(1, _NEIGHBOURS + 1):
        apart = np.bitwise_count(sketches[step:] ^ sketches[:-step])
        close = (hashes[step:] == hashes[:-step]) & (apart <= 64 - _AGREEING)
        one, other = ids[step:][close], ids[:-step][close]
        pieces.append(
            pd.DataFrame({"first": np.minimum(one, other), "later": np.maximum(one, other), "apart": apart[close]})
        )
    return _best(pd.concat(pieces))


def _family_sizes(pairs: pd.DataFrame, links: np.ndarray) -> np.ndarray:
    """For each pair, the larger of its rows' clusters under these links."""
    if links.sum() < _FAMILY:
        return np.ones(len(pairs), int)  # too few for a family, and the import is slow
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    codes, ids = pd.factorize(np.concatenate([pairs["first"], pairs["later"]]))
    one, other = codes[: len(pairs)], codes[len(pairs) :]
    graph = sparse.coo_array((np.ones(links.sum(), bool), (one[links], other[links])), shape=(len(ids), len(ids)))
    family = connected_components(graph, directed=False)[1]
    sizes = np.bincount(family)[family]
    return np.maximum(sizes[one], sizes[other])


def _looked_up(dataset: Dataset, ids: np.ndarray) -> pd.DataFrame:
    sheets, rows = places(np.unique(ids))
    pieces = [dataset.sheets[at].gather(item_words, rows[sheets == at]) for at in np.unique(sheets).tolist()]
    return pd.concat(pieces).set_axis(np.unique(ids))


def _rows_by_sheet(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    sheets = places(np.union1d(pairs["first"], pairs["later"]))[0]
    return np.bincount(sheets, minlength=len(dataset.sheets))


def similar_items(dataset: Dataset) -> Similar:
    none = pd.DataFrame({"first": [], "later": [], "score": [], "across": []}).astype({"across": bool})
    pairs = _best(dataset.shuffle(with_items(dataset), partial(_bands, later_copies(dataset)), _neighbours))
    if pairs.empty:
        return Similar(none, frozenset())
    sizes = np.array([max(1, sheet.rows) for sheet in dataset.sheets])
    crowded = _family_sizes(pairs, pairs["apart"].to_numpy() <= 16) >= 4 * _FAMILY
    templated = _rows_by_sheet(dataset, pairs[crowded]) > sizes / 2
    pairs = pairs[~crowded & ~templated[places(pairs["later"])[0]]]
    if pairs.empty:
        return Similar(none, frozenset(np.flatnonzero(templated).tolist()))
    rows = _looked_up(dataset, np.concatenate([pairs["first"], pairs["later"]]))
    first, later = rows.loc[pairs["first"]], rows.loc[pairs["later"]]
    ours, theirs = texts(first["text"]), texts(later["text"])
    labels = first["label"].to_numpy(), later["label"].to_numpy()
    pairs = pairs.assign(
        score=process.cpdist(ours, theirs, scorer=fuzz.ratio, workers=-1) / 100,
        across=first["split"].to_numpy() != later["split"].to_numpy(),
        contrast=(labels[0] != labels[1]) & (labels[0] != 0) & (labels[1] != 0),
        at=np.arange(len(pairs)),
        together=first["group"].to_numpy() == later["group"].to_numpy(),
    ).query("score >= 0.75 and (across or together)")
    # Where many neighbours have other labels, the ones that happen to share a label are variants too.
    alike, contrasts = (_rows_by_sheet(dataset, own[~own["across"]]) for own in (pairs, pairs[pairs["contrast"]]))
    templated |= (contrasts >= np.maximum(10, 0.15 * sizes)) | (alike >= np.maximum(60, 0.6 * sizes))
    alone = _family_sizes(pairs, np.ones(len(pairs), bool)) <= _FAMILY if len(pairs) else np.zeros(0, bool)
    pairs = pairs[alone & ~pairs["contrast"] & ~templated[places(pairs["later"])[0]]]
    # The same answer out of many possible ones is itself a sign of the same item.
    fewest = [8 if sheet.head.labels.nunique() > 20 else 18 for sheet in dataset.sheets]
    # Items with the same words that are not repeats differ in a sign or an operator, which is their point.
    reworded = [
        all(
            is_reworded(tokens(one), tokens(other), fewest[sheet])
            for one, other in zip(ours[at].split("\t"), theirs[at].split("\t"), strict=True)
        )
        and ours[at] != theirs[at]
        for at, sheet in zip(pairs["at"], places(pairs["later"])[0], strict=True)
    ]
    pairs = pairs[np.array(reworded, bool)].sort_values(["later", "score"], ascending=[True, False])
    pairs = pairs.drop_duplicates(["later", "across"])[list(none)]
    return Similar(pairs, frozenset(np.flatnonzero(templated).tolist()))
