import random

import pytest

from tests.making import found, sentence_list, write


def severities(folder, code, name="", is_first=False, **options):
    """Of a conflict and a leak, between rows with codes of their own. Without a `name` there is no header."""
    texts = sentence_list(200)
    texts[5], texts[150] = texts[4], texts[20]
    numbers = random.Random(0).sample(range(100_000, 999_999), 200)
    cells = [(text, ["good", "bad"][row % 2], code.format(numbers[row])) for row, text in enumerate(texts)]
    header, *lines = (
        "\t".join([last, *others] if is_first else [*others, last]) + "\n"
        for *others, last in [("text", "label", name), *cells]
    )
    header = header if name else ""
    write(folder, {"train.tsv": header + "".join(lines[:100]), "test.tsv": header + "".join(lines[100:])})
    return [finding.severity for finding in found(folder, "conflicting-label,split-leakage", **options)]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("name", "code"),
    [("", "ART_2014_{:012}"), ("", "Q{}"), ("", "{}.jpg"), ("id", "img_{}"), ("image_id", "{}"), ("entity_id", "{}")],
)
def test_ids_that_may_stand_for_input_leave_conflicts_and_leaks_in_doubt(tmp_path, name, code, is_first):
    assert severities(tmp_path, code, name, is_first) == ["warning", "warning"]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("name", "code"), [("", "{}"), ("", "tweet_{}"), ("", "ha_train_{}"), ("id", "Q{}"), ("id", "{}.pdf")]
)
def test_ids_of_rows_leave_no_doubt(tmp_path, name, code, is_first):
    assert severities(tmp_path, code, name, is_first) == ["error", "error"]


def test_the_addresses_of_pictures_may_be_input(tmp_path):
    assert severities(tmp_path, "https://example.org/{}.png?width=80", "url") == ["warning", "warning"]


def test_the_role_key_says_that_ids_only_name_rows(tmp_path):
    assert severities(tmp_path, "{}", "image_id", roles={"image_id": "key"}) == ["error", "error"]
