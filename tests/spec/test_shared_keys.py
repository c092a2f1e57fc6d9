from dataclasses import replace

from curation.audit import open_dataset
from curation.dataset.drafting import draft_schema
from curation.spec.storage import dump_schema, load_schema
from tests.making import quiz, write


def test_what_files_share_is_written_once_and_read_back(tmp_path):
    files = {f"{split}.csv": quiz(seed=seed) for seed, split in enumerate(["train", "dev", "test"])}
    files["test.csv"].loc[0, "label"] = None
    schema = draft_schema(open_dataset(write(tmp_path / "quiz", files)))
    text = dump_schema(schema)
    assert text.count("columns.question]") == text.count('key = "id"') == 1 and "changed_columns" in text
    path = write(tmp_path, {"quiz.toml": text}) / "quiz.toml"
    assert replace(load_schema(path), path=None) == schema


def test_a_file_without_the_answer_repeats_no_column(tmp_path):
    files = {"train.csv": quiz(), "dev.csv": quiz(seed=1), "test.csv": quiz(seed=2).drop(columns="label")}
    for names in (["train.csv", "test.csv"], list(files)):
        schema = draft_schema(open_dataset(write(tmp_path / str(len(names)), {name: files[name] for name in names})))
        text = dump_schema(schema)
        assert text.count("columns.question]") == 1
        assert replace(load_schema(write(tmp_path, {"quiz.toml": text}) / "quiz.toml"), path=None) == schema
