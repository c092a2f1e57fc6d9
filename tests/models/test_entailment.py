import numpy as np
import pytest

from curation.errors import CurateError
from curation.models.entailment import CONTRADICTS, ENTAILS, NEUTRAL, Entailment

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
    assert "_cross_encoder" not in vars(again)


def test_a_model_of_another_kind_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert", "id2label": {"0": "NEGATIVE", "1": "POSITIVE"}}')
    with pytest.raises(CurateError, match="not an entailment model: its labels are NEGATIVE, POSITIVE"):
        Entailment(str(tmp_path)).judge(PAIRS)


def test_rows_are_probabilities_and_a_long_premise_is_cut():
    premise = "The dam was opened in spring. " * 100
    judged = Entailment(SMALL).judge([(premise, "It opened."), (premise + "It never opened.", "It opened.")])
    assert judged.sum(axis=1) == pytest.approx([1, 1])
    assert judged[0] == pytest.approx(judged[1], abs=1e-5)


def test_no_pairs_need_no_model():
    assert Entailment("no/model").judge([]).shape == (0, 3)
