"""Open a release, or audit a dataset, and list the items on which a response can be judged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from curation.analysis.responses.graded_tables import answer_rows, graded_parts, grader_of, place_of_answers
from curation.analysis.responses.item_index import row_ids
from curation.analysis.responses.matching import Responses
from curation.audit import Audit, DatasetAudit
from curation.checks import Use, all_rules
from curation.dataset import Dataset, Part
from curation.errors import CurateError, several_datasets_error
from curation.evaluation.opening import DataOrigin, origin_of, release_dataset
from curation.grouping import grouped
from curation.hints import Hinted
from curation.release import Release, is_release, open_release
from curation.report.summary import opinions_in_sum
from curation.tables import texts
from curation.wording import count


@dataclass(frozen=True)
class ScoredData:
    origin: DataOrigin
    dataset: Dataset
    flagged_cells: pd.DataFrame
    """The `rule`, `file`, `row` and `column` of each cell of an open finding. A whole row has no column."""
    notes: Sequence[str] = ()
    release: Release | None = None
    responses: Responses | None = None
    """Those that the audit of a dataset was given."""

    @cached_property
    def items(self) -> pd.DataFrame:
        """The `sheet`, `position`, `file`, `row` and `key` of each row that has a grader, and whether it `is_scored`.

        They are numbered as in an `ItemIndex`.
        """
        return pd.concat(map(_items_in, graded_parts(self.dataset).values()), ignore_index=True)

    def flagged_items(self) -> pd.DataFrame:
        """The `rule` and the `item` wherever an open finding is on an item's key, text, choices or answer."""
        cells, pieces = self.flagged_cells, []
        for sheet, part in graded_parts(self.dataset).items():
            own = self.items[self.items["sheet"] == sheet]
            scored_columns = [*part.item_columns, *part.choice_columns, *part.shape.answer_columns, part.spec.key]
            answer_file, answer_column = place_of_answers(self.dataset, part)
            for file, rows, columns in (
                (part.table.file, own["row"].to_numpy(), scored_columns),
                (answer_file, answer_rows(self.dataset, part), [answer_column]),
            ):
                relevant = cells[(cells["file"] == file) & (cells["column"].isna() | cells["column"].isin(columns))]
                pieces.append(relevant.merge(pd.DataFrame({"row": rows, "item": own.index})))
        return pd.concat(pieces)[["rule", "item"]].drop_duplicates()


def open_scored_data(path: str, audit: Callable[[], Audit]) -> ScoredData:
    """Verify the release at a path. If it is none, call `audit`, which audits the path."""
    data = _from_release(open_release(path)) if is_release(path) else _from_audit(path, audit())
    if not graded_parts(data.dataset):
        cause = f"{path} cannot be scored, since no table has choices, one label or short answers."
        raise CurateError(cause if data.release else Hinted(f"{cause} If a column holds them, name its role.", "roles"))
    return data


def _items_in(part: Part) -> pd.DataFrame:
    rows = part.frame.index
    keys = row_ids(part) if part.keys is None else texts(part.keys.loc[rows])
    columns = {
        "sheet": part.sheet,
        "position": np.arange(len(rows)),
        "file": part.table.file,
        "row": rows.to_numpy(np.int64),
        "key": pd.Series([key or None for key in keys], dtype=object),
        "is_scored": np.fromiter(map(grader_of(part).is_scored, range(len(rows))), bool),
    }
    return pd.DataFrame(columns)


def _from_release(release: Release) -> ScoredData:
    cells = (
        (finding["rule"], cell["file"], cell["row"], cell.get("column"))
        for finding in release.open_issues
        if not (finding.get("cosmetic") or _was_looked_into(finding))
        for cell in (*finding["cells"], *finding.get("rivals", ()))
    )
    dataset = release_dataset(release, release.name, release.tables())
    return ScoredData(origin_of(release), dataset, _cells_that_can_move_scores(cells), release=release)


def _was_looked_into(finding: dict[str, Any]) -> bool:
    """True for a warning on one cell that a decision kept."""
    return bool(finding["kept"]) and finding["severity"] == "warning" and len(finding["cells"]) == 1


def _from_audit(path: str, audits: Audit) -> ScoredData:
    audits.raise_if_crashed()
    audit, *others = audits.datasets
    if others:
        raise several_datasets_error(path, len(audits.datasets), audit.name)
    dataset = audit.dataset
    files: list[Path] = [sheet.table.path for sheet in dataset.sheets if sheet.table.path]
    found = " and ".join(count(audit.counts[severity], severity) for severity in ("error", "warning"))
    notes = [Hinted(f"This is no release, and its audit found {found}.", command="validate")]
    notes += [Hinted(f"{one.file} was not read: {one.reason}", command="show") for one in dataset.unread if one.failed]
    notes += _opinions_by_rule(audit)
    cells, responses = _cells_that_can_move_scores(_flagged_cells(audit)), audit.resources.responses.get(audit.name)
    return ScoredData(origin_of(None, audit.name, files), dataset, cells, notes, responses=responses)


def _opinions_by_rule(audit: DatasetAudit) -> list[Hinted]:
    """What a judge thinks of the open findings. It changes no score."""
    return [
        Hinted(f"{rule} has {count(len(own), 'finding')}. {opinions}", command="validate")
        for rule, own in grouped((finding.rule, finding) for finding in audit.findings).items()
        if (opinions := opinions_in_sum(own))
    ]


def _flagged_cells(audit: DatasetAudit) -> Iterator[tuple[str, str, int | None, str | None]]:
    for finding in audit.findings:
        if finding.severity != "info" and not finding.is_cosmetic:
            is_either_wrong = finding.proposal and finding.proposal.either_is_wrong
            for cell in (*finding.cells, *(finding.related if is_either_wrong else ())):
                yield finding.rule, cell["file"], cell["row"], cell["column"]


def _cells_that_can_move_scores(cells: Iterable[tuple[str, str, int | None, str | None]]) -> pd.DataFrame:
    for_other_uses = {name for name, rule in all_rules().items() if Use.SCORING not in rule.uses}
    present = [cell for cell in cells if cell[0] not in for_other_uses and cell[2]]
    return pd.DataFrame(present, columns=["rule", "file", "row", "column"], dtype=object).astype({"row": np.int64})
