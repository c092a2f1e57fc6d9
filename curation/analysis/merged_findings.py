"""Merge many findings that have one cause into one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curation.dataset import Dataset
from curation.findings import Cells, Finding, RivalAnswers
from curation.hints import Hinted
from curation.wording import count, listing

_SHARE_OF_SEVERAL_ANNOTATORS, _MIN_ROWS_OF_SEVERAL_ANNOTATORS = 0.25, 40  # chosen by judgement
MAX_DOUBTFUL_FINDINGS = 10
"""If more findings than this may be false alarms for the same reason, they are merged. Chosen by judgement."""
CORRECT_THE_ROLES = Hinted(
    "Say what these columns are for: the role is item for one that a model is shown, label for one that says what is "
    "right, and meta for any other.",
    "roles",
)


def with_fragments_merged(findings: list[Finding], fragments: Sequence[Finding], what: str) -> list[Finding]:
    """Merge the `fragments` among the findings, if they are many. They must have one severity, which is kept.

    Those that have a fix are not merged with those that have none.
    """
    with_fix = [finding for finding in fragments if finding.proposal]
    fragments = max(with_fix, [finding for finding in fragments if not finding.proposal], key=len)
    if len(fragments) <= MAX_DOUBTFUL_FINDINGS:
        return findings
    message = f"{len(fragments):,} very short items, such as headings or stock phrases, {what}"
    merged = as_one_finding(fragments, message, fragments[0].advice)
    taken = set(map(id, fragments))
    return [*(one for one in findings if id(one) not in taken), replace(merged, severity=fragments[0].severity)]


def info_on_stock_turns(findings: Sequence[Finding], what: str) -> Iterator[Finding]:
    """Merge any findings on turns such as "Thank you." into one that needs no action. `what` follows "that"."""
    if findings:
        message = f"There are short turns that {what}, as is usual in dialogues: {len(findings):,}"
        yield replace(as_one_finding(findings, message, advice=""), severity="info")


def has_several_annotators(dataset: Dataset, conflicting_rows: int) -> bool:
    """True if so many rows conflict that each is probably one person's judgement, and no schema says otherwise."""
    if dataset.schema.path is not None or dataset.rows < _MIN_ROWS_OF_SEVERAL_ANNOTATORS:
        return False
    return conflicting_rows > _SHARE_OF_SEVERAL_ANNOTATORS * dataset.rows


def as_one_finding(findings: Sequence[Finding], message: str, advice: str) -> Finding:
    """One warning with the cells of many findings that have one cause. The first is its example."""
    return replace(
        findings[0],
        severity="warning",
        message=message,
        cells=Cells.join([finding.cells for finding in findings]),
        related=Cells.join([finding.related for finding in findings]),
        detail=f"For example: {findings[0].detail or findings[0].message + '.'}",
        advice=advice,
        display=None if isinstance(findings[0].display, RivalAnswers) else findings[0].display,
    )


def as_one_if_many(findings: Sequence[Finding], message: str, advice: str, **evidence: object) -> Sequence[Finding]:
    """Merge the findings if they are more than `MAX_DOUBTFUL_FINDINGS`. `evidence` then overrides the first one's."""
    if len(findings) <= MAX_DOUBTFUL_FINDINGS:
        return findings
    return [replace(as_one_finding(findings, message, advice), evidence={**findings[0].evidence, **evidence})]


def with_doubtful_merged(findings: list[Finding], what: str) -> list[Finding]:
    """If many findings are on rows that differ in a possible input, the item was likely misread, so merge those.

    Their evidence lists such columns as `differing`. `what` says what their items do, in words that follow a number.
    """
    doubtful = [finding for finding in findings if finding.evidence["differing"]]
    if len(doubtful) <= MAX_DOUBTFUL_FINDINGS:
        return findings
    columns = listing(sorted({name for finding in doubtful for name in finding.evidence["differing"]}))
    message = f"{count(len(doubtful), 'item')} {what}, in rows that differ in {columns}"
    others = [finding for finding in findings if not finding.evidence["differing"]]
    return [*others, as_one_finding(doubtful, message, CORRECT_THE_ROLES)]
