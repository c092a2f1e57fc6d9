from tests.making import found, quiz, rows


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
