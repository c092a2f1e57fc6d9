import pytest

from tests.making import found, quiz, rows, write


def test_a_fixed_length():
    frame = quiz(100)
    long = frame["question"].str.len() > 150
    flagged = rows(found(frame.assign(question=frame["question"].str[:150]), "truncated-text"))
    assert flagged == frame["id"][long].tolist() != []


def test_a_dangling_end_but_not_a_forgotten_full_stop():
    frame = quiz()
    frame.loc[3, "reason"] += " And so one sees that the"
    frame.loc[9, "reason"] = frame.at[9, "reason"].rstrip(".")
    assert rows(found(frame, "truncated-text")) == [4]


def test_options_that_stop():
    frame = quiz(10)[["question"]].assign(target="(A)")
    frame["question"] += ["\nOptions:\n(A) one\n(B) two"] * 9 + ["\nOptions:\n(A) on"]
    assert [(f.severity, rows([f])) for f in found(frame, "truncated-text")] == [("error", [10])]


def test_an_option_admits_columns_with_many_unfinished_texts(tmp_path):
    frame = quiz()
    frame.loc[:9, "reason"] += " And so one sees that the"
    assert not found(write(tmp_path, {"t.csv": frame}), "truncated-text")
    write(tmp_path, {"curate.toml": "[rules.truncated-text]\nmax_unfinished_share = 0.2\n"})
    (finding,) = found(tmp_path, "truncated-text")
    assert (rows([finding]), round(finding.score, 2)) == (list(range(1, 11)), 0.83)


def test_formulas_code_and_sentences_that_go_on_are_whole():
    frame = quiz(400)
    frame.loc[3, "question"] = "8.0"
    frame.loc[9, "question"] += "\nx = solve('y', 1) + a"
    frame.loc[20, "question"] += " And so,"
    frame.loc[21, "question"] = frame.at[21, "question"].lower()
    assert not found(frame, "truncated-text")


def test_a_word_that_ends_whole_sentences_does_not_dangle():
    frame = quiz()
    frame.loc[3, "reason"] += " Now solve for y"
    frame.loc[9, "reason"] += " Now solve for y."
    assert not found(frame, "truncated-text")


@pytest.mark.parametrize(("start", "flagged"), [("", []), ("It rained. ", [4])])
def test_a_final_comma_counts_only_after_a_whole_sentence(start, flagged):
    frame = quiz(200)
    frame.loc[3, "question"] = start + frame.at[3, "question"][:-1].capitalize() + ","
    assert rows(found(frame, "truncated-text")) == flagged


def test_a_template_of_one_length_that_ends_in_a_blank_is_not_cut():
    frame = quiz(100)
    frame.loc[:29, "question"] = frame["question"][:30].str.pad(300, "right", "x") + " is ____"
    assert not found(frame, "truncated-text")
