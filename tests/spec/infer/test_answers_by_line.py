"""Words, tags and labels that stand in separate files, whose lines correspond."""

import pytest

import curation
from tests.making import alarms, found, rows, sample_frame, sentence_list, write


def slot_files(folder, seed, names=("seq.in", "seq.out", "label")):
    lines = [sentence.split()[: 5 + row % 4] for row, sentence in enumerate(sentence_list(seed=seed))]
    tags = [["B-city", "I-city", *["O"] * (len(words) - 2)] for words in lines]
    labels = [[("book", "play")[row % 2]] for row in range(len(lines))]
    return {f"{folder}{name}": content for name, content in zip(names, (lines, tags, labels), strict=False)}


def written(folder, files):
    return write(folder, {name: "".join(" ".join(line) + "\n" for line in lines) for name, lines in files.items()})


@pytest.mark.parametrize(
    "names", [("seq.in", "seq.out", "label"), ("train.words.txt", "train.tags.txt"), ("sentences.txt", "labels.txt")]
)
def test_a_line_with_too_few_tags_is_an_error(tmp_path, names):
    files = slot_files("", 0, names)
    assert alarms(written(tmp_path, files)) == []
    files[names[1]][7].pop()
    (finding,) = found(written(tmp_path, files), "invalid-tags")
    assert (finding.severity, finding.file, rows([finding])) == ("error", names[1], [8])


@pytest.mark.parametrize("line", [2, 20, 35])
def test_a_lost_line_of_tags_is_one_error(tmp_path, line):
    files = slot_files("", 0)
    del files["seq.out"][line]
    assert alarms(written(tmp_path, files)) == [("dangling-id", "error")]


def test_a_conflict_quotes_the_labels_as_they_are_written(tmp_path):
    files = slot_files("", 0)
    files["seq.in"][5], files["label"][5] = files["seq.in"][1], ["Get_Weather"]
    (finding,) = found(written(tmp_path, files), "conflicting-label")
    assert finding.evidence["labels"] == ["play", "Get_Weather"]


def test_a_leak_is_dropped_from_all_three_files(curate, tmp_path):
    files = slot_files("train/", 0) | slot_files("test/", 1)
    for name in ("seq.in", "seq.out", "label"):
        files[f"test/{name}"][3] = files[f"train/{name}"][3]
    written(tmp_path / "slots", files)
    assert alarms(tmp_path / "slots") == [("split-leakage", "error")]
    curate("repair", "slots", "--no-models", "--accept", "split-leakage", "--reason", "It is in train.")
    curate("release", "slots", "--no-models")
    (copy,) = (tmp_path / "clean").glob("**/drop-in/test")
    for name in ("seq.in", "seq.out", "label"):
        kept = [line for row, line in enumerate(files[f"test/{name}"]) if row != 3]
        assert [line.split() for line in (copy / name).read_text().splitlines()] == kept


@pytest.mark.parametrize("answer", ["( [ <LET> ] ) {{ {} }} & ( . * )", "The summary of text number {} is this."])
def test_targets_that_are_no_translations_are_answers_and_may_recur(tmp_path, answer):
    files = {}
    for seed, split in enumerate(("train", "test")):
        files[f"src-{split}.txt"] = [sentence.split() for sentence in sentence_list(seed=seed)]
        files[f"targ-{split}.txt"] = [[answer.format(row + 35 * seed)] for row in range(40)]
    assert alarms(written(tmp_path, files)) == []
    del files["targ-test.txt"][4]
    assert alarms(written(tmp_path, files)) == [("dangling-id", "error")]


@pytest.mark.parametrize("lost", [slice(30, 31), slice(32, 40)])
def test_no_drop_hides_a_lost_line(curate, tmp_path, lost):
    files = slot_files("train/", 0) | slot_files("test/", 1)
    files["test/seq.in"][3], files["test/seq.out"][3] = files["train/seq.in"][3], files["train/seq.out"][3]
    del files["test/seq.out"][lost], files["test/label"], files["train/label"]
    (leak,) = found(written(tmp_path / "slots", files), "split-leakage")
    assert leak.fix == "none"
    curate("edit", "slots", "--no-models", "--drop", "test/seq.in:4", "--reason", "It is in train.")
    refusal = curate("release", "slots", "--no-models", "--ignore", "invalid-tags", status=1)
    assert "test/seq.out" in refusal.stdout + refusal.stderr and not (tmp_path / "clean").exists()


def test_source_and_target_of_different_lengths_are_domains(tmp_path):
    lines = [sentence.split() for sentence in sentence_list(150)]
    files = {"source_train.txt": lines[:80], "target_train.txt": lines[80:120], "target_test.txt": lines[119:]}
    assert alarms(written(tmp_path, files)) == [("split-leakage", "error")]


def test_tags_that_differ_beside_equal_labels_are_a_conflict(tmp_path):
    files = slot_files("", 0)
    files["seq.in"][5] = files["seq.in"][1]
    assert alarms(written(tmp_path, files)) == [("duplicate-row", "warning")]
    files["seq.out"][5] = ["O"] * len(files["seq.in"][5])
    assert alarms(written(tmp_path, files)) == [("conflicting-label", "warning")]


def test_two_domains_are_not_paired_because_one_split_has_equal_sizes(tmp_path):
    lines = [sentence.split() for sentence in sentence_list(230)]
    files = {"train_source.txt": lines[:90], "train_target.txt": lines[90:150]}
    files |= {"dev_source.txt": lines[150:190], "dev_target.txt": [lines[90], *lines[191:]]}
    assert alarms(written(tmp_path, files)) == [("split-leakage", "error")]


def test_summaries_that_lost_many_lines_are_still_paired(tmp_path):
    lines = [sentence.split() for sentence in sentence_list(130, words=30)]
    files = {"train_source.txt": lines[:90], "train_target.txt": [line[3:12] for line in lines[:60]]}
    files |= {"dev_source.txt": lines[90:], "dev_target.txt": [line[3:12] for line in lines[90:]]}
    assert alarms(written(tmp_path, files)) == [("dangling-id", "warning")]


def test_single_words_in_source_and_target_are_items(tmp_path):
    words = sorted({word for sentence in sentence_list(60) for word in sentence.lower().rstrip(".").split()})
    train, test = words[:80], words[80:120]
    test[5], test[8] = train[9], "none"
    files = {"train.src": train, "test.src": test, "train.tgt": [one[::-1] for one in train]}
    files["test.tgt"] = [one[::-1] for one in test]
    source = written(tmp_path, {name: [[word] for word in own] for name, own in files.items()})
    assert alarms(source) == [("split-leakage", "error")]
    (leak,) = found(source, "split-leakage")
    assert (leak.file, rows([leak])) == ("test.src", [6])


def test_a_file_of_labels_may_have_very_many_classes(tmp_path):
    lines = [sentence.split() for sentence in sentence_list(240)]
    labels = [[f"ask_{chr(97 + row % 26)}{chr(97 + row % 3)}"] for row in range(240)]
    lines[100] = lines[3]
    assert alarms(written(tmp_path, {"seq.in": lines, "label": labels})) == [("conflicting-label", "error")]


def test_replies_stay_paired_if_only_one_split_has_lost_lines(tmp_path):
    lines, files = iter(sentence.split() for sentence in sentence_list(500)), {}
    for split, sizes in {"train": (150, 150), "dev": (50, 50), "test": (50, 40)}.items():
        files |= {
            f"{split}_{side}.txt": [next(lines) for _ in range(size)]
            for side, size in zip(("source", "target"), sizes, strict=True)
        }
    assert alarms(written(tmp_path, files)) == [("dangling-id", "warning")]


def test_a_file_that_rewrites_each_line_of_another_answers_it_and_loses_the_same_lines(tmp_path):
    lines = list(sample_frame()["statement_en"].drop_duplicates())[:20]
    lines[15] = lines[3]
    simpler = [" ".join(line.split()[:-2]) + "." for line in lines]
    files = {"test.modern.txt": "\n".join(simpler), "test.original.txt": "\n".join(lines)}
    audit = curation.validate(write(tmp_path, files), models=False)
    assert [sheet.spec.answers_to for sheet in audit.datasets[0].dataset.sheets] == ["test.original.txt", ""]
    plan = curation.plan_repair(audit)
    assert [len(frame) for frame in plan.accept("duplicate-row", reason="One is enough").frames().values()] == [19, 19]


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("original", sentence_list(seed=1)),
        ("original", [line.lower() for line in sentence_list()]),
        ("positive", [f"{line} It is good." for line in sentence_list()]),
    ],
)
def test_files_that_are_unrelated_or_editions_or_name_no_source_answer_nothing(tmp_path, name, other):
    write(tmp_path, {f"test.{name}.txt": "\n".join(sentence_list()), "test.other.txt": "\n".join(other)})
    (audit,) = curation.validate(tmp_path, select="empty-table").datasets
    assert [sheet.spec.answers_to for sheet in audit.dataset.sheets] == ["", ""]


def test_an_out_file_answers_its_in_file_and_is_otherwise_a_log(tmp_path):
    programs = "".join(f"total = add(total, {row})\n" for row in range(40))
    write(tmp_path, {"train.in": "\n".join(sentence_list()), "train.out": programs, "test.out": "Job finished.\n"})
    (audit,) = curation.validate(tmp_path, models=False, select="empty-table").datasets
    assert {one.file: one.spec.answers_to for one in audit.dataset.sheets} == {"train.in": "", "train.out": "train.in"}


def two_sides(suffixes, same_fix):
    """Programs and their fixes. Line 4 of the test split has the program of line 8 of the training split."""
    files = {}
    for seed, split in enumerate(["train", "test"]):
        words = [sentence.lower().split() for sentence in sentence_list(seed=seed)]
        if split == "test":
            words[3] = sentence_list(seed=0)[7].lower().split()
        programs = [
            f"public int {name} ( ) {{ {' '.join(f'{call} ( ) ;' for call in calls[: 3 + len(name) % 4])} return 0 ; }}"
            for name, *calls in words
        ]
        fixes = [one.replace("return", "return 1 +" if same_fix else f"return {seed} +") for one in programs]
        for suffix, lines in zip(suffixes, (programs, fixes), strict=True):
            files[f"{split}.{suffix}"] = "\n".join(lines) + "\n"
    return files


@pytest.mark.parametrize(
    ("suffixes", "same_fix", "severity"),
    [
        (("src", "tgt"), False, "error"),
        (("plain", "fixed"), False, "error"),
        (("for", "inf"), True, "error"),
        (("for", "inf"), False, "warning"),
        (("inf", "for"), False, "warning"),
    ],
)
def test_a_leak_in_one_of_two_unnamed_sides_is_not_certain(tmp_path, suffixes, same_fix, severity):
    (leak,) = found(write(tmp_path, two_sides(suffixes, same_fix)), "split-leakage")
    assert (leak.severity, leak.file, rows([leak])) == (severity, f"test.{suffixes[0]}", [4])


def test_the_files_of_two_classes_are_no_sides(tmp_path):
    files = {f"train.{name}": "\n".join(sentence_list(seed=seed)) for seed, name in enumerate(["neg", "pos"])}
    (audit,) = curation.validate(write(tmp_path, files), models=False).datasets
    assert [sheet.spec.answers_to for sheet in audit.dataset.sheets] == ["", ""]


@pytest.mark.parametrize("suffixes", [("for", "inf"), ("inf", "for")])
def test_the_side_that_a_test_split_withholds_is_the_answer(tmp_path, suffixes):
    files = two_sides(suffixes, same_fix=False)
    del files[f"test.{suffixes[1]}"]
    assert [one.severity for one in found(write(tmp_path, files), "split-leakage")] == ["error"]
