from tests.making import found, quiz, rows


def test_a_block_is_apart_from_scattered_cells_and_an_error_if_the_reference_has_the_text(sample):
    assert [(f.severity, len(f.cells)) for f in found(sample, "placeholder")] == [("error", 10), ("warning", 1)]


def test_stand_ins_among_prose_but_not_among_labels():
    frame = quiz().replace({"unsure": "None"})
    frame.loc[[4, 30], "reason"] = ["N/A", "todo"]
    (finding,) = found(frame, "placeholder")
    assert (rows([finding]), finding.fix) == ([5, 31], "safe")
