"""Read a split from the name of a file, or from a value."""

import re

from curation.tables.filenames import SPLIT_NAME, without_shard

RARE_SPLIT_NAMES = {"trn": "train", "validate": "validation", "vld": "validation", "tst": "test"}
"""Such a split keeps its own name, and its folder stays a dataset by itself, since stored decisions depend on both."""

_SPLIT_ENDING = re.compile(r"sets?$|(?<=test)[abs]$|(?<=dev)el(opment)?$")
_STANDARD_SPLIT_NAMES = {"training": "train", "testing": "test", "val": "validation", "valid": "validation"}
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_DATA = re.compile(r"data(set)?")
_SPLIT_BESIDE_DATA = re.compile(rf"(?i)({SPLIT_NAME.pattern})data|data(set)?({SPLIT_NAME.pattern})")
_SAYS_IT_HAS_LABELS = ("gold", "labeled", "labelled", "labels", "answers")
_WORDS_FOR_A_PART = ("set", "split", "file", "examples", "samples", "public", "private", "full", "all", "final")


def split_named(name: str) -> str:
    """Return the last split that a file name or a value mentions, or "": "quiz_val.csv" gives "validation"."""
    for word in reversed(re.findall(r"[a-z]+", name.lower())):
        word = _SPLIT_ENDING.sub("", word)
        if SPLIT_NAME.fullmatch(word) or word == "devtest":
            return _STANDARD_SPLIT_NAMES.get(word, word)
    return ""


def split_in_rare_spelling(name: str) -> str:
    """Return the split that a name such as "quiz_trn" or "validate_data" ends in, or ""."""
    words = [word for word in _words(name) if _may_name_subject(word)]
    return RARE_SPLIT_NAMES.get(words[-1], "") if words else ""


def split_in_compound(name: str) -> str:
    """Return the split in a name such as "tweetTrain" or "testdata", where `split_named` finds none, or "".

    This is weaker evidence, since "TuringTest" and "HumanEval" name no splits.
    """
    return "" if split_named(name) else split_named(" ".join(_words(name)))


def is_surely_split(compound: str) -> bool:
    """True for "olid_traindata", "TestPublic", "trainingTweets" and "ValidationFull".

    False for "TuringTest" and "DevOps", and for "ValidArguments" and "TrainingTips", which may name a subject.
    """
    first, *others = _words(compound)
    is_like_title = compound[0].isupper() and first not in ("train", "val", "test")
    may_be_subject = is_like_title and any(map(_may_name_subject, others))
    begins_with_split = split_named(first) in ("train", "validation", "test")
    return (begins_with_split and not may_be_subject) or bool(_SPLIT_BESIDE_DATA.search(compound))


def _may_name_subject(word: str) -> bool:
    """False for a number, a letter, and a word such as "public" that only says which part of a split this is."""
    return not (word.isdigit() or len(word) == 1 or word in (*_WORDS_FOR_A_PART, *_SAYS_IT_HAS_LABELS))


def words_besides_split(name: str) -> tuple[str, ...]:
    """What the splits of one fold or task have in common: "tweetTrainData3" gives ("tweet", "3")."""
    words = _words(without_shard(name))
    return tuple(word for word in words if not split_named(word) and word not in _SAYS_IT_HAS_LABELS)


def _words(name: str) -> list[str]:
    """The lower-case words and the numbers of a name, without the word "data"."""
    return _WORD.findall(_DATA.sub(" ", _CAMEL_CASE_JOINT.sub(" ", name).lower()))
