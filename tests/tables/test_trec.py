import pandas as pd
import pytest

import curation
from curation.tables import read_table
from curation.tables.table import FirstVersionOptions
from tests.making import alarms, found, questions, rows, sentence_list, write

LINES = [f"{1 + row // 3} 0 {row + 1} {row % 3}\n" for row in range(30)]
QUERIES = pd.DataFrame({"id": range(1, 11), "text": questions(10)})
CORPUS = pd.DataFrame({"id": range(1, 41), "text": sentence_list(seed=1, words=20)})
SCHEMA = 'key = "id"\n[columns.id]\ntype = "integer"\n[columns.text]\ntype = "text"\nrole = "item"\n'


@pytest.mark.parametrize("name", ["qrels.txt", "dev-qrels.tsv", "test.qrels", "qrels/round1.txt"])
def test_judgements_are_joined_to_the_tables_beside_them(tmp_path, name):
    write(tmp_path, {"queries.jsonl": QUERIES, "corpus.jsonl": CORPUS, name: "".join(LINES)})
    assert alarms(tmp_path) == []
    write(tmp_path, {name: "".join([*LINES, "3 0 77 1\n"])})
    (finding,) = found(tmp_path, "dangling-id")
    assert (finding.severity, finding.file, rows([finding])) == ("error", name, [31])


@pytest.mark.parametrize("beside", [{}, {"queries.jsonl": QUERIES}])
def test_a_pair_that_is_judged_twice_is_found_without_the_corpus(tmp_path, beside):
    write(tmp_path, {"qrels.txt": "".join([*LINES, "1 0 1 2\n"]), **beside})
    assert alarms(tmp_path) == [("conflicting-label", "error")]
    assert (
        curation.validate(tmp_path, models=False).datasets[0].dataset.by_file["qrels.txt"].spec.shape.name == "joined"
    )


def test_a_table_of_numbers_is_no_judgements_unless_it_is_named_so(tmp_path):
    write(tmp_path, dict.fromkeys(["numbers.txt", "qrels.txt"], "1 4.5 7 2\n1 3 8 0\n"))
    assert list(read_table(tmp_path / "numbers.txt").frame) == ["column_1"]
    assert read_table(tmp_path / "qrels.txt").frame["doc_id"].tolist() == ["7", "8"]
    assert list(read_table(tmp_path / "qrels.txt", FirstVersionOptions()).frame) == ["column_1"]


@pytest.mark.parametrize(("every", "expected"), [(1, []), (10, [("conflicting-label", "warning")] * 3)])
def test_judgements_for_other_subtopics_are_no_certain_conflict(tmp_path, every, expected):
    again = [f"{1 + row // 3} 2 {row + 1} {(row + 1) % 3}\n" for row in range(0, 30, every)]
    assert alarms(write(tmp_path, {"qrels.txt": "".join(LINES + again)})) == expected


def test_other_text_with_qrel_in_its_name_or_its_folder_is_no_data(tmp_path):
    texts = dict.fromkeys(["notes.txt", "qrels_format.txt", "make_qrels"], "Each line has four fields.\n")
    write(tmp_path / "qrels_study", {"queries.jsonl": QUERIES, **texts})
    assert curation.validate(tmp_path / "qrels_study", models=False).datasets[0].rows == 10


def test_a_schema_for_all_tables_does_not_mean_the_judgements_beside_them(tmp_path):
    assert alarms(write(tmp_path, {"queries.csv": QUERIES, "qrels.txt": "".join(LINES), "curate.toml": SCHEMA})) == []


@pytest.mark.parametrize("line", ["{}\t{}\t1\n", "{} 0 {} 1.0\n"])
def test_judgements_in_a_like_layout_are_read_beside_tables(tmp_path, line):
    judgements = "".join(line.format(1 + row // 3, row + 1) for row in range(30))
    write(tmp_path, {"queries.jsonl": QUERIES, "qrels.txt": judgements})
    assert curation.validate(tmp_path, models=False).datasets[0].rows == 40


def test_a_schema_for_all_tables_still_means_those_in_folders_of_splits(tmp_path):
    renamed = CORPUS.set_axis(["number", "body"], axis=1)
    write(tmp_path, {"train/a.csv": QUERIES, "test/a.csv": renamed, "curate.toml": SCHEMA})
    assert ("missing-column", "error") in alarms(tmp_path)


def test_queries_in_a_text_file_are_joined_to_judgements_without_a_header(tmp_path):
    queries = "".join(f"{row}\t{text}\n" for row, text in enumerate(questions(), 101))
    judgements = "".join(f"{101 + row // 2}\t{7000 + 3 * row}\n" for row in range(82))
    write(tmp_path, {"dev.query.txt": queries, "qrels.dev.tsv": judgements})
    assert alarms(tmp_path) == [("dangling-id", "error")]


@pytest.mark.parametrize("name", ["queries.txt", "queries.tsv"])
def test_a_short_first_query_is_no_header_except_in_the_first_version(tmp_path, name):
    lines = "".join(f"web-{row}\t{text}\n" for row, text in enumerate(["red wine", *sentence_list()]))
    path = write(tmp_path, {name: lines}) / name
    assert len(read_table(path).frame) == 41
    assert len(read_table(path, FirstVersionOptions()).frame) == 40


@pytest.mark.parametrize("name", ["qrels.dev.tsv", "dev_relevance.trec"])
def test_judgements_with_tabs_are_joined_to_queries_of_single_words(tmp_path, name):
    words = [f"{row + 1}\t{text.split()[2]}{text.split()[3]}\n" for row, text in enumerate(questions(30))]
    judgements = [f"{row + 1}\t0\t{7 * row}\t1\n" for row in [*range(30), 76]]
    write(tmp_path, {"dev.query.txt": "".join(words), name: "".join(judgements)})
    (finding,) = found(tmp_path, "dangling-id")
    assert finding.message == "query_id names an id that dev.query.txt does not have, in 1 row"
