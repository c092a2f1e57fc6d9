from tests.making import found, quiz, write


def test_a_wrong_count_is_information(tmp_path):
    schema = '[columns]\nlabel = { role = "label" }\n[[counts]]\nwhat = "raters"\nrole = "label"\ndocumented = 2\n'
    (finding,) = found(write(tmp_path, {"t.csv": quiz(), "curate.toml": schema}), "documented-count")
    assert (finding.severity, finding.evidence["found"]) == ("info", 1)
