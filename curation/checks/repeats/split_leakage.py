"""Test items or their passages also occur in another split, or in a training corpus.

A model that was trained on an item can recall the answer, so its score comes out too high. Splits are known from the
names of files and folders, or from a split column. An item that is in two splits word for word is an error. It is a
warning if the rows differ in a column that might be input, or if a file's name does not say that it is held out:
`extra.csv` may be more training data. So is a question to be classified that recurs as a statement, a short question
that has other answers in files named for other subjects, and a short sentence in a CoNLL file, which may recur by
chance. Short turns of dialogues are only info, unless four, or a whole dialogue, recur in their order. More than ten
very short items among long ones, such as headings, are one error. Near copies are warnings, and so are shared passages
and dialogues, which are one finding a column. Questions that recur with their right answer among other choices are one
warning.

Where it is a guess which of two line-aligned files a model is shown, the other may be input too. So may the translation
of a short phrase, if the names do not say which language is the source.

Folds, such as `train0.csv` and `test0.csv` beside `train1.csv` and `test1.csv`, are each checked by themselves.
If such numbered files share few items, they may be samples, and a leak from one number into another is a warning.

`--against CORPUS` also looks for the items in tables or text files of any size. It finds them inside longer
documents, whatever their case, spacing and punctuation. An item that is there word for word is an error, and a
slightly changed one is a warning. Findings on near copies have the similarity as their score. Items whose
formulas or pictures differ are no near copies.

Example: `curate validate mgsm/ --against gsm8k/` shows that MGSM's English file is GSM8K's first 250 test rows.

Fix (needs a decision): drop the test row.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd

from curation.analysis.judging.questions import on_near_copy
from curation.analysis.merged_findings import (
    MAX_DOUBTFUL_FINDINGS,
    as_one_finding,
    info_on_stock_turns,
    with_doubtful_merged,
    with_fragments_merged,
)
from curation.analysis.repeats.contamination import corpus_hits, held_out_texts
from curation.analysis.repeats.copied_dialogues import turns_leaked_in_order
from curation.analysis.repeats.equal_items import NO_LABEL, item_count, sheets_with_items
from curation.analysis.repeats.file_relations import are_splits_of_one_task
from curation.analysis.repeats.folds import may_be_different_samples
from curation.analysis.repeats.joined_splits import differ_only_in_split
from curation.analysis.repeats.matching_rows import MatchingRows, drop_fix, matching_rows, quoted_item
from curation.analysis.repeats.other_splits import (
    has_splits_to_compare,
    paired_splits,
    with_joined_splits,
    with_sides_exchanged,
)
from curation.analysis.repeats.same_items import MAX_ROWS_PAIRED
from curation.analysis.repeats.splits import (
    has_splits,
    has_telling_name,
    leaked_items,
    leaked_passages,
    leaked_questions,
    split_stage,
)
from curation.analysis.repeats.stock_phrases import is_fragment, is_stock_phrase, is_stock_turn
from curation.analysis.repeats.uncompared_splits import why_splits_were_not_compared
from curation.analysis.similarity.edited import MIN_SIMILARITY, find_edited_copies
from curation.analysis.similarity.findings import near_finding, near_pairs
from curation.analysis.similarity.paraphrases import MIN_COSINE, find_paraphrases
from curation.checks import USES_OF_CELLS, Covered, Need, Note, Resources, Result, Use, option, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.findings import DROP_ROW, Cells, Finding
from curation.hints import Hinted
from curation.models.encoder import Encoder
from curation.shapes.column_naming import is_named
from curation.shapes.names import PLACE_OF_TURN
from curation.shapes.open_answers import OpenAnswers
from curation.spec.split_names import split_in_rare_spelling, split_named
from curation.tables.filenames import SHARD
from curation.text.language import word_count
from curation.text.stock_choices import speaks_of_choices_above, stock_meaning
from curation.wording import count, listing

_MAX_SHARE_BY_CHANCE = 0.8  # if more of a file is in other splits, it was copied; chosen by judgement
_MAX_WORDS_OF_VAGUE_QUESTION = 15  # a longer one says by itself what it is about; chosen by judgement

_SPLITS_OR_CORPUS = Need(
    Hinted("there are no splits, and no corpus was given", "against"),
    lambda dataset, resources: resources.corpora or has_splits_to_compare(dataset, resources.datasets),
)


@dataclass(frozen=True)
class SplitLeakageOptions:
    min_similarity: float = option(
        MIN_SIMILARITY,
        "The share of their characters that items of two splits must have in common, if they differ by a few words. "
        "Raise it to report fewer pairs. The default was chosen on the development sets.",
        minimum=MIN_SIMILARITY,
        maximum=1,
    )


@rule(
    "split-leakage",
    "group",
    category="repeats",
    needs=(needs.ITEMS, _SPLITS_OR_CORPUS),
    uses=(*USES_OF_CELLS, Use.UNSEEN_ITEMS),
    required_for=(Use.UNSEEN_ITEMS,),
    options=SplitLeakageOptions,
    question_for_judge=on_near_copy,
)
def check(dataset: Dataset, resources: Resources, options: SplitLeakageOptions) -> Iterator[Result]:
    if reason := dataset.shared(why_splits_were_not_compared, dataset):
        yield Note(reason)
    if has_splits(dataset):
        yield from _covered(dataset)
        yield from _leaks(dataset, resources.encoder, options)
        yield from _leaks_in_guessed_answers(dataset)
    elif joined := dataset.shared(with_joined_splits, dataset):
        yield from _covered(dataset)
        yield from _exact_leaks(joined)  # `near-duplicate` reports the near copies.
    yield from _leaks_from_other_splits(dataset, resources, options)
    if resources.corpora:
        yield from _corpus_leaks(dataset, resources.corpora)


def _leaks(dataset: Dataset, encoder: Encoder | None, options: SplitLeakageOptions) -> list[Result]:
    results = [*_exact_leaks(dataset), *_near_leaks(dataset, encoder, options.min_similarity)]
    results += _leaks_with_other_choices(dataset, [result for result in results if isinstance(result, Finding)])
    return _with_derived_sets_merged(dataset, results)


def _leaks_in_guessed_answers(dataset: Dataset) -> Iterator[Finding]:
    """Lines that recur in a file which may be the source. If both sides recur, the other side has the error."""
    if exchanged := with_sides_exchanged(dataset):
        for finding in _leaked_item_findings(exchanged, leaked_items(exchanged)):
            if finding.severity == "warning":
                advice = "If a model is shown the lines of this file, keep each in one split only."
                yield replace(finding, advice=advice, proposal=None)


def _leaks_from_other_splits(dataset: Dataset, resources: Resources, options: SplitLeakageOptions) -> Iterator[Result]:
    """The leaks into this dataset from its language versions, and from the folders beside it."""
    for pair in paired_splits(dataset, resources.datasets):
        yield from _covered(dataset)
        for result in _leaks(pair, resources.encoder, options):
            if not isinstance(result, Finding) or set(result.cells.files) <= dataset.by_file.keys():
                yield result


def _covered(dataset: Dataset) -> list[Covered]:
    """A language version of another table has the same leaks as its original, and is left out."""
    sheets = [sheet for sheet in sheets_with_items(dataset) if not sheet.spec.parallel or sheet.spec.with_role("split")]
    return [Covered(sheet.file, sheet.head.item_columns) for sheet in sheets]


def _with_derived_sets_merged(dataset: Dataset, results: list[Result]) -> list[Result]:
    """Merge the many warnings on a file with an unusual name, since it is likely made from the other splits."""
    for sheet in dataset.sheets:
        if not sheet.spec.inferred or not sheet.spec.split or split_named(sheet.spec.split):
            continue
        warnings = [one for one in results if isinstance(one, Finding) and one.severity == "warning"]
        own = [finding for finding in warnings if sheet.file in (*finding.cells.files, *finding.related.files)]
        if len(own) > MAX_DOUBTFUL_FINDINGS:
            message = f"{sheet.file} shares {count(len(own), 'item')} with other splits, word for word or nearly"
            merged = as_one_finding(own, message, "If the file was not made from those splits, drop these rows.")
            results = [*(result for result in results if result not in own), merged]
    return results


def _exact_leaks(dataset: Dataset) -> Iterator[Result]:
    items = dataset.shared(leaked_items, dataset)
    yield from _leaked_item_findings(dataset, items)
    for column, passages in leaked_passages(dataset, items):
        shared = [_shared(dataset, rows, "passage") for rows in matching_rows(dataset, passages, ["hash"], column)]
        if len(shared) > 1:
            message = f"{column}: {len(shared):,} passages are in more than one split"
            shared = [as_one_finding(shared, message, "Keep all the rows that share a passage in one split.")]
        yield from shared


def _leaks_with_other_choices(dataset: Dataset, other_leaks: Sequence[Finding]) -> Iterator[Finding]:
    """One warning, without near copies as a whole, and without answers such as "All of the above"."""
    reported = {(cell["file"], cell["row"]) for one in other_leaks if one.kind == "near" for cell in one.cells}
    questions = matching_rows(dataset, leaked_questions(dataset, dataset.shared(leaked_items, dataset)), ["hash"])
    shared = [
        _shared(dataset, rows, "question") for rows in questions if not _means_other_choices(rows.labels[0].strip())
    ]
    shared = [one for one in shared if reported.isdisjoint(zip(one.cells.files, one.cells.rows, strict=True))]
    if shared:
        subject = count(len(shared), "question is", "questions are")
        message = f"{subject} in more than one split with the same right answer, among other choices"
        yield as_one_finding(shared, message, "Keep each question in one split only.")


def _means_other_choices(answer: str) -> bool:
    """True for "None of these" and the like. Among other choices, that is another answer."""
    return speaks_of_choices_above(answer) or stock_meaning(answer) == "no_option"


def _leaked_item_findings(dataset: Dataset, items: pd.DataFrame) -> Iterator[Finding]:
    """Stock phrases are set apart, unless they were copied with their whole file or with the turns around them."""
    leaked_rows = {dataset.sheets[position]: rows for position, rows in items["sheet"].value_counts().items()}
    copied_files = {one.file for one, rows in leaked_rows.items() if rows > _MAX_SHARE_BY_CHANCE * item_count(one)}
    # A file that is one dialogue may have nothing but stock phrases, so only their order shows that it was copied.
    copied_tables = {file for file in copied_files if not dataset.by_file[file].spec.holding("speakers")}
    copied_turns = turns_leaked_in_order(dataset, items)
    findings: list[Finding] = []
    stock_sentences: list[Finding] = []
    stock_turns: list[Finding] = []
    in_copied_dialogues: list[Finding] = []
    fragments: list[Finding] = []
    for rows in matching_rows(dataset, items, ["hash"]):
        is_copied = np.array([place in copied_turns for place in zip(rows.cells.files, rows.cells.rows, strict=True)])
        is_stock = is_stock_phrase(dataset, rows) and not copied_tables.intersection(rows.cells.files)
        if not is_stock:
            finding = _item_finding(dataset, rows, ignores_place=bool(is_copied.any()))
            (in_copied_dialogues if is_copied.any() else findings).append(finding)
            if finding.severity == "error" and not is_copied.any() and is_fragment(dataset, rows):
                fragments.append(finding)
            continue
        if is_copied.any():
            copies = rows.only(is_copied)
            is_in_copied_file = not copied_files.isdisjoint(copies.cells.files)
            in_copied_dialogues.append(_item_finding(dataset, copies, ignores_place=is_in_copied_file))
        if not is_copied.all():
            finding = _item_finding(dataset, rows, may_be_chance=True)
            (stock_turns if is_stock_turn(dataset, rows) else stock_sentences).append(finding)
    yield from _copied_dialogues(in_copied_dialogues)
    yield from info_on_stock_turns(stock_turns, "are in more than one split")
    if len(stock_sentences) > MAX_DOUBTFUL_FINDINGS:
        message = f"{len(stock_sentences):,} short sentences are in more than one split"
        yield as_one_finding(stock_sentences, message, "Stock phrases recur by chance, so read them before dropping.")
    else:
        findings += stock_sentences
    findings = with_doubtful_merged(findings, "are in several splits")
    yield from with_fragments_merged(findings, fragments, "are in more than one split")


def _copied_dialogues(turns: list[Finding]) -> Iterator[Finding]:
    """Merge the findings on turns that leaked in their order into one for each severity."""
    for severity in dict.fromkeys(finding.severity for finding in turns):
        alike = [finding for finding in turns if finding.severity == severity]
        message = f"Parts of dialogues are in more than one split, turn for turn: {count(len(alike), 'turn')}"
        yield replace(as_one_finding(alike, message, "Keep each dialogue in one split only."), severity=severity)


def _near_leaks(dataset: Dataset, encoder: Encoder | None, min_similarity: float) -> Iterator[Result]:
    edited = dataset.shared(find_edited_copies, dataset).pairs
    paraphrases = dataset.shared(find_paraphrases, dataset, encoder, MIN_COSINE)
    if paraphrases.why_not_sought:
        yield Note(paraphrases.why_not_sought)
    similar_enough = edited[edited["similarity"] >= min_similarity]
    for pair in near_pairs(dataset, similar_enough, paraphrases.pairs, across_splits=True):
        yield near_finding(
            dataset, pair, f"An item in {pair.copy.split} is {pair.relation} one in {pair.original.split}"
        )


def _corpus_leaks(dataset: Dataset, corpora: Sequence[str]) -> Iterator[Result]:
    sought = held_out_texts(dataset)
    for sheet, columns in sought.groupby("sheet")["column"]:
        yield Covered(dataset.sheets[sheet].file, columns.unique().tolist())
    for path, hits in corpus_hits(dataset, sought, corpora):
        for (_, is_exact), table_hits in hits.groupby(["sheet", hits["similarity"] == 1]):
            yield _corpus_finding(dataset, path, table_hits, is_exact)


def _shared(dataset: Dataset, rows: MatchingRows, kind: str) -> Finding:
    """A warning on the rows of the later splits. `kind` is "exact" for an item, "passage" or "question"."""
    splits = list(dict.fromkeys(rows.splits))
    earliest = min(splits, key=split_stage)
    later_splits = listing([split for split in splits if split != earliest])
    is_leaked = np.array([split != earliest for split in rows.splits])
    article, noun = ("An", "item") if kind == "exact" else ("A", kind)
    return Finding(
        "warning",
        f"{article} {noun} in {later_splits} is also in {earliest}",
        rows.cells[is_leaked],
        rows.cells[~is_leaked],
        evidence={"kind": kind, "splits": splits},
        detail=quoted_item(rows.texts[0]),
        advice=f"Keep each {noun} in one split only.",
        proposal=drop_fix(dataset, rows.cells),
    )


def _item_finding(
    dataset: Dataset, rows: MatchingRows, may_be_chance: bool = False, ignores_place: bool = False
) -> Finding:
    finding = _shared(dataset, rows, "exact")
    earliest = min(rows.splits, key=split_stage)
    sources = [position for position, split in enumerate(rows.splits) if split == earliest][:MAX_ROWS_PAIRED]
    leaks = [position for position, split in enumerate(rows.splits) if split != earliest][:MAX_ROWS_PAIRED]
    pairs = list(product(sources, leaks))
    differing = min((_differing_inputs(dataset, rows, *pair) for pair in pairs), key=len)
    if ignores_place:  # The ids of a turn stand for its context, which is the same in a copied dialogue.
        differing = [name for name in differing if not is_named(name, PLACE_OF_TURN)]
    finding = replace(finding, evidence={**finding.evidence, "differing": differing})
    if differing:
        return replace(finding, message=f"{finding.message}, in a row that differs in {listing(differing, 3)}")
    shape = dataset.by_file[rows.cells.files[0]].spec.shape
    if shape.may_judge_form and all(rows.are_question_and_statement(*pair) for pair in pairs):
        return replace(finding, message=f"{finding.message}, once as a question and once as a statement")
    if all(_may_ask_about_their_files(dataset, rows, *pair) for pair in pairs):
        doubt = "with another answer in a file that may be on another subject"
        return replace(finding, message=f"{finding.message}, {doubt}")
    if may_be_chance:
        return finding
    if _are_surely_splits(dataset, rows):
        return replace(finding, severity="error")
    return replace(finding, advice="If one of these is meant to be held out from the other, keep it in one only.")


def _differing_inputs(dataset: Dataset, rows: MatchingRows, one: int, other: int) -> list[str]:
    """Bare ids count only if the labels differ too. The same label can be recalled, whatever they stand for."""
    differing = rows.differing_inputs(one, other)
    if len({rows.label_hashes[one], rows.label_hashes[other]} - {NO_LABEL}) > 1:
        return differing
    ids = dataset.by_file[rows.cells.files[one]].spec.holding("ids")
    return [name for name in differing if name not in ids]


def _may_ask_about_their_files(dataset: Dataset, rows: MatchingRows, one: int, other: int) -> bool:
    """True for a question such as "Who was the youngest son?" that has different answers in the files of two tales."""
    sheets = [dataset.by_file[rows.cells.files[position]] for position in (one, other)]
    shape, labels = sheets[0].head.shape, {rows.label_hashes[one], rows.label_hashes[other]} - {NO_LABEL}
    if not isinstance(shape, OpenAnswers) or len(shape.item_columns) != 1 or len(labels) < 2:
        return False
    if word_count(rows.texts[one]) > _MAX_WORDS_OF_VAGUE_QUESTION or any(SHARD.search(sheet.file) for sheet in sheets):
        return False
    files_by_split = dataset.shared(_files_by_split, dataset)
    are_among_many = all(sheet.spec.split and files_by_split[sheet.spec.split] > 1 for sheet in sheets)
    return are_among_many and not are_splits_of_one_task(*sheets)


def _files_by_split(dataset: Dataset) -> Counter[str]:
    return Counter(sheet.spec.split for sheet in dataset.sheets)


def _are_surely_splits(dataset: Dataset, rows: MatchingRows) -> bool:
    """True if one row is in a split that a model sees earlier, and another in one that is held out from it."""
    places = {(dataset.by_file[file], split) for file, split in zip(rows.cells.files, rows.splits, strict=True)}
    unusual_names = {split for _, split in places if not split_named(split)}
    if any(differ_only_in_split(*pair) for pair in combinations(unusual_names, 2)):
        return True
    stages = [
        (sheet, split_stage(split_in_rare_spelling(split) or split))
        for sheet, split in places
        if has_telling_name(split) or sheet.spec.with_role("split") or not sheet.spec.inferred
    ]
    return any(
        stage != other_stage and not may_be_different_samples(dataset, sheet, other)
        for (sheet, stage), (other, other_stage) in combinations(stages, 2)
    )


def _corpus_finding(dataset: Dataset, path: Path, hits: pd.DataFrame, is_exact: bool) -> Finding:
    """`hits` are rows of `corpus_hits` from one table, and are all exact or all slightly changed."""
    sheet, items = dataset.sheets[hits["sheet"].iloc[0]], hits["row"].nunique()
    how = "word for word" if is_exact else "slightly changed"
    return Finding(
        "error" if is_exact else "warning",
        f"The corpus file {path.name} holds {items:,} of the {sheet.rows:,} items in {sheet.file}, {how}",
        dataset.cells(hits["sheet"], hits["row"], hits["column"]),
        Cells.at(str(path), hits["record"]),
        evidence={"kind": "corpus", "corpus": str(path), "scores": hits["similarity"].round(3).tolist()},
        detail=quoted_item(hits["text"].iloc[0]),
        advice="Leave these items out when you score a model that was trained on this corpus.",
        proposal=DROP_ROW,
        kind="corpus",
        score=None if is_exact else round(float(hits["similarity"].mean()), 3),
    )
