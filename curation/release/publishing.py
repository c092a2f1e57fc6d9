"""Pass a release on: as an archive, or to the Hugging Face Hub."""

import re
import shutil
import zipfile
from pathlib import Path
from typing import Any

from curation.errors import CurateError, require
from curation.files import replacing
from curation.release.licences import LICENCE_FILE, names_licence
from curation.release.manifest import MANIFEST, Release


def check_licence(release: Release, allow_unknown: bool) -> None:
    if not names_licence(release.schema) and LICENCE_FILE not in release.manifest["outputs"] and not allow_unknown:
        raise CurateError(
            f"{release.path}: its licence is unknown, so you may have no right to pass it on. "
            "Name the licence in the schema and release again, or, if you have the right, use --allow-unknown-license"
        )


def _names(release: Release) -> list[str]:
    return sorted([MANIFEST, *release.manifest["outputs"]])


def archive(release: Release, path: Path | None) -> Path:
    """A ZIP file that is the same, byte for byte, for the same release."""
    top = f"{release.name}-{release.version}"
    path = path / f"{top}.zip" if path and path.is_dir() else path or Path(f"{top}.zip")
    if path.resolve().is_relative_to(release.path.resolve()):
        raise CurateError(f"{path}: is inside the release, which must not change; choose another place with --out")
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as bundle:
        for name in _names(release):
            member = zipfile.ZipInfo(f"{top}/{name}")
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            member.file_size = (release.path / name).stat().st_size
            with (release.path / name).open("rb") as source, bundle.open(member, "w") as target:
                shutil.copyfileobj(source, target)
    return path


def upload(release: Release, destination: str, private: bool) -> str:
    """One commit that makes the repository the release, tagged with its version."""
    hub = require("huggingface_hub", "hub", "Uploading")
    repository = re.sub(r"^hf://(datasets/)?", "", destination)
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise CurateError(f"--to: {destination!r} is not of the form hf://OWNER/NAME")
    api, where, tag = hub.HfApi(), {"repo_id": repository, "repo_type": "dataset"}, f"v{release.version}"
    try:
        if private and _is_public(api, where):
            raise CurateError(
                f"{destination}: exists and is public, so nothing was uploaded. "
                "Make it private in its settings, choose another name, or leave out --private"
            )
        # None leaves a new repository as private as its organisation's settings make it.
        address = api.create_repo(**where, private=private or None, exist_ok=True)
        if any(known.name == tag for known in api.list_repo_refs(**where).tags):
            raise CurateError(f"{destination}: already has the version {tag}, and a version is never overwritten")
        names = _names(release)
        ours = (name for name in api.list_repo_files(**where) if name.startswith(("data/", "drop-in/")))
        outdated = sorted(set(ours) - set(names))
        operations = [hub.CommitOperationAdd(name, release.path / name) for name in names]
        operations += [hub.CommitOperationDelete(name) for name in outdated]
        message = f"Release {release.name} {release.version}"
        commit = api.create_commit(
            **where, operations=operations, commit_message=message, commit_description=f"sha256:{release.digest}"
        )
        api.create_tag(**where, tag=tag, revision=commit.oid)
    except CurateError:
        raise
    except Exception as error:  # the client raises its own errors, its HTTP library's and OSError
        raise CurateError(f"{destination}: the upload failed: {' '.join(str(error).split())[:300]}") from error
    return f"{address}/tree/{tag}"


def _is_public(api: Any, where: dict[str, str]) -> bool:
    """False also for a repository that does not exist yet."""
    try:
        return not api.repo_info(**where).private
    except Exception as error:
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 404):
            return False
        raise
