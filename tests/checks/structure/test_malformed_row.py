from tests.making import alarms, audit_of, found, keys, quiz, rows, write


def test_a_surplus_field_is_one_finding_and_the_row_stays(tmp_path):
    lines = quiz().to_csv(index=False).splitlines()
    lines[7] = lines[7].replace(" ", ",", 1)
    (audit,) = audit_of(write(tmp_path, {"t.csv": "\n".join(lines)})).datasets
    assert [(f.rule, rows([f]), keys([f])) for f in audit.findings] == [("malformed-row", [7], ["7"])]
    assert audit.rows == 60


def test_a_broken_json_line_is_not_also_a_missing_row(tmp_path):
    lines = quiz().to_json(orient="records", lines=True).splitlines()
    lines[7] = lines[7][:30]
    findings = audit_of(write(tmp_path, {"t.jsonl": "\n".join(lines)})).findings
    assert [(finding.rule, finding.evidence["line"]) for finding in findings] == [("malformed-row", 8)]


def test_the_start_of_a_conll_document_may_have_spaces_for_tabs(tmp_path):
    path = tmp_path / "dev.bio"
    path.write_text("-DOCSTART- -X- O\n\n" + "Anna\tNNP\tB-PER\nruns\tVBZ\tO\n\n" * 30)
    assert not found(path, "malformed-row")


def test_many_lines_with_one_fault_are_one_error(tmp_path):
    lines = quiz(200).to_csv(index=False).splitlines()
    for row in range(50, 80):
        lines[row] = lines[row].replace(" ", ",", 1)
    (finding,) = found(write(tmp_path, {"t.csv": "\n".join(lines)}), "malformed-row")
    assert (finding.severity, rows([finding])) == ("error", list(range(50, 80)))


def test_a_stray_quotation_mark_in_a_record_of_several_lines_is_one_error(tmp_path):
    lines = quiz().to_csv(index=False).splitlines()
    lines[7] = '7,"Which one"? Say why, briefly.,yes,"First this\nthen that\nand the end"'
    (finding,) = found(write(tmp_path, {"t.csv": "\n".join(lines)}), "malformed-row")
    assert (rows([finding]), finding.message.endswith("the record goes on to line 10")) == ([7, 8, 9], True)


def test_two_broken_json_lines_in_a_row_are_two_errors(tmp_path):
    lines = quiz().to_json(orient="records", lines=True).splitlines()
    lines[7:9] = [line[:30] for line in lines[7:9]]
    assert len(found(write(tmp_path, {"t.jsonl": "\n".join(lines)}), "malformed-row")) == 2


def test_an_inch_mark_does_not_join_two_faulty_lines(tmp_path):
    lines = quiz().to_csv(index=False).splitlines()
    lines[7:9] = ['7,Is a 27" screen, or more, enough?,yes,It is.', "8,Is it, then, so?,no,It is not."]
    assert len(found(write(tmp_path, {"t.csv": "\n".join(lines)}), "malformed-row")) == 2


def test_tokens_that_lack_only_inner_fields_are_one_warning(tmp_path):
    sentence = "Anna\tNNP\tname\tB-PER\nruns\tVBZ\tverb\tO\nhome\tNN\tnoun\tO\n\n"
    odd_lines = "Bob\tNNP\tB-PER\nruns\tO\nNNP\tname\tB-PER\n\n"
    findings = found(write(tmp_path, {"dev.conll": sentence * 100 + odd_lines}), "malformed-row")
    assert {finding.severity: rows([finding]) for finding in findings} == {"warning": [301, 302], "error": [303]}


def test_a_short_line_stays_an_error_where_several_columns_hold_tags(tmp_path):
    sentence = "Anna\tNNP\tB-NP\tB-PER\nruns\tVBZ\tB-VP\tO\nhome\tNN\tB-NP\tO\n\n"
    findings = found(write(tmp_path, {"dev.conll": sentence * 100 + "Bob\tNNP\tB-NP\n\n"}), "malformed-row")
    assert [finding.severity for finding in findings] == ["error"]


def test_tokens_with_spaces_in_place_of_tabs_are_one_warning(tmp_path):
    sentence = "Anna\tB-PER\nLee\tI-PER\nruns\tO\n\n"
    write(tmp_path, {"dev.conll": sentence * 100 + "Bob B-PER\nLee\tI-PER\nruns O\n\n"})
    assert alarms(tmp_path) == [("malformed-row", "warning")]
    assert rows(found(tmp_path, "malformed-row")) == [301, 303]


def test_a_token_of_two_words_without_its_tag_stays_an_error(tmp_path):
    write(tmp_path, {"dev.conll": "Anna\tB-PER\nruns\tO\n\n" * 100 + "New York\n\n"})
    assert alarms(tmp_path) == [("malformed-row", "error")]
