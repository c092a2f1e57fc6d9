"""Add the judge's opinion to the findings that rest on a score. It changes no severity, and removes no finding."""

from collections.abc import Sequence
from dataclasses import replace

from curation.analysis.judging.verdicts import in_words, opinions
from curation.checks import Rule
from curation.dataset import Dataset
from curation.findings import Finding
from curation.models.chat.asking import Chat


def with_second_opinions(
    dataset: Dataset, rules: Sequence[Rule], findings: list[Finding], judge: Chat
) -> list[Finding]:
    """The findings, with an opinion on each error and warning for which its rule has a question."""
    question_makers = {rule.name: rule.question_for_judge for rule in rules}
    questions = {
        finding: question
        for finding in findings
        if finding.severity != "info"
        and (make_question := question_makers[finding.rule])
        and (question := make_question(dataset, finding))
    }
    answers = opinions(judge, list(questions.values()), "finding")
    judged = {
        finding: replace(finding, evidence={**finding.evidence, "opinion": answer}, opinion=in_words(question, answer))
        for (finding, question), answer in zip(questions.items(), answers, strict=True)
    }
    return [judged.get(finding, finding) for finding in findings]
