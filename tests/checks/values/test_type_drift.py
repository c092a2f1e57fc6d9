from tests.making import found, quiz, rows


def test_integers_as_floats(sample):
    (finding,) = found(sample, "type-drift")
    assert (set(finding.cells.columns), {edit.new for edit in finding.edits()}) == ({"Wiese"}, {"0", "1", "2"})


def test_a_few_cells_of_another_type():
    counts = [n * 7 for n in range(60)]
    counts[4], counts[9], counts[11] = "28", "twelve", "1,200"
    assert {f.kind: rows([f]) for f in found(quiz().assign(count=counts), "type-drift")} == {
        "quoted": [5],
        "other": [10, 12],
    }


def test_real_fractions_are_not_drift():
    assert not found(quiz().assign(score=[n / 2 for n in range(60)]), "type-drift")


def test_a_written_fraction_is_a_number():
    assert not found(quiz().assign(count=["1/2", "2 3/4", r"\frac{1}{3}", *map(str, range(0, 399, 7))]), "type-drift")


def test_open_answers_may_be_floats_or_of_any_type():
    frame = quiz()[["question"]]
    assert not found(frame.assign(answer=[7.0 * n for n in range(60)]), "type-drift")
    assert not found(frame.assign(answer=["x + 1", *map(str, range(0, 413, 7))]), "type-drift")


def test_a_series_of_ids_with_a_prefix_fits_among_numbered_ids():
    frame = quiz(100).assign(qid=[*map(str, range(96)), "P0", "P1", "P2", "P3"])
    assert not found(frame, "type-drift")
    assert rows(found(frame.rename(columns={"qid": "weight"}), "type-drift")) == [97, 98, 99, 100]
    assert rows(found(frame.assign(qid=[*map(str, range(99)), "P0"]), "type-drift")) == [100]


def test_a_column_without_a_role_may_list_several_numbers():
    sections = [str(n * 7 % 50) for n in range(60)]
    sections[4], sections[9] = "16, 17", "3; 4; 8"
    assert not found(quiz().assign(paragraph_numbers=sections), "type-drift")
    sections[9] = "three"
    assert rows(found(quiz().assign(paragraph_numbers=sections), "type-drift")) == [5, 10]


def test_a_score_without_a_role_may_be_written_either_way():
    numbers = [f"{row % 5}.0" if row % 7 == 0 else str(row % 5) for row in range(60)]
    assert not found(quiz().assign(human_score_1=numbers), "type-drift")
    assert found(quiz().assign(pages=numbers), "type-drift")
