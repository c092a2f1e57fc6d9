"""For generated tables in every format and random edits, the source and drop-in/ differ in the ledger's places."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import random
import zipfile
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import partial

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curation.release.verifying import verify
from curation.tables import ReadOptions
from tests.release import independent
from tests.release.releasing import ledger_of, released, unchecked, with_edit

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", 5)))
WORDS = ["alpha", "café", "NA", "007", "1.10", "=1+1", "it's", "a,b", "c;d", "x|y", "back\\slash", "null", " ", "ß"]
HARD = ['"', '""', 'say "so"', "\n", "\r\n", "\t"]
WIDE = ["数学", "😀", "\u2028", "Ж"]


def text(chance, words):
    return "w " + " ".join(chance.choices(words, k=chance.randint(1, 5))) + " z"


@dataclass
class Case:
    file: str
    read: object
    """Reads a file's records independently."""
    new_texts: dict
    """For each column that may be edited, a function that gives a new text."""
    options: ReadOptions = None
    also_check: object = None
    lent: tuple = ()
    """Columns that a restored row takes from the row before it."""


def compressed(chance, folder, name, data):
    suffix = chance.choice(["", "", "", ".gz", ".bz2", ".xz", ".zst", ".zip"])
    path = folder / (name + suffix)
    if suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, data)
    else:
        packers = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
        packers[".zst"] = partial(pa.compress, codec="zstd", asbytes=True)
        path.write_bytes(packers.get(suffix, bytes)(data))
    return path.name


def encoded(chance):
    encoding = chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
    return encoding, WORDS + WIDE * (encoding != "cp1252")


def delimited(chance, folder, rows):
    encoding, words = encoded(chance)
    dialect = {"delimiter": chance.choice(",;\t|")}
    end, stream = chance.choice(["\n", "\r\n"]), io.StringIO(newline="")
    title = chance.random() < 0.3
    stream.write(f"# exported by a script{end}" * title)
    writer = csv.writer(
        stream, lineterminator=end, quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), **dialect
    )
    writer.writerow(["id", "question", "note", "score"])
    for row in range(rows):
        writer.writerow(
            [f"{row:03}", text(chance, words + HARD), chance.choice(["", text(chance, words)]), f"{row}.50"]
        )
        stream.write(end * (chance.random() < 0.1))
    data = stream.getvalue().rstrip("\r\n") + end * (chance.random() < 0.7)
    name = compressed(chance, folder, "t.tsv" if dialect["delimiter"] == "\t" else "t.csv", data.encode(encoding))
    read = partial(independent.delimited_records, encoding=encoding, skip=int(title), **dialect)
    new = partial(text, chance, words + HARD)
    options = ReadOptions(dialect["delimiter"], encoding)
    return Case(name, read, {"id": new, "question": new, "note": new, "score": lambda: "3.10"}, options)


def plain_text(chance, folder, rows):
    encoding, words = encoded(chance)
    words = [word for word in words if word not in ("a,b", "c;d", "x|y")] + ['"', '"Yes," she said']
    end = chance.choice(["\n", "\r\n", "\r"])
    lines = [chance.choice(['"', ""]) + text(chance, words) for _ in range(rows)]
    name = compressed(chance, folder, "t.txt", (end.join(lines) + end * (chance.random() < 0.7)).encode(encoding))
    read = partial(independent.text_records, encoding=encoding)
    return Case(name, read, {"column_1": lambda: '"' + text(chance, words)}, ReadOptions(encoding=encoding))


LITERALS = ["1.10", "1e400", "3.14159265358979323846264", "-0", "1E5", "12345678901234567890123", "NaN", "0.5", "7"]


def json_records(chance, rows, words):
    return [
        {
            "id": f"q{row}",
            "question": text(chance, words + HARD),
            "score": f"<{chance.choice(LITERALS)}>",
            "choices": [text(chance, words), f"<{chance.choice(LITERALS[:3])}>"],
            "meta": {"level": row % 3, "note": text(chance, words)},
        }
        for row in range(rows)
    ]


def dumped(value, **style):
    written = json.dumps(value, **style)
    for literal in LITERALS:
        written = written.replace(f'"<{literal}>"', literal)
    return written


def json_edits(chance, words):
    new = partial(text, chance, words + HARD)
    return {
        "id": lambda: f"n{chance.random()}",
        "question": new,
        "score": lambda: chance.choice(["2", "2.50", "twelve"]),
        "choices": lambda: json.dumps([new(), 3]),
        "meta.level": lambda: "9",
        "meta.note": new,
    }


def json_lines(chance, folder, rows):
    encoding, words = encoded(chance)
    style = {
        "ensure_ascii": chance.random() < 0.5,
        "separators": chance.choice([(",", ":"), (", ", ": "), (" , ", " : ")]),
    }
    end, lines = chance.choice(["\n", "\r\n"]), []
    for row, record in enumerate(json_records(chance, rows, words)):
        lines += [dumped(record | ({"hint": "rare"} if row % 4 == 0 else {}), **style)] + [""] * (chance.random() < 0.1)
    name = compressed(chance, folder, "t.jsonl", (end.join(lines) + end * (chance.random() < 0.7)).encode(encoding))
    read = partial(independent.json_lines_records, encoding=encoding)
    edits = json_edits(chance, WORDS + WIDE) | {"hint": lambda: "new"}
    return Case(name, read, edits, ReadOptions(encoding=encoding))


def by_column(records):
    return {name: [record[name] for record in records] for name in records[0]}


def from_columns(columns):
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def as_paragraphs(records):
    groups = [records[start : start + 2] for start in range(0, len(records), 2)]
    return [{"context": f"passage {at}", "qas": questions} for at, questions in enumerate(groups)]


# Each layout: how records become a document, and how they are found in it again.
LAYOUTS = {
    "list": (lambda records: records, lambda document: document),
    "under-keys": (
        lambda records: {"canary": "GUID 1", "version": "<1.10>", "set": {"examples": records, "size": "<1E5>"}},
        lambda document: document["set"]["examples"],
    ),
    "by-id": (
        lambda records: {record["id"]: {k: v for k, v in record.items() if k != "id"} for record in records},
        lambda document: [{"id": key} | record for key, record in document.items()],
    ),
    "columns": (by_column, from_columns),
    "numbered-columns": (
        lambda records: {name: dict(enumerate(cells)) for name, cells in by_column(records).items()},
        lambda document: from_columns({name: list(cells.values()) for name, cells in document.items()}),
    ),
    "arrays": (
        lambda records: [list(records[0]), *(list(record.values()) for record in records)],
        lambda document: [dict(zip(document[0], row, strict=True)) for row in document[1:]],
    ),
    "columns-and-data": (
        lambda records: {
            "columns": list(records[0]),
            "index": list(range(len(records))),
            "data": [list(record.values()) for record in records],
        },
        lambda document: [
            dict(zip(document["columns"], row, strict=True))
            for row, _ in zip(document["data"], document["index"], strict=True)
        ],
    ),
    "squad": (
        lambda records: {"version": "1", "data": [{"title": "T", "paragraphs": as_paragraphs(records)}]},
        lambda document: [
            {"title": article["title"], "context": paragraph["context"]} | question
            for article in document["data"]
            for paragraph in article["paragraphs"]
            for question in paragraph["qas"]
        ],
    ),
}


def json_document(layout, chance, folder, rows):
    build, find = LAYOUTS[layout]
    style = {"ensure_ascii": chance.random() < 0.5, "indent": chance.choice([None, 1, "\t"])}
    document = dumped(build(json_records(chance, rows, WORDS + WIDE)), **style) + "\n"
    name = compressed(chance, folder, "t.json", document.encode())

    def read(path):
        return find(independent.exact_json(independent.content(path)))

    def keeps_the_rest(source, copy):
        head, tail = document[: document.index('"examples"')], document[document.index('"size"') :]
        assert independent.content(copy).startswith(head.encode())
        assert independent.content(copy).endswith(tail.encode())

    check = keeps_the_rest if layout == "under-keys" else None
    return Case(name, read, json_edits(chance, WORDS), None, check, ("title", "context") * (layout == "squad"))


def columnar(suffix, chance, folder, rows):
    def column(make, kind):
        return pa.array([None if chance.random() < 0.15 else make(row) for row in range(rows)], kind)

    new = partial(text, chance, WORDS + WIDE + HARD)
    picture = pa.struct({"bytes": pa.binary(), "path": pa.string()})
    table = pa.table(
        {
            "id": pa.array(range(rows), pa.int16()),
            "question": column(lambda _: new(), pa.large_string()),
            "label": pa.array([chance.choice("abc") for _ in range(rows)]).dictionary_encode(),
            "score": column(lambda _: chance.choice([0.1, float("nan"), -0.0, float("inf")]), pa.float32()),
            "big": column(lambda row: 2**64 - 1 - row, pa.uint64()),
            "choices": column(lambda _: [new(), None], pa.list_(pa.string())),
            "image": pa.array([{"bytes": chance.randbytes(9), "path": f"{row}.png"} for row in range(rows)], picture),
            "counts": column(lambda row: [("k", row)], pa.map_(pa.string(), pa.int8())),
            "price": column(lambda row: Decimal(f"{row}.10"), pa.decimal128(6, 2)),
            "when": column(lambda row: datetime(2020, 1, 1 + row), pa.timestamp("us", "UTC")),
            "flag": column(lambda row: row % 2 == 0, pa.bool_()),
        },
        metadata={"made by": "a test"},
    )
    stream = pa.BufferOutputStream()
    if suffix == "parquet":
        pq.write_table(table, stream, row_group_size=chance.choice([3, 100]))
    else:
        with (pa.ipc.new_file if suffix == "feather" else pa.ipc.new_stream)(stream, table.schema) as writer:
            writer.write_table(table, chance.choice([3, 100]))
    name = compressed(chance, folder, f"t.{suffix}", stream.getvalue().to_pybytes())
    edits = {
        "id": lambda: "99",
        "question": new,
        "label": lambda: chance.choice("az"),
        "score": lambda: "2.5",
        "big": lambda: str(2**63 + 5),
        "choices": lambda: json.dumps([new()]),
        "image.path": new,
        "counts": lambda: '[["j", 2]]',
        "flag": lambda: "true",
    }

    def keeps_the_schema(source, copy):
        assert independent.arrow_table(copy).schema.equals(independent.arrow_table(source).schema, check_metadata=True)

    return Case(name, lambda path: independent.arrow_table(path).to_pylist(), edits, None, keeps_the_schema)


def workbook(chance, folder, rows):
    book = openpyxl.Workbook()
    book.active.title = "about"
    book.active["B2"] = "Made by a test"
    sheet, title = book.create_sheet("the data"), chance.random() < 0.5
    words = [word for word in WORDS + WIDE + HARD if word != "\r\n"]
    for row in [["Quiz"], []] * title + [["id", "question", "code", "score", "when", "flag"]]:
        sheet.append(row)
    for row in range(rows):
        score = chance.choice([None, row + 0.25, row])
        sheet.append([row, text(chance, words), f"{row:03}", score, datetime(2020, 1, 1 + row), row % 2 == 0])
    book.save(folder / "t.xlsx")
    edits = {
        "id": lambda: "99",
        "question": partial(text, chance, [*words, "\r\n", "<&>"]),
        "code": lambda: chance.choice(["42", "=A1"]),
        "score": lambda: chance.choice(["2.5", "1.10"]),
        "flag": lambda: "false",
    }

    def keeps_other_cells(source, copy):
        after = openpyxl.load_workbook(copy)
        assert (after["about"]["B2"].value, after["the data"]["A1"].value) == (
            "Made by a test",
            "Quiz" if title else "id",
        )

    read = partial(independent.sheet_records, sheet="the data", skip=2 * title)
    return Case("t.xlsx", read, edits, None, keeps_other_cells)


FORMATS = {"delimited": delimited, "text": plain_text, "jsonl": json_lines, "xlsx": workbook}
FORMATS |= {f"json-{layout}": partial(json_document, layout) for layout in LAYOUTS}
FORMATS |= {suffix: partial(columnar, suffix) for suffix in ("parquet", "arrow", "feather")}


def with_random_edits(chance, repair, case, rows):
    columns = list(case.new_texts)
    for step in range(1, chance.randint(2, 9)):
        draft = repair.tables[case.file].draft
        row, op = chance.choice([1, rows, chance.randint(1, rows)]), chance.choice(["set", "set", "drop", "insert"])
        if op == "insert":
            after = chance.choice([0, row])
            repair = with_edit(repair, case.file, "insert", -step, after=after)
            for column in case.lent:
                repair = with_edit(repair, case.file, "set", -step, column, draft.value(max(after, 1), column))
            for column in dict.fromkeys([columns[0], *chance.sample(columns, chance.randint(0, len(columns)))]):
                repair = with_edit(repair, case.file, "set", -step, column, case.new_texts[column]())
        elif op == "drop" and draft.has(row) and len(draft.dropped) < rows - 3:
            repair = with_edit(repair, case.file, "drop", row)
        elif draft.has(row):
            column = chance.choice(columns)
            is_null = column != columns[0] and chance.random() < 0.2
            repair = with_edit(repair, case.file, "set", row, column, None if is_null else case.new_texts[column]())
    return repair


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("format", FORMATS)
def test_the_drop_in_is_the_source_plus_the_ledger(tmp_path, format, seed):
    chance = random.Random(f"{format} {seed}")
    rows = chance.randint(5, 12)
    case = FORMATS[format](chance, tmp_path, rows)
    source = tmp_path / case.file
    untouched = released(unchecked(source, case.options), tmp_path / "as-is", case.options)
    assert (untouched.path / "drop-in" / case.file).read_bytes() == source.read_bytes()

    repair = unchecked(source, case.options)
    assert repair.before.rows == len(case.read(source)) == rows
    repair = with_random_edits(chance, repair, case, rows)
    made = released(repair, tmp_path / "edited", case.options)
    copy = made.path / "drop-in" / case.file
    assert independent.assert_differ_in_the_ledgers_places(
        case.read(source), case.read(copy), ledger_of(made, case.file)
    )
    if case.also_check:
        case.also_check(source, copy)
    assert verify(made.path, source).problems == []
