import hashlib
from http.server import BaseHTTPRequestHandler

import pytest

from tests.hub_stand_in import serving
from tests.making import write

CONTENT = b"id,text\n1,one\n"


class Source(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/busy/") and (self.server.busy or "always" in self.path):
            self.send_response(self.server.busy.pop() if self.server.busy else 503)
            self.send_header("Retry-After", "0")
            self.end_headers()
            return
        body = {
            "/busy": CONTENT,
            "/gr%C3%BCn": CONTENT,
            "/good": CONTENT,
            "/wrong": CONTENT.upper(),
            "/cut": CONTENT[:5],
        }.get(self.path.rpartition("/")[0])
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(CONTENT) if body else 0))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(curate, tmp_path):
    def run(folder, *arguments, name="t.csv", status=0):
        checksum = hashlib.sha256(CONTENT).hexdigest()
        pin = f'[[sources]]\nurl = "{server.address}/{folder}"\nfiles = {{ "{name}" = "{checksum}" }}'
        write(tmp_path, {"set.toml": f"[columns.id]\n{pin}"})
        return curate("fetch", "set.toml", *arguments, env={"CURATE_MIRROR": ""}, status=status)

    with serving(Source) as server:
        server.busy = [429, 503]
        yield run


def test_a_download_is_kept_and_an_edited_file_is_never_overwritten(fetch, tmp_path):
    fetch("good")
    target = tmp_path / "raw" / "set" / "t.csv"
    assert target.read_bytes() == CONTENT
    target.write_text("edited")
    assert "never overwritten" in fetch("good", status=2).stderr
    assert target.read_text() == "edited"


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ("wrong", "wrong checksum"),
        ("cut", "cannot be downloaded"),
        ("gone", "404 Not Found). The server has no such file"),
        ("busy/always", "try again later"),
    ],
)
def test_a_failed_download_leaves_no_file(fetch, tmp_path, folder, cause):
    assert cause in fetch(folder, status=2).stderr
    assert not [path for path in (tmp_path / "raw").rglob("*") if path.is_file()]


def test_a_mirror_is_searched_by_checksum(fetch, tmp_path):
    write(tmp_path, {"mirror/t.csv": "other"})
    assert "checksum" in fetch("gone", "--from", "mirror", status=2).stderr
    write(tmp_path, {"mirror/deep/renamed": CONTENT})
    assert "1 fetched" in fetch("gone", "--from", "mirror").stdout


def test_a_pin_cannot_leave_its_folder(fetch):
    assert "outside" in fetch("good", name="../../t.csv", status=2).stderr


@pytest.mark.parametrize("folder", ["busy", "grün"])
def test_a_busy_server_is_asked_again_and_an_address_may_have_any_letters(fetch, tmp_path, folder):
    fetch(folder)
    assert (tmp_path / "raw" / "set" / "t.csv").read_bytes() == CONTENT
