"""`curate explain`"""

from typing import Annotated

import typer


def command(
    rule: Annotated[str | None, typer.Argument(help="A rule's name. [default: list them all]")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print every rule as one page.")] = False,
) -> None:
    """Say what a rule finds, and why it matters."""
    from curation.report.rules import explanation, overview, rules_page

    print(rules_page() if markdown else explanation(rule) if rule else overview())
