"""Read a split from the name of a file, or from a value."""

import re

from curation.tables.filenames import SHARD, SPLIT_NAME

_SPLIT_ENDING = re.compile(r"sets?$|(?<=test)[abs]$|(?<=dev)el(opment)?$")
_STANDARD_SPLIT_NAMES = {"training": "train", "testing": "test", "val": "validation", "valid": "validation"}
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_DATA = re.compile(r"data(set)?")


def split_named(name: str) -> str:
    """Return the last split that a file name or a value mentions, or "": "quiz_val.csv" gives "validation"."""
    for word in reversed(re.findall(r"[a-z]+", name.lower())):
        word = _SPLIT_ENDING.sub("", word)
        if SPLIT_NAME.fullmatch(word) or word == "devtest":
            return _STANDARD_SPLIT_NAMES.get(word, word)
    return ""


def split_in_compound(name: str) -> str:
    """Return the split in a name such as "tweetTrain" or "testdata", where `split_named` finds none, or "".

    This is weaker evidence, since "TuringTest" and "HumanEval" name no splits.
    """
    return "" if split_named(name) else split_named(" ".join(_words(name)))


def begins_with_split(name: str) -> bool:
    """True for "trainData", "dataTest" and "testSmall", and false for "TuringTest"."""
    return any(map(split_named, _words(name)[:1]))


def words_besides_split(name: str) -> tuple[str, ...]:
    """What the splits of one fold or task have in common: "tweetTrainData3" gives ("tweet", "3")."""
    with_dot = f"{name}."  # `SHARD` matches only before the dot of a file's suffix
    return tuple(word for word in _words(SHARD.sub("", with_dot)) if not split_named(word))


def _words(name: str) -> list[str]:
    """The lower-case words and the numbers of a name, without the word "data"."""
    return _WORD.findall(_DATA.sub(" ", _CAMEL_CASE_JOINT.sub(" ", name).lower()))
