import pytest

import curation
from tests.making import LFS_POINTER, quiz, write


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("test.parquet", LFS_POINTER, "git lfs pull"),
        ("test.json", '{"data": [\n', "line 2"),
        ("test.jsonl", '{"a": {"\\ud800": 1}}\n', "cannot be read"),
        ("test.csv.zst", b"\x28\xb5\x2f\xfd and nothing else", "damaged"),
    ],
)
def test_it_is_one_finding_and_the_rest_is_audited(tmp_path, name, content, cause):
    write(tmp_path, {name: content, "train.csv": quiz().replace({"id": {9: 8}})})
    audit = curation.validate(tmp_path, select="unreadable-file,duplicate-key")
    assert [(f.rule, f.severity, f.file) for f in audit.findings] == [
        ("unreadable-file", "error", name),
        ("duplicate-key", "error", "train.csv"),
    ]
    assert cause in audit.findings[0].message
    with pytest.raises(curation.CurateError, match=cause):
        curation.validate(tmp_path / name)


def test_it_blocks_a_release_until_it_is_kept(curate, tmp_path):
    write(tmp_path, {"set/test.csv": LFS_POINTER, "set/train.csv": quiz()})
    curate("release", "set", "--no-models", status=1)
    curate("repair", "set", "--no-models", "--keep", "unreadable-file", "--reason", "It is withheld")
    curate("release", "set", "--no-models")
    assert "Kept: It is withheld" in (tmp_path / "clean/set/1.0.0/README.md").read_text()
