"""`curate eval score` on TACRED against pandas reading the same responses: `python -m benchmarks.leaderboard_speed`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.data import data_folder
from benchmarks.processes import CURATE, measured

REPEATS = 5


def release_with_corrections(folder: Path, scratch: Path) -> Path:
    truth = pd.read_csv(folder / "truth.csv").dropna(subset="corrected_answer")
    truth[["key"]].assign(label=truth["corrected_answer"]).to_csv(scratch / "errata.csv", index=False)
    for command in (
        ["edit", "--errata", "errata.csv", "--reason", "TACRED Revisited"],
        ["release", "--name", "tacred"],
    ):
        subprocess.run(
            [*CURATE, *command, folder / "items", "--no-models"], cwd=scratch, check=True, capture_output=True
        )
    return scratch / "clean" / "tacred"


def main() -> None:
    folder = data_folder() / "responses" / "tacred"
    (responses,) = folder.glob("responses.csv*")
    print("| Work | Seconds | CPU seconds | MB |\n" + "| --- " * 4 + "|")
    reading = measured("pandas", [sys.executable, "-c", f"import pandas; pandas.read_csv({str(responses)!r})"], REPEATS)
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in (("Dataset", folder / "items"), ("Release", release_with_corrections(folder, Path(scratch)))):
            run = measured(
                name, [*CURATE, "eval", "score", data, "--responses", responses, "--format", "json"], REPEATS
            )
            result = json.loads(run.output)
            size = f"{result['scored_items']:,} items × {len(result['models'])} models"
            print(f"{size}: {run.seconds / reading.seconds:.1f} times as long as pandas", file=sys.stderr)


if __name__ == "__main__":
    main()
