"""A loopback stand-in for the Hugging Face Hub's dataset endpoints: create, commit, tag, list and download."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, content, status=200, error_code=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if error_code:
            self.send_header("X-Error-Code", error_code)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        path, files = unquote(urlsplit(self.path).path), self.server.files
        self.server.paths.append(path)
        if (name := re.fullmatch(r"/datasets/[^/]+/[^/]+/resolve/[^/]+/(.+)", path)) and name[1] in files:
            if self.server.gated:
                return self.reply({"error": "Access to this dataset is restricted."}, 401, "GatedRepo")
            return self.reply(files[name[1]])
        if path.endswith("/refs"):
            tags = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": COMMIT} for tag in self.server.tags]
            return self.reply({"branches": [], "converts": [], "tags": tags})
        if "/tree/" in path:
            entries = [(name, hashlib.sha1(body).hexdigest(), len(body)) for name, body in files.items()]
            return self.reply([{"type": "file", "path": name, "oid": oid, "size": size} for name, oid, size in entries])
        if path.startswith("/api/datasets/") and files:
            siblings = [{"rfilename": name} for name in files]
            return self.reply({"id": "owner/set", "sha": COMMIT, "private": self.server.private, "siblings": siblings})
        return self.reply({"error": "Repository not found"}, 404, "RepoNotFound")

    do_HEAD = do_GET

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address = f"http://{self.headers['Host']}/datasets/owner/set"
        if self.path.endswith("/validate-yaml"):
            return self.reply({"errors": [], "warnings": []})
        if self.headers.get("Authorization") != "Bearer hf_test":
            return self.reply({"error": "Invalid username or password."}, 401)
        if self.path.endswith("/repos/create"):
            self.server.created.append(json.loads(body))
            return self.reply({"url": address})
        if "/preupload/" in self.path:
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [{"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in files]}
            )
        if "/commit/" in self.path:
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    self.server.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
                elif line["key"] == "deletedFile":
                    del self.server.files[line["value"]["path"]]
            return self.reply({"commitUrl": f"{address}/commit/{COMMIT}", "commitOid": COMMIT})
        self.server.tags.append(json.loads(body)["tag"])
        return self.reply({})


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def hub(home):
    with serving(Hub) as server:
        server.files, server.tags, server.paths, server.created = {}, [], [], []
        server.gated = server.private = False
        server.env = {
            "HF_ENDPOINT": server.address,
            "HF_HOME": str(home),
            "HF_TOKEN": "hf_test",
            "HF_HUB_DISABLE_XET": "1",
        }
        yield server
