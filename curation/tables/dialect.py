"""Work out a delimited file's separator and quoting, and split it into records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from curation.errors import CurateError
from curation.tables import limits

_DELIMITERS = "\t;|,"
csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    """Empty for plain text, where a line is one field."""
    quote: str = '"'
    """Empty where quotation marks are ordinary characters."""
    backslash: bool = False
    padded: bool = False


@dataclass(frozen=True)
class Record:
    fields: list[str]
    line: int
    lines: int
    broken: bool = False
    """Its quotes do not close, so its line was split at every delimiter."""


def physical_lines(text: str) -> list[str]:
    """Lines with their ends; unlike str.splitlines, only CR and LF end one."""
    return io.StringIO(text, newline="").readlines()


def split_records(place: object, lines: list[str], dialect: Dialect) -> Iterator[Record]:
    if not dialect.delimiter:
        yield from (Record([line.rstrip("\r\n")], number, 1) for number, line in enumerate(lines, 1))
        return
    at = 0
    while at < len(lines):
        base = at
        reader = csv.reader(
            map(lines.__getitem__, range(base, len(lines))),
            delimiter=dialect.delimiter,
            quotechar=dialect.quote or None,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            escapechar="\\" if dialect.backslash else None,
            skipinitialspace=dialect.padded,
            strict=True,
        )
        try:
            for fields in reader:
                end = base + reader.line_num
                if end > at + 1 and _swallowed(lines[at:end], len(fields), dialect):
                    break
                yield Record(fields, at + 1, end - at)
                at = end
            else:
                return
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.cell_too_large(f"{place}, line {at + 1}") from None
            if (spaced := _spaced(lines[at : base + reader.line_num], dialect)) is not None:
                yield Record(spaced, at + 1, base + reader.line_num - at)
                at = base + reader.line_num
                continue
        # One stray quote must not take the following records with it.
        yield Record(lines[at].rstrip("\r\n").split(dialect.delimiter), at + 1, 1, broken=True)
        at += 1


def _spaced(lines: list[str], dialect: Dialect) -> list[str] | None:
    """The fields of a record whose only fault is blanks after a closing quote."""
    mended = re.sub(f'" +(?=$|[\r\n{re.escape(dialect.delimiter)}])', '"', "".join(lines))
    try:
        rows = list(csv.reader(physical_lines(mended), delimiter=dialect.delimiter, strict=True))
    except csv.Error:
        return None
    return rows[0] if len(rows) == 1 and dialect.quote == '"' else None


def _swallowed(lines: list[str], width: int, dialect: Dialect) -> bool:
    """Whether two stray quotes have joined lines that are each a whole record."""
    rows = [line.split(dialect.delimiter) for line in lines if line.strip("\r\n")]
    if width < 2 or any(len(row) != width for row in rows):
        return False
    return dialect.delimiter == "\t" or all(re.fullmatch(r"[\w-]*\d", row[0]) for row in rows)


def sniff(place: object, head: str, delimiter: str | None, tabs_expected: bool) -> Dialect:
    lines = physical_lines(head)
    if delimiter is None:
        delimiter = _delimiter(place, lines, tabs_expected)
    plain = Dialect(delimiter)
    edge = re.escape(delimiter)
    rivals = [plain]
    if re.search(rf"(^|{edge})'[^']*'({edge}|\r?$)", head, re.MULTILINE):
        single = replace(plain, quote="'")
        everywhere = lines[0].startswith("'") and lines[0].rstrip().endswith("'") and f"'{delimiter}'" in lines[0]
        rivals.insert(0 if everywhere else 1, single)
    if '\\"' in head:
        rivals.append(replace(plain, backslash=True))
    if _is_padded(lines, delimiter):
        rivals = [replace(rival, padded=True) for rival in rivals]
    # A writer that quotes also quotes every cell with a quotation mark in it.
    if delimiter == "\t" and re.search(r'(^|\t)[^"\t\r\n]+"[^\t\r\n]*\t', head.replace("\n", "\t\n"), re.MULTILINE):
        rivals.insert(0, replace(plain, quote=""))
    return max(rivals, key=lambda rival: fit(place, lines, rival)[0])


def _is_padded(lines: list[str], delimiter: str) -> bool:
    split = [line for line in lines[:50] if delimiter in line]
    return (
        bool(split)
        and all(delimiter + " " in line for line in split)
        and delimiter != "\t"
        and all(field.startswith(" ") for field in split[0].rstrip().split(delimiter)[1:] if field)
    )


def fit(place: object, lines: list[str], dialect: Dialect) -> tuple[float, int, bool]:
    """The share of records with the usual number of fields, that number, and whether the first has it."""
    records = [record for record in islice(split_records(place, lines, dialect), 200) if any(record.fields)]
    widths = Counter(len(record.fields) for record in records if len(record.fields) > 1)
    if not widths:
        return 0.0, 1, False
    first = len(records[0].fields)
    width = max(widths, key=lambda count: (widths[count], count == first, count))
    sound = sum(1 - 0.5 * record.broken for record in records if len(record.fields) == width)
    return sound / len(records), width, first == width


def _delimiter(place: object, lines: list[str], tabs_expected: bool) -> str:
    fits = {mark: fit(place, lines, Dialect(mark)) for mark in _DELIMITERS}
    first = next((line for line in lines if line.strip()), "")
    if tabs_expected and fits["\t"][0] >= 0.5:
        return "\t"
    # Under a first line without it, a mark followed by blanks is the punctuation of a single column.
    marks = [
        mark
        for mark, (share, width, leads) in fits.items()
        if mark in first or (share >= 0.5 and not is_punctuation(lines, mark, width, share))
    ]
    if not marks:
        return next((mark for mark in "\t|;," if not any(mark in line for line in lines)), "\x1f")
    marks.sort(key=lambda mark: (fits[mark][0] + 0.3 * fits[mark][2], mark == "\t", fits[mark][1]), reverse=True)
    best, *others = marks
    if others and best != "\t" and fits[best] == fits[others[0]] and fits[best][0] == 1:
        tight = [mark for mark in marks[:2] if not all(mark + " " in line for line in lines if line.strip())]
        if len(tight) == 1:
            return tight[0]
        raise CurateError(
            f"{place}: both {best!r} and {others[0]!r} split every line into {fits[best][1]} fields; "
            "say which is the separator with --delimiter"
        )
    return best


def is_punctuation(lines: list[str], mark: str, width: int, share: float) -> bool:
    """True if a mark is mostly followed by a blank, and does not split nearly every line into many fields."""
    text = "".join(lines)
    return text.count(mark + " ") > 0.8 * text.count(mark) and not (width > 3 and share > 0.9)
