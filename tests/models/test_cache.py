import pytest

from curation import progress
from curation.models.cache import ResultCache

CACHE = ResultCache("test.sqlite", "words", "(key BLOB PRIMARY KEY, upper TEXT, length INTEGER)", results_per_write=2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def look_up(words, stop_at=None):
    """Return the results, and the batches that had to be computed."""
    batches = []

    def compute(batch):
        if stop_at in batch:
            raise KeyboardInterrupt
        batches.append(batch)
        return [(word.upper(), len(word)) for word in batch]

    return CACHE.get_or_compute({word: word.encode() for word in words}, compute, len, "{count} words"), batches


def test_only_new_inputs_are_computed_and_the_shortest_first(folder):
    assert look_up(["ccc", "a", "bb"])[1] == [["a", "bb"], ["ccc"]]
    assert look_up(["bb", "dddd"]) == ({"bb": ("BB", 2), "dddd": ("DDDD", 4)}, [["dddd"]])
    assert (folder / "test.sqlite").is_file()


def test_an_interrupted_run_keeps_its_finished_batches():
    with pytest.raises(KeyboardInterrupt):
        look_up(["a", "bb", "ccc"], stop_at="ccc")
    assert look_up(["a", "bb", "ccc"])[1] == [["ccc"]]


def test_more_keys_than_one_query_takes(monkeypatch):
    monkeypatch.setattr("curation.models.cache._KEYS_PER_QUERY", 2)
    results, _ = look_up("abcde")
    assert look_up("abcde") == (results, [])


@pytest.mark.parametrize("blocked", ["cache", "cache/test.sqlite"])
def test_an_unusable_cache_costs_a_note_and_no_result(tmp_path, monkeypatch, blocked):
    notes = []
    monkeypatch.setattr(progress, "note", notes.append)
    (tmp_path / blocked).parent.mkdir(exist_ok=True)
    (tmp_path / blocked).write_text("This is neither a folder nor a database.")
    assert look_up(["a"])[0] == {"a": ("A", 1)}
    assert "cannot be used as a cache" in notes[0]
