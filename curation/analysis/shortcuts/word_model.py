"""Naive Bayes on the words of texts, cross-validated.

It is our own because scikit-learn is not in the core install, and importing it takes longer than these probes run.
"""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from curation.tables import TEXT
from curation.text.arrow import contiguous_array
from curation.text.normalise import words_only

# Both were chosen by judgement.
_FOLDS = 10
_CHARACTERS_READ = 400
_UNSPACED_CHARACTER = r"([\p{Han}\p{Hiragana}\p{Katakana}])"


def held_out_log_likelihoods(
    texts: list[str], classes: np.ndarray, groups: np.ndarray, min_share: float = 0
) -> np.ndarray:
    """For each text and class, the log-likelihood of the text's words, learnt from the other folds.

    `classes` and `groups` are numbers from 0. The texts of one group are in one fold. Words that are in less than
    `min_share` of the texts are left out.
    """
    text_ids, word_ids = _distinct_words(texts)
    is_common = np.bincount(word_ids)[word_ids] >= min_share * len(texts)
    text_ids, word_ids = text_ids[is_common], word_ids[is_common]
    class_count, word_count = int(classes.max()) + 1, int(word_ids.max(initial=0)) + 1
    folds = np.random.default_rng(0).permutation(int(groups.max()) + 1)[groups] % _FOLDS
    cells = classes[text_ids] * word_count + word_ids
    likelihoods = np.zeros((len(texts), class_count))
    for fold in range(_FOLDS):
        is_tested = folds[text_ids] == fold
        counts = np.bincount(cells[~is_tested], minlength=class_count * word_count).reshape(class_count, word_count)
        # Smoothing in proportion to each class's words makes a word that was never seen favour no class.
        totals = counts.sum(axis=1, keepdims=True) + 1
        log_shares = np.log(counts / totals + 1 / totals.mean())
        np.add.at(likelihoods, text_ids[is_tested], log_shares.T[word_ids[is_tested]])
    return likelihoods


def _distinct_words(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Two numbers for each word of each text: the text's and the word's. Chinese and Japanese go by character."""
    spaced = pd.Series(texts, dtype=TEXT).str[:_CHARACTERS_READ].str.replace(_UNSPACED_CHARACTER, r" \1 ", regex=True)
    words = pc.split_pattern(contiguous_array(words_only(spaced)), " ")
    word_ids = pc.dictionary_encode(pc.list_flatten(words)).indices.to_numpy().astype(np.int64)
    pairs = np.unique(pc.list_parent_indices(words).to_numpy() * (len(word_ids) + 1) + word_ids)
    return pairs // (len(word_ids) + 1), pairs % (len(word_ids) + 1)
