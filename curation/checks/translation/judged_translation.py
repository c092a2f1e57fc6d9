"""A chat model thinks that a translation is wrong.

The other rules find broken translations, and miss a subtle change of meaning in a fluent text. With `--judge MODEL`,
that model reads every translation beside its source, and names the kind of error and the words concerned. A finding
is that model's opinion, and so never more than a warning. If there is a reference, its text serves as the source.

A translation stays unchecked if the request fails, if the reply is no verdict, or if it quotes words that are not in
the two texts. docs/judge.md says what this costs, and how to measure a judge.

Example: "twelve times less" stands for "twelve less".

Fix: none is automatic. Correct the text with a decision, or let `curate repair --translate MODEL` propose one.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from curation.analysis.judging.questions import on_translation
from curation.analysis.judging.verdicts import UNCHECKED, JudgeOpinion, JudgeQuestion, opinions
from curation.analysis.translation.findings import translation_finding
from curation.analysis.translation.pairing import translation_pairs
from curation.analysis.translation.pairs import TranslationPairs
from curation.checks import Covered, Finding, Note, Resources, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset
from curation.wording import count, listing

_QUOTATIONS_IN_MESSAGE = 3


@rule("judged-translation", category="translation", needs=(needs.TRANSLATIONS, needs.JUDGE))
def check(dataset: Dataset, resources: Resources) -> Iterator[Result]:
    assert resources.judge
    columns = dataset.shared(translation_pairs, dataset)
    questions = {
        (pairs, position): on_translation(*pair, pairs.languages)
        for pairs in columns
        for position, pair in enumerate(zip(pairs.texts.sources, pairs.texts.translations, strict=True))
    }
    judged = dict(zip(questions, opinions(resources.judge, list(questions.values()), "translation"), strict=True))
    for pairs in columns:
        unchecked = [position for position in range(len(pairs)) if judged[pairs, position]["verdict"] == UNCHECKED]
        yield Covered(pairs.file, [pairs.column], pairs.rows[unchecked].tolist())
    causes = Counter(opinion["reason"] for opinion in judged.values() if opinion["verdict"] == UNCHECKED)
    for cause, translations in causes.most_common():
        yield Note(f"{translations:,} of {count(len(judged), 'translation')} unchecked, since {cause}")
    for place, opinion in judged.items():
        if opinion["finds_fault"]:
            yield _finding(*place, questions[place], opinion)


def _finding(pairs: TranslationPairs, position: int, question: JudgeQuestion, opinion: JudgeOpinion) -> Finding:
    words = listing([repr(quotation) for quotation in opinion["quotations"]], _QUOTATIONS_IN_MESSAGE)
    message = f"{opinion['model']} thinks that {question.verdicts[opinion['verdict']].in_words} ({words})"
    evidence = {"kind": opinion["verdict"], "words": opinion["quotations"], "opinion": opinion}
    finding = translation_finding(pairs, position, message, evidence, score=None)
    return replace(finding, opinion=f"Its reason: “{opinion['reason']}”" if opinion["reason"] else "")
