import subprocess
import sys

import numpy as np
import pytest

from curation.errors import CurateError
from curation.models import encoder
from curation.models.encoder import Encoder
from tests.making import ROOT

TEXTS = ["The dog sleeps.", "Der Hund schläft.", "Taxes rose last year.", "The dog sleeps."]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CURATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CURATE_ENCODER", raising=False)


def test_unit_vectors_come_in_order_and_known_texts_need_no_pytorch():
    vectors = Encoder().encode(TEXTS)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[0], vectors[3])
    assert vectors[0] @ vectors[1] > 0.8 > vectors[0] @ vectors[2]
    program = (
        "import sys; from curation.models.encoder import Encoder; "
        f"sys.stdout.buffer.write(Encoder().encode({TEXTS!a}).tobytes()); assert 'torch' not in sys.modules"
    )
    again = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, check=True)
    assert again.stdout == vectors.tobytes()


def test_no_texts_need_no_model():
    assert Encoder("no/model").encode([]).shape == (0, 0)


def test_a_model_that_fails_to_load_is_tried_once(monkeypatch):
    tried = []

    def fail(name):
        tried.append(name)
        raise CurateError("It cannot be downloaded.")

    monkeypatch.setattr(encoder, "load_sentence_encoder", fail)
    broken = Encoder("no/model")
    for _ in range(2):
        with pytest.raises(CurateError, match="cannot be downloaded"):
            broken.encode(TEXTS)
    assert tried == ["no/model"]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(CurateError, match="cannot be loaded as a sentence encoder") as refusal:
        Encoder(str(tmp_path)).encode(TEXTS)
    assert str(tmp_path) in str(refusal.value)


def test_only_the_default_model_has_a_list_of_languages(monkeypatch):
    assert Encoder().knows("de", "en", "")
    assert not Encoder().knows("de", "sw")
    monkeypatch.setenv("CURATE_ENCODER", "my/model")
    assert Encoder().knows("sw")
