"""A translation does not say what its source says.

It needs the multilingual encoder, and a language that the encoder knows. A pair is flagged when the two texts
are far apart, or when a number of the source is in the translation neither as digits nor as a word. Where a
transliterated source was evidently what got translated, each damaged word is looked for in the translation too,
and a logistic model weighs both. The reference's text is used as the source where there is one. A subtle change
of meaning in a fluent text is mostly missed; docs/accuracy.md has the figures.

Example: "Ecological agriculture is to be found by the country", where the source says "subsidised".
"""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from curation.analysis.translation.leftovers import copies, leftovers
from curation.analysis.translation.pairs import WORD, Pairs, translation_pairs
from curation.analysis.translation.truncation import truncations
from curation.checks import Covered, Note, Resources, Result, Use, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset, Skip
from curation.errors import CurateError
from curation.findings import Finding
from curation.models.encoder import Encoder
from curation.text.language import title
from curation.text.phrases import listing

FAR = 0.5
LIKELY = 0.8
# Intercept, distance and lost meaning of damaged words; `benchmarks.translation` fits and cross-validates them.
WEIGHTS = np.array([2.34, 1.79, 7.93])
_NUMBER = re.compile(r"\d+(?:[.,:' \xa0\u202f]\d{3}(?!\d))*(?:[.,:]\d+)?")
_OTHER_NUMBERS = ("5", "7", "9", "16", "23", "60")
_NAMES_THE_NUMBER = 0.1


def cosines(pairs: Pairs, encoder: Encoder) -> np.ndarray:
    vectors = encoder.encode(pairs.sources + pairs.translations)
    return (vectors[: len(pairs)] * vectors[len(pairs) :]).sum(axis=1)


def _closest(sought: list[list[str]], texts: list[str], encoder: Encoder) -> list[np.ndarray]:
    """For each word that is sought, its cosine with the closest word of its text."""
    words = [_words(text) if own else [] for own, text in zip(sought, texts, strict=True)]
    vocabulary = {word: at for at, word in enumerate(dict.fromkeys(word for own in sought + words for word in own))}
    vectors = encoder.encode(list(vocabulary))
    return [
        (vectors[[vocabulary[w] for w in own]] @ vectors[[vocabulary[w] for w in among]].T).max(axis=1)
        if among
        else np.zeros(len(own))
        for own, among in zip(sought, words, strict=True)
    ]


def _words(text: str) -> list[str]:
    return WORD.findall(text) + re.findall("[一二两三四五六七八九十百千半]+", text)


def features(pairs: Pairs, encoder: Encoder) -> np.ndarray:
    lost = [float((1 - own).sum()) for own in _closest(pairs.damaged, pairs.translations, encoder)]
    return np.column_stack([np.ones(len(pairs)), np.log(1.02 - cosines(pairs, encoder)), lost])


def _numbers(text: str) -> dict[str, str]:
    """Each number by its significant digits, which neither grouping nor "million" changes."""
    found = {}
    for number in _NUMBER.findall(text):
        digits = "".join(str(unicodedata.decimal(mark)) for mark in number if mark.isdecimal())
        found[digits.strip("0")] = number
    return found


def _unmatched(source: str, translation: str) -> list[str]:
    ours, theirs = _numbers(source), _numbers(translation)
    pieces = {piece.strip("0") for piece in re.findall(r"\d+", translation)} | theirs.keys()
    lost = []
    for digits, number in ours.items():
        hour = int(re.split(r"\D", number)[0][:4])
        clock = {str(hour + 12).strip("0"), str(hour - 12).strip("0")} if hour <= 24 else set()
        whole = {piece.strip("0") for piece in re.findall(r"\d+", number)} <= pieces
        # "A" and "once" stand for one, and fractions and ordinals are worded in too many ways.
        worded = digits == "1" or re.search(
            rf"(?<!\d){re.escape(number)}(/|st|nd|rd|th)|[/.]{re.escape(number)}", source
        )
        if not (worded or number[0] == "0" or digits in pieces or whole or clock & pieces):
            lost.append(number)
    return lost


def lost_numbers(pairs: Pairs, encoder: Encoder) -> dict[int, list[str]]:
    sought = [_unmatched(*pair) for pair in zip(pairs.written, pairs.translations, strict=True)]
    found = {}
    for at, numbers in enumerate(sought):
        if numbers and (words := _words(pairs.translations[at])):
            vectors = encoder.encode([*numbers, *_OTHER_NUMBERS, *words])
            cosines = vectors[: -len(words)] @ vectors[-len(words) :].T
            # Any short word is near any number; the number's own word is nearer to it than to others.
            margins = (cosines[: len(numbers)] - cosines[len(numbers) :].mean(axis=0)).max(axis=1)
            found[at] = [number for number, margin in zip(numbers, margins, strict=True) if margin < _NAMES_THE_NUMBER]
    return {at: numbers for at, numbers in found.items() if numbers}


def _suspects(dataset: Dataset, pairs: Pairs, encoder: Encoder) -> Iterator[Finding]:
    left = dataset.shared(leftovers, pairs)
    told = {
        *left,
        *np.flatnonzero(dataset.shared(copies, pairs)).tolist(),
        *dataset.shared(truncations, pairs, encoder)[0],
    }
    close, numbers = cosines(pairs, encoder), lost_numbers(pairs, encoder)
    likely = np.zeros(len(pairs))
    # Folded letters in the source say nothing of a translation made from the sound text.
    if sum(bool(pairs.damaged[at]) for at in left) >= max(2, 0.03 * len(pairs)):
        likely = 1 / (1 + np.exp(-features(pairs, encoder) @ WEIGHTS))
    for at in np.argsort(close, kind="stable").tolist():
        evidence = {"cosine": round(float(close[at]), 3)}
        if at in told:
            continue
        if close[at] < FAR:
            yield pairs.finding(
                at,
                f"far from its source, at a cosine of {close[at]:.2f}",
                evidence | {"score": round(1 - float(close[at]), 3)},
            )
        elif likely[at] > LIKELY:
            message = f"probably wrong about {listing(list(map(repr, pairs.damaged[at])), 3)}"
            yield pairs.finding(
                at, message, evidence | {"score": round(float(likely[at]), 3), "words": pairs.damaged[at]}
            )
        elif at in numbers:
            yield pairs.finding(
                at, f"the number {listing(numbers[at])} is not in the translation", evidence | {"numbers": numbers[at]}
            )


@rule(
    "mistranslation", category="translation", needs=(needs.TRANSLATIONS, needs.MODEL), required_for=(Use.TRANSLATIONS,)
)
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    every, encoder = dataset.shared(translation_pairs, dataset), resources.encoder
    assert encoder
    unknown = sorted({title(code) for pairs in every for code in pairs.languages if not encoder.knows(code)})
    known = [pairs for pairs in every if encoder.knows(*pairs.languages)]
    if not known:
        raise Skip(f"the model does not know {listing(unknown)}")
    if unknown:
        yield Note(f"the model does not know {listing(unknown)}")
    try:
        for pairs in known:
            yield Covered(pairs.targets.files[0], [pairs.targets.columns[0]])
            yield from _suspects(dataset, pairs, encoder)
    except CurateError as error:
        raise Skip(str(error)) from error
