import pandas as pd

from tests.making import exam, found, questions, quiz, rows


def test_a_date_among_choices_but_not_among_dates():
    choices = [["Under 5", "14-May", "15-49"], ["1-May", "2-May", "3-Jun"], ["1-4", "#NAME?", "9"]]
    frame = quiz(3).drop(columns="label").assign(choices=choices, answer=0)
    assert {f.kind: rows([f]) for f in found(frame, "spreadsheet-damage")} == {"date": [1], "error": [3]}


def test_in_plain_columns():
    frame = quiz().assign(
        gene=[f"SEPT{n}" for n in range(60)], day="3-Mar", code=[str(10**15 + 9 * n) for n in range(60)]
    )
    frame.loc[2, "gene"], frame.loc[8, "code"] = "2-Sep", "1.23457E+15"
    assert rows(found(frame, "spreadsheet-damage")) == [3, 9]


def test_scientific_notation_is_no_damage_among_quantities_that_use_it():
    frame = quiz().assign(estimate=[f"{number} km" for number in range(60)])
    frame.loc[[8, 19], "estimate"] = ["3.20E+13", "2e+9 km"]
    assert rows(found(frame, "spreadsheet-damage")) == [9]
    frame.loc[20:21, "estimate"] = "9e-3 km"
    assert not found(frame, "spreadsheet-damage")


def test_two_choices_with_the_same_error_code_make_no_question_about_error_codes():
    table = pd.DataFrame(exam()["choices"].tolist(), columns=list("ABCD")).assign(question=questions())
    table.loc[4, ["A", "D"]] = "#NAME?"
    assert rows(found(table.assign(answer=list("ABCD") * 10), "spreadsheet-damage")) == [5]
