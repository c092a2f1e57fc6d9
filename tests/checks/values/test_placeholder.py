from curation.checks import Covered
from tests.making import check, found, quiz, rows, write


def test_a_block_is_apart_from_scattered_cells_and_an_error_if_the_reference_has_the_text(sample):
    assert [(f.severity, len(f.cells)) for f in found(sample, "placeholder")] == [("error", 10), ("warning", 1)]


def test_placeholders_among_prose_but_not_among_labels():
    frame = quiz().replace({"unsure": "None"})
    frame.loc[[4, 30], "reason"] = ["N/A", "todo"]
    (finding,) = found(frame, "placeholder")
    assert (rows([finding]), finding.fix) == ([5, 31], "safe")


def test_it_does_not_cover_the_labels_that_it_passes_over(tmp_path):
    write(tmp_path, {"t.csv": quiz()})
    assert check(tmp_path, "placeholder").covered == (Covered("t.csv", ("id", "question", "reason")),)


def test_none_in_a_column_of_code_is_no_placeholder():
    frame = quiz().assign(program=[f"def f{n}(x):\n    return x + {n} if x else y or z" for n in range(60)])
    frame.loc[4, "program"] = "None"
    assert not found(frame, "placeholder")


def test_a_row_may_have_no_id_in_another_collection():
    numbers = ["N/A" if row % 9 == 0 else str(row // 2) for row in range(60)]
    assert not found(quiz().assign(original_id=numbers), "placeholder")
    assert found(quiz().assign(year=numbers), "placeholder")
