"""Give columns that have a usual name in another language their English one. The names are in `column_names.toml`."""

import re
from collections import Counter
from functools import cache

from curation.files import packaged_toml
from curation.shapes.classification import class_columns
from curation.shapes.column_naming import name_as_words
from curation.shapes.profile import Profiles, with_aliases
from curation.shapes.shape import TableEvidence

_MAY_BE_JUDGED = ("answer", "solution", "output")
_WITH_LAST_MARK = re.compile(r"(.+?) ?(\d+|(?<![a-z])[a-j])")


def with_english_names(profiles: Profiles) -> Profiles:
    """Return the profiles, with English aliases. Where two columns would get the same name, neither has an alias.

    Beside a column of two classes, an answer or a solution may be what that column judges, and so has none either.
    """
    in_english = {name: one.alias or _in_english(name_as_words(name)) for name, one in profiles.items()}
    uses = Counter(in_english.values())
    renamed = [name for name, english in in_english.items() if english != name_as_words(name) and uses[english] == 1]
    if renamed and any(len(one.categories) == 2 for one in class_columns(TableEvidence(profiles))):
        renamed = [name for name in renamed if profiles[name].alias or in_english[name] not in _MAY_BE_JUDGED]
    return with_aliases(profiles, {name: in_english[name] for name in renamed})


def _in_english(words: str) -> str:
    english = _english_names()
    if words not in english and (marked := _WITH_LAST_MARK.fullmatch(words)) and marked[1] in english:
        return f"{english[marked[1]]} {marked[2]}"
    return english.get(words, words)


@cache
def _english_names() -> dict[str, str]:
    by_english_name = packaged_toml("curation.spec.infer", "column_names.toml")
    return {name_as_words(name): english for english, others in by_english_name.items() for name in others}
