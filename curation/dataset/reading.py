"""Read the files of a dataset, and note those that cannot be read or are no data."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from curation.dataset.false_headers import files_with_false_header
from curation.errors import ClusterError, CurateError, in_one_line
from curation.hints import with_hints_of
from curation.tables import Location, ReadOptions, Table, Unread, read_table, read_tables
from curation.tables.json_layouts import TURNS_COLUMN
from curation.tables.table import BesideDialogues, BesideHeaderless

T = TypeVar("T")
_REVIEW_SHEET_COLUMNS = {"decision", "rule", "ticket", "format_version"}


def read_location(location: Location, options: ReadOptions) -> tuple[list[Table], Location]:
    """Return the tables, and the location with every file that gave none listed as unread."""
    tables, location = read_each(location, lambda path: read_tables(path, options, location.name_of(path)))
    if has_bare_dialogues(tables):
        tables = [as_dialogues(table, options) if may_be_dialogues(table) else table for table in tables]
    if misread := files_with_false_header(tables):
        headerless = BesideHeaderless.like(options)
        tables = [read_table(one.path, headerless, one.file) if one.path in misread else one for one in tables]
    return without_review_sheets(tables, location)


def has_bare_dialogues(tables: Iterable[Table]) -> bool:
    """True if one of the tables holds nothing but dialogues whose turns are bare texts."""
    conversations = (table.frame[TURNS_COLUMN] for table in tables if list(table.frame) == [TURNS_COLUMN])
    return any(cells.str.startswith('["').any() for cells in conversations)


def may_be_dialogues(table: Table) -> bool:
    """True for any JSON file without a column of turns. Only `as_dialogues` shows whether it holds dialogues."""
    source = table.source
    if not source or source.format != "json" or source.options.as_first_version or source.options.header:
        return False
    return TURNS_COLUMN not in table.frame


def as_dialogues(table: Table, options: ReadOptions) -> Table:
    """Read a table again. It keeps its columns unless it is lists of sentences, which looked like rows."""
    assert table.source
    return read_table(table.source.path, BesideDialogues.like(options), table.file)


def read_each(location: Location, read: Callable[[Path], list[T]]) -> tuple[list[T], Location]:
    """Call `read` on every file. Return the results, and the location with the files that failed listed as unread.

    If the user named just one file, its failure is an error.
    """
    results, failures = [], []
    for path in location.files:
        try:
            results += read(path)
        except ClusterError:
            raise
        except Exception as error:  # whatever is wrong with one file, the others are audited
            message = str(error) if isinstance(error, CurateError) else f"{path} cannot be read ({in_one_line(error)})."
            if location.is_one_file:
                raise CurateError(with_hints_of(message, error)) from error
            reason = with_hints_of(_without_path(message, path), error)
            failures.append(Unread(location.name_of(path), reason, path if path.is_file() else None, failed=True))
    return results, replace(location, unread=(*failures, *location.unread))


def _without_path(message: str, path: Path) -> str:
    """Turn "data/a.csv is empty" into "it is empty", for a list that already names the file."""
    reason = message.partition(str(path))[2].lstrip(",: ") or message
    return f"it {reason}" if reason.startswith(("is ", "holds ", "cannot ", "does ", "decompresses ")) else reason


def without_review_sheets(tables: list[Table], location: Location) -> tuple[list[Table], Location]:
    """Leave out review sheets that were saved beside the data, unless there is nothing else."""
    review_sheets = {table.path for table in tables if _REVIEW_SHEET_COLUMNS.issubset(table.frame)}
    files = tuple(path for path in location.files if path not in review_sheets)
    if not files:
        return tables, location
    unread = [Unread(location.name_of(path), "a review sheet") for path in location.files if path in review_sheets]
    data_tables = [table for table in tables if table.path not in review_sheets]
    return data_tables, replace(location, files=files, unread=(*location.unread, *unread))
