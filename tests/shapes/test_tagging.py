"""Tokens and their tags, in lists and in CoNLL files."""

import pandas as pd
import pytest

from tests.making import alarms, conll, reading, sentence_list, write
from tests.shapes.sample_columns import QUESTIONS, ROWS, TAGS, TOKENS, WORDS


@pytest.mark.parametrize(("name", "separator"), [("train.conll", "\t"), ("train.txt", " "), ("train.tsv", "\t")])
def test_conll(tmp_path, name, separator):
    assert reading(write(tmp_path, {name: conll(map(" ".join, TOKENS), separator)}))[0] == "tagging"


def test_lists_of_equal_length_are_not_tokens_and_tags():
    frame = pd.DataFrame({"tables": TOKENS, "keys": [list(range(len(tokens))) for tokens in TOKENS]})
    assert reading(frame)[0] != "tagging"


def test_a_hashtag_may_begin_an_entity(tmp_path):
    content = conll(map(" ".join, TOKENS)) + "\n#BREAKING:\tB-PER\nAnn\tI-PER\n"
    assert alarms(write(tmp_path, {"train.conll": content})) == []


def test_a_split_without_tags_is_read_as_a_smaller_one_that_has_them(tmp_path):
    tagged = pd.DataFrame({"context": TOKENS, "label": TAGS})
    write(tmp_path, {"test.jsonl": tagged[["context"]], "valid.jsonl": tagged.head(20)})
    assert reading(tmp_path) == ("tagging", {"item": {"context"}})


def test_short_lists_of_properties_and_tags_are_no_tokens():
    sizes = [1] * (ROWS - 2) + [2, 3]
    properties = [[f"P{row}{at}" for at in range(size)] for row, size in enumerate(sizes)]
    frame = pd.DataFrame({"question": QUESTIONS, "props": properties, "tags": [["hop"] * size for size in sizes]})
    assert reading(frame.assign(answer=WORDS))[0] == "open answers"


@pytest.mark.parametrize("file", ["train.tsv", "train.conll"])
def test_conll_with_comments_and_masked_sentences(tmp_path, file):
    texts = [*sentence_list(30, words=5), *["___ _____ __ _"] * 3]
    blocks = [f"# sent_id = {number}\n# text = {text}\n{conll([text])}" for number, text in enumerate(texts)]
    write(tmp_path, {file: "\n".join([*blocks, blocks[2]])})
    assert reading(tmp_path) == ("tagging", {"item": {"column_1"}, "label": {"column_2"}})
    assert alarms(tmp_path) == [("duplicate-row", "warning")]


def test_a_zero_in_place_of_the_tag_o_is_a_tag(tmp_path):
    tagged = conll(sentence_list(words=14)).replace("\tO", "\t0").replace("B-PER", "PER")
    write(tmp_path, {"train.txt": f"Then\t0\n{tagged}"})
    assert reading(tmp_path) == ("tagging", {"item": {"column_1"}, "label": {"column_2"}})
    assert not alarms(tmp_path)


def test_many_blank_lines_between_sentences_are_no_empty_block(tmp_path):
    first, second = (conll(sentence_list(seed=seed), separator=" ") for seed in (0, 1))
    assert not alarms(write(tmp_path, {"train.iob": first + "\n" * 12 + second}))


def test_tokens_under_a_header_and_comments_are_read_without_quoting(tmp_path):
    def document(number, text):
        comments = "".join(f"# set:field_{field} = {number}\n" for field in range(12))
        tokens = ['"', *text.split()]
        return comments + "".join(f"{word}\t{'B-PER' if at == 1 else 'O'}\tO\t_\n" for at, word in enumerate(tokens))

    body = "\n".join(document(*numbered) for numbered in enumerate(sentence_list(3, words=400)))
    write(tmp_path, {"train.tsv": f"TOKEN\tNE\tNESTED\tMISC\n{body}"})
    assert reading(tmp_path) == ("tagging", {"item": {"TOKEN"}, "label": {"NE", "NESTED"}})
    assert not alarms(tmp_path)
    lines = (tmp_path / "train.tsv").read_text().splitlines()
    lines[15:40] = [line.split("\t")[0] + "\t\t\t_" for line in lines[15:40]]
    assert ("empty-block", "warning") in alarms(write(tmp_path, {"train.tsv": "\n".join(lines)}))
