import os
import subprocess
import sys
from pathlib import Path

from tests.hub_stand_in import COMMIT, Hub, serving

FILES = {"config.json": b"{}", "model.safetensors": b"weights"}


class LaggingMirror(Hub):
    """Lists a newer commit for `main` than the one whose files it has."""

    def do_GET(self):
        path = self.path.partition("?")[0]
        if "/tree/" in path:
            return self.reply([{"type": "file", "path": name, "oid": "0" * 40, "size": 1} for name in FILES])
        if path.startswith("/api/models/"):
            listed = COMMIT if COMMIT in path else "b" * 40
            return self.reply({"id": "owner/model", "sha": listed, "siblings": [{"rfilename": name} for name in FILES]})
        *_, revision, name = path.split("/")
        if revision in ("main", COMMIT):
            return self.reply(FILES[name])
        return self.reply({"error": "Revision not found"}, 404, "RevisionNotFound")

    do_HEAD = do_GET


def test_a_model_is_downloaded_at_the_commit_that_its_files_are_served_from(tmp_path):
    program = "from curation.models.loading import model_folder; print(model_folder('owner/model'))"
    with serving(LaggingMirror) as server:
        hub = {"HF_ENDPOINT": server.address, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}
        done = subprocess.run([sys.executable, "-c", program], env=os.environ | hub, capture_output=True, text=True)
    folder = Path(done.stdout.strip())
    assert folder.name == COMMIT, done.stderr
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES
