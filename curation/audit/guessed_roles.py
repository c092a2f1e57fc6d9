"""An error holds under every reasonable reading of the columns, so none may rest on a role that was only guessed."""

from dataclasses import replace

from curation.dataset import Dataset
from curation.findings import Finding
from curation.hints import Hinted
from curation.wording import listing


def with_doubt_on_guessed_roles(dataset: Dataset, finding: Finding) -> Finding:
    """Make a warning of an error on the answers of a table with guessed roles, and say how to confirm them."""
    sheet = dataset.by_file.get(finding.cells.files[0] if len(finding.cells) else finding.file)
    if finding.severity != "error" or sheet is None:
        return finding
    guessed = [name for name, column in sheet.spec.columns.items() if column.guessed]
    if not guessed:
        return finding
    advice = f"This is an error if the guess on {listing(guessed)} is right. To confirm it, name the roles."
    return replace(finding, severity="warning", advice=Hinted(advice, "roles"))
