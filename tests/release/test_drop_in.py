"""`drop-in/` in the cases that the property test does not generate, and what `verify --raw` makes of it."""

import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import curation
from curation.release import dropin
from curation.release.verifying import verify
from curation.tables import ReadOptions
from tests.making import quiz, write
from tests.release.releasing import release, released, tamper, unchecked, with_edit


def patched(tmp_path, name, content, *edits, read=None):
    write(tmp_path / "set", {name: content})
    repair = unchecked(tmp_path / "set" / name, read)
    for edit in edits:
        repair = with_edit(repair, name, *edit)
    made = released(repair, tmp_path / "out", read)
    assert verify(made.path, tmp_path / "set").problems == []
    return made.path / "drop-in" / name


@pytest.mark.parametrize(
    ("name", "source", "edits", "expected"),
    [
        (
            "t.csv",
            'id,text\n"1",a\n2,"b"\n',
            [("set", 1, "text", "x,y"), ("set", 2, "text", "z")],
            'id,text\n"1","x,y"\n2,"z"\n',
        ),
        (
            "t.csv",
            "sep=;\nTitle\n\nid;text;\n1;a;\n;;\n2;b;",
            [("set", 2, "text", "c")],
            "sep=;\nTitle\n\nid;text;\n1;a;\n;;\n2;c;",
        ),
        ("t.csv", "id, text\n1, a\n2, b\n", [("set", 1, "text", "c, d")], 'id, text\n1, "c, d"\n2, b\n'),
        ("t.csv", "'id','text'\n'1','a'\n", [("set", 1, "text", "it's")], "'id','text'\n'1','it''s'\n"),
        (
            "t.csv",
            'id,text\n1,"a \\"b\\", c"\n2,d\n',
            [("set", 1, "id", "9"), ("set", 2, "text", '"')],
            'id,text\n9,"a \\"b\\", c"\n2,"\\""\n',
        ),
        (
            "t.csv",
            "id,text\n1,a,b\n2,c\n3,d\n4\n",
            [("set", 1, "text", "ab"), ("set", 4, "text", "e")],
            "id,text\n1,ab\n2,c\n3,d\n4,e\n",
        ),
        ("t.csv", 'id,text\n1,"open\n2,b,c\n3,d\n4,e\n', [("drop", 1), ("drop", 2)], "id,text\n3,d\n4,e\n"),
        (
            "t.tsv",
            'id\ttext\n1\t"No," he said\n2\tb\n',
            [("set", 1, "id", "9"), ("set", 2, "text", 'a "b"')],
            'id\ttext\n9\t"No," he said\n2\ta "b"\n',
        ),
        ("t.conll", '"\tO\nHi\tO\n\n"\tO\n', [("set", 3, "column_2", "X")], '"\tO\nHi\tO\n\n"\tX\n'),
        ("t.txt", "One.\n\nThree.\n\n", [("set", 2, "column_1", "Two.")], "One.\nTwo.\nThree.\n\n"),
        ("t.jsonl", '{"a":1}\n{"a":\n{"a":1.0}', [("drop", 2), ("set", 3, "a", "1")], '{"a":1}\n{"a":1}'),
        (
            "t.jsonl",
            '{"q":"a","q":"b"}\n{"q":"\\u00e9"}\n',
            [("set", 1, "q_2", "ü")],
            '{"q":"a","q":"\\u00fc"}\n{"q":"\\u00e9"}\n',
        ),
        ("t.jsonl", '{"v":[1.10,"a"]}\n', [("set", 1, "v", '[1.1, "b"]')], '{"v":[1.10, "b"]}\n'),
        ("t.json", '{\n "a": 1\n}\n{\n "a": 2\n}\n', [("drop", 1)], '{\n "a": 2\n}\n'),
        (
            "t.jsonl",
            "[1,1.0]\r\n[2,2]\r\n[3, 3]\r\n",
            [("drop", 2), ("set", 3, "column_2", "4")],
            "[1,1.0]\r\n[3, 4]\r\n",
        ),
        ("t.json", '["a", "b",  "c"]', [("set", 1, "value", "x"), ("drop", 2)], '["x",  "c"]'),
        (
            "t.json",
            '{"train": [{"a": 1}, {"a": 2}], "test": [{"a": 3}]}',
            [("drop", 2), ("set", 3, "a", "4")],
            '{"train": [{"a": 1}], "test": [{"a": 4}]}',
        ),
    ],
)
def test_only_the_edited_bytes_change(tmp_path, name, source, edits, expected):
    assert patched(tmp_path, name, source, *edits).read_bytes() == expected.encode()


def test_a_character_that_an_encoding_can_write_in_two_ways_keeps_its_bytes(tmp_path):
    source = b"id,text\r\n1,\x87\x90\r\n2,\x81\xe0\r\n3,c\r\n"
    copy = patched(tmp_path, "t.csv", source, ("set", 3, "text", "d"), read=ReadOptions(encoding="cp932"))
    assert copy.read_bytes() == source.replace(b",c", b",d")


SQUAD = json.dumps({"data": [{"context": c, "qas": [{"question": f"{c}1?"}, {"question": f"{c}2?"}]} for c in "ab"]})


def test_a_passage_is_edited_once_goes_with_its_last_question_and_comes_with_a_new_one(tmp_path):
    edits = [("set", 1, "context", "x"), ("set", 2, "context", "x"), ("drop", 3), ("drop", 4)]
    edits += [("insert", -1, None, None, 2), ("set", -1, "context", "c"), ("set", -1, "question", "c1?")]
    assert json.loads(patched(tmp_path, "t.json", SQUAD, *edits).read_text())["data"] == [
        {"context": "x", "qas": [{"question": "a1?"}, {"question": "a2?"}]},
        {"context": "c", "qas": [{"question": "c1?"}]},
    ]


def test_an_array_of_bare_conversations_stays_one(tmp_path):
    first, second, third = ([{"role": "user", "content": text}] for text in "abc")
    edits = [("drop", 1), ("set", 2, "messages", json.dumps(third))]
    assert json.loads(patched(tmp_path, "t.json", json.dumps([first, second]), *edits).read_text()) == [third]


def test_judgements_keep_their_spaces(tmp_path):
    source = "1 0 d1 1\r\n1  0 d2   0\r\n 2 0 d1 1\r\n"
    copy = patched(tmp_path, "qrels.txt", source, ("set", 2, "doc_id", "d3"), ("set", 3, "relevance", "2"), ("drop", 1))
    assert copy.read_bytes() == b"1  0 d3   0\r\n 2 0 d1 2\r\n"


def parquet_bytes(table):
    stream = pa.BufferOutputStream()
    pq.write_table(table, stream)
    return stream.getvalue().to_pybytes()


@pytest.mark.parametrize(
    ("name", "source", "change", "cause"),
    [
        ("t.json", SQUAD, ("set", 1, "context", "x"), "once for several rows"),
        ("t.txt", "One.\nTwo.\n", ("set", 1, "column_1", "a\nb"), "line break"),
        (
            "t.csv",
            "id,text\n1,Schöne Grüße aus München\n".encode("cp1252"),
            ("set", 1, "text", "数"),
            "save the file as UTF-8",
        ),
        ("t.parquet", parquet_bytes(pa.table({"n": [1, 2]})), ("set", 1, "n", "1.5"), "no value of the type int64"),
        (
            "t.parquet",
            parquet_bytes(pa.table({"b": [b"x"]})),
            ("set", 1, "b", "sha256:0"),
            "no value of the type binary",
        ),
    ],
    ids=range(5),
)
def test_an_edit_that_the_format_cannot_hold_is_refused(tmp_path, name, source, change, cause):
    with pytest.raises(curation.CurateError, match=f"{name}, row .*{cause}"):
        patched(tmp_path, name, source, change)
    assert not list((tmp_path / "out").iterdir())


def workbook_with_formulas(path):
    """As a spreadsheet program saves it: each formula has its result beside it."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "the data"
    sheet.append(["id", "question", "twice"])
    for number in range(2, 8):
        sheet.append([number, f"Is this question number {number}?", f"=A{number}*2"])
    sheet["B6"].font = openpyxl.styles.Font(bold=True)
    sheet["B3"].hyperlink = "https://example.org/dropped"
    sheet.auto_filter.ref = "A1:C7"
    book.create_sheet("sum")["A1"] = "=SUM('the data'!A2:A7)+'the data'!$A$5&\"A5\"&A5"
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(
                name, re.sub(rb"(<f>A(\d)\*2</f>)<v ?/?>(</v>)?", lambda m: m[1] + b"<v>%d</v>" % (int(m[2]) * 2), xml)
            )
    return path.read_bytes()


def test_a_workbook_keeps_styles_and_stored_results_and_its_formulas_follow_their_rows(tmp_path):
    source = workbook_with_formulas(tmp_path / "source.xlsx")
    copy = patched(tmp_path, "t.xlsx", source, ("drop", 2), ("set", 5, "question", "=new"))
    book, results = openpyxl.load_workbook(copy), openpyxl.load_workbook(copy, data_only=True)["the data"]
    sheet = book["the data"]
    assert [row[2] for row in results.values] == ["twice", 4, 8, 10, 12, 14]
    assert [row[2] for row in sheet.values] == ["twice", *(f"=A{number}*2" for number in range(2, 7))]
    assert (sheet["B5"].value, sheet["B5"].data_type, sheet["B5"].font.bold) == ("=new", "s", True)
    assert (sheet.auto_filter.ref, sheet["B3"].hyperlink) == ("A1:C6", None)
    assert book["sum"]["A1"].value == "=SUM('the data'!A2:A6)+'the data'!$A$4&\"A5\"&A5"


def test_files_that_go_with_the_data_come_along_and_private_ones_do_not(tmp_path):
    files = {
        "LICENSE": "Use freely.",
        "images/a.png": b"\x89PNG",
        "notes.txt": "Hello",
        ".env": "KEY=1",
        "config.json": "{}",
    }
    folder = write(tmp_path / "set", files | {"t.csv": quiz(10), "set.decisions.toml": ""})
    (folder / "link.png").symlink_to(write(tmp_path, {"private.png": "x"}) / "private.png")
    made = release(folder, folder / "clean").release
    assert {name for name in made.manifest["outputs"] if name.startswith("drop-in/")} == {
        f"drop-in/{name}" for name in ("t.csv", "LICENSE", "images/a.png", "notes.txt")
    }
    card = (made.path / "README.md").read_text()
    assert "licence is in drop-in/LICENSE" in card
    assert "gives no licence" not in card
    assert not release(folder, folder / "clean").is_new


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("t.csv", b"\n7,", b"\n07,"),
        ("t.csv", b"\n2,", b'\n"2",'),
        ("t.csv", b"edited", b"edit"),
        ("t.jsonl", b'"id": 7', b'"id": 7.0'),
        ("t.json", b'"id":7', b'"id":"7"'),
        ("other.csv", b"\n", b"\r\n"),
        ("LICENSE", b"Use", b"Sell"),
    ],
)
def test_verify_notices_a_change_in_drop_in_under_a_rewritten_manifest(tmp_path, name, old, new):
    files = {"t.csv": quiz(10), "t.jsonl": quiz(10), "t.json": quiz(10).to_json(orient="records"), "other.csv": quiz(9)}
    repair = unchecked(write(tmp_path / "set", files | {"LICENSE": "Use freely."}))
    for file in ("t.csv", "t.jsonl", "t.json"):
        repair = with_edit(repair, file, "set", 2, "label", "edited")
    made = released(repair, tmp_path / "out")
    tamper(made.path, f"drop-in/{name}", old, new)
    assert verify(made.path).problems == []
    (problem,) = verify(made.path, tmp_path / "set").problems
    assert problem.startswith((f"drop-in/{name} ", f"drop-in/{name}: "))


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.json", "t.parquet", "t.xlsx"])
def test_the_comparison_does_not_share_a_mistake_of_the_reader_or_the_writer(tmp_path, name):
    """The writer is told of an edit that the ledger lacks, as it would be by a reader that changed a value."""
    frame, path = quiz(10), tmp_path / name
    if name in ("t.xlsx", "t.parquet"):
        (frame.to_excel if name == "t.xlsx" else frame.to_parquet)(path, index=False)
    else:
        write(tmp_path, {name: frame.to_json(orient="records") if name == "t.json" else frame})
    honest = with_edit(unchecked(path), name, "set", 2, "label", "edited")
    faulty = with_edit(honest, name, "set", 7, "label", "misread")
    drafts = [honest.tables[name].draft]
    places = dropin.write_file(drafts, tmp_path / "honest" / name)
    dropin.write_file([faulty.tables[name].draft], tmp_path / "faulty" / name)
    assert dropin.mismatch(drafts, honest.ledger, tmp_path / "honest" / name, places) == ""
    assert "no ledger entry" in dropin.mismatch(drafts, honest.ledger, tmp_path / "faulty" / name, places)
