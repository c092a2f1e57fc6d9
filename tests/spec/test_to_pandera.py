"""The pandera schema that an audit runs, which is also the one that is exported."""

import io

import numpy as np
import pandas as pd
import pandera.pandas as pandera
import pytest

import curation
from curation.audit.exporting import exported
from curation.errors import CurateError
from curation.spec.expectations import exported_suite, run_suite
from curation.spec.export import table_schema
from curation.spec.model import Column, TableSpec
from curation.spec.to_pandera import pandera_schema
from curation.spec.validating import run_pandera
from curation.tables import TEXT
from tests.making import found, quiz, rows, write

SCHEMA = """
key = "id"
[columns]
id = { type = "integer", min = 1, nullable = false }
code = { pattern = "[A-Z][0-9]" }
word = { pattern = '\\w+' }
label = { values = ["yes", "no"], nullable = false }
position = { type = "integer", values = [0, 1, 2] }
weight = { type = "number", max = 1 }
checked = { type = "boolean" }
"""
TABLE = """\
id,code,word,label,position,weight,checked
1,A1,grün,yes,0,0.5,true
0,a2,two words,no,,0.25,false
3,A3,blau,maybe,7,1.5,true
4,A4,rot,,2.0,1,false
"""


@pytest.fixture
def schemas_run(monkeypatch):
    """Every schema of several columns that pandera is asked to run."""
    schemas, validate = [], pandera.DataFrameSchema.validate

    def recording(schema, *arguments, **options):
        if len(schema.columns) > 1:
            schemas.append(schema)
        return validate(schema, *arguments, **options)

    monkeypatch.setattr(pandera.DataFrameSchema, "validate", recording)
    return schemas


def failures(column, cells, engine=run_pandera):
    frame = pd.DataFrame({"a": pd.array(cells, TEXT)}, range(1, len(cells) + 1))
    return {constraint.kind: failed for constraint, failed in engine(frame, TableSpec(columns={"a": column})).items()}


def test_the_export_equals_the_schema_that_runs_and_fails_the_same_cells(tmp_path, schemas_run):
    write(tmp_path, {"t.csv": TABLE, "curate.toml": SCHEMA})
    flagged = {(cell["column"], cell["row"]) for finding in found(tmp_path, "invalid-value") for cell in finding.cells}
    loaded = pandera.DataFrameSchema.from_json(exported(str(tmp_path), "pandera", None))
    (ran,) = schemas_run
    ran.name = loaded.name
    assert loaded == ran
    with pytest.raises(pandera.errors.SchemaErrors) as errors:
        loaded.validate(pd.read_csv(io.StringIO(TABLE)), lazy=True)
    cases = errors.value.failure_cases
    assert set(zip(cases["column"], cases["index"] + 1, strict=True)) == flagged
    assert flagged == {("id", 2), ("code", 2), ("word", 2), ("label", 3), ("label", 4), ("position", 3), ("weight", 3)}


def test_an_inferred_schema_is_run_and_exported_too(tmp_path, schemas_run):
    write(tmp_path, {"t.csv": quiz()})
    assert not found(tmp_path, "invalid-value")
    (ran,) = schemas_run
    assert str(ran.columns["id"].dtype) == "Int64"
    assert not ran.columns["question"].nullable
    assert ran.columns["label"].checks == [pandera.Check.isin(["no", "unsure", "yes"])]
    assert pandera.DataFrameSchema.from_json(exported(str(tmp_path), "pandera", None)).columns == ran.columns


def test_the_export_keeps_the_inferred_constraints_that_the_data_breaks(tmp_path, schemas_run):
    frame = quiz().assign(size=[*range(100, 218, 2), "large"])
    frame.loc[3, "question"] = None
    write(tmp_path, {"t.csv": frame})
    assert found(tmp_path, "invalid-value")
    export = pandera.DataFrameSchema.from_json(exported(str(tmp_path), "pandera", None))
    assert export.columns == schemas_run[0].columns
    assert (export.columns["question"].nullable, str(export.columns["size"].dtype)) == (False, "Int64")


@pytest.mark.parametrize("engine", [run_pandera, run_suite])
@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        # A cell that does not parse hides no other failure, and is not empty.
        (
            Column("integer", nullable=False, min=1),
            ["two", "0", " ", "2.0", "0.5", "1" + "0" * 20],
            {"null": [3], "type": [1, 5], "min": [2, 5]},
        ),
        (Column("integer", values=("0", "1")), ["1.0", "01", "two", "2", None], {"values": [2, 3, 4]}),
        (Column("integer", values=("0", "unsure")), ["0.0", "unsure", "1"], {"values": [3]}),
        (Column("integer", values=("9007199254740993",)), ["9007199254740993", "1.5"], {"values": [2]}),
        (Column("integer", pattern="[0-9]{4}"), ["2024", "24", None], {"pattern": [2]}),
        (Column("boolean"), ["true", "FALSE", "yes"], {"type": [3]}),
        (Column("boolean", values=("true",)), ["true", "True", "false"], {"values": [2, 3]}),
        (Column(max=5), ["3", "many", "7", None], {"max": [3]}),
    ],
)
def test_both_engines_fail_the_same_rows(engine, column, cells, expected):
    assert failures(column, cells, engine) == expected


@pytest.mark.parametrize("engine", [run_pandera, run_suite])
@pytest.mark.parametrize("pattern", ["[A-Z][0-9]", r"\w\d"])
def test_a_final_line_break_does_not_match_a_pattern(engine, pattern):
    assert failures(Column(pattern=pattern), ["A1", "A2\n"], engine) == {"pattern": [2]}


@pytest.mark.parametrize("engine", [run_pandera, run_suite])
@pytest.mark.parametrize("pattern", [r"A\d", r"A[\d-]", r"(A|\\d|\[)\d"])
def test_a_digit_in_a_pattern_is_ascii(engine, pattern):
    assert failures(Column(pattern=pattern), ["A1", "A١"], engine) == {"pattern": [2]}


@pytest.mark.parametrize("engine", [run_pandera, run_suite])
def test_notation_that_python_and_re2_read_differently_has_one_meaning(engine):
    columns = {
        "digits": (Column(pattern=r"\d+"), ["12", "١٢", "12\n"], [2, 3]),
        "others": (Column(pattern=r"\D+"), ["ab", "١٢", "12"], [3]),
        "in_class": (Column(pattern=r"[\D5]+"), ["a5", "١٢", "12"], [3]),
        "integer": (Column("integer"), ["12", "١٢", "3"], [2]),
        "number": (Column("number"), ["1.5", "١.٢", "3"], [2]),
    }
    frame = pd.DataFrame({name: cells for name, (_, cells, _) in columns.items()}, index=[1, 2, 3], dtype=TEXT)
    failed = engine(frame, TableSpec(columns={name: column for name, (column, _, _) in columns.items()}))
    assert {constraint.column: rows for constraint, rows in failed.items()} == {
        name: rows for name, (_, _, rows) in columns.items()
    }


def test_each_split_may_reuse_keys_in_the_exports_too():
    spec = TableSpec(columns={"id": Column(), "split": Column(role="split")}, key="id")
    assert len(pandera_schema(spec).validate(pd.DataFrame({"id": ["1", "1"], "split": ["train", "test"]}))) == 2
    repeated = pd.DataFrame({"id": ["1", "1"], "split": ["train", "train"]}, dtype=TEXT)
    with pytest.raises(pandera.errors.SchemaError, match="not unique"):
        pandera.DataFrameSchema.from_json(io.StringIO(pandera_schema(spec).to_json())).validate(repeated)
    assert run_pandera(repeated, spec) == run_pandera(repeated[["id"]], spec) == {}
    assert "expect_compound_columns_to_be_unique" in str(exported_suite("t", spec))
    assert table_schema(spec)["primaryKey"] == ["split", "id"]


def test_repeats_and_missing_columns_are_left_to_their_own_rules(tmp_path):
    write(tmp_path, {"t.csv": "id,label\n1,yes\n1,no\n", "curate.toml": SCHEMA})
    (check,) = curation.validate(tmp_path, select="invalid-value", models=False).datasets[0].checks
    assert check.status == "passed"
    assert rows(found(tmp_path, "duplicate-key"))


def test_a_column_keeps_its_facts():
    column = pandera_schema(TableSpec(columns={"a": Column("number", description="Mass", required=False)})).columns["a"]
    assert (str(column.dtype), column.description, column.required, column.coerce) == ("Float64", "Mass", False, True)


def test_a_file_without_tables_cannot_be_exported_but_its_data_can(tmp_path):
    write(tmp_path, {"t.csv": quiz(), "curate.toml": '[rules.near-duplicate]\nseverity = "off"'})
    with pytest.raises(CurateError, match="describes no table"):
        exported(str(tmp_path / "curate.toml"), "pandera", None)
    assert list(pandera.DataFrameSchema.from_json(exported(str(tmp_path), "pandera", None)).columns) == list(quiz())


def test_tables_that_differ_must_be_named(tmp_path):
    write(tmp_path, {"a.csv": quiz(), "b.csv": quiz().drop(columns="reason")})
    with pytest.raises(CurateError, match=r"Name one of its tables: a\.csv, b\.csv") as error:
        exported(str(tmp_path), "tableschema", None)
    assert error.value.args[0].options == ("table",)
    assert '"reason"' not in exported(str(tmp_path), "tableschema", "b.csv")


@pytest.mark.parametrize("seed", range(12))
def test_the_audit_and_the_export_find_the_same_repeated_keys(tmp_path, seed):
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame({"id": generator.integers(15, size=6), "split": generator.choice(["train", "test"], 6)})
    schema = f'key = "id"\n[columns.id]\ntype = "integer"\n[columns.split]\nrole = "{("split", "meta")[seed % 2]}"\n'
    write(tmp_path, {"t.csv": frame.to_csv(index=False), "curate.toml": schema})
    findings = found(tmp_path, "duplicate-key")
    (audit,) = curation.validate(tmp_path, select="duplicate-key").datasets
    try:
        pandera_schema(audit.dataset.sheets[0].spec).validate(frame.set_axis(frame.index + 1), lazy=True)
        rejected = set()
    except pandera.errors.SchemaErrors as errors:
        rejected = set(errors.failure_cases["index"])
    assert {*rows(findings), *rows(findings, "related")} == rejected
