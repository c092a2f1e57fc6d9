"""Progress shows only for slow work: as bars in a terminal, and as lines in a log."""

import io
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from curation import progress


@pytest.fixture
def shown(monkeypatch):
    """Run nested steps under a clock that jumps by `seconds`, and return what they wrote."""

    def run(seconds, in_terminal):
        stream = io.StringIO()
        stream.isatty = lambda: in_terminal
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(progress, "_format_note", str)
        monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=count(0, seconds).__next__))
        progress._display.cache_clear()
        steps = [(a, b) for a in progress.track("ab", "[outer]") for b in progress.track("xyz", "inner")]
        assert len(steps) == 6
        return stream.getvalue()

    yield run
    progress._display.cache_clear()


@pytest.mark.parametrize("in_terminal", [True, False])
def test_quick_work_shows_nothing(shown, in_terminal):
    assert shown(0.01, in_terminal) == ""


def test_a_log_gets_lines(shown):
    assert shown(11, in_terminal=False).splitlines()[0] == "inner: 1 of 3, about 0:00:22 to go"


def test_nested_bars_share_one_display_and_leave_none(shown):
    text = shown(11, in_terminal=True)
    assert "[outer]" in text and "inner" in text and "to go" not in text
    assert not progress._display().live.is_started
