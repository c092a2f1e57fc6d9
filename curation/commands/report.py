"""`curate report`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from curation.commands import _options as options
from curation.commands._audited import Auditing, Reading
from curation.commands._decisions import audit_for_decisions, repaired_as_decided
from curation.commands._flags import audit_with_flags, with_flags
from curation.commands._option_groups import with_option_groups
from curation.commands._terminal import say


@with_option_groups
def command(
    path: options.DataPath,
    auditing: Auditing,
    out: Annotated[Path | None, typer.Option(help="The file to write. [default: reports/NAME.html]")] = None,
    format: Annotated[Literal["html", "markdown"] | None, typer.Option(help="[default: by --out's suffix]")] = None,
    decisions: options.Decisions = None,
    *,
    reading: Reading,
) -> None:
    """Write the audit as one offline HTML file, or as Markdown."""
    from curation.files import write_text
    from curation.report.html import as_html
    from curation.report.markdown import as_markdown
    from curation.spec.storage import folder_name

    audit = audit_with_flags(audit_for_decisions(auditing, path, reading, decisions))
    markdown = format == "markdown" or (format is None and out is not None and out.suffix.lower() == ".md")
    name = folder_name(audit.datasets[0].name if len(audit.datasets) == 1 else Path(path).resolve().name)
    out = out or Path("reports", f"{name}.{'md' if markdown else 'html'}")
    audit.guard_inputs(out)
    if markdown:
        write_text(out, as_markdown(audit, with_flags) + "\n")
    else:
        write_text(out, as_html([repaired_as_decided(dataset, decisions) for dataset in audit.datasets], with_flags))
    say(out)
    audit.raise_if_crashed()
