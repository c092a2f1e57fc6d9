"""Reading one file: its format, dialect, encoding and header, and what is refused."""

import contextlib
import csv
import gzip
import io
import json
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import curation
from curation import CurateError
from curation.commands._flags import with_flags
from curation.hints import message_of
from curation.tables import ReadOptions, delimited, limits, read_table, read_tables
from curation.tables.table import FirstVersionOptions
from tests.making import alarms, audit_of, write
from tests.shapes.sample_columns import OTHER_TEXTS, PICKS, QUESTIONS, ROWS, TEXTS, WORDS

INPUTS = Path(__file__).parent.parent / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text())
RECORDS = [
    {"id": "1", "question": 'Which café sells "rye", and when?', "label": "yes"},
    {"id": "2", "question": "Wo liegt München; im Süden?", "label": "no"},
    {"id": "3", "question": "What is written\non two lines?", "label": "yes"},
    {"id": "4", "question": "How many moons has the planet Mars?", "label": "no"},
]


def as_csv(header=True, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **dialect)
    writer.writerows([list(RECORDS[0])] * header + [list(record.values()) for record in RECORDS])
    return text.getvalue()


def read(tmp_path, name, content, **options):
    return read_table(write(tmp_path, {name: content}) / name, ReadOptions(**options))


@pytest.mark.parametrize("name", EXPECTED)
def test_inputs_that_other_tools_misread(name):
    expected = EXPECTED[name]
    (audit,) = audit_of(INPUTS / name).datasets
    records = list(audit.dataset.sheets[0].table.records())
    fired = {finding.rule for finding in audit.findings}
    assert audit.rows == expected.get("rows", audit.rows)
    assert all(records[row - 1][column] == value for row, column, value in expected.get("cells", []))
    assert fired == set(expected.get("finds", []))


VARIANTS = {
    "semicolons.csv": as_csv(delimiter=";"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "bars.txt": as_csv(delimiter="|"),
    "quoted.csv": as_csv(quoting=csv.QUOTE_ALL),
    "single-quoted.csv": as_csv(quoting=csv.QUOTE_ALL, quotechar="'"),
    "backslashes.csv": as_csv(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "cr.csv": as_csv().replace("\r\n", "\r"),
    "sep-line.csv": "sep=;\r\n" + as_csv(delimiter=";"),
    "title.csv": "Quiz of 2024\nExported by hand\n\n" + as_csv(),
    "padded-title.csv": "Quiz of 2024,,\n,,\n" + as_csv(),
    "comment.csv": "# made by a script, version 2\n" + as_csv(),
    "trailing.csv": as_csv().replace("\r\n", ",\r\n") + ",,,\r\n\r\n",
    "utf-16.csv": as_csv().encode("utf-16"),
    "utf-16-no-mark.csv": as_csv().encode("utf-16-le"),
    "cp1252.csv": as_csv().encode("cp1252"),
    "mac.csv": as_csv().encode("mac_roman"),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "lines.json": RECORDS,
    "array.jsonl": json.dumps(RECORDS),
    "nested.json": json.dumps({"canary": "x", "result": {"examples": RECORDS}}, indent=1),
    "columns.json": pd.DataFrame(RECORDS).to_json(),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split"),
    "keyed.json": json.dumps({r["id"]: {"question": r["question"], "label": r["label"]} for r in RECORDS}),
    "pretty.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_like_the_clean_file(tmp_path, name):
    table = read(tmp_path, name, VARIANTS[name])
    assert (list(table.records()), table.malformed) == (RECORDS, ())


def test_workbook_with_a_title_and_a_notes_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("data")
    for row in (["Quiz"], [], list(RECORDS[0]), *([int(r["id"]), r["question"], r["label"]] for r in RECORDS)):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert list(table.records()) == RECORDS
    assert "--sheet" in with_flags(table.notes[-1])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Сколько спутников у планеты Марс?", "cp1251"), ("東京は日本の首都で、人口が最も多い都市です。", "shift_jis")],
)
def test_other_scripts_in_legacy_encodings(tmp_path, text, encoding):
    table = read(tmp_path, "t.csv", ("id,text\n" + "".join(f"{n},{text} {n}\n" for n in range(9))).encode(encoding))
    assert table.frame.at[1, "text"] == f"{text} 0"


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        (as_csv(header=False), ["column_1", "column_2", "column_3"], 4),
        ("country,2019,2020\nPeru,5,6\nChile,7,9\nMali,1,2\n", ["country", "2019", "2020"], 3),
        ("0,1\nWhat is two and two in all?,4\nWhat is three and three in all?,6\n", ["0", "1"], 2),
        ("1,5\n2,9\n3,4\n", ["column_1", "column_2"], 3),
        ("text\nOne, two and three.\nFour, five and six.\n", ["text"], 2),
        ("a,a,\n1,2,3\n", ["a", "a_2", "column_3"], 1),
    ],
)
def test_headers(tmp_path, content, columns, rows):
    table = read(tmp_path, "t.csv", content)
    assert (list(table.frame), len(table.frame)) == (columns, rows)


def test_squad_items_inherit_from_their_paragraph(tmp_path):
    questions = [{"id": n, "question": f"Q{n}?", "answers": [{"text": "x", "answer_start": 0}]} for n in "ab"]
    document = {"version": "1", "data": [{"title": "T", "paragraphs": [{"context": "x y", "qas": questions}]}]}
    records = list(read(tmp_path, "squad.json", json.dumps(document)).records())
    assert records == [{"title": "T", "context": "x y"} | question for question in questions]


def test_nested_objects_are_columns_and_come_back_whole(tmp_path):
    records = [{"n": n, "translation": {"de": f"Haus {n}", "en": f"house {n}"}} for n in (1, 2)]
    table = read(tmp_path, "t.jsonl", records)
    assert list(table.frame) == ["n", "translation.de", "translation.en"]
    assert list(table.records()) == records


def test_a_broken_record_keeps_its_place_and_its_text(tmp_path):
    table = read(tmp_path, "t.csv", 'id,a,b\n1,x,y\n2,"open,y\n3,x,y,z\n4,x\n5,x,y\n')
    assert [(bad.row, bad.line) for bad in table.malformed] == [(2, 3), (3, 4), (4, 5)]
    assert (table.frame.at[3, "b"], table.frame.at[5, "id"]) == ("y,z", "5")
    table = read(tmp_path, "t.jsonl", '{"a": 1}\n{"a": \n{"a": 3}\n')
    assert [(bad.row, bad.text) for bad in table.malformed] == [(2, '{"a":')]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "a,b;c\n1,2;3\n4,5;6\n", "--delimiter"),
        ("t.json", '{"cats": [{"a": 1}], "dogs": [{"b": 2}]}', "--records"),
        ("t.json", '{"data": [\n{"a": 1},\n', "line 3"),
        ("t.csv", bytes(range(256)) * 9, "binary"),
        ("t.parquet", b"PAR1 and nothing else", "Parquet"),
        ("t.xlsx", b"not a workbook", "XLSX"),
        ("t.csv.gz", gzip.compress(b"a,b\n1,2\n" * 99)[:-12], "gzip"),
        ("t.json", "[" * 100_000, "nested"),
        ("t.jsonl", '{"a": ' + "[" * 80 + "]" * 80 + "}\n", "nested"),
        ("t.csv", ",".join(f"c{n}" for n in range(6000)) + "\n", "columns"),
        ("t.csv", "a,b\n1," + "x" * (limits.CELL_BYTES + 1), "cell"),
        ("t.jsonl", json.dumps({"a": "x" * (limits.CELL_BYTES + 1)}), "cell"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(CurateError) as refusal:
        read(tmp_path, name, content)
    assert re.search(f"{name}.*{cause}", with_flags(message_of(refusal.value)))


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("t.csv", "Quiz of 2024\n\n" + as_csv(), "--skip-rows"),
        ("t.csv", as_csv(header=False), "--header"),
        ("t.csv", "red,green\nblue,black\n", "--no-header"),
        ("t.json", '[["id", "question"], [1, "Why?"]]', "--no-header"),
        ("t.csv", as_csv().encode("utf-16"), "--encoding"),
        ("t.txt", "One, two.\nThree.\n", "--delimiter, --header"),
    ],
    ids=["title", "no header", "unclear header", "arrays", "encoding", "plain text"],
)
def test_a_guess_is_noted_with_the_option_that_overrides_it(tmp_path, name, content, flags):
    (note,) = read(tmp_path, name, content).notes
    assert "--" not in note
    assert with_flags(note).endswith(f"({flags}).")


@pytest.mark.parametrize(("option", "value"), [("encoding", "nonesuch"), ("records", "a.b"), ("sheet", "nonesuch")])
def test_a_wrong_option_is_refused_with_its_name(faithful, option, value):
    path = faithful / ("two-sheets.xlsx" if option == "sheet" else "arrays.json")
    with pytest.raises(CurateError, match=value) as refusal:
        read_table(path, ReadOptions(**{option: value}))
    assert message_of(refusal.value).options == (option,)


def test_bombs_are_refused(tmp_path):
    with pytest.raises(CurateError, match="decompresses past"):
        read(tmp_path, "t.csv.gz", gzip.compress(b"1,2\n" * (1 << 22)) * 100)
    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000), ["x" * 100_000])
    pq.write_table(pa.table({"a": repeated}), tmp_path / "t.parquet", store_schema=False)
    with pytest.raises(CurateError, match="decompresses past"):
        read_table(tmp_path / "t.parquet")


CELLS = st.text(st.sampled_from('ab ,;"\n\té'), max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8), st.sampled_from(",;"))
def test_what_csv_writes_is_read_back_by_both_readers(tmp_path_factory, cells, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [("id", "text", "note"), *((n, *pair) for n, pair in enumerate(cells))]
    )
    for arrow_from in (delimited._MIN_BYTES_FOR_ARROW, 0):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "_MIN_BYTES_FOR_ARROW", arrow_from)
            table = read(tmp_path_factory.mktemp("csv"), "t.csv", text.getvalue())
        assert [(record["text"], record["note"]) for record in table.records()] == cells


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "data", "question", "0"]), inner)
    ),
    max_leaves=10,
)


@settings(max_examples=250)
@given(
    st.binary(max_size=40) | st.text(st.sampled_from("a1,;\t\"'\\\n\r {}[]:"), max_size=40) | JSON.map(json.dumps),
    st.sampled_from(["csv", "tsv", "json", "jsonl"]),
)
def test_any_input_is_read_or_refused(tmp_path_factory, content, suffix):
    with contextlib.suppress(CurateError):
        table = read(tmp_path_factory.mktemp("fuzz"), f"t.{suffix}", content)
        assert list(table.frame.index) == list(range(1, len(table.frame) + 1))
        assert json.dumps(list(table.records()))


def test_a_first_record_with_short_choices_is_no_header(tmp_path):
    choices = [[WORDS[row][:3] if row % 5 == 0 else TEXTS[row - shift] for shift in range(4)] for row in range(ROWS)]
    lines = [",".join([QUESTIONS[row], *choices[row], "ABCD"[PICKS[row]]]) for row in range(ROWS)]
    assert audit_of(write(tmp_path, {"quiz.csv": "\n".join(lines)})).datasets[0].dataset.rows == ROWS


def test_a_long_name_above_some_short_texts_is_a_header(tmp_path):
    lines = [f"{'Hi' if row % 5 == 0 else TEXTS[row]},{OTHER_TEXTS[row]}" for row in range(ROWS)]
    source = write(tmp_path, {"t.csv": "\n".join(["English,Notes from the second translator", *lines])})
    assert audit_of(source).datasets[0].dataset.rows == ROWS


def test_one_column_whose_quotation_marks_are_escaped_by_backslashes(tmp_path):
    lines = [f'"{text}"\n' for text in ["text", *TEXTS, r"Who said \"never\" to them?"]]
    assert alarms(write(tmp_path, {"t.csv": "".join(lines)})) == []


def test_a_line_of_plain_text_is_a_record(faithful):
    path = faithful / "quoted-lines.txt"
    assert read_table(path).values("column_1") == path.read_text().splitlines()


@pytest.mark.parametrize(
    ("name", "content", "records"),
    [
        (
            "t.txt",
            'Yes, it is.\n"No, it is not.\nWell, maybe."\n',
            [["Yes, it is."], ['"No, it is not.'], ['Well, maybe."']],
        ),
        ("train.de", "Eins.\n\nDrei.\n\n\n", [["Eins."], [""], ["Drei."]]),
        ("t.conll", 'text\tO\n"\tO\n\nHi\tB\n"\tO\n', [["text", "O"], ['"', "O"], ["Hi", "B"], ['"', "O"]]),
        ("t.tsv", 'word\tlabel\n"\tO\n\nHi\tB\n"\tO\n', [['"', "O"], ["Hi", "B"], ['"', "O"]]),
        (
            "t.txt",
            '"Go."\t"Geh."\n"Run!\tLauf!\nStop."\tHalt.\n',
            [['"Go."', '"Geh."'], ['"Run!', "Lauf!"], ['Stop."', "Halt."]],
        ),
        ("t.txt", 'id\tquestion\n1\t"a ""b""\nc"\n', [["1", 'a "b"\nc']]),
        ("t.data", "5.1,3.5,a\n4.9,3.0,b\n", [["5.1", "3.5", "a"], ["4.9", "3.0", "b"]]),
    ],
)
def test_plain_text_and_tables_in_files_of_other_names(tmp_path, name, content, records):
    assert [list(record.values()) for record in read(tmp_path, name, content).records()] == records


@pytest.mark.parametrize(
    ("name", "rows"), [("ntrex/newstest2019-src.eng.txt", 1997), ("wnut17/emerging.dev.conll", 15733)]
)
def test_real_text_files(data, name, rows):
    assert len(read_table(data / "wild" / name).frame) == rows


def test_comments_in_conll_are_rows_and_not_malformed(tmp_path):
    table = read(tmp_path, "t.conllu", "# sent_id = 1\n# text = Hi\n1\tHi\tINTJ\n\n" * 3)
    assert (table.frame.shape, table.malformed) == ((9, 3), ())


def test_what_could_be_misread_is_read_as_meant_or_noted(faithful):
    arrays = read_table(faithful / "arrays.json")
    assert (list(arrays.frame), len(arrays.frame)) == (["id", "question", "label"], 30)
    assert "'q' occurs twice" in read_table(faithful / "duplicate-key.jsonl").notes[0]
    assert [note.split("format ")[1].split()[0] for note in read_table(faithful / "formats.xlsx").notes] == [
        "00000",
        "0%",
    ]
    assert list(read_table(faithful / "dotted.jsonl").frame) == ["id", "question", "m.a.b", "m.a"]


def test_each_sheet_is_a_table_and_the_option_picks_one(faithful):
    path = faithful / "two-sheets.xlsx"
    assert [(table.file, len(table.frame)) for table in read_tables(path)] == [
        (path.name, 30),
        (f"{path.name}#test", 10),
    ]
    (table,) = read_tables(path, ReadOptions(sheet="test"))
    assert (table.file, len(table.frame), "'train'" in table.notes[0]) == (path.name, 10, True)


def test_ascii_needs_no_note_and_other_encodings_get_one(tmp_path):
    assert read(tmp_path, "t.csv", 'id,text\n1,"print(\x1b[31m) C+AGEAYgBj- x~{abcd~}"\n').notes == ()
    text = "id,text\n1,Wo liegt München?\n2,Schöne Grüße\n"
    assert "does not seem to be UTF-8" in read(tmp_path, "t.csv", text.encode("utf-16")).notes[0]
    assert read(tmp_path, "t.csv", text.encode("cp850"), encoding="cp850").notes == ()


@pytest.mark.parametrize(
    ("document", "column", "keys"),
    [
        ('{"u": {"id": 0, "key": "A"}, "v": {"id": 1, "key": "B"}}', "key_2", ["u", "v"]),
        ('{"train": [{"split": 1, "a": 1}], "test": [{"split": 1, "a": 2}]}', "section", ["train", "test"]),
    ],
)
def test_a_documents_keys_get_a_column_that_no_record_has(tmp_path, document, column, keys):
    assert read(tmp_path, "t.json", document).values(column) == keys


def test_a_dictionary_that_expands_past_the_limit_is_refused(faithful):
    with pytest.raises(curation.CurateError, match="decompresses past"):
        read_table(faithful / "categorical.parquet")


@pytest.mark.parametrize(("line_end", "last"), [("\n", 9), ("\n", 6), ("\r", 9)])
@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_both_readers_keep_apart_records_between_stray_quotes(tmp_path, monkeypatch, delimiter, line_end, last):
    lines = [delimiter.join([str(row), text, word]) for row, (text, word) in enumerate(zip(TEXTS, WORDS, strict=True))]
    lines[5] = lines[5].replace(TEXTS[5], f'"{TEXTS[5]}')
    lines[last] = lines[last].replace(TEXTS[last], f'{TEXTS[last]}"')
    quoted = delimiter.join(["99", f'"One{delimiter} two"', "x"])
    content = line_end.join([delimiter.join(["id", "text", "word"]), *lines, quoted])
    by_python = read(tmp_path, "t.csv", content)
    monkeypatch.setattr(delimited, "_MIN_BYTES_FOR_ARROW", 0)
    assert list(read(tmp_path, "t.csv", content).records()) == list(by_python.records())
    assert len(by_python.frame) == ROWS + 1
    assert len(read_table(tmp_path / "t.csv", FirstVersionOptions()).frame) == ROWS + 1 - (last - 5)


def test_lists_of_texts_are_dialogues_if_they_name_two_speakers_or_are_all_sentences(tmp_path):
    turns = [f"{'Doctor' if row % 2 else 'Patient'}: {text}" for row, text in enumerate(TEXTS)]
    dialogues = [turns[start : start + 2 + start % 3] for start in range(0, 32, 4)]
    assert list(read(tmp_path, "t.json", json.dumps(dialogues)).frame) == ["messages"]
    record = {"summary": TEXTS[0], "label": "yes", "sessions": dialogues}
    assert list(read(tmp_path, "t.json", json.dumps(record)).frame) == list(record)
    pairs = [dialogue[:2] for dialogue in dialogues]
    assert len(read(tmp_path, "t.json", json.dumps(pairs)).frame.columns) == 2
    without_speakers = [[turn.partition(": ")[2] for turn in dialogue] for dialogue in dialogues]
    assert list(read(tmp_path, "t.json", json.dumps(without_speakers)).frame) == ["messages"]
    with_labels = [[*texts, "yes"] for texts in without_speakers]
    assert len(read(tmp_path, "t.json", json.dumps(with_labels)).frame.columns) == 5


def test_a_line_break_in_a_cell_stays_whole_at_the_end_of_arrows_block(tmp_path):
    filler = f"{'x' * 1021},y\n" * (limits.CELL_BYTES // 1024 - 1)
    cell = f"{'z' * 1022}\r\nsecond"
    table = read(tmp_path, "t.csv", f'text,label\n{filler}"{cell}",y\n'.encode(), header=True)
    assert table.frame["text"].iloc[-1] == cell


def test_sentences_without_tabs_in_a_tsv_file_are_not_split_at_their_commas(tmp_path):
    lines = [text.replace(" ", ", ", 1 + row % 4) for row, text in enumerate(TEXTS)]
    table = read(tmp_path, "t.tsv", "\n".join(lines))
    assert (table.frame["column_1"].tolist(), table.malformed) == (lines, ())


@pytest.mark.parametrize(
    "lines",
    [
        ["It was late, and we went home", "She left, but he stayed on", "No plot, no jokes, not much else"],
        ["It was late, and we went home", "She left, but he stayed on"],
        ["It cost 1,000 dollars in all.", "He paid 2,000 for it.", "We paid nothing at all."],
        [f"It was late, {text}" + ", or so they say" * (row % 5 == 4) for row, text in enumerate(TEXTS)],
    ],
)
def test_sentences_in_a_tsv_file_stay_whole_though_most_have_equally_many_commas(tmp_path, lines):
    table = read(tmp_path, "t.tsv", "\n".join(lines))
    assert (table.frame["column_1"].tolist(), table.malformed) == (lines, ())


@pytest.mark.parametrize(
    "lines",
    [
        ["premise, hypothesis", "It was late, We went home", "She left early, He stayed on"],
        ["It was late, pos", "She left early, neg", "No plot, no jokes, neg"],
        ["It was late,We went home", "She left early,He stayed on"],
    ],
)
def test_a_table_with_commas_is_read_as_such_under_the_name_of_a_tsv_file(tmp_path, lines):
    assert read(tmp_path, "t.tsv", "\n".join(lines)).frame.shape[1] == 2


def test_one_surplus_field_does_not_make_one_column_of_a_tsv_file_with_bars(tmp_path):
    lines = [f"{text} | so they say" + " | or not" * (row == 7) for row, text in enumerate(TEXTS)]
    table = read(tmp_path, "t.tsv", "\n".join(lines), header=False)
    assert (table.frame.shape[1], [record.row for record in table.malformed]) == (2, [8])
