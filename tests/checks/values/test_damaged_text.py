import pandas as pd
import pytest

from tests.making import found, quiz, rows, write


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


def test_look_alikes_and_escapes_are_one_finding_a_table_with_unsafe_fixes():
    frame = pd.DataFrame({"question": ["某\u2f08走", "A c\u0430t?"], "comment": ["\u2f24山", r"Hi \ud83d\ude00"]})
    findings = found(frame, "damaged-text")
    assert {f.kind: (f.fix, [edit.new for edit in f.edits()]) for f in findings} == {
        "radicals": ("unsafe", ["某人走", "大山"]),
        "alphabets": ("unsafe", ["A cat?"]),
        "escapes": ("unsafe", ["Hi 😀"]),
    }
    assert "U+2F08" in findings[0].detail


@pytest.mark.parametrize(
    ("cell", "mended"),
    [
        (["$\frac{1}{2}$", "$2 \times 3$"], r'["$\\frac{1}{2}$", "$2 \\times 3$"]'),
        ([{"content": "One.\\nTwo.", "n": 1.5}], r'[{"content": "One.\nTwo.", "n": 1.5}]'),
        (["say &quot;no&quot;"], r'["say \"no\""]'),
        ("['it&#39;s', 'a\\xa0b']", "[\"it's\", 'a\\xa0b']"),
        (r'["M\u00c3\u00bcnchen", "caf\u00e9"]', r'["München", "caf\u00e9"]'),
    ],
)
def test_texts_inside_lists_and_objects(cell, mended):
    (finding,) = found(pd.DataFrame({"turns": [cell]}), "damaged-text")
    assert [edit.new for edit in finding.edits()] == [mended]


def test_code_with_spaces_between_its_tokens_and_prose_about_strings_keep_their_escapes():
    code = [f"self . stream_{row} . write ( 'no data\\n' )" for row in range(9)]
    notes = [f"Write the string 'no data\\n' to the stream number {row}." for row in range(9)]
    assert not found(pd.DataFrame({"text": notes, "line": code}), "damaged-text")


def test_the_escapes_of_lists_and_of_code_are_their_own(tmp_path):
    cells = [r'["caf\u00e9 \ud83d\ude00", "one\ntwo"]', r"['a\xa0b', 'it\'s \"so\"']", r'{"a": "one\ntwo"}']
    assert not found(pd.DataFrame({"text": cells}), "damaged-text")
    write(tmp_path, {"t.jsonl": [{"code": r"echo one\ntwo &amp;"}], "curate.toml": '[columns.code]\nholds = "code"\n'})
    assert not found(tmp_path, "damaged-text")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The \x93model\x94 school \x96 in town.", [("invisible", "The “model” school – in town.")]),
        ("They'¬Ä¬ôll come and it€™s late.", [("lost", None)]),
        ("It costs \x809 for v\x9aech.", [("invisible", "It costs €9 for všech.")]),
        ("Ã O", []),
        ("Il va Ã  Paris, voilÃ  tout.", [("mojibake", "Il va à Paris, voilà tout.")]),
    ],
)
def test_a_fix_restores_what_was_meant_or_is_not_offered(text, expected):
    frame = quiz()
    frame.loc[3, "question"] = text
    findings = found(frame, "damaged-text")
    assert [(one.kind, one.proposal and one.proposal.values[0]) for one in findings] == expected


def test_entities_belong_in_html():
    frame = quiz()
    frame.loc[[3, 4, 5], "reason"] = ["<p>Use a &gt; b here.</p>", "Use a &gt; b here.", "<p>Use a &amp;gt; b.</p>"]
    assert rows(found(frame, "damaged-text")) == [5, 6]


def test_an_entity_that_is_only_quoted_is_meant():
    table = quiz()
    table.loc[3, "question"] = "Why does a browser show `&lt;` as a bracket, and '&amp;' as a sign?"
    table.loc[7, "question"] = "Why does `&lt;` appear in Tom &amp; Jerry?"
    assert rows(found(table, "damaged-text")) == [8]


def test_an_escape_between_backticks_is_meant():
    table = quiz()
    table.loc[3, "question"] = r"Write the heading `Class A\n` to the end of it."
    table.loc[7, "question"] = r"Is `a` large?\n Or is `b` larger?"
    assert rows(found(table, "damaged-text")) == [8]
