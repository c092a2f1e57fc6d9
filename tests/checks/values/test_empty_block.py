from tests.making import found, quiz, rows, write


def test_positions_and_their_rationales_are_one_block(sample):
    (finding,) = found(sample, "empty-block")
    assert (finding.evidence["group"], finding.evidence["columns"]) == ("WH", ["Wiese", "Wiese_reason"])


def test_a_long_run_but_not_scattered_gaps():
    frame = quiz(100)
    assert rows(found(frame.assign(reason=frame["reason"].mask(frame["id"].between(41, 60))), "empty-block")) == list(
        range(41, 61)
    )
    assert not found(frame.assign(reason=frame["reason"].mask(frame["id"] % 4 == 0)), "empty-block")


def test_a_whole_file(tmp_path):
    write(tmp_path, {"a.csv": quiz(), "b.csv": quiz(seed=1).assign(reason="")})
    assert [(finding.file, len(finding.cells)) for finding in found(tmp_path, "empty-block")] == [("b.csv", 60)]
