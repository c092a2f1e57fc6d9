"""The decisions file: TOML, sorted, one ruling a cell, so that it reviews well in git."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from curation.dataset import Dataset
from curation.errors import CurateError
from curation.files import write_text
from curation.spec.model import Decision
from curation.spec.storage import as_document, checked, folder_name, read_toml

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Rulings:
    """The decisions in force, and the file that new ones go to."""

    decisions: tuple[Decision, ...]
    path: Path


def target(decision: Decision) -> tuple[str, str, str, str]:
    return decision.file, decision.key, decision.column, decision.rule


def read_decisions(path: Path) -> list[Decision]:
    document = read_toml(path, FORMAT_VERSION)
    if unknown := document.keys() - {"decisions"}:
        raise CurateError(f"{path}: {min(unknown)}: not a known key")
    decisions = checked(list[Decision], document.get("decisions", []), path, "decisions")
    for number, decision in enumerate(decisions, 1):
        if not decision.reason.strip():
            raise CurateError(f"{path}: decisions.{number}.reason: a decision needs a reason")
        if decision.action == "set" and not decision.column:
            raise CurateError(f"{path}: decisions.{number}.column: `set` needs a column")
    return decisions


def load_rulings(dataset: Dataset, path: Path | None, must_exist: bool = True) -> Rulings:
    """The schema's decisions, overridden by those of the file."""
    usual = [Path(f"{folder_name(name)}.decisions.toml") for name in (dataset.name, dataset.former_name)]
    chosen, shipped = path or next(filter(Path.exists, usual), usual[0]), dataset.schema.decisions
    own = read_decisions(chosen) if chosen.exists() or (path and must_exist) else []
    return Rulings(tuple({target(decision): decision for decision in (*shipped, *own)}.values()), chosen)


def record(path: Path, new: Iterable[Decision]) -> None:
    """Add decisions to the file; each replaces an earlier one on the same cell and rule."""
    write_text(path, dump_decisions([*(read_decisions(path) if path.exists() else ()), *new]))


def dump_decisions(decisions: Iterable[Decision]) -> str:
    import tomli_w

    merged = {target(decision): decision for decision in decisions}
    blocks = (f"[[decisions]]\n{tomli_w.dumps(as_document(merged[key]))}" for key in sorted(merged))
    return "\n".join([f"format_version = {FORMAT_VERSION}\n", *blocks])
