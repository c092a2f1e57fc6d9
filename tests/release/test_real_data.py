"""The public datasets are released, and each drop-in/ is compared with its source by the standard readers."""

import csv
import os
from functools import partial

import pytest

import curation
from curation.release.verifying import verify
from curation.repair import make_plan, recheck, repaired
from tests.release import independent
from tests.release.releasing import ledger_of, loaded, released, with_edit

BENCHMARKS = ["bbh", "gsm8k", "mgsm", "mmlu_redux"]
WILD = "aqua banking77 bfcl bigbench_date cmmlu covidqa glaive_chat humaneval mawps mtbench ntrex pubmedqa spider svamp"
SETS = [
    *(f"benchmarks/{name}" for name in BENCHMARKS),
    *(f"claims/{name}" for name in ("climate_fever", "creak", "factcheck_bench")),
    *(f"wild/{name}" for name in (*WILD.split(), "truthfulqa", "wnut17")),
    "germanpartiesqa",
    "translation",
    "responses/mmlu",
    "responses/tacred/items",
]
# These take three minutes together, and their formats are among the others or in the property test.
LARGE_SETS = {"benchmarks/mmlu_redux", "responses/mmlu", "wild/cmmlu", "wild/covidqa", "wild/pubmedqa"}
if not os.environ.get("ALL_DATASETS"):
    SETS = [name for name in SETS if name not in LARGE_SETS]
# The rules with fixes that change cells, and two that drop rows.
RULES = "damaged-text,invalid-value,placeholder,type-drift,duplicate-choices,malformed-row,unreadable-file"


def json_records(path):
    """The records of the layouts that these datasets use."""
    try:
        document = independent.exact_json(independent.content(path))
    except ValueError:
        return independent.json_lines_records(path)
    if isinstance(document, list):
        return [item if isinstance(item, dict) else {"value": item} for item in document]
    if "examples" in document:
        return document["examples"]
    if "data" in document:
        paragraphs = (paragraph for article in document["data"] for paragraph in article["paragraphs"])
        return [
            {key: value for key, value in paragraph.items() if key != "qas"} | question
            for paragraph in paragraphs
            for question in paragraph["qas"]
        ]
    if all(isinstance(value, dict) for value in document.values()):
        return [{"id": key} | record for key, record in document.items()]
    return [document]


def reader_for(table, encoding):
    if ".json" in table.file:
        return json_records
    if table.file.endswith(".txt"):
        return independent.text_records
    names = None if table.header else list(table.frame)
    quoting = csv.QUOTE_NONE if table.delimiter == "\t" else csv.QUOTE_MINIMAL
    encoding = "utf-8-sig" if encoding == "ascii" else encoding
    return partial(
        independent.delimited_records, encoding=encoding, names=names, delimiter=table.delimiter, quoting=quoting
    )


def with_edits(audit):
    """With every fix accepted and the rest kept, and in each table one more cell set and one more row dropped."""
    decisions = [cell.decided("accept" if cell.edit else "keep", "A test") for cell in repaired(audit).undecided]
    repair = recheck(make_plan(audit, decisions))
    for file, table in repair.tables.items():
        texts = [name for name in table.sheet.columns if name not in table.sheet.table.native]
        if table.sheet.rows > 4 and texts and table.draft.has(2) and table.draft.has(3):
            repair = with_edit(repair, file, "set", 2, texts[-1], "A new text, with a comma")
            repair = with_edit(repair, file, "drop", 3)
    return repair


@pytest.mark.parametrize("name", SETS)
def test_a_release_is_its_source_plus_its_ledger(data, tmp_path, name):
    entries = 0
    for audit in curation.validate(data / name, models=False, select=RULES).datasets:
        made = released(with_edits(audit), tmp_path)
        assert verify(made.path, data / name).problems == []
        for sheet, entry in zip(audit.dataset.sheets, made.manifest["tables"], strict=True):
            read, source = reader_for(sheet.table, entry["encoding"]), sheet.table.path
            records = read(source)
            assert len(records) == entry["raw_rows"]
            copy = read(made.path / entry["drop_in"])
            entries += independent.assert_differ_in_the_ledgers_places(records, copy, ledger_of(made, sheet.file))
    assert entries


def test_mmlu_redux_has_real_choices_and_its_licence(data, tmp_path):
    (audit,) = curation.validate(data / "benchmarks/mmlu_redux", models=False, select="unreadable-file").datasets
    made = released(repaired(audit), tmp_path)
    row = loaded(made.path, tmp_path / "cache", "mmlu_anatomy")["train"][0]
    assert (
        len(row["choices"]),
        row["choices"][row["answer"]] in audit.dataset.by_file["mmlu_anatomy.csv"].table.frame.at[1, "choices"],
    ) == (4, True)
    assert all("real lists" in table["conversions"]["choices"] for table in made.manifest["tables"])
    assert (made.path / "LICENSE").read_bytes() == (data / "benchmarks/mmlu_redux/LICENSE").read_bytes()
    assert "split:" not in (made.path / "README.md").read_text()
