"""Write a release's dataset card, its `README.md`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from curation.release.card_caveats import left_unjudged, open_finding_lines, rule_setting_lines, unchecked_lines
from curation.release.card_edits import as_sentence, joined
from curation.release.card_story import story_lines, totals
from curation.release.data import ReleasedTable
from curation.release.description import ReleaseDescription
from curation.release.front_matter import front_matter
from curation.release.licences import names_licence
from curation.repair import Repair
from curation.repair.status import STATUSES, status_names
from curation.report import summary
from curation.report.markdown import escaped
from curation.spec.row_ids import raw_row_id
from curation.wording import listing

# Text above a source's table can be pages long. The card quotes this many characters, chosen by judgement.
_QUOTED_CHARACTERS = 500


def dataset_card(release: ReleaseDescription, repair: Repair, history: Sequence[str]) -> str:
    """`history` has the sentences on what changed since the previous version."""
    schema = release.schema
    paragraphs = [
        front_matter(release),
        f"# {escaped(schema.title or schema.name)} {release.version}",
        escaped(schema.description),
        escaped(f"{_edition(release)} {totals(repair)}"),
        *_history_section(release, history),
        *_story_section(repair),
        *_open_findings_section(repair),
        *_rule_settings_section(repair),
        *_contents_section(release.tables, repair),
        "## How the source was read",
        _bullets(map(escaped, _reading_notes(release.tables, repair))) or "There is nothing to note.",
        "## Credit and licence",
        _bullets(map(escaped, _credits(release))),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def _edition(release: ReleaseDescription) -> str:
    curators = release.schema.curators
    if not curators:
        return "This edition was audited and repaired with curate."
    return f"This edition was made by {joined(curators)}, who audited and repaired the source with curate."


def _history_section(release: ReleaseDescription, history: Sequence[str]) -> Iterator[str]:
    if release.previous_version:
        yield f"## What changed since version {release.previous_version}"
        yield _bullets(map(escaped, history))


def _story_section(repair: Repair) -> Iterator[str]:
    yield "## What was wrong, and what was done"
    faults, corrections = story_lines(repair)
    if not faults and not corrections:
        yield "Nothing was changed." + (" What the audit found is listed below." if repair.open_findings else "")
        return
    if faults:
        yield "Each fault is described as it was found in the source. One cell can have several."
        yield _bullets(faults)
    if corrections:
        yield "The curator made these corrections, which no finding had called for:"
        yield _bullets(corrections)
    yield (
        "Rows are numbered as in the source. `ledger.jsonl` holds each edit with its old value, and each row that was "
        "dropped with the reason. `decisions.toml` holds the decisions behind them. "
        "`curate verify . --raw PATH` checks the hashes, and replays the ledger over the source."
    )


def _open_findings_section(repair: Repair) -> Iterator[str]:
    yield "## Known open issues"
    yield _bullets([*open_finding_lines(repair), *unchecked_lines(repair.after)]) or "None was found."
    if judge := repair.before.resources.judge:
        where = ", on a server that the curator named," if judge.settings.address else ""
        unjudged = left_unjudged(repair.after)
        but = f", but gave no verdict on {unjudged}" if unjudged else ""
        yield (
            f"The chat model {escaped(judge.name)}{where} was the judge{but}. "
            "What it flags is its opinion, and no fact."
        )
    yield (
        "Rows are numbered as in this release. `manifest.json` lists every affected cell, and `report.html` is the "
        "audit of the source."
    )


def _rule_settings_section(repair: Repair) -> Iterator[str]:
    if lines := list(rule_setting_lines(repair.after)):
        yield "## Rules that the curator changed"
        yield (
            "The `[rules.NAME]` tables in `schema.toml` change these rules. Only an error blocks a release, so with "
            "the default settings this one might have been refused, or might list other findings."
        )
        yield _bullets(lines)


def _contents_section(tables: Sequence[ReleasedTable], repair: Repair) -> Iterator[str]:
    yield "## Contents"
    yield _markdown_table(["Table", "Rows"], ([escaped(table.path("parquet")), f"{table.rows:,}"] for table in tables))
    drop_in = (
        " `drop-in/` has the same rows under the source's file names and in its format, "
        "without any column that the release adds."
    )
    has_files = any(table.draft.raw.source for table in repair.tables.values())
    yield f"Each table is also there as CSV and JSON Lines.{drop_in if has_files else ''}"
    yield _row_id_paragraph(tables)
    yield _column_table(tables)
    for table in tables:
        for column in status_names(repair.tables[table.source_name].sheet).values():
            if column in table.text_view.frame:
                yield _status_table(table, column)


def _row_id_paragraph(tables: Sequence[ReleasedTable]) -> str:
    with_ids = [table for table in tables if table.row_id_column]
    if not with_ids:
        return ""
    example = escaped(raw_row_id(with_ids[0].source_name, 1))
    where = "" if len(with_ids) == len(tables) else f" in {escaped(listing([table.name for table in with_ids]))}"
    return (
        f"`{with_ids[0].row_id_column}`{where} gives rows without a key a stable id: their file and their number in "
        f"the source, where {example} is the first row. Join predictions by it, since rows move up when others are "
        "dropped. A row that the source lacks has a hash in place of the number. Do not show the id to a model."
    )


def _column_table(tables: Sequence[ReleasedTable]) -> str:
    """List each column once. If several tables have it, the first one's type and meaning are shown."""
    rows = {
        field.name: [escaped(field.name), escaped(field.type), escaped(table.column_description(field.name))]
        for table in reversed(tables)
        for field in table.content.schema
    }
    return _markdown_table(["Column", "Type", "Meaning"], rows.values())


def _status_table(table: ReleasedTable, column: str) -> str:
    counts = Counter(table.text_view.frame[column])
    rows = ([status, f"{counts[status]:,}", meaning] for status, meaning in STATUSES.items())
    return _markdown_table([escaped(column), "Rows", "Meaning"], rows)


def _reading_notes(tables: Sequence[ReleasedTable], repair: Repair) -> Iterator[str]:
    dataset = repair.before.dataset
    yield from summary.reading_notes(dataset, files_shown=len(dataset.sheets))
    conversions = (f"{column}: {note}" for table in tables for column, note in table.content.conversions.items())
    yield from dict.fromkeys(conversions)
    if any(table.canary for table in tables):
        yield "canary: CSV and JSON Lines have the source's canary string in every record, and Parquet in its metadata."
    for line in summary.unread_files(dataset):
        yield f"Not read: {line}"


def _credits(release: ReleaseDescription) -> Iterator[str]:
    schema = release.schema
    for what, names in (("the source", schema.creators), ("this edition", schema.curators)):
        yield as_sentence(
            f"{what.capitalize()} was made by {joined(names)}" if names else f"Who made {what} is not recorded"
        )
    if release.earlier_curators:
        yield as_sentence(f"The source is itself a release, which was curated by {joined(release.earlier_curators)}")
    for label, text in {
        "Source": schema.homepage,
        "Cite": schema.citation,
        "Reference": schema.reference.credit,
    }.items():
        if text:
            yield f"{label}: {text}"
    if names_licence(schema):
        yield f"Licence: {schema.license}."
    if release.licence_files:
        yield f"The source's licence is in {listing(release.licence_files)}."
    elif not names_licence(schema):
        yield "The source gives no licence, so none is claimed here. Ask its authors before you pass the data on."
    preambles = (f"{name}: {text}" for table in release.tables for name, text in table.text_view.preamble.items())
    for preamble in dict.fromkeys(preambles):
        yield f"From the source files, {preamble[:_QUOTED_CHARACTERS]}"
