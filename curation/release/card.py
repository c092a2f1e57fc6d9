"""The dataset card."""

from collections import Counter
from collections.abc import Iterator, Sequence

from curation.checks import all_rules
from curation.release.data import Released
from curation.release.description import Description
from curation.release.front_matter import front_matter
from curation.release.licences import names_licence
from curation.repair import OpenFinding, Repair
from curation.repair.cells import FlaggedCell
from curation.repair.status import STATUSES, status_names
from curation.report import summary
from curation.report.edits import edit_counts
from curation.report.markdown import escaped
from curation.spec.export import described
from curation.spec.model import Column
from curation.text.phrases import count, listing

# A rule with more open findings than this gets one line for all of them.
_LISTED_FINDINGS = 6


def card(release: Description, repair: Repair) -> str:
    schema = release.schema
    edits = [f"- {number:,} × {escaped(what)}" for what, number in edit_counts(repair.ledger).items()]
    sections = [
        front_matter(release),
        f"# {escaped(schema.title or schema.name)} {release.version}",
        escaped(schema.description),
        f"Audited and repaired with curate: {count(repair.before.rows, 'row')} in the source, "
        f"{repair.after.rows:,} here.",
        "## Known open issues",
        "\n".join([*_open_issues(repair), *_not_checked(repair)]) or "None was found.",
        "Rows are numbered as in this release. `manifest.json` lists every affected cell, and `report.html` is the "
        "audit of the source.",
        "## Contents",
        "\n".join(_contents(release.tables, repair)),
        "## What was changed",
        "\n".join(edits) or "Nothing.",
        "`ledger.jsonl` holds each edit with its old value, and each row that was dropped with the reason. "
        "`decisions.toml` holds the decisions behind them. "
        "`curate verify . --raw PATH` checks the hashes, and replays the ledger over the source.",
        "## How the source was read",
        "\n".join(f"- {escaped(line)}" for line in _reading(release.tables, repair)) or "There is nothing to note.",
        "## Credit and licence",
        "\n".join(f"- {escaped(line)}" for line in _credit(release) if line),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _open_issues(repair: Repair) -> Iterator[str]:
    rules: dict[str, list[OpenFinding]] = {}
    for issue in repair.open_findings:
        rules.setdefault(issue.finding.rule, []).append(issue)
    for rule, own in rules.items():
        for together in [[issue] for issue in own] if len(own) <= _LISTED_FINDINGS else [own]:
            rows = (_row_title(flagged, repair) for issue in together for flagged in issue.cells)
            names = [name for name in dict.fromkeys(rows) if name]
            reasons = dict.fromkeys(decision.reason for issue in together for decision in issue.kept if decision)
            what = together[0].finding.message if len(together) == 1 else count(len(together), "finding")
            line = (
                f"{what}"
                + f" ({listing(names, 12)})" * bool(names)
                + "."
                + "".join(f" Kept: {r}" for r in list(reasons)[:3])
            )
            yield f"- **{together[0].finding.severity}** `{rule}`: {escaped(line)}"


def _row_title(flagged: FlaggedCell, repair: Repair) -> str:
    if flagged.row and not repair.tables[flagged.file].key(flagged.row):
        return f"{flagged.file} row {repair.tables[flagged.file].released_row(flagged.row)}"
    return flagged.name


def _not_checked(repair: Repair) -> Iterator[str]:
    yield from (f"- Not checked: {escaped(line)}" for line in summary.skipped(repair.after))
    if left_out := sorted(all_rules().keys() - {check.rule for check in repair.after.checks}):
        yield f"- Not checked, at the curator's choice: {', '.join(left_out)}"


def _contents(tables: Sequence[Released], repair: Repair) -> Iterator[str]:
    yield "| Table | Rows |\n| --- | --- |"
    yield from (f"| {escaped(own.path('parquet'))} | {own.rows:,} |" for own in tables)
    yield (
        "\nEach table is also there as CSV and JSON Lines. `drop-in/` has the same rows under the source's file names "
        "and in its format, without any column that the release adds.\n"
    )
    yield "| Column | Type | Meaning |\n| --- | --- | --- |"
    columns = {field.name: (field.type, own.spec) for own in reversed(tables) for field in own.content.schema}
    for name, (kind, spec) in columns.items():
        yield f"| {escaped(name)} | {escaped(kind)} | {escaped(described(name, spec.columns.get(name, Column())))} |"
    for own in tables:
        for name in filter(own.table.frame.__contains__, status_names(repair.tables[own.table.file].sheet).values()):
            counts = Counter(own.table.frame[name])
            yield f"\n| {escaped(name)} | Rows | Meaning |\n| --- | --- | --- |"
            yield from (f"| {status} | {counts[status]:,} | {meaning} |" for status, meaning in STATUSES.items())


def _reading(tables: Sequence[Released], repair: Repair) -> Iterator[str]:
    dataset = repair.before.dataset
    yield from summary.reading_notes(dataset, files_shown=len(dataset.sheets))
    yield from dict.fromkeys(f"{name}: {how}" for own in tables for name, how in own.content.conversions.items())
    if any(own.canary for own in tables):
        yield "canary: CSV and JSON Lines have the source's canary string in every record, and Parquet in its metadata."
    yield from (f"Not read: {line}" for line in summary.unread_files(dataset))


def _credit(release: Description) -> Iterator[str]:
    schema = release.schema
    yield f"Made by {', '.join(schema.creators)}." if schema.creators else "The creators are not recorded."
    yield f"Source: {schema.homepage}" if schema.homepage else ""
    yield f"Cite: {schema.citation}" if schema.citation else ""
    yield f"Reference: {schema.reference.credit}" if schema.reference.credit else ""
    yield f"Licence: {schema.license}." if names_licence(schema) else ""
    if release.licence_files:
        yield f"The source's licence is in {listing(release.licence_files)}."
    elif not names_licence(schema):
        yield "The source gives no licence, so none is claimed here. Ask its authors before you pass the data on."
    carried = dict.fromkeys(f"{name}: {text}" for own in release.tables for name, text in own.table.preamble.items())
    yield from (f"From the source files, {text[:500]}" for text in carried)
