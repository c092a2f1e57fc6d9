"""Which columns are taken for the label or the score of a text."""

from itertools import permutations

import pandas as pd
import pytest

from tests.making import alarms, first_sheet, found, reading, rows, sentence_list, write
from tests.shapes.sample_columns import EMOTIONS, LABEL_LISTS, OTHER_TEXTS, ROWS, TEXTS


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv"])
def test_texts_that_all_take_several_lines_are_one_row_each(tmp_path, name):
    pairs = [f"{one}\n{other}" for one, other in zip(TEXTS, OTHER_TEXTS, strict=True)]
    frame = pd.DataFrame({"text": pairs, "score": [row / 8 for row in range(ROWS)]})
    write(tmp_path, {name: frame.to_csv(index=False, sep="," if name.endswith("csv") else "\t")})
    assert reading(tmp_path) == ("classification", {"item": {"text"}, "label": {"score"}})
    assert alarms(tmp_path) == []


def test_a_few_fractions_are_scores_and_not_classes():
    frame = pd.DataFrame({"text": [*TEXTS[:-1], TEXTS[0]], "mean": [4.33, 4.0, 5.0, 4.67] * (ROWS // 4)})
    assert not found(frame, "conflicting-label")
    assert found(frame.rename(columns={"mean": "clause"}), "conflicting-label")
    assert found(frame.assign(mean=[1.0, 2.0, 3.0, 4.0] * (ROWS // 4)), "conflicting-label")


def test_a_type_beside_several_columns_is_only_a_guessed_label():
    frame = pd.DataFrame({"text": [TEXTS[1], *TEXTS[1:]], "type": ["plain", "short"] * (ROWS // 2)})
    assert [finding.severity for finding in found(frame, "conflicting-label")] == ["error"]
    assert [one.severity for one in found(frame.assign(title="Notes"), "conflicting-label")] == ["warning"]


def test_a_label_outranks_the_original_one_that_it_replaced():
    labels = ["positive", "negative"] * (ROWS // 2)
    frame = pd.DataFrame(
        {"tweet": TEXTS, "original_sentiment": labels, "sentiment": [*labels[:20], *sorted(labels[20:])]}
    )
    assert reading(frame)[1]["label"] == {"sentiment"}


def test_the_code_of_a_label_is_the_label_unless_its_name_stands_beside_it():
    frame = pd.DataFrame({"free_text": TEXTS, "label_id": [row % 3 for row in range(ROWS)]})
    assert reading(frame) == ("classification", {"item": {"free_text"}, "label": {"label_id"}})
    assert reading(frame.assign(label_name=["bad", "fair", "good"] * 13 + ["bad"]))[1]["label"] == {"label_name"}
    assert first_sheet(frame.assign(platform=["web", "app"] * 20)).spec.columns["platform"].guessed


def test_numbers_with_a_decimal_comma_are_no_lists_of_codes():
    frame = pd.DataFrame(
        {"zq": sentence_list(240), "wub": [f"{row % 7},{(row // 7 + row + 1) % 10}" for row in range(240)]}
    )
    assert not first_sheet(frame).spec.columns["wub"].separator


def test_codes_between_commas_are_several_labels_also_beside_an_id(tmp_path):
    codes = [f"{row % 28},{(row + 5) % 28},{(row + 9) % 28}" if row % 9 else str(row % 28) for row in range(240)]
    pairs = zip(sentence_list(240), codes, strict=True)
    write(
        tmp_path,
        {"train.tsv": "".join(f"{text}\t{own}\te{row * 7919 % 4096:03x}z\n" for row, (text, own) in enumerate(pairs))},
    )
    assert reading(tmp_path) == ("classification", {"item": {"column_1"}, "label": {"column_2"}})


@pytest.mark.parametrize(
    ("column", "separator", "severity"),
    [
        ("labels", ", ", "error"),
        ("label", "|", "error"),
        ("labels", " ", "error"),
        ("emotions", "; ", "warning"),
        ("zq", "|", "warning"),
    ],
)
def test_labels_between_separators_are_the_same_in_any_order(column, separator, severity):
    frame = pd.DataFrame({"text": sentence_list(len(LABEL_LISTS)), column: map(separator.join, LABEL_LISTS)})
    frame.loc[100] = [frame.at[60, "text"], separator.join(reversed(LABEL_LISTS[60]))]
    frame.loc[101] = [frame.at[61, "text"], "anger"]
    frame.loc[102] = [frame.at[0, "text"], separator.join(LABEL_LISTS[0] * 2)]
    assert sorted(alarms(frame)) == [("conflicting-label", severity), *[("duplicate-row", "warning")] * 2]


def test_a_file_with_one_code_a_row_has_the_separator_of_the_others(tmp_path):
    codes = [",".join(str(EMOTIONS.index(label)) for label in labels) for labels in LABEL_LISTS]
    train = pd.DataFrame({"text": sentence_list(len(codes)), "labels": codes})
    write(tmp_path, {"train.csv": train, "test.csv": pd.DataFrame({"text": OTHER_TEXTS, "labels": ["1", "2"] * 20})})
    assert (first_sheet(tmp_path).spec.columns["labels"].separator, alarms(tmp_path)) == (",", [])


@pytest.mark.parametrize(
    "labels",
    [["1", "1,5", "2", "2,5", "3", "3,5", "4", "4,5"], ["good", "bad", "good, but late", "war, law, and order"]],
)
def test_a_comma_in_a_number_or_a_name_divides_no_labels(labels):
    frame = pd.DataFrame({"text": TEXTS, "label": (labels * 10)[:ROWS]})
    assert not first_sheet(frame).spec.columns["label"].separator


@pytest.mark.parametrize("column", ["labels", "zq"])
def test_orders_of_the_same_codes_are_not_several_labels(column):
    orders = [",".join(order) for codes in ("123", "1234") for order in permutations(codes)] * 2
    assert not first_sheet(pd.DataFrame({"text": sentence_list(60), column: orders})).spec.columns[column].separator


def test_the_words_of_a_class_are_not_several_labels():
    names = [f"{verb} the {thing}" for verb in ("open", "shut", "lock") for thing in ("door", "gate", "car")] + ["help"]
    assert not first_sheet(pd.DataFrame({"text": TEXTS, "labels": names * 4})).spec.columns["labels"].separator


def test_several_labels_are_shown_as_such_and_their_schema_allows_any_order(curate, tmp_path):
    frame = pd.DataFrame({"text": sentence_list(160), "labels": ["a", "b", "c", "a,b", "a,c"] * 32})
    write(tmp_path, {"set/t.csv": frame})
    assert "label; several between ',', in any order" in curate("init", "set", "--out", "set/curate.toml").stderr
    assert alarms(write(tmp_path / "set", {"t.csv": frame.replace({"a,b": "b,a"})})) == []
    assert alarms(write(tmp_path / "set", {"t.csv": frame.replace({"a,b": "b,z"})})) == [("invalid-value", "error")]


@pytest.mark.parametrize("column", ["labels", "zq"])
def test_half_steps_with_a_decimal_comma_are_not_several_labels(column):
    ratings = [f"{half / 2:g}".replace(".", ",") for half in range(21)] * 4
    assert not first_sheet(pd.DataFrame({"text": sentence_list(84), column: ratings})).spec.columns[column].separator


def test_a_schema_allows_the_labels_of_all_files(curate, tmp_path):
    train = pd.DataFrame({"text": sentence_list(len(LABEL_LISTS)), "labels": map(",".join, LABEL_LISTS)})
    test = pd.DataFrame({"text": OTHER_TEXTS, "labels": ["anger", *["anger", "disgust", "anger,disgust"] * 13]})
    write(tmp_path / "set", {"train.csv": train, "test.csv": test})
    curate("init", "set", "--out", "set/curate.toml")
    write(tmp_path / "set", {"test.csv": test.assign(labels=["envy", *["sadness"] * 39])})
    assert rows(found(tmp_path / "set", "invalid-value")) == [1]


@pytest.mark.parametrize("ending", [",", " "])
def test_a_schema_has_no_pattern_that_its_labels_break(curate, tmp_path, ending):
    labels = [",".join(own) + ending for own in LABEL_LISTS]
    write(tmp_path / "set", {"t.csv": pd.DataFrame({"text": sentence_list(len(labels)), "labels": labels})})
    curate("init", "set", "--out", "set/curate.toml")
    assert not found(tmp_path / "set", "invalid-value")


def test_shares_without_a_header_are_scores(tmp_path):
    lines = [f"{text}\t{row % 6 / 5}\n" for row, text in enumerate(TEXTS)]
    write(tmp_path, {"t.tsv": "".join([*lines, f"{TEXTS[0]}\t0.2\n", f"{TEXTS[5]}\t0.0\n"])})
    assert sorted(alarms(tmp_path)) == [("conflicting-label", "error"), ("duplicate-row", "warning")]


def test_the_indexes_that_pandas_left_are_no_input():
    frame = pd.DataFrame({"Unnamed: 0": range(ROWS), "Unnamed: 0.1": range(900, 900 - 7 * ROWS, -7), "text": TEXTS})
    frame["label"] = ["yes", "no"] * 20
    frame.loc[1, "text"] = TEXTS[0]
    assert alarms(frame) == [("conflicting-label", "error")]


@pytest.mark.parametrize(("rows_with_both", "separator"), [(20, ","), (2, "")])
def test_two_labels_that_also_stand_alone_are_several_unless_they_hardly_ever_meet(rows_with_both, separator):
    labels = (["NA,SA"] * rows_with_both + ["NA", "SA"] * 30)[:60]
    frame = pd.DataFrame({"text": sentence_list(60), "label": labels})
    assert first_sheet(frame).spec.columns["label"].separator == separator
