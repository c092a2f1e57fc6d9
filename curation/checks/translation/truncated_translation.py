"""A translation covers only part of its source.

Its length is compared with what is usual for this pair of languages in this table. A fragment is flagged on
length alone, and so is a short one that stops in mid-sentence. With a model, a translation that is only somewhat
short is flagged if it is closer to the source with a clause removed than to the whole.

Example: "Due to 8 p.m." for a sentence on shop opening hours.
"""

from collections.abc import Iterator

from curation.analysis.translation.pairs import translation_pairs
from curation.analysis.translation.truncation import truncations
from curation.checks import Covered, Note, Resources, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset


@rule("truncated-translation", category="translation", needs=(needs.TRANSLATIONS,))
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    for pairs in dataset.shared(translation_pairs, dataset):
        yield Covered(pairs.targets.files[0], [pairs.targets.columns[0]])
        found, left_out = dataset.shared(truncations, pairs, resources.encoder)
        if left_out:
            yield Note(left_out)
        for at, evidence in sorted(found.items(), key=lambda entry: entry[1]["length_ratio"]):
            what = "loses a clause" if "score" in evidence else "is cut short"
            yield pairs.finding(
                at, f"the translation {what}, at {evidence['length_ratio']:.0%} of the usual length", evidence
            )
