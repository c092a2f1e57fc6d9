"""Two items differ by a few words, or are paraphrases, and have the same label and choices.

They weigh twice, and exact matching misses them. MinHash (rensa) proposes pairs and rapidfuzz confirms them;
with models on, sentence embeddings add paraphrases. Left alone are minimal pairs (another label, number or
negation) and templated tables, whose items look alike by design.

Example: the same claim with "has been" in place of "was".

Fix (unsafe): keep the first and set the other aside.
"""

from collections.abc import Iterator

from curation.analysis.similarity.findings import near_findings
from curation.checks import Resources, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset


@rule("near-duplicate", "group", category="repeats", needs=(needs.ITEMS,))
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    yield from near_findings(dataset, resources.encoder, across=False)
