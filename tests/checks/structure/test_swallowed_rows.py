import pandas as pd
import pytest

from tests.making import check, found, rows, sentence_list, write


def lines_with_stray_quotes(record_of, first, last):
    texts = sentence_list(80)
    texts[first], texts[last] = f'"{texts[first]}', f'{texts[last]} 5"'
    return [record_of(number, text) for number, text in enumerate(texts)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("header", "record_of"),
    [
        ("text,label", lambda number, text: f"{text},{'yes' if number % 2 else 'no'}"),
        ("label;text", lambda number, text: f"{'yes' if number % 2 else 'no'};{text}"),
        ("topic,text,score", lambda number, text: f"{'abc'[number % 3]},{text},0.{number}"),
        ("question,answer", lambda number, text: f"{text},It is the answer {number} here"),
    ],
)
def test_records_between_two_stray_quotes(tmp_path, header, record_of, line_end):
    write(tmp_path, {"t.csv": line_end.join([header, *lines_with_stray_quotes(record_of, 10, 30)]).encode()})
    (finding,) = found(tmp_path, "swallowed-rows")
    assert (finding.severity, rows([finding]), finding.evidence) == ("warning", [11], {"records": 20})


@pytest.mark.parametrize("other", [["yes", "no"] * 20, sentence_list(40, 1)], ids=["classes", "prose"])
def test_a_poem_with_the_right_number_of_commas_is_one_cell(tmp_path, other):
    texts = sentence_list(40)
    texts[3] = "The day is long, my dear\nThe night is short, I fear\nThe year goes by,\nAnd so do I"
    write(tmp_path, {"t.csv": pd.DataFrame({"text": texts, "label": other})})
    assert not found(tmp_path, "swallowed-rows")


def test_a_column_of_small_tables_is_meant_so(tmp_path):
    tables = [f"name,size\n{number},1\n{number + 1},2\nsum" for number in range(40)]
    write(tmp_path, {"t.csv": pd.DataFrame({"table": tables, "answer": range(40)})})
    assert not found(tmp_path, "swallowed-rows")


def test_it_is_skipped_for_json(tmp_path):
    write(tmp_path, {"t.jsonl": [{"text": text, "label": "yes"} for text in sentence_list()]})
    assert check(tmp_path, "swallowed-rows").status == "skipped"


@pytest.mark.parametrize("lines", ["1,2\n3,4\n5,6", "3 apples,\n4 pears,\n2 plums,\n6 figs,\n1 melon,"])
def test_a_list_in_a_question_holds_no_records(tmp_path, lines):
    texts = sentence_list(40)
    texts[3] = f"Look at these, Ann\n{lines}\nWhat is their sum?"
    write(tmp_path, {"t.csv": pd.DataFrame({"question": texts, "answer": range(40)})})
    assert not found(tmp_path, "swallowed-rows")


def test_many_swallowed_records_without_labels(tmp_path):
    lines = lines_with_stray_quotes(lambda row, text: f"{text},{'' if 10 < row < 40 else 'ab'[row % 2]}", 10, 40)
    assert rows(found(write(tmp_path, {"t.csv": "\n".join(["text,label", *lines])}), "swallowed-rows")) == [11]
