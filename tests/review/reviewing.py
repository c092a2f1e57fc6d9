"""Start `curate review` as a process, and use its page as a browser or a curator would."""

import http.client
import json
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from curation.review.page.server import TOKEN_HEADER
from tests.running import CLI, take_interrupts


class Review:
    """A running `curate review`."""

    def __init__(self, process, folder):
        self.process, self._folder = process, folder
        self.address = process.stdout.readline().strip()
        url = urlsplit(self.address)
        self.host, self.port, self.token = url.hostname, url.port, parse_qs(url.query)["token"][0]

    def request(self, path, body=None, **headers):
        """The status and the text of the answer. The token is sent unless a header replaces it."""
        connection = http.client.HTTPConnection(self.host, self.port)
        data = body if body is None or isinstance(body, str) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data, {TOKEN_HEADER: self.token} | headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def call(self, path, body=None):
        status, text = self.request(f"/api/{path}", body)
        assert status == 200, text
        return json.loads(text)

    def stored(self):
        """The decisions on disk."""
        files = self._folder.glob("*.decisions.toml")
        return [decision for file in files for decision in tomllib.loads(file.read_text()).get("decisions", [])]


@contextmanager
def reviewing(folder, *arguments):
    command = [sys.executable, CLI, "review", *map(str, arguments), "--no-browser", "--no-models"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, preexec_fn=take_interrupts
    ) as process:
        try:
            yield Review(process, folder)
        finally:
            process.kill()


class Tab:
    """The page in a browser, used by its keys alone."""

    def __init__(self, browser, review, width=1280):
        self.page = browser.new_context(viewport={"width": width, "height": 800}).new_page()
        self.errors, self.requested = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requested.append(request.url))
        self.page.goto(review.address)
        self.wait()

    def wait(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def enter(self, text):
        """Type into the field that has the focus, and press Enter."""
        self.page.keyboard.type(text)
        self.press("Enter")

    def fill(self, cell, text):
        self.page.fill(f'textarea[data-cell="{cell}"]', text)

    def text(self, selector="#view"):
        return self.page.inner_text(selector)
