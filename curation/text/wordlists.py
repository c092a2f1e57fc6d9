"""Read the word lists and tables for particular languages, which are TOML files beside this module."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(files("curation.text").joinpath(name).read_text("utf-8"))


def in_all_languages(list_name: str) -> list[Any]:
    """The entries of one list in `words.toml`, such as "negations", of all languages together."""
    return [entry for lists in data_file("words.toml").values() for entry in lists.get(list_name, ())]
