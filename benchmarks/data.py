"""Where the real datasets are."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The process that times commands must stay small, since their peak memory starts at its own.
    import pandas as pd


def data_folder() -> Path:
    folder = Path(os.environ.get("CURATE_MIRROR") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        sys.exit(f"{folder}: not found; set CURATE_MIRROR to the folder of real datasets")
    return folder


def without_undecided(items: "pd.DataFrame") -> "pd.DataFrame":
    """Leave out the items whose `verdict` the annotators left to an expert."""
    return items[items["verdict"] != "expert"]
