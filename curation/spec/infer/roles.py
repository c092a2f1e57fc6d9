"""Put the guesses about one table together into its schema."""

from dataclasses import replace

import pandas as pd

from curation.spec.infer import keys
from curation.spec.infer.columns import ITEM_NAMES, Profile
from curation.spec.infer.keys import COMMENTARY
from curation.spec.infer.questions import Questions, find_questions
from curation.spec.infer.texts import find_translations, fit_rates
from curation.spec.matching import numbered, row_keys, split_named
from curation.spec.model import Column, Groups, Role, TableSpec
from curation.tables import Table

_SHOWN = r"(.* )?(image|img|audio|video|table|code|schema|word ?[12]?|aspect)( .*)?"
_PASSAGE = r"context|passage|paragraph|article|document|story|evidence"
_CHOICE_ROLE: dict[str, Role] = {"list": "choices", "columns": "choice", "inline": "item"}


def infer_table(table: Table) -> TableSpec:
    broken = [record.row for record in table.malformed]
    frame = table.frame.drop(index=broken) if len(broken) < len(table.frame) else table.frame
    profiles = {name: Profile(name, frame[name]) for name in frame}
    if frame.empty:
        return TableSpec((table.file,), {name: Column() for name in frame}, inferred=True)
    whole = {name: Profile(name, table.frame[name]) for name in frame} if broken else profiles
    key = keys.find_key({name: profile for name, profile in whole.items() if name not in table.opaque})
    questions = find_questions({name: own for name, own in profiles.items() if name not in table.opaque}, key)
    roles = _stated_roles(profiles, questions)
    group = keys.find_group(profiles, key, set(roles))
    counter = keys.find_key_in_group(profiles, group) if group and not key else ""
    free = {name: profile for name, profile in profiles.items() if name not in (*roles, key, counter, group)}
    roles |= _labels(free, profiles[group].cells if group else None, answered="answer" in roles.values())
    unlabelled = not {"label", "position", "answer"} & set(roles.values())
    if (
        group
        and unlabelled
        and not (key or counter)
        and profiles[group].distinct <= 3
        and not profiles[group].named(keys.GROUP)
    ):
        roles[group], group = "label", ""  # a table sorted by its label
    prose = {
        name: profile
        for name, profile in profiles.items()
        if profile.type == "text" and roles.get(name) in (None, "item", "answer") and name != key
    }
    sources, languages = find_translations(prose)
    prose = {name: profile for name, profile in prose.items() if name not in sources}
    items = _items(profiles, prose, roles) or _words(free, roles)
    roles |= dict.fromkeys(items + _completing(profiles, items, {*roles, key, counter}, group), "item")
    about = _about(prose, items, roles) if not questions else {}
    roles |= _unnamed_answer(free, roles, about, sources)
    positions = [name for name, role in roles.items() if role == "position"]
    justifies = _justified(positions, [name for name in prose if name not in items and prose[name].words > 6])
    columns = {
        name: Column(
            "string" if roles.get(name) == "choice" else profile.type,
            roles.get(name, "meta"),
            nullable=not _is_complete(
                profile, name == key or roles.get(name) in ("item", "label", "answer", "choices")
            ),
            values=_values(profile, roles.get(name, "meta")) if name not in (key, counter) else (),
            language=languages.get(name, ""),
            about=about.get(name, ""),
            justifies=justifies.get(name, ""),
            translates=sources.get(name, ""),
        )
        for name, profile in profiles.items()
    }
    spec = TableSpec(
        (table.file,),
        columns,
        key=key or counter,
        key_in_group=bool(counter),
        groups=Groups(group, own_labels=_labels_depend_on(group, frame, roles, about)) if group else None,
        answer_form=questions.form if questions else "",
        inline_choices=questions.columns[0] if questions and questions.where == "inline" else "",
        inferred=True,
    )
    found = row_keys(table.frame, spec)
    if found is None or not keys.counts_up(found.dropna()):
        return spec
    starts = numbered(found.dropna()).groupby("prefix")["number"].min()
    return replace(spec, sequence=True, first=int(starts.mode().min()))


def _is_complete(profile: Profile, needed: bool) -> bool:
    return needed and len(profile.filled) >= min(0.9 * len(profile.cells), len(profile.cells) - 1) > 0


def _values(profile: Profile, role: Role) -> tuple[str, ...]:
    if role in ("label", "position", "split"):
        return profile.categories
    worded = profile.type in ("string", "boolean") and profile.share(r".*[^\W\d]{2}.*") > 0.9
    full = len(profile.filled) >= max(6, 0.5 * len(profile.cells))
    return profile.categories if role in ("meta", "answer") and worded and full else ()


def _stated_roles(profiles: dict[str, Profile], questions: Questions | None) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    if questions:
        roles |= dict.fromkeys(questions.columns, _CHOICE_ROLE[questions.where])
        roles |= {questions.answer: "answer"} if questions.answer else {}
    for name, profile in profiles.items():
        if name in roles:
            continue
        if profile.categories and all(split_named(value) and len(value) < 12 for value in profile.categories):
            roles[name] = "split"
        elif profile.named(keys.ANSWER) and "answer" not in roles.values():
            roles[name] = "answer"
    return roles


def _labels(free: dict[str, Profile], groups: pd.Series | None, answered: bool) -> dict[str, Role]:
    if answered:
        return {}
    if named := [name for name, profile in free.items() if profile.named(keys.LABEL) and profile.type != "text"]:
        plain = [name for name in named if free[name].named(r"(gold )?label")]
        return dict.fromkeys(plain or named[:1], "label")
    varying = [
        name
        for name, profile in free.items()
        if 2 <= len(profile.categories) <= 20
        and not profile.named(f"{keys.ABOUT_THE_WORK}|{keys.GROUP}|.*id")
        and len(profile.filled) >= 0.3 * len(profile.cells)
        and (groups is None or profile.cells.groupby(groups).nunique().max() > 1)
    ]
    # Several columns on one scale are several respondents' positions.
    for name in varying:
        scale = set(free[name].categories)
        alike = [other for other in varying if len(scale & set(free[other].categories)) >= max(2, len(scale) - 1)]
        if len(alike) >= 3:
            return dict.fromkeys(alike, "position")
    full = [name for name in reversed(varying) if len(free[name].filled) >= 0.9 * len(free[name].cells)]
    return {min(full, key=lambda name: len(free[name].categories)): "label"} if full else {}


def _items(profiles: dict[str, Profile], prose: dict[str, Profile], roles: dict[str, Role]) -> list[str]:
    """The texts that a model would be shown: named so, or standing before the label."""
    order = list(profiles)
    plain = [name for name, profile in prose.items() if roles.get(name) != "answer" and not profile.named(COMMENTARY)]
    plain = plain or [name for name in prose if roles.get(name) != "answer"][:1]
    shown = [n for n, p in profiles.items() if p.named(f"{_SHOWN}|{ITEM_NAMES}") and n not in roles and n not in prose]
    shown = [name for name in shown if not profiles[name].named(COMMENTARY) and profiles[name].type != "integer"]
    named = [name for name in plain if prose[name].named(f"(.* )?({ITEM_NAMES})") or roles.get(name) == "item"]
    judged = [order.index(name) for name, role in roles.items() if role in ("label", "position", "answer")]
    before = [name for name in plain if order.index(name) < min(judged, default=0) and prose[name].words >= 4]
    sentences = [name for name in plain if prose[name].words >= 5] or plain
    if "position" in roles.values() or (len(sentences) > 3 and not named):
        found = named[:1] or [min(before or sentences, key=lambda name: prose[name].length)] if plain else []
    else:
        found = [name for name in plain if name in named or name in before] or sentences[:1]
    return found + shown


def _words(free: dict[str, Profile], roles: dict[str, Role]) -> list[str]:
    """In a table without prose, the varied words or file names that a label is about."""
    if not {"label", "position", "answer"} & set(roles.values()):
        return []
    return [
        name
        for name, profile in free.items()
        if name not in roles
        and profile.type == "string"
        and not profile.categories
        and not profile.named(f"{COMMENTARY}|{keys.ABOUT_THE_WORK}|.*id")
        and profile.distinct > len(profile.cells) / 2
    ]


def _completing(profiles: dict[str, Profile], items: list[str], taken: set[str], group: str) -> list[str]:
    """Where each text stands once for every value of a column, such as a party, that value is part of the item."""
    if not items or len(profiles[items[0]].cells) < 12:
        return []
    frame = pd.DataFrame({name: profiles[name].cells for name in (*items, group) if name})
    if frame.duplicated().mean() < 0.4:
        return []
    for name, profile in profiles.items():
        usable = (
            name not in taken and name not in frame and profile.categories and not profile.named(keys.ABOUT_THE_WORK)
        )
        if usable and frame.assign(**{name: profile.cells}).duplicated().mean() < 0.05:
            return [name]
    return []


def _about(prose: dict[str, Profile], items: list[str], roles: dict[str, Role]) -> dict[str, str]:
    anchors = [name for name in items if name in prose]
    if not anchors:
        return {}
    # Of a question and its passage, it is the question that an answer must fit.
    anchor = min(anchors, key=lambda name: (prose[name].named(_PASSAGE), anchors.index(name)))
    others = [
        profile for name, profile in prose.items() if name != anchor and profile.distinct > len(profile.filled) / 2
    ]
    rates = fit_rates(prose[anchor], others[:30])
    return {name: anchor for name, rate in rates.items() if rate >= (0.8 if roles.get(name) == "item" else 0.3)}


def _unnamed_answer(
    free: dict[str, Profile], roles: dict[str, Role], about: dict[str, str], sources: dict[str, str]
) -> dict[str, Role]:
    """In a table of questions and one more column, that column is the answer."""
    rest = [name for name in free if name not in roles and name not in sources]
    if len(rest) != 1 or set(roles.values()) - {"split"} != {"item"}:
        return {}
    profile = free[rest[0]]
    if profile.named(f"{COMMENTARY}|{keys.ABOUT_THE_WORK}|{keys.GROUP}|.*id") or profile.distinct < 2:
        return {}
    return {profile.name: "answer"} if profile.type != "text" or profile.name in about else {}


def _justified(positions: list[str], prose: list[str]) -> dict[str, str]:
    named = {text: party for party in sorted(positions, key=len) for text in prose if party.lower() in text.lower()}
    if len(set(named.values())) == len(named) == len(positions):
        return named
    return dict(zip(prose, positions, strict=True)) if len(prose) == len(positions) else {}


def _labels_depend_on(group: str, frame: pd.DataFrame, roles: dict[str, Role], about: dict[str, str]) -> bool:
    """Unless items recur across groups, and always unchanged, a group is taken to have labels of its own."""
    shown = [name for name, role in roles.items() if role in ("item", "choices", "choice")]
    judged = [name for name, role in roles.items() if role in ("label", "position", "answer")]
    if not shown:
        return True
    spread = frame.groupby(shown)[[group, *dict.fromkeys([*judged, *(n for n in about if n not in shown)])]].nunique()
    across = spread[spread[group] > 1].drop(columns=group)
    return "position" in roles.values() or across.empty or bool((across > 1).any(axis=1).mean() > 0.2)
