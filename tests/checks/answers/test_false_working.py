import json

import pandas as pd
import pytest

from tests.making import check, found, rows

SOUND = "She has 3*4 = <<3*4=12>>12 pens.\n#### 12"


@pytest.fixture
def schema(tmp_path):
    def write(holds=""):
        columns = [
            f'working = {{ type = "text", role = "solution", holds = "{holds}" }}',
            'answer = { role = "answer", required = false }',
        ]
        (tmp_path / "schema.toml").write_text("\n".join(["[columns]", *columns]))
        return tmp_path / "schema.toml"

    return write


def test_each_kind_is_one_finding_with_its_severity(schema):
    table = pd.DataFrame(
        [
            (SOUND, "12"),
            ("She has 3*4 = <<3*4=13>>13 pens.\n#### 13", "13"),
            ("So it cost 192*100=$1920\n#### 1920", "1920"),
            ("He scored a total of 48 + 16 = 64 points.\n#### 66", "66"),
            (r"There are $2 \cdot 9 = \boxed{18}$.", "16"),
            ("It costs .50-.25 = $0.25 more.\n#### 25", "25"),
            (r"It is $274/1000 = 0.274$ and the last digit is $\boxed{4}$.", "4"),
            ("Half of it is left. The answer is 1/2.", "0.5"),
            (None, "3"),
        ],
        columns=["working", "answer"],
    )
    findings = sorted(found(table, "false-working", schema=schema()), key=lambda finding: finding.cells.rows[0])
    assert [(*rows([finding]), finding.severity, finding.message) for finding in findings] == [
        (2, "error", "The calculator annotation <<3*4 = 13>> is false; the result is 12"),
        (3, "warning", "An equation, read as “192*100 = 1920”, is false; its left side is 19,200"),
        (4, "warning", "The final answer is 66, but the working arrives at 64"),
        (5, "error", "The solution ends in 18, but the answer is 16"),
    ]
    assert findings[1].detail == "The false result is also the final answer."


def test_a_formula_must_give_the_answer(schema):
    formulas = {
        "( ( 4.0 - 2.0 ) + 3.0 )": "1.0",
        "x = 3 * 4": "13",
        "6*9=54": "45 (potatoes)",
        "227/2": "114",
        "1/3": "0.33",
        "5+7=12": "7",
        "x + 3 = 7": "4",
        "9^9^9^9": "1",
        "1/0": "1",
        "__import__('os')": "1",
    }
    table = pd.DataFrame(formulas.items(), columns=["working", "answer"])
    assert rows(found(table, "false-working", schema=schema("formula"))) == [1, 2, 3]


def test_a_final_letter_or_number_must_be_the_picked_choice(schema):
    path = schema()
    path.write_text(path.read_text() + '\noptions = { role = "choices", type = "json" }')
    endings = ["Answer: B", "The answer is (C).", "The answer is 30", "The answer is 20", "Answer D", "The answer is 7"]
    options = json.dumps(["A)10", "B)20", "C)30", "D)20"])
    table = pd.DataFrame({"working": endings, "options": options, "answer": "B"})
    assert rows(found(table, "false-working", schema=path)) == [2, 3]


def test_a_fault_in_much_of_a_column_is_only_noted(schema):
    table = pd.DataFrame({"working": SOUND, "answer": map(str, range(20, 30))})
    assert found(table, "false-working", schema=schema()) == []
    assert "10 of 10 rows" in check(table, "false-working", schema=schema()).reason


def test_it_is_skipped_if_nothing_can_be_read(schema):
    table = pd.DataFrame({"working": ["* number0 number1"], "answer": ["504"]})
    assert check(table, "false-working", schema=schema("formula")).status == "skipped"


def test_an_answer_may_hold_its_own_working():
    table = pd.DataFrame({"question": ["How many pens has she?", "How many has he?"], "answer": [SOUND, SOUND]})
    table.loc[1, "answer"] = SOUND.replace("#### 12", "#### 14")
    assert rows(found(table, "false-working")) == [2]


def test_a_lone_number_is_no_formula(schema):
    table = pd.DataFrame({"working": ["3 * 4", "2018", "2 + 2"], "answer": ["12", "1", "5"]})
    assert rows(found(table, "false-working", schema=schema("formula"))) == [3]


def test_a_fraction_in_brackets_makes_a_mixed_number_or_a_product(schema):
    table = pd.DataFrame({"working": ["x=1(1/4)*4", "x=8(1/4)+1", "x=1(1/4)*4"], "answer": ["5", "3", "7"]})
    table.loc[3] = ["80(1/2)^2", "20"]
    assert rows(found(table, "false-working", schema=schema("formula"))) == [3]


def test_a_bracket_after_a_fraction_multiplies_all_of_it(schema):
    table = pd.DataFrame({"working": ["x=1/2(3/4)", "x=3/4(1/3)*100", "x=2^3(1/2)"], "answer": ["0.375", "25", "9"]})
    assert rows(found(table, "false-working", schema=schema("formula"))) == [3]
