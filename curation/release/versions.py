"""Version numbers such as 1.2.3, and how the next one follows from what changed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from curation.release.differences import TableDifference

FIRST_VERSION = "1.0.0"
Step = Literal["major", "minor", "patch"]


class VersionNumber(NamedTuple):
    major: int
    minor: int
    patch: int

    def after(self, step: Step) -> str:
        """The next version. After 1.2.3, a minor step gives "1.3.0"."""
        if step == "major":
            return f"{self.major + 1}.0.0"
        if step == "minor":
            return f"{self.major}.{self.minor + 1}.0"
        return f"{self.major}.{self.minor}.{self.patch + 1}"


def parse_version(text: str) -> VersionNumber | None:
    if not re.fullmatch(r"(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}", text):
        return None
    return VersionNumber(*map(int, text.split(".")))


def newest_version_folder(dataset_folder: Path) -> Path | None:
    """Of the folders such as `NAME/1.0.0`, the one with the highest number."""
    folders = {}
    for path in dataset_folder.glob("*.*.*"):
        if path.is_dir() and (version := parse_version(path.name)):
            folders[version] = path
    return folders[max(folders)] if folders else None


def step_for(differences: Sequence[TableDifference]) -> Step:
    """As in Croissant: edited or removed records are a major step, added ones a minor step, and the rest a patch."""
    if any(difference.changes_or_removes for difference in differences):
        return "major"
    if any(difference.adds for difference in differences):
        return "minor"
    return "patch"
