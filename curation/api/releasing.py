"""Write and verify a release from Python."""

from collections.abc import Sequence
from pathlib import Path

from curation.api.planning import RepairPlan
from curation.errors import CurateError
from curation.release import Release, verifying, writing


def write_release(
    plan: RepairPlan,
    out: str | Path,
    *,
    name: str | None = None,
    version: str | None = None,
    curators: str | Sequence[str] = (),
    allow_dropped_rows: bool = False,
    allow_lost_decisions: bool = False,
) -> Release:
    """Write a plan's repaired data as the dataset's next version. If nothing has changed, return the newest.

    Args:
        plan: What `plan_repair` returned, with any decisions.
        out: The folder for releases. This one goes to NAME/VERSION in it.
        name: The release's name. By default it is the dataset's.
        version: A number such as "2.0.0". By default it follows from what has changed.
        curators: Who made this edition, for its card.
        allow_dropped_rows: Go on although over a fifth of the rows, or over half of a table, are dropped.
        allow_lost_decisions: Go on although decisions of the newest version are missing.

    Raises:
        CurateError: The release is refused, as while an error is open, or cannot be written.
    """
    if not isinstance(plan, RepairPlan):
        raise CurateError(f"A release is written from what `plan_repair` returns, not from a {type(plan).__name__}.")
    return writing.write_release(
        plan.repair,
        Path(out),
        plan.audit.read,
        str(version) if version else None,
        name=name,
        curators=[curators] if isinstance(curators, str) else curators,
        allow_dropped_rows=allow_dropped_rows,
        allow_lost_decisions=allow_lost_decisions,
    ).release


def verify(release: Release | str | Path, raw: str | Path | None = None, expect: str | None = None) -> Release:
    """Check that a release is intact, and return it.

    Args:
        release: A release, its folder, the folder of all its versions for the newest, or its archive.
        raw: The files that it was made from. The ledger is then replayed over them.
        expect: The release's hash, as it was cited.

    Raises:
        CurateError: It is not intact, or `raw` is not what it was made from. The message lists each problem.
    """
    if not isinstance(raw, str | Path | None):
        raise CurateError(f"`raw` is the path of the source's files, and not a {type(raw).__name__}. Leave it out.")
    path = release.path if isinstance(release, Release) else Path(release)
    checked, problems, _ = verifying.verify(path, Path(raw) if raw else None, expect)
    if problems or not checked:
        raise CurateError("\n  ".join([f"{path} could not be confirmed:", *problems]))
    return checked
