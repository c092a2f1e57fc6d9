"""Precision and recall on faults planted in sound tables, with no schema and no model.

The rules' thresholds were chosen on `--part tune`; the docs report `--part report`, which shares no row with it.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import curation
from benchmarks.data import data_folder
from curation.reference import qualomat
from curation.spec.storage import find_schema
from curation.tables import read_table

# The elections of each table. None of the eleven elections of GermanPartiesQA is among them.
ELECTIONS = {
    "tune": [["2016", "2018"], ["2019", "2020"], ["2011", "2012"]],
    "report": [
        ["2024", "2025"],
        ["2017", "2021/berlin", "2021/rheinlandpfalz"],
        ["2013", "2014"],
        ["2009", "2010", "2015"],
    ],
}
GSM8K_FILES = {"tune": "train.jsonl", "report": "test.jsonl"}
MIN_SHARE_FILLED = 0.7
BLOCK_SIZES = [5, 10, 20, 38]
GAPS_PER_TRIAL = 5
SWAPS_PER_TRIAL = 4

Places = set[tuple[int | str, str | None]]
"""Cells as (row number, column), and missing rows as (key, None)."""


class SoundTable(NamedTuple):
    kind: str
    frame: pd.DataFrame
    columns: list[str]
    """Those whose texts are about the item. Faults are planted in these."""


class HarmedTable(NamedTuple):
    frame: pd.DataFrame
    faults: Places


def sound_tables(data: Path, part: str) -> Iterator[SoundTable]:
    for names in ELECTIONS[part]:
        frame = election_table(data / "qual-o-mat", names)
        rationales = [name for name in frame if name.endswith("_rationale")]
        well_filled = [name for name in rationales if frame[name].notna().mean() > MIN_SHARE_FILLED]
        yield SoundTable("Elections", frame, well_filled)
    problems = read_table(data / "benchmarks" / "gsm8k" / GSM8K_FILES[part]).frame
    for frame in (problems.iloc[:300], problems.iloc[300:1319]):
        yield SoundTable("GSM8K", frame.reset_index(drop=True).reset_index(names="id").astype("string"), ["answer"])


def election_table(folder: Path, elections: list[str]) -> pd.DataFrame:
    """These elections in the columns of GermanPartiesQA."""
    schema = qualomat.for_elections(folder, find_schema("germanpartiesqa"), "sound", elections)
    return qualomat.load(folder, schema.tables[0], schema.reference.options).frame.reset_index(drop=True)


def id_gaps(frame: pd.DataFrame, columns: list[str], chance: random.Random) -> HarmedTable:
    """Remove rows from inside a sequence of keys. Nothing would show that its last row is gone."""
    keys = frame["id" if "id" in frame else "uniID"]
    prefixes = keys.str.rstrip("0123456789")
    is_inside = (prefixes == prefixes.shift(-1)).fillna(False) & (prefixes == prefixes.shift()).fillna(False)
    removed = chance.sample(list(frame.index[is_inside]), GAPS_PER_TRIAL)
    return HarmedTable(frame.drop(index=removed), {(key, None) for key in keys[removed]})


def copied_block(frame: pd.DataFrame, columns: list[str], chance: random.Random) -> HarmedTable:
    rows, block_columns = _random_block(frame, columns, chance)
    starts_apart = [start for start in range(len(frame) - len(rows)) if abs(start - rows[0]) > len(rows)]
    start = chance.choice(starts_apart)
    return _overwritten(frame, block_columns, rows, list(range(start, start + len(rows))))


def shifted_block(frame: pd.DataFrame, columns: list[str], chance: random.Random) -> HarmedTable:
    rows, block_columns = _random_block(frame, columns, chance)
    step = chance.choice([1, -1])
    return _overwritten(frame, block_columns, rows, rows[step:] + rows[:step])


def single_swaps(frame: pd.DataFrame, columns: list[str], chance: random.Random) -> HarmedTable:
    faults: Places = set()
    for _ in range(SWAPS_PER_TRIAL):
        column = chance.choice(columns)
        untouched = [row for row in frame.index[frame[column].notna()] if (row + 1, column) not in faults]
        one, other = chance.sample(untouched, 2)
        frame, swapped = _overwritten(frame, [column], [one, other], [other, one])
        faults |= swapped
    return HarmedTable(frame, faults)


def _random_block(frame: pd.DataFrame, columns: list[str], chance: random.Random) -> tuple[list[int], list[str]]:
    """Consecutive rows, with either all of the columns or one of them."""
    size = chance.choice(BLOCK_SIZES)
    start = chance.randrange(len(frame) - size)
    return list(range(start, start + size)), chance.choice([columns, [chance.choice(columns)]])


def _overwritten(frame: pd.DataFrame, columns: list[str], targets: list[int], sources: list[int]) -> HarmedTable:
    """Give the target rows the texts of the source rows. A cell is a fault if it then holds another text."""
    harmed = frame.copy()
    harmed.loc[targets, columns] = frame.loc[sources, columns].to_numpy()
    is_changed = (harmed[columns] != frame[columns]).fillna(True) & harmed[columns].notna()
    return HarmedTable(harmed, {(row + 1, name) for row in targets for name in columns if is_changed.at[row, name]})


# For each fault, the function that plants it and the rule that should find it.
FAULTS: dict[str, tuple[Callable[[pd.DataFrame, list[str], random.Random], HarmedTable], str]] = {
    "id gaps": (id_gaps, "missing-row"),
    "copied block": (copied_block, "misassigned-text"),
    "shifted block": (shifted_block, "misassigned-text"),
    "single swaps": (single_swaps, "misassigned-text"),
}


def flagged_places(frame: pd.DataFrame, rule: str) -> Places:
    """The missing rows, and the cells that are not empty, which the rule flags."""
    findings = curation.validate(frame, no_schema=True, models=False, select=rule).findings
    places = {(cell["row"] or cell["key"], cell["column"]) for finding in findings for cell in finding.cells}
    return {(row, name) for row, name in places if isinstance(row, str) or pd.notna(frame[name].iloc[row - 1])}


def print_accuracy(tables: list[SoundTable], trials: int) -> None:
    print("| Fault | Rule | Tables | Cells planted | Recall | Precision |\n| --- | --- | --- | --- | --- | --- |")
    for fault, (plant, rule) in FAULTS.items():
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for number, table in enumerate(tables):
            for trial in range(trials):
                harmed, planted = plant(table.frame, table.columns, random.Random(f"{number} {fault} {trial}"))
                flagged = flagged_places(harmed, rule)
                tallies[table.kind].update(hits=len(flagged & planted), flagged=len(flagged), planted=len(planted))
        for kind, tally in tallies.items():
            recall, precision = tally["hits"] / tally["planted"], tally["hits"] / max(1, tally["flagged"])
            print(
                f"| {fault.capitalize()} | `{rule}` | {kind} | {tally['planted']:,} | {recall:.3f} | {precision:.3f} |"
            )


def print_false_alarms(tables: list[SoundTable]) -> None:
    audits = [curation.validate(table.frame, no_schema=True, models=False) for table in tables]
    counts = Counter((finding.severity, finding.rule) for audit in audits for finding in audit.findings)
    errors = sum(number for (severity, _), number in counts.items() if severity == "error")
    print(f"\nUnharmed, {sum(len(table.frame) for table in tables):,} rows: {errors} errors.")
    for (severity, rule), number in sorted(counts.items()):
        print(f"  {severity} {rule}: {number}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=list(ELECTIONS), default="report")
    parser.add_argument("--trials", type=int, default=8)
    arguments = parser.parse_args()
    tables = list(sound_tables(data_folder(), arguments.part))
    print_accuracy(tables, arguments.trials)
    print_false_alarms(tables)


if __name__ == "__main__":
    main()
