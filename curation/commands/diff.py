"""`curate diff`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curation.printable import printable

if TYPE_CHECKING:
    from curation.release.differences import TableDifference

FORMAT_VERSION = 1
# How much of each table is shown without --all. Chosen by judgement, to fit a screen.
_SHOWN_CELLS = 10
_SHOWN_NAMES = 8


def command(
    old: Annotated[Path, typer.Argument(help="A release or its archive, a table or a folder of tables.")],
    new: Annotated[Path, typer.Argument(help="What to compare it with, in any of these forms.")],
    key: Annotated[str | None, typer.Option(help="The column to pair rows by. [default: the key, or the item]")] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="The form of the output.")] = "text",
    show_all: Annotated[bool, typer.Option("--all", help="Show every changed cell in full.")] = False,
) -> None:
    """Compare two releases or tables by key."""
    from curation.release.diffing import diff_paths

    differences = diff_paths(old, new, key)
    print(_as_json(differences) if format == "json" else _as_text(differences, show_all))


def _as_json(differences: Sequence["TableDifference"]) -> str:
    from curation.tables.values import json_line

    return json_line(
        {
            "format_version": FORMAT_VERSION,
            "same": all(difference.is_empty for difference in differences),
            "tables": [asdict(difference) for difference in differences],
        }
    )


def _as_text(differences: Sequence["TableDifference"], show_all: bool) -> str:
    lines: list[str] = []
    for difference in differences:
        if not difference.is_empty:
            lines += _cell_lines(difference, show_all)
            lines += map(printable, _summary_lines(difference, show_all))
    return "\n".join(lines) or "No differences."


def _cell_lines(difference: "TableDifference", show_all: bool) -> Iterator[str]:
    from curation.commands.printing.repair import changed_lines

    cells = difference.changed_cells if show_all else difference.changed_cells[:_SHOWN_CELLS]
    for cell in cells:
        yield printable(f"@@ {cell.key} {cell.column} @@")
        yield from changed_lines(cell.old, cell.new, show_all)


def _summary_lines(difference: "TableDifference", show_all: bool) -> Iterator[str]:
    from curation.wording import count, listing

    heading = f"{difference.table}: {count(len(difference.changed_cells), 'cell')} changed"
    if len(difference.changed_cells) > _SHOWN_CELLS and not show_all:
        heading += " (--all shows each)"
    yield heading
    for noun, verb, names in [
        ("row", "added", difference.added_rows),
        ("row", "removed", difference.removed_rows),
        ("column", "added", difference.added_columns),
        ("column", "removed", difference.removed_columns),
    ]:
        if names:
            yield f"  {count(len(names), noun)} {verb}: {listing(names, len(names) if show_all else _SHOWN_NAMES)}"
