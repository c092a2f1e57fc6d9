"""The audit as Markdown, for an issue tracker."""

import re

from curation.audit import Audit, DatasetAudit
from curation.printable import printable
from curation.report import summary
from curation.text.phrases import count

_MOST = 10


def escaped(text: object) -> str:
    """Data as plain text: no markup, no links, no mentions."""
    plain = printable(" ".join(str(text).split())).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    plain = re.sub(r"([\\`*\[\]|~$]|(?<!\w)_|_(?!\w))", r"\\\1", plain)
    return re.sub(r"([@#])(?=\w)", r"\1&#8203;", plain)


def as_markdown(audit: Audit) -> str:
    return "\n\n".join(map(_dataset, audit.datasets))


def _dataset(audit: DatasetAudit) -> str:
    lines = [
        f"# Audit of {escaped(audit.name)}",
        "",
        f"**{summary.verdict(audit)[1]}:** {summary.tally(audit)}, in {count(audit.rows, 'row')}.",
    ]
    for findings in summary.by_rule(finding for finding in audit.findings if not finding.known):
        first = findings[0]
        lines += ["", f"## {first.severity.capitalize()}: `{first.rule}`", ""]
        for finding in findings[:_MOST]:
            where = summary.where(audit.dataset, finding)
            lines.append(f"- **{escaped(finding.message)}**" + (f" ({escaped(where)})" if where else ""))
            lines += [f"  <br>{escaped(finding.detail)}"] * bool(finding.detail)
        lines += [f"- and {len(findings) - _MOST:,} more"] * (len(findings) > _MOST)
        lines += ["", first.advice] * bool(first.advice)
    idle = [f"{check.rule}: {check.reason}" for check in audit.checks if not check.applies]
    for heading, entries in (
        ("Skipped", summary.skipped(audit) + idle),
        ("Not read", summary.unread_files(audit.dataset)),
        ("Inferred", summary.reading_notes(audit.dataset) + summary.inferences(audit.dataset)),
    ):
        lines += ["", f"## {heading}", "", *(f"- {escaped(entry)}" for entry in entries)] * bool(entries)
    return "\n".join(lines)
