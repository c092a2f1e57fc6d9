import pytest

from curation.factcheck import records
from curation.factcheck.methods import MethodSetup, predict
from curation.models.entailment import DEFAULT_MODEL


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATE_CACHE", str(tmp_path / "cache"))


def test_local_confirms_refutes_and_abstains(tmp_path):
    (notes := tmp_path / "notes.md").write_text(
        "The Orlen dam was finished in 1962 and is 80 metres high.\n\n"
        "The reservoir behind the dam supplies three towns with drinking water.\n\n"
        "Boats are not allowed on the reservoir."
    )
    [local] = MethodSetup(corpus=notes).open(["local"])
    claims = [
        "The Orlen dam is 80 metres high.",
        "Boats are allowed on the reservoir.",
        "The dam employs 40 engineers.",
    ]
    predictions = predict(local, [*claims, "Penguins migrate.", "", "word " * 1000])
    assert local.describe()["model"] == DEFAULT_MODEL
    assert [one.verdict for one in predictions[:3]] == ["confirmed", "refuted", "uncertain"]
    assert [(one.sources[0].address, one.sources[0].stance) for one in predictions[:2]] == [
        ("notes.md:1", "supports"),
        ("notes.md:5", "contradicts"),
    ]
    assert [one.cause for one in predictions[3:]] == [records.NO_EVIDENCE, records.EMPTY_CLAIM, records.TOO_LONG]
