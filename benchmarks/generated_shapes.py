"""A generated dataset of each shape, of any size. One item in 500 repeats the one before it."""

import csv
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.generated import LABELS, sentences, vocabulary

Words = list[str]
Record = Mapping[str, Any]
_ITEMS_TO_A_REPEAT = 500


def _items(count: int) -> Iterator[Words]:
    earlier: Words = []
    for number, words in enumerate(sentences(count, 40, 7), 1):
        earlier = words if number % _ITEMS_TO_A_REPEAT else earlier
        yield earlier


def _sentence(words: Words, end: str = ".") -> str:
    return " ".join(words).capitalize() + end


def _number(words: Words, below: int) -> int:
    return zlib.crc32(" ".join(words).encode()) % below


def classification(words: Words) -> Record:
    return {"text": _sentence(words[:20]), "label": LABELS[_number(words, 3)]}


def text_pairs(words: Words) -> Record:
    hypothesis = _sentence(words[3:9] + words[20:24])
    return {"premise": _sentence(words[:20]), "hypothesis": hypothesis, "label": LABELS[_number(words, 3)]}


def multiple_choice(words: Words) -> Record:
    choices = [" ".join(words[start : start + 4]) for start in (20, 24, 28, 32)]
    return {"question": _sentence(words[:20], "?"), "choices": choices, "answer": _number(words, 4)}


def open_answers(words: Words) -> Record:
    one, other = _number(words, 90) + 2, _number(words[1:], 90) + 2
    working = f"{_sentence(words[4:12])} So {one} + {other} = <<{one}+{other}={one + other}>>{one + other}."
    return {"question": _sentence([*words[:20], str(one), str(other)], "?"), "answer": f"{working}\n#### {one + other}"}


def spans(words: Words) -> Record:
    passage, answer = _sentence(words), " ".join(words[30:33])
    answers = {"text": [answer], "answer_start": [passage.index(answer, 1)]}
    return {"context": passage, "question": _sentence(words[22:30], "?"), "answers": answers}


def conversations(words: Words) -> Record:
    turns = zip(("user", "assistant") * 2, (0, 10, 20, 30), strict=True)
    return {"messages": [{"role": role, "content": _sentence(words[start : start + 10])} for role, start in turns]}


def preferences(words: Words) -> Record:
    replies = {"chosen": _sentence(words[8:26]), "rejected": _sentence(words[4:8] + words[26:])}
    return {"prompt": _sentence(words[:14], "?"), **replies}


def code(words: Words) -> Record:
    name, step = "_".join(words[:2]), _number(words, 1000)
    return {
        "prompt": f'def {name}(x):\n    """{_sentence(words[2:20])}"""\n',
        "canonical_solution": f"    return x + {step}\n",
        "test": f"assert {name}(0) == {step}\n",
    }


def positions(words: Words) -> Record:
    parties = {"north": 16, "south": 24, "west": 32}
    stances = {party: _number(words[start:], 3) for party, start in parties.items()}
    reasons = {f"{party}_reason": _sentence(words[2:8] + words[at : at + 8]) for party, at in parties.items()}
    return {"statement": _sentence(words[:12]), **stances, **reasons}


def write_records(path: Path, records: Iterable[Record]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def _one_file(record_of: Callable[[Words], Record]) -> Callable[[Path, int], None]:
    def write(folder: Path, count: int) -> None:
        records = ({"id": number, **record_of(words)} for number, words in enumerate(_items(count), 1))
        write_records(folder / "items.jsonl", records)

    return write


def _write_tagging(folder: Path, count: int) -> None:
    tags = ["O"] * 4 + ["B-PER", "I-PER"] + ["O"] * 3 + ["B-LOC", "O", "O"]
    blocks = ("".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=False)) for words in _items(count))
    (folder / "items.conll").write_text("\n".join(blocks))


def _write_translations(folder: Path, count: int) -> None:
    """The translation has each word in Cyrillic letters."""
    cyrillic = str.maketrans("abcdefghijklmnoprstuvwz", "абцдефгхийклмнопрстувшз")
    sources = [_sentence(words[: 8 + _number(words, 30)]) for words in _items(count)]
    (folder / "test.en").write_text("\n".join(sources))
    (folder / "test.ru").write_text("\n".join(text.lower().translate(cyrillic).capitalize() for text in sources))


def _write_joined(folder: Path, count: int) -> None:
    items = list(enumerate(_items(count)))
    write_records(folder / "corpus.jsonl", ({"_id": f"d{at}", "text": _sentence(words)} for at, words in items))
    write_records(folder / "queries.jsonl", ({"_id": f"q{at}", "text": _sentence(one[:9], "?")} for at, one in items))
    judgements = "".join(f"q{at}\td{at}\t{1 + at % 2}\n" for at, _ in items)
    (folder / "qrels.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judgements}")


WRITERS: dict[str, Callable[[Path, int], None]] = {
    "classification": _one_file(classification),
    "text pairs": _one_file(text_pairs),
    "multiple choice": _one_file(multiple_choice),
    "open answers": _one_file(open_answers),
    "spans": _one_file(spans),
    "conversations": _one_file(conversations),
    "preferences": _one_file(preferences),
    "code": _one_file(code),
    "positions": _one_file(positions),
    "tagging": _write_tagging,
    "translations": _write_translations,
    "joined": _write_joined,
}
"""By the shape's name, the function that writes so many items into a folder."""


def write_responses(path: Path, count: int, models: int) -> None:
    """Answers to the items of multiple choice, with a column for each model. Each is right about two times in three."""
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["key", *(f"model-{model}" for model in range(models))])
        for number, words in enumerate(_items(count), 1):
            draws = (_number([*words, str(model)], 9) for model in range(models))
            writer.writerow([number, *("ABCD"[draw if draw < 4 else _number(words, 4)] for draw in draws)])


def write_files(folder: Path, record_of: Callable[[Words], Record], files: int, rows: int, ids_run_on: bool) -> None:
    """Files of JSON Lines that are named like subjects, and so are neither shards nor splits."""
    items = _items(files * rows)
    for file, subject in enumerate(vocabulary()[:files]):
        first = file * rows + 1 if ids_run_on else 1
        records = ({"id": number, **record_of(next(items))} for number in range(first, first + rows))
        write_records(folder / f"{subject}.jsonl", records)


def write_columns(path: Path, columns: int, rows: int) -> None:
    """A wide table, whose columns are in turn integers, classes, fractions and sentences."""
    words = sentences(rows * columns, 8, 9)
    kinds: list[Callable[[Words], object]] = [
        lambda cell: _number(cell, 100),
        lambda cell: LABELS[_number(cell, 3)],
        lambda cell: _number(cell, 1000) / 1000,
        _sentence,
    ]
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", *(f"c{column}" for column in range(1, columns))])
        for row in range(1, rows + 1):
            writer.writerow([row, *(kinds[column % 4](next(words)) for column in range(1, columns))])
