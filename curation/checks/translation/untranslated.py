"""A translation is still in the source language, wholly or in part.

Three signs count, none of which needs a model: the text is a copy of its source; a run of the source's words
stands in it unchanged; or, where the translation is English, a word that no English dictionary has resembles a
word of the source. Names are left alone. A file or column that is mostly copies is one error.

Example: "The number of its Hoerfunk programs is to be reduced."
"""

from collections.abc import Iterator

import numpy as np

from curation.analysis.translation.leftovers import copies, leftovers
from curation.analysis.translation.pairs import translation_pairs
from curation.checks import Covered, Note, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.findings import Finding
from curation.text.language import title
from curation.text.phrases import listing


@rule("untranslated", category="translation", needs=(needs.TRANSLATIONS,))
def check(dataset: Dataset) -> Iterator[Result]:
    every = dataset.shared(translation_pairs, dataset)
    if others := sorted(
        {title(pairs.languages[1]) or "this language" for pairs in every if pairs.languages[1] != "en"}
    ):
        yield Note(f"single words are judged in English alone, so in {listing(others, 3)} only phrases are")
    for pairs in every:
        yield Covered(pairs.targets.files[0], [pairs.targets.columns[0]])
        copied = dataset.shared(copies, pairs)
        if copied.mean() > 0.5 and len(pairs) > 1:
            yield Finding(
                "error",
                f"{pairs.title}: {copied.sum():,} of {len(pairs):,} texts are copies of their source",
                pairs.targets[copied],
                pairs.origins[copied],
                evidence={"kind": "copy", "languages": list(pairs.languages)},
                advice="Replace it with the real translation.",
                kind="copy",
            )
        else:
            yield from (
                pairs.finding(at, "a copy of its source", {"kind": "copy"}, "copy")
                for at in np.flatnonzero(copied).tolist()
            )
        for at, words in dataset.shared(leftovers, pairs).items():
            if not copied[at]:
                message = (
                    f"{listing(list(map(repr, words)), 3)} left in {title(pairs.languages[0]) or 'the source language'}"
                )
                yield pairs.finding(at, message, {"kind": "words", "words": words})
