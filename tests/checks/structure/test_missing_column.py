from tests.making import check, found, quiz, sample_frame, write


def test_a_declared_column_is_missing_and_another_is_undeclared():
    findings = found(sample_frame().rename(columns={"Kompass": "extra"}), "missing-column")
    assert [(f.severity, list(f.cells.columns)) for f in findings] == [("error", ["Kompass"]), ("info", ["extra"])]


def test_case_and_spacing_of_a_header_do_not_matter():
    assert (
        check(sample_frame().rename(columns=lambda name: f" {name.upper().replace('_', ' ')}"), "row-count").status
        == "failed"
    )
    assert not found(sample_frame().rename(columns=str.upper), "missing-column")


def test_a_file_lacks_what_its_siblings_have_unless_it_is_the_test_split(tmp_path):
    files = {"a.csv": quiz(), "b.csv": quiz(seed=1)}
    bare = quiz(seed=2).drop(columns="label")
    assert [f.file for f in found(write(tmp_path / "one", files | {"c.csv": bare}), "missing-column")] == ["c.csv"]
    assert not found(write(tmp_path / "two", files | {"test.csv": bare}), "missing-column")
