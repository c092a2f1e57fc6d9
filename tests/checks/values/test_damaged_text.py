import pandas as pd
import pytest

from tests.making import found


@pytest.mark.parametrize(
    ("text", "kind", "mended"),
    [
        ("Wir fahren nach MÃ¼nchen.", "mojibake", "Wir fahren nach München."),
        ("It isnâ€™t so.", "mojibake", "It isn’t so."),
        ("zero\u200bwidth and soft\xadhyphen", "invisible", "zerowidth and softhyphen"),
        ("salt &amp; pepper", "entities", "salt & pepper"),
        ("caf\ufffd on the corner", "lost", None),
    ],
)
def test_damage(text, kind, mended):
    (finding,) = found(pd.DataFrame({"text": [text, "A sound text."]}), "damaged-text")
    assert (finding.kind, next((edit.new for edit in finding.edits()), None)) == (kind, mended)


def test_sound_text_in_many_scripts():
    texts = ["NÃO é irmã", "می\u200cخواهم", "👩\u200d🔬 works", "à «Ça»", "R&D; Q&A", "√2 ≠ 1"]
    assert not found(pd.DataFrame({"text": texts}), "damaged-text")
