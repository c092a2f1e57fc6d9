"""Two items differ by a few words, or are paraphrases, and have the same label and choices.

In effect one item counts twice in every score, and a search for exact repeats misses it. Items that differ by a few
words are found without a model. Paraphrases are found with sentence embeddings, so not under `--no-models`. A
finding's score is the similarity of the two items. Only the first 2,000 characters of an item are compared.

Some similar items are meant to be so, and are not reported: pairs that differ in their label, a number or a negation,
in the item's formula or picture, or only in the code beside their task; names of one or two words; sentences of a CoNLL
file or turns with up to four; programs of under 50 words that have no label; prompts without an answer of which one
goes on where the other ends; and items that were made from a template. Similar items in different splits are reported
by `split-leakage`. If over a quarter of a file's items resemble those of one other file, that is one finding. So are
more than ten near copies among the turns of dialogues.

Example: the same claim occurs again, with "has been" in place of "was".

Fix (needs a decision): keep the first row and drop the other.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from curation.analysis.judging.questions import on_near_copy
from curation.analysis.merged_findings import MAX_DOUBTFUL_FINDINGS, as_one_finding
from curation.analysis.repeats.equal_items import sheets_with_items
from curation.analysis.similarity.edited import MIN_SIMILARITY, find_edited_copies
from curation.analysis.similarity.findings import near_finding, near_pairs
from curation.analysis.similarity.items import formulas_and_media
from curation.analysis.similarity.paraphrases import MIN_COSINE, find_paraphrases
from curation.checks import Covered, Note, Resources, Result, option, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.findings import Finding
from curation.grouping import grouped

_MAX_SHARE_BY_CHANCE = 0.25  # of a file's rows; chosen by judgement


@dataclass(frozen=True)
class NearDuplicateOptions:
    min_similarity: float = option(
        MIN_SIMILARITY,
        "The share of their characters that two items must have in common, if they differ by a few words. Raise it "
        "to report fewer pairs. The default was chosen on the development sets.",
        minimum=MIN_SIMILARITY,
        maximum=1,
    )
    min_paraphrase_cosine: float = option(
        MIN_COSINE,
        "The cosine of their embeddings from which two items count as paraphrases. The default was chosen on the "
        "development sets, for the default encoder.",
        minimum=0.5,
        maximum=1,
    )


@rule(
    "near-duplicate",
    "group",
    category="repeats",
    needs=(needs.ITEMS,),
    options=NearDuplicateOptions,
    question_for_judge=on_near_copy,
)
def check(dataset: Dataset, resources: Resources, options: NearDuplicateOptions) -> Iterator[Result]:
    edited = dataset.shared(find_edited_copies, dataset)
    paraphrases = dataset.shared(find_paraphrases, dataset, resources.encoder, options.min_paraphrase_cosine)
    for sheet in sheets_with_items(dataset):
        if set(sheet.head.item_columns) <= set(formulas_and_media(sheet.head)):
            yield Note("items that are only a formula or a picture are compared exactly, by duplicate-row")
        elif not edited.is_templated[sheet.index]:
            yield Covered(sheet.file, sheet.head.item_columns)
    if paraphrases.why_not_sought:
        yield Note(paraphrases.why_not_sought)
    similar_enough = edited.pairs[edited.pairs["similarity"] >= options.min_similarity]
    findings = [
        near_finding(dataset, pair, f"An item is {pair.relation} another")
        for pair in near_pairs(dataset, similar_enough, paraphrases.pairs, across_splits=False)
        # Two sentences may be translated alike, and items that are alike in the original are reported there.
        if not dataset.by_file[pair.copy.cells.files[0]].spec.parallel
    ]
    by_kind = grouped((dataset.by_file[one.cells.files[0]].head.shape.has_one_row_a_turn, one) for one in findings)
    turns, others = by_kind.get(True, []), by_kind.get(False, [])
    if len(turns) > MAX_DOUBTFUL_FINDINGS:
        advice = "Read them in their dialogues. Accept the fix only if you use each turn by itself."
        turns = _merged(turns, "turns are nearly the same as other turns", advice)
    yield from turns
    yield from _with_derived_files_merged(dataset, others)


def _with_derived_files_merged(dataset: Dataset, findings: list[Finding]) -> Iterator[Finding]:
    by_files = grouped(((one.cells.files[0], one.related.files[0]), one) for one in findings)
    for (file, other), own in by_files.items():
        if file == other or len(own) <= max(MAX_DOUBTFUL_FINDINGS, _MAX_SHARE_BY_CHANCE * dataset.by_file[file].rows):
            yield from own
            continue
        advice = "If one file was made from the other, do not count them as independent."
        yield from _merged(own, f"items in {file} are nearly the same as items in {other}", advice)


def _merged(findings: list[Finding], what: str, advice: str) -> list[Finding]:
    """A second copy of one original stays a finding of its own, so that a baseline knows each row as before."""
    by_original = grouped(((one.related.files[0], one.related.rows[0]), one) for one in findings).values()
    merged = as_one_finding([copies[0] for copies in by_original], f"{len(by_original):,} {what}", advice)
    return [merged, *(finding for copies in by_original for finding in copies[1:])]
