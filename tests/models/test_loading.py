import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hub_stand_in import COMMIT, Hub, serving

MARIAN = ["config.json", "tokenizer_config.json", "vocab.json", "source.spm", "target.spm"]


class LaggingMirror(Hub):
    """Lists a newer commit for `main` than the one whose files it has. A file's content is its name."""

    def do_GET(self):
        path, files = self.path.partition("?")[0], self.server.files
        self.server.paths.append(path)
        if "/tree/" in path:
            return self.reply([{"type": "file", "path": name, "oid": "0" * 40, "size": len(name)} for name in files])
        if path.startswith("/api/models/"):
            listed = COMMIT if COMMIT in path else "b" * 40
            return self.reply({"id": "owner/model", "sha": listed, "siblings": [{"rfilename": name} for name in files]})
        revision, _, name = path.partition("/resolve/")[2].partition("/")
        if revision in ("main", COMMIT):
            return self.reply(name.encode())
        return self.reply({"error": "Revision not found"}, 404, "RevisionNotFound")

    do_HEAD = do_GET


@pytest.fixture
def mirror():
    with serving(LaggingMirror) as server:
        server.paths = []
        yield server


def download(mirror, cache, files):
    mirror.files = dict.fromkeys(files)
    program = "from curation.models.loading import model_folder; print(model_folder('owner/model'))"
    hub = {"HF_ENDPOINT": mirror.address, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "0"}
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | hub, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip())


def contents(folder):
    return {path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_model_is_downloaded_at_the_commit_that_its_files_are_served_from(mirror, tmp_path):
    folder = download(mirror, tmp_path, ["config.json", "model.safetensors"])
    assert (folder.name, contents(folder)) == (COMMIT, {"config.json", "model.safetensors"})


@pytest.mark.parametrize(
    ("taken", "left"),
    [
        (["pytorch_model.bin"], ["tf_model.h5", "training_args.bin", "openvino/openvino_model.bin"]),
        (["model.safetensors", "2_Dense/pytorch_model.bin"], ["pytorch_model.bin"]),
    ],
)
def test_the_weights_are_downloaded_in_one_format_and_once(mirror, tmp_path, taken, left):
    files = [*MARIAN, *taken, *left]
    folder = download(mirror, tmp_path, files)
    assert contents(folder) == {*MARIAN, *taken}
    mirror.paths.clear()
    assert (download(mirror, tmp_path, files), mirror.paths) == (folder, [])


def test_an_earlier_download_without_its_sentencepiece_models_is_completed(mirror, tmp_path):
    files = [*MARIAN, "model.safetensors"]
    for model in download(mirror, tmp_path, files).glob("*.spm"):
        model.unlink()
    assert contents(download(mirror, tmp_path, files)) == set(files)
