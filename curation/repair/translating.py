"""Propose new translations for the suspect and the missing ones, from the repaired source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from curation.audit import DatasetAudit
from curation.audit.settings import configured_rules
from curation.checks import translation_rules
from curation.errors import CurateError
from curation.findings import Edit, Finding
from curation.models.translator import translate
from curation.repair.cells import FlaggedCell
from curation.repair.edited_table import EditedTable
from curation.repair.editor import Cause, Editor
from curation.repair.rechecking import audit_tables
from curation.repair.result import Repair
from curation.repair.status import MACHINE

NEW_TRANSLATION = "new-translation"
"""Stands in place of a rule's name in the proposals, and in the decisions on them."""


@dataclass(frozen=True)
class _Translation:
    file: str
    row: int
    column: str
    text: str


def propose_translations(repair: Repair, model: str) -> list[FlaggedCell]:
    """Translate, and audit the result like any translation. `evidence["flagged"]` says what is still wrong with one."""
    columns = [
        (table, name)
        for table in repair.tables.values()
        for name, column in table.sheet.spec.columns.items()
        if column.translates in table.sheet.columns and name in table.sheet.columns
    ]
    if not columns:
        raise CurateError("There is nothing to translate: no column has `translates` in the schema.")
    translations = [new for table, name in columns for new in _translate_column(repair, table, name, model)]
    audit = _audit_with(repair, translations)
    faults = {
        (cell["file"], cell["row"], cell["column"]): finding.message
        for finding in audit.findings
        for cell in finding.cells
    }
    skipped = "; ".join(f"{check.rule} {check.reason}" for check in audit.checks if check.status == "skipped")
    proposals = []
    for new in translations:
        table = repair.tables[new.file]
        fault = faults.get((new.file, table.released_row(new.row), new.column), "")
        fault = fault or ("" if new.text else "the model gave no text")
        finding = Finding(
            "warning", f"Machine-made by {model}; {_outcome(fault, skipped)}", evidence={"flagged": fault}
        )
        proposals.append(proposed_translation(table, new.row, new.column, new.text, MACHINE + model, finding))
    return proposals


def _translate_column(repair: Repair, table: EditedTable, column: str, model: str) -> Iterator[_Translation]:
    specs, file = table.sheet.spec.columns, table.sheet.file
    source = specs[column].translates
    if not (specs[source].language and specs[column].language):
        raise CurateError(f"To translate, the schema must give the `language` of {source} and of {column}.")
    rules = translation_rules()
    suspect = {cell.place for cell in repair.undecided if cell.finding.rule in rules}
    source_texts = {
        row: text
        for row in table.ids.tolist()
        if (text := table.draft.value(row, source))
        and ((file, row, column) in suspect or not table.draft.value(row, column))
    }
    if source_texts:
        texts = translate(list(source_texts.values()), specs[source].language, specs[column].language, model)
        yield from (_Translation(file, row, column, text) for row, text in zip(source_texts, texts, strict=True))


def _audit_with(repair: Repair, translations: Sequence[_Translation]) -> DatasetAudit:
    """Run the translation rules on the repaired data with the new translations in place."""
    editor = Editor(repair.plan)
    for new in translations:
        editor.set_cell(new.file, new.row, new.column, new.text, Cause(NEW_TRANSLATION, MACHINE))
    rules = configured_rules(repair.before.dataset.schema, translation_rules(), frozenset())
    return audit_tables(repair.before, editor.plan().repaired_tables(), rules)


def _outcome(fault: str, skipped: str) -> str:
    if fault:
        return f"still suspect: {fault}"
    return f"not fully checked: {skipped}" if skipped else "passes the checks"


def proposed_translation(
    table: EditedTable, row: int, column: str, text: str, origin: str, finding: Finding
) -> FlaggedCell:
    """A new translation in the form in which any other fix waits for a decision."""
    file, finding = table.sheet.file, replace(finding, rule=NEW_TRANSLATION)
    edit = Edit("set", file, row, table.key(row), column, text, NEW_TRANSLATION, origin, safe=False)
    return FlaggedCell(finding, file, row, table.name(row), column, table.seen(row, column), edit)
