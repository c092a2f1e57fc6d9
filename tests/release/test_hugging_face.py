"""Datasets from the Hub and from a folder with a card, and releases as the Hub and its loaders see them."""

import json

import pyarrow.parquet as pq
import pytest
import yaml

import curation
from curation.release.licences import hub_id
from curation.release.verifying import verify
from curation.review.deciding import Requests, decide
from tests.hub_stand_in import hub
from tests.making import quiz, write
from tests.release.releasing import loaded, release, released, unchecked, with_edit

CARD = """---
license: cc-by-2.0
configs:
- config_name: all
  data_files: all/*.csv
- config_name: art
  default: true
  data_files:
  - split: train
    path: art/a-*
  - split: holdout
    path: [art/b.csv]
- config_name: law
  data_files: law/**
dataset_info:
- config_name: art
  features:
  - {name: id, dtype: int32}
  - {name: question, dtype: string}
  - {name: label, dtype: {class_label: {names: ["no", "unsure", "yes"]}}}
  - {name: reason, dtype: string}
  splits:
  - {name: train, num_examples: 20, num_bytes: 1}
  - {name: holdout, num_examples: 8, num_bytes: 1}
---
# Subjects
"""
TABLES = {"art/a-0.csv": quiz(10, 1), "art/a-1.csv": quiz(10, 2), "art/b.csv": quiz(8, 3), "law/deep/c.csv": quiz(6, 4)}


@pytest.fixture
def subjects(tmp_path):
    files = TABLES | {"all/all.csv": quiz(34), "extra.csv": quiz(5), "README.md": CARD}
    return write(tmp_path / "subjects", files)


def front_matter(made):
    return yaml.safe_load((made.path / "README.md").read_text().split("---")[1])


def test_a_folder_with_a_card_is_released_with_its_configs_splits_features_and_licence(subjects, tmp_path):
    audit = curation.validate(subjects, models=False, select="duplicate-row")
    assert [(dataset.name, dataset.rows) for dataset in audit.datasets] == [("subjects", 34), ("subjects-all", 34)]
    assert {"file": "extra.csv", "reason": "no config of the dataset card lists it"} in audit.datasets[0].to_json()[
        "unread"
    ]
    repair = unchecked(subjects)
    repair = with_edit(repair, "art/a-1.csv", "drop", 2)
    made = released(repair, tmp_path / "clean")
    source = loaded(subjects, tmp_path / "cache", "art")
    for folder in (made.path, made.path / "drop-in"):
        art = loaded(folder, tmp_path / "cache")
        assert {name: len(split) for name, split in art.items()} == {"train": 19, "holdout": 8}
        assert (art["holdout"].features, art["holdout"][:]) == (source["holdout"].features, source["holdout"][:])
    assert len(loaded(made.path, tmp_path / "cache", "law")["train"]) == 6
    assert front_matter(made)["license"] == "cc-by-2.0"
    assert verify(made.path, subjects).problems == []


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def audited(curate, server, address):
    done = curate("validate", address, "--no-models", "--format", "json", "--fail-on", "never", env=server.env)
    return json.loads(done.stdout)["datasets"]


def test_each_config_on_the_hub_is_a_dataset(curate, subjects, tmp_path):
    with hub(tmp_path / "hf") as server:
        server.files.update(files_of(subjects))
        every = audited(curate, server, "hf://owner/set")
        curate("release", "hf://owner/set/art", "--no-models", "--select", "duplicate-row", env=server.env)
        curate("verify", "clean/set-art", "--raw", "hf://owner/set/art", env=server.env)
    assert [(dataset["name"], dataset["rows"]) for dataset in every] == [
        ("set-all", 34),
        ("set-art", 28),
        ("set-law", 6),
    ]
    assert [table["inferred"]["split"] for table in every[1]["tables"]] == ["train", "train", "holdout"]
    assert "extra.csv" in {unread["file"] for unread in every[0]["unread"]}
    assert not any(path.endswith("extra.csv") for path in server.paths)
    made = curation.open_release(tmp_path / "clean" / "set-art")
    assert (made.schema.license, list(loaded(made.path, tmp_path / "cache", "art"))) == (
        "cc-by-2.0",
        ["train", "holdout"],
    )


def test_the_hubs_own_conversion_and_a_gated_repository(curate, tmp_path):
    with hub(tmp_path / "hf") as server:
        server.files.update({f"{config}/test/0000.parquet": quiz(9).to_parquet() for config in ("a", "b")})
        server.gated = True
        assert "is gated. Accept its terms" in curate("validate", "hf://owner/set", env=server.env, status=2).stderr
        server.gated = False
        assert [dataset["name"] for dataset in audited(curate, server, "hf://owner/set@refs/convert/parquet")] == [
            "set-a",
            "set-b",
        ]
    assert any(path.endswith("/revision/refs/convert/parquet") for path in server.paths)


def test_an_upload_reads_back_as_its_rows_and_respects_visibility(curate, sample, tmp_path):
    publish = ("publish", release(sample, tmp_path / "clean").release.path, "--to", "hf://owner/set")
    with hub(tmp_path / "hf") as server:
        server.files["drop-in/outdated.csv"] = b"x"
        assert "exists and is public" in curate(*publish, "--private", env=server.env, status=2).stderr
        assert (server.created, list(server.files)) == ([], ["drop-in/outdated.csv"])
        curate(*publish, env=server.env)
        assert [dataset["rows"] for dataset in audited(curate, server, "hf://owner/set")] == [40]
        assert "drop-in/outdated.csv" not in server.files
        server.private, server.tags = True, []
        curate(*publish, "--private", env=server.env)
    asked = [request.get("visibility", request.get("private")) for request in server.created]
    assert asked in ([None, "private"], [None, True])


def test_shards_are_one_split_and_hidden_labels_do_not_part_splits(faithful, tmp_path):
    without_labels = write(tmp_path / "set", {"a_test.csv": quiz(8, 1).drop(columns="label"), "a_train.csv": quiz(9)})
    for folder, expected in (
        (faithful / "shards", {"train": 20}),
        (faithful / "hidden-labels", {"validation": 30, "test": 30}),
        (without_labels, {"train": 9, "test": 8}),
    ):
        splits = loaded(release(folder, tmp_path / "clean").release.path, tmp_path / "cache")
        assert {name: len(split) for name, split in splits.items()} == expected


def test_subjects_are_configs_and_no_split_is_invented(tmp_path):
    by_folder = {
        f"{split}/{name}.csv": quiz(9, len(split + name)) for split in ("dev", "test") for name in ("art", "music")
    }
    made = release(write(tmp_path / "folders", by_folder), tmp_path / "clean", select="duplicate-key").release
    assert list(loaded(made.path, tmp_path / "cache", "music")) == ["validation", "test"]
    made = release(write(tmp_path / "flat", {"art.csv": quiz(9), "law.csv": quiz(9, 1)}), tmp_path / "clean").release
    files = {config["config_name"]: config["data_files"] for config in front_matter(made)["configs"]}
    assert files == {"art": ["data/art.parquet"], "law": ["data/law.parquet"]}


def test_the_cache_of_datasets_tells_releases_apart(tmp_path):
    card = "---\nconfigs:\n- config_name: default\n  data_files: t.csv\n---\n"
    for name in ("first", "second"):
        repair = unchecked(write(tmp_path / name, {"t.csv": quiz(9), "README.md": card}))
        repair = with_edit(repair, "t.csv", "set", 1, "label", name)
        made = released(repair, tmp_path / "clean")
        assert verify(made.path, tmp_path / name).problems == []
        for folder in (made.path, made.path / "drop-in"):
            assert loaded(folder, tmp_path / "cache")["train"][0]["label"] == name


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("CC-BY-2.0", "cc-by-2.0"),
        ("ODbL-1.0", "odbl"),
        ("GPL-3.0-only", "gpl-3.0"),
        ("CC BY 4.0", "cc-by-4.0"),
        ("Ours", None),
    ],
)
def test_licences_by_the_hubs_ids(given, expected):
    assert hub_id(given) == expected


def test_the_card_numbers_rows_as_the_release_does(tmp_path):
    frame = quiz(30).drop(columns="id")
    frame.loc[[5, 20], "question"] = frame.loc[4, "question"], "Is caf\ufffd a word that lost a letter?"
    frame.loc[5] = frame.loc[4]
    folder = write(tmp_path / "set", {"t.csv": frame})
    audit = curation.validate(folder, models=False).datasets[0]
    decide(audit, tmp_path / "d.toml", Requests(accept=["duplicate-row"], reason="Repeat"))
    made = release(folder, tmp_path / "clean", decisions=tmp_path / "d.toml").release
    assert "lost in decoding in 1 cell (t.csv row 20)" in (made.path / "README.md").read_text()
    (cell,) = next(issue["cells"] for issue in made.open_issues if issue["rule"] == "damaged-text")
    assert (cell["row"], cell["raw_row"]) == (20, 21)


def test_croissant_reads_parquet_under_distinct_ids(tmp_path):
    import frictionless
    import mlcroissant

    record = {
        "code": "007",
        "score (%)": 1,
        "score (#)": 2,
        "tags": ["a", "b"],
        "turns": [{"by": "x", "the text": "y"}],
    }
    records = [
        record | {"question": question, "more": {"n": 1, "deep": {"k": "v"}}} for question in quiz(6)["question"]
    ]
    schema = 'name = "set"\nlicense = "CC-BY-2.0"\nhomepage = "https://example.org/set"\n[columns.question]\n'
    folder = write(tmp_path / "set", {"数学.jsonl": records, "物理.jsonl": records[:5], "curate.toml": schema})
    made = release(folder, tmp_path / "clean", select="duplicate-key").release
    document = json.loads((made.path / "croissant.json").read_text())
    assert (document["license"], document["url"]) == (
        "https://spdx.org/licenses/CC-BY-2.0.html",
        "https://example.org/set",
    )
    dataset = mlcroissant.Dataset(made.path / "croissant.json")
    first, second = (list(dataset.records(record_set["@id"])) for record_set in document["recordSet"])
    code, percent, number, tags, turns, _, more, *_ = first[0].values()
    assert (len(first), len(second), code, percent, number, tags) == (6, 5, b"007", 1, 2, [b"a", b"b"])
    assert (list(turns[0].values()), next(iter(more.values()))) == ([b"x", b"y"], 1)
    assert pq.read_table(made.path / "data/数学.parquet").num_rows == 6
    assert frictionless.Package(str(made.path / "datapackage.json")).validate().valid
