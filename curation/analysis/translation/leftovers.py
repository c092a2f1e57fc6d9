"""Find translations that are copies of their source, or keep some of its words."""

import re

import numpy as np
from rapidfuzz import fuzz, process

from curation.analysis.translation.pairs import WORD, Pairs
from curation.text.language import is_english
from curation.text.normalise import spelled_out

_RUN = 4
# Links, code, formulas and quotations are carried over on purpose.
_VERBATIM = re.compile(r"https?://\S+|\S+@\S+|`[^`]*`|\$[^$]*\$|<[^>]*>|\"[^\"]*\"|[„“«][^“”»]*[“”»]")


def copies(pairs: Pairs) -> np.ndarray:
    close = process.cpdist(pairs.written, pairs.translations, scorer=fuzz.ratio, score_cutoff=92, workers=-1) > 0
    for at in np.flatnonzero(close):
        words = WORD.findall(_VERBATIM.sub("", pairs.written[at]))
        close[at] = sum(word.islower() for word in words) >= 2 or any(
            len(w) > 8 and w.lower() == w.upper() for w in words
        )
    return close


def leftovers(pairs: Pairs) -> dict[int, list[str]]:
    """For each translation that has any, the words left in the source language."""
    found = {}
    for at, (source, translation) in enumerate(zip(pairs.written, pairs.translations, strict=True)):
        ours, theirs = WORD.findall(_VERBATIM.sub(" ", translation)), WORD.findall(source)
        words = _run(ours, theirs)
        if not words and pairs.languages[1] == "en":
            words = [
                word
                for word in ours
                if len(word) > 3 and not is_english(word) and _is_left(word, pairs.sources[at], pairs.damaged[at])
            ]
        if words:
            found[at] = words
    return found


def _run(translation: list[str], source: list[str]) -> list[str]:
    if len(set(translation).intersection(source)) < _RUN:
        return []
    known = {tuple(source[at : at + _RUN]) for at in range(len(source))}
    for at in range(len(translation) - _RUN + 1):
        run = translation[at : at + _RUN]
        if tuple(run) in known and sum(word.islower() for word in run) >= 2:
            return [" ".join(run)]
    return []


def _is_left(word: str, source: str, damaged: list[str]) -> bool:
    lowered = spelled_out(word).lower()
    candidates = [own for own in WORD.findall(source) if len(own) > 3]
    best = process.extractOne(
        lowered, candidates, scorer=fuzz.WRatio, processor=lambda own: spelled_out(own).lower(), score_cutoff=66
    )
    if not best:
        return False
    # A capitalised word that came over intact is a name, unless its folded letters stopped the translator.
    intact = best[0][0].isupper() and (best[1] >= 92 or (word[0].isupper() and best[1] >= 80))
    return not intact or any(fuzz.partial_ratio(lowered, spelled_out(own).lower()) >= 90 for own in damaged)
