import numpy as np
import pytest

from curation.errors import CurateError
from curation.factcheck import records
from curation.factcheck.methods import Setup, predict
from curation.models.entailment import CONTRADICTS, DEFAULT_MODEL, ENTAILS, NEUTRAL, Entailment

SMALL = "cross-encoder/nli-deberta-v3-xsmall"
PAIRS = [
    ("The dam was opened in spring.", other)
    for other in ("The dam was opened.", "The dam is tall.", "It was never opened.")
]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATE_CACHE", str(tmp_path / "cache"))


def test_columns_have_one_order_and_a_known_pair_needs_no_model():
    """This model's own head has contradiction first."""
    judged = Entailment(SMALL).judge(PAIRS)
    assert judged.argmax(axis=1).tolist() == [ENTAILS, NEUTRAL, CONTRADICTS]
    again = Entailment(SMALL)
    assert np.array_equal(again.judge(PAIRS[::-1]), judged[::-1])
    assert "_loaded" not in vars(again)


def test_a_model_of_another_kind_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert", "id2label": {"0": "NEGATIVE", "1": "POSITIVE"}}')
    with pytest.raises(CurateError, match="not an entailment model: its labels are NEGATIVE, POSITIVE"):
        Entailment(str(tmp_path)).judge(PAIRS)


def test_local_confirms_refutes_and_abstains(tmp_path):
    (notes := tmp_path / "notes.md").write_text(
        "The Orlen dam was finished in 1962 and is 80 metres high.\n\n"
        "The reservoir behind the dam supplies three towns with drinking water.\n\n"
        "Boats are not allowed on the reservoir."
    )
    [local] = Setup(corpus=notes).open(["local"])
    claims = [
        "The Orlen dam is 80 metres high.",
        "Boats are allowed on the reservoir.",
        "The dam employs 40 engineers.",
    ]
    found = predict(local, [*claims, "Penguins migrate.", "", "word " * 1000])
    assert local.describe()["model"] == DEFAULT_MODEL
    assert [one.verdict for one in found[:3]] == ["confirmed", "refuted", "uncertain"]
    assert [(one.sources[0].address, one.sources[0].stance) for one in found[:2]] == [
        ("notes.md:1", "supports"),
        ("notes.md:5", "contradicts"),
    ]
    assert [one.cause for one in found[3:]] == [records.NO_EVIDENCE, records.EMPTY_CLAIM, records.TOO_LONG]
