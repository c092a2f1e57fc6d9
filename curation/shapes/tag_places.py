"""Find where a table has its tokens and tags: in lists, one token a row, or in two files."""

import re
from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import permutations

from curation.shapes.classification import class_columns, named_labels
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Content, Role
from curation.shapes.profile import Profile
from curation.shapes.shape import Certainty, Recognition, TableEvidence, entries_of
from curation.tables import texts
from curation.tables.layout import COMMENT

CHUNK_TAG = r"O|[BIESLUM]-\S+"
"""A tag of the scheme BIO or of one of its relatives."""

_TOKENS = r"(.* )?(tokens|words|toks|chars|sentence|text)"
_TAGS = r"(.* )?(tags?|ner|u?pos|slots)"
_PUNCTUATION = frozenset(".,!?:;。，！？।؟")

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_EQUAL_LENGTHS = 0.7
_MIN_SHARE_OF_LINES_THAT_FIT = 0.8
_MAX_TAGS = 200
_MIN_USES_OF_TAG = 4
_MAX_WORDS_OF_TOKEN = 1.2
_MIN_SHARE_OF_CHUNK_TAGS = 0.9
_MIN_SENTENCES = 2
_MIN_TOKENS_A_SENTENCE, _MAX_TOKENS_A_SENTENCE = 2, 2000
_MAX_SHARE_OF_NUMBERS_AS_TOKENS = 0.5
_MIN_SHARE_OF_TAG_SEQUENCES = 0.5
_MIN_SHARE_OF_EQUAL_WIDTHS = 0.9
_MIN_SHARE_OF_SINGLE_VALUES = 0.9


def find_token_rows(evidence: TableEvidence) -> Recognition | None:
    """Blank lines divide the rows, one column holds single words, and others hold a few tags."""
    profiles, sentences = list(evidence.profiles.values()), len(evidence.block_starts) + 1
    if not profiles or sentences < _MIN_SENTENCES:
        return None
    profiles[0] = _without_comments(profiles[0])
    if not _MIN_TOKENS_A_SENTENCE <= len(profiles[0].cells) / sentences <= _MAX_TOKENS_A_SENTENCE:
        return None
    if len(profiles) == 1:
        (lines,) = profiles
        is_tagged = _are_tags(texts(lines.filled.str.replace(r"^.* ", "", regex=True))) and _has_fixed_width(lines)
        return _recognition(lines.name, [], separator=" ") if is_tagged else None
    words = [one for one in profiles if one.type == "string" and one.mean_words <= _MAX_WORDS_OF_TOKEN]
    chunk_tags = [one for one in words if one.share_matching(CHUNK_TAG) >= _MIN_SHARE_OF_CHUNK_TAGS]
    plain_words = (one for one in words if one.share_matching(r"[\d.-]+") < _MAX_SHARE_OF_NUMBERS_AS_TOKENS)
    tokens = next((one for one in plain_words if one not in chunk_tags), None)
    tags = chunk_tags or [one for one in words if one is not tokens and _holds_tags(one)]
    # Numbers are tags only if nothing else is, since they may count the tokens. Some files write "0" for "O".
    tags = tags or [one for one in profiles[-1:] if one.type == "integer" and _holds_tags(one)]
    if tokens is None or not tags or any(profile.type == "text" for profile in profiles[1:2]):
        return None
    return _recognition(tokens.name, [profile.name for profile in (chunk_tags or tags[:1])])


def _holds_tags(column: Profile) -> bool:
    return column.distinct > 1 and _are_tags(texts(column.filled))


def _without_comments(first_column: Profile) -> Profile:
    """Lines such as "# text = It rains." stand in the first column, which would look like prose for them."""
    is_comment = first_column.cells.str.startswith(COMMENT).fillna(False)
    return replace(first_column, cells=first_column.cells.mask(is_comment)) if is_comment.any() else first_column


def _has_fixed_width(lines: Profile) -> bool:
    """True if nearly all lines have the same number of words, and more than one."""
    widths = lines.filled.str.count(r"\s+").value_counts(normalize=True)
    return bool(len(widths) and widths.index[0] > 0 and widths.iloc[0] >= _MIN_SHARE_OF_EQUAL_WIDTHS)


def find_tag_lists(evidence: TableEvidence) -> Recognition | None:
    """Two columns hold lists whose lengths vary together. As text, one of them must hold chunk tags."""
    lists = {name: one.parsed_rows for name, one in evidence.profiles.items() if one.type == "json"}
    # Where a whole row may have a label, numbers beside its tokens may as well be a mask or segments.
    has_label = len(lists) > 1 and any(name not in lists for name in _possible_labels(evidence))
    if tokens_and_tags := _tokens_and_tags(lists, trusts_punctuation=not has_label):
        return _with_question(_recognition(*tokens_and_tags), evidence)
    prose = {name: one for name, one in evidence.profiles.items() if one.type in ("text", "string")}
    shares = (one.share_matching(f"(?:(?:{CHUNK_TAG}) )+(?:{CHUNK_TAG})") for one in prose.values() if one.distinct)
    if any(share > _MIN_SHARE_OF_TAG_SEQUENCES for share in shares):
        words = {name: [entries_of(cell, " ") for cell in one.sampled_rows] for name, one in prose.items()}
        if tokens_and_tags := _tokens_and_tags(words, trusts_punctuation=False):
            return _with_question(_recognition(*tokens_and_tags, separator=" "), evidence)
    return None


def _possible_labels(evidence: TableEvidence) -> list[str]:
    return [*named_labels(evidence), *(profile.name for profile in class_columns(evidence))]


def _with_question(recognition: Recognition, evidence: TableEvidence) -> Recognition:
    """Where the tags mark the answers to a question, that belongs to the item."""
    named = (one for one in evidence.profiles.values() if one.named("question|query") and one.type in ("text", "json"))
    questions: dict[str, Role] = {profile.name: "item" for profile in named}
    return replace(recognition, roles=questions | recognition.roles)


def are_lines_of_tags(lines: list[list[str]]) -> bool:
    """True if the lines, given as their words, vary in length and have only a few different words."""
    return len(set(map(len, lines))) > 2 and _are_tags(_single_values(lines))


def are_tags_of_lines(lines: list[list[str]], tags: list[list[str]]) -> bool:
    """True if the lines of tags have one for each word of the other lines, even though one file has lost a line."""
    if not _are_tokens(_single_values(lines), _single_values(tags)):
        return False
    lengths = SequenceMatcher(None, list(map(len, lines)), list(map(len, tags)), autojunk=False)
    return lengths.ratio() >= _MIN_SHARE_OF_LINES_THAT_FIT


def _tokens_and_tags(lists: dict[str, list], trusts_punctuation: bool) -> tuple[str, list[str]] | None:
    """Names or chunk tags show the two. With `trusts_punctuation`, tokens that look like sentences do too."""
    flat = {name: _single_values(rows) for name, rows in lists.items()}
    tags_by_tokens: dict[str, list[str]] = {}
    for tokens, tags in permutations(lists, 2):
        # Two lists can also have one entry each for something else, such as the tables of a database.
        are_sentences = len(flat[tokens]) >= _MIN_TOKENS_A_SENTENCE * len(lists[tokens])
        is_named_so = is_named(tokens, _TOKENS) or (are_sentences and is_named(tags, _TAGS))
        is_named_so = is_named_so or _are_chunk_tags(flat[tags])
        is_named_so = is_named_so or (trusts_punctuation and _is_tagged_prose(lists[tokens], flat[tags]))
        if is_named_so and _are_tokens(flat[tokens], flat[tags]) and _lengths_agree(lists[tokens], lists[tags]):
            tags_by_tokens.setdefault(tokens, []).append(tags)
    best = max(sorted(tags_by_tokens), key=lambda name: len(set(flat[name])), default=None)
    return (best, tags_by_tokens[best]) if best else None


def _is_tagged_prose(lists: list, tags: list) -> bool:
    """True if the tags are no mask of 0 and 1, and most lists have a token of punctuation, as sentences do."""
    are_punctuated = (isinstance(row, list) and not _PUNCTUATION.isdisjoint(map(str, row)) for row in lists)
    return len(set(tags)) > 2 and 2 * sum(are_punctuated) > len(lists)


def _single_values(rows: list) -> list:
    """The entries of all lists, without a stray null or inner list. Empty if there are many such."""
    entries = [entry for row in rows if isinstance(row, list) for entry in row]
    values = [entry for entry in entries if isinstance(entry, str | int)]
    return values if len(values) >= _MIN_SHARE_OF_SINGLE_VALUES * len(entries) else []


def _are_tokens(tokens: list, tags: list) -> bool:
    """True if the first are single words, and the second are tags, of which there are fewer kinds."""
    if 2 * sum(isinstance(token, str) for token in tokens) <= len(tokens) or not _are_tags(tags):
        return False
    words = sum(len(str(token).split()) for token in tokens)
    return words <= _MAX_WORDS_OF_TOKEN * len(tokens) and len(set(tokens)) > len(set(tags))


def _are_tags(values: list) -> bool:
    if not values or not all(isinstance(value, str | int) for value in values):
        return False
    return _are_chunk_tags(values) or len(set(values)) <= min(_MAX_TAGS, len(values) / _MIN_USES_OF_TAG)


def _are_chunk_tags(values: list) -> bool:
    counts = Counter(map(str, values))
    chunk_tags = sum(count for kind, count in counts.items() if re.fullmatch(CHUNK_TAG, kind))
    return chunk_tags > _MIN_SHARE_OF_CHUNK_TAGS * len(values)


def _lengths_agree(rows: list, other_rows: list) -> bool:
    """Lists of one fixed length, such as choices and their scores, do not count."""
    pairs = [
        (one, two)
        for one, two in zip(rows, other_rows, strict=True)
        if isinstance(one, list) and isinstance(two, list) and two
    ]
    equal = [one for one, two in pairs if len(one) == len(two)]
    is_chunked = _are_chunk_tags([tag for _, tags in pairs for tag in tags])
    lengths_vary = len({len(row) for row in equal}) > 2
    return len(equal) >= _MIN_SHARE_OF_EQUAL_LENGTHS * len(pairs) and (lengths_vary or is_chunked)


def _recognition(tokens: str, tags: list[str], separator: str = "") -> Recognition:
    roles: dict[str, Role] = {tokens: "item", **dict.fromkeys(tags, "label")}
    holds: dict[str, Content] = {tokens: "tokens", **dict.fromkeys(tags, "tags")}
    separators = dict.fromkeys(roles, separator) if separator else {}
    return Recognition(Certainty.BY_VALUES, roles, holds, separators, seeks_items=False)
