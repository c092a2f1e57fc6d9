"""Great Expectations' Data Docs for the schemas' constraints."""

import re
from pathlib import Path

from curation.audit import Audit
from curation.errors import CurateError
from curation.hints import Hinted
from curation.spec.constraints import binding_constraints
from curation.spec.expectations import DocumentedTable, write_data_docs


def build_data_docs(audit: Audit, folder: Path) -> Path:
    """Write the site into a folder, and return its first page."""
    tables = [
        DocumentedTable(re.sub(r"\W", "_", f"{dataset_audit.name}_{sheet.file}"), sheet.whole.frame, sheet.spec)
        for dataset_audit in audit.datasets
        for sheet in dataset_audit.dataset.sheets
        if sheet.is_in_memory and binding_constraints(sheet.spec)
    ]
    if not tables:
        message = "Data Docs need a schema with constraints, and an audit that runs in one process."
        raise CurateError(Hinted(message, "data_docs"))
    return write_data_docs(tables, folder)
