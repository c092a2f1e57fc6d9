"""Publish a release as a ZIP archive, or on the Hugging Face Hub."""

import re
import shutil
import zipfile
from pathlib import Path
from types import ModuleType
from typing import Any

from curation.errors import CurateError, require
from curation.files import replacing
from curation.hints import Hinted
from curation.release import data, dropin
from curation.release.licences import LICENCE_FILE, names_licence
from curation.release.manifest import Release
from curation.tables.location import RELEASE_MANIFEST

# ZIP keeps a file's Unix permissions in the upper 16 bits.
_ZIP_PERMISSIONS = 0o644 << 16
# The Hub's errors can hold a whole web page. This many characters are shown, chosen by judgement.
_QUOTED_CHARACTERS = 300


def check_licence(release: Release) -> None:
    """Raise a `CurateError` if the release has neither the name of a licence nor a licence file."""
    if not names_licence(release.schema) and not release.has_file(LICENCE_FILE):
        message = (
            f"{release.path} has no known licence, so you may have no right to pass it on. Name the licence in the "
            "schema and release again or, if you have the right, allow an unknown licence."
        )
        raise CurateError(Hinted(message, "allow_unknown_license"))


def _file_names(release: Release) -> list[str]:
    return sorted([RELEASE_MANIFEST, *release.manifest["outputs"]])


def write_archive(release: Release, out: Path) -> Path:
    """Write the ZIP file `out`, or `NAME-VERSION.zip` in it if it is a folder, and return its path.

    The same release gives the same bytes.
    """
    top_folder = f"{release.name}-{release.version}"
    path = out / f"{top_folder}.zip" if out.is_dir() else out
    if path.resolve().is_relative_to(release.path.resolve()):
        raise CurateError(Hinted(f"{path} is inside the release, which must not change. Choose another place.", "out"))
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name in _file_names(release):
            # A member that is made by hand has a fixed date, and not that of its file.
            member = zipfile.ZipInfo(f"{top_folder}/{name}")
            member.compress_type = zipfile.ZIP_DEFLATED
            member.external_attr = _ZIP_PERMISSIONS
            member.file_size = (release.path / name).stat().st_size
            with (release.path / name).open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)
    return path


def upload(release: Release, destination: str, private: bool) -> str:
    """Upload the release to `hf://OWNER/NAME` in one commit, tagged with its version. Return the tag's address."""
    repository = _HubUploader(require("huggingface_hub", "hub", "Uploading"), destination)
    tag = f"v{release.version}"
    try:
        if private and repository.is_public():
            message = (
                f"{destination} exists and is public, so nothing was uploaded. "
                "Make it private in its settings, choose another name, or do not ask for a private upload."
            )
            raise CurateError(Hinted(message, "private"))
        address = repository.create_if_missing(private)
        if repository.has_tag(tag):
            raise CurateError(f"{destination} already has the version {tag}, and a version is never overwritten.")
        repository.commit(release, tag)
    except CurateError:
        raise
    except Exception as error:  # the client raises its own errors, its HTTP library's and OSError
        cause = " ".join(str(error).split())[:_QUOTED_CHARACTERS]
        raise CurateError(f"The upload failed for {destination}: {cause}") from error
    return f"{address}/tree/{tag}"


class _HubUploader:
    """A dataset repository on the Hub, which need not exist yet."""

    def __init__(self, hub: ModuleType, destination: str) -> None:
        repository_id = re.sub(r"^hf://(datasets/)?", "", destination)
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository_id):
            raise CurateError(Hinted(f"{destination!r} names no repository. Give it as hf://OWNER/NAME.", "to"))
        self._hub = hub
        self._api = hub.HfApi()
        self._identity: dict[str, Any] = {"repo_id": repository_id, "repo_type": "dataset"}

    def is_public(self) -> bool:
        try:
            return not self._api.repo_info(**self._identity).private
        except Exception as error:
            response = getattr(error, "response", None)
            if getattr(response, "status_code", None) in (401, 404):  # it does not exist, or is hidden from us
                return False
            raise

    def create_if_missing(self, private: bool) -> str:
        """Return the repository's address."""
        # With None, a new repository is as private as its organisation's settings make it.
        return str(self._api.create_repo(**self._identity, private=private or None, exist_ok=True))

    def has_tag(self, name: str) -> bool:
        return any(tag.name == name for tag in self._api.list_repo_refs(**self._identity).tags)

    def commit(self, release: Release, tag: str) -> None:
        """Add the release's files, delete the data files that it no longer has, and tag the commit."""
        names = _file_names(release)
        data_folders = (f"{data.FOLDER}/", f"{dropin.FOLDER}/")
        uploaded_data = {name for name in self._api.list_repo_files(**self._identity) if name.startswith(data_folders)}
        operations = [self._hub.CommitOperationAdd(name, release.path / name) for name in names]
        operations += [self._hub.CommitOperationDelete(name) for name in sorted(uploaded_data - set(names))]
        commit = self._api.create_commit(
            **self._identity,
            operations=operations,
            commit_message=f"Release {release.name} {release.version}",
            commit_description=f"sha256:{release.digest}",
        )
        self._api.create_tag(**self._identity, tag=tag, revision=commit.oid)
