"""Letters were folded to ASCII: `ü` to `ue` or `u`, `é` to `e`.

The text is no longer what people write, tokenisers split it differently, and machine translation breaks on it.
It is recognised by common words that do not exist in that spelling, in German, French, Spanish, Portuguese,
Italian, Swedish, Danish, Norwegian and Turkish. One finding a column.

Example: "Geschaefte sollen geoeffnet haben duerfen."

Fix: only from a reference, since `ue` is also a real spelling (see `reference-mismatch`).
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from curation.analysis.flags import causes, cells_of, flag, flags
from curation.checks import Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset, Part
from curation.findings import Finding
from curation.text.cells import contains
from curation.text.phrases import count


@dataclass(frozen=True)
class Folding:
    languages: tuple[str, ...]
    letters: str
    telltales: str
    """Folded words that are no words in any common language."""
    traces: str = ""
    """Where it is known to have happened, this shows the other cells that it touched."""


_FOLDINGS = {
    "ä, ö, ü as ae, oe, ue": Folding(
        ("de",),
        "äöüÄÖÜ",
        r"\bfuer\b|\b(?:dafuer|ueber|koenn|muess|duerf|waere|wuerd|moeglich|waehr|zurueck|natuerlich|spaet|haett|hoeh"
        r"|groess|naechst|oeffentlich|buerger|schueler|foerder|fuehr|gruen|laend|staedt|oeffn|waehl)\w*|\w+itaet\w*",
        r"ae|oe|(?:^|[^aeq])ue(?:[^l]|l[^l])",
    ),
    "ä, ö, ü as a, o, u": Folding(
        ("de",), "äöüÄÖÜ", r"\b(?:konnen|mussen|durfen|dafur|moglich\w*|naturlich|zuruck\w*|fur d(?:ie|en|as))\b"
    ),
    "French accents dropped": Folding(
        ("fr",),
        "éèêàç",
        r"\b(?:etre|etait|etaient|a ete|ont ete|apres l[ae]?|deja (?:un|l[ae])|francais\w*|est tres)\b",
    ),
    "Spanish accents dropped": Folding(
        ("es",), "áéíóúñ", r"\b(?:tambien|despues|ademas|aqui esta|informacion|educacion|cuantos anos|manana|ninos)\b"
    ),
    "Portuguese accents dropped": Folding(
        ("pt",), "ãõçáéêíó", r"\b(?:nao (?:e|se|tem|ha)|voce (?:e|pode|tem)|tambem|\w{3,}acoes|informacao|educacao)\b"
    ),
    "Italian accents dropped": Folding(("it",), "àèéìòù", r"\b(?:piu (?:di|che)|perche (?:il|la|non)|puo essere)\b"),
    "Nordic letters spelled out": Folding(
        ("da", "no", "nb", "sv"), "åøæäö", r"\b(?:ogsaa|ocksaa|fraan|paa (?:en|et|den|det)|vaere)\b", r"aa|oe|ae"
    ),
    "Turkish letters folded": Folding(("tr",), "çğıöşü", r"\b(?:icin|degil\w*|oldugu\w*)\b"),
}
_ANY = "(?i)" + "|".join(folding.telltales for folding in _FOLDINGS.values())


def _folded(kinds: dict[str, list[str]], part: Part) -> pd.DataFrame:
    pieces = []
    for name, own in kinds.items():
        for kind in own:
            folding, cells = _FOLDINGS[kind], part.frame[name]
            touched = contains(cells, f"(?i){folding.traces or folding.telltales}")
            pieces.append(flag(cells[touched & ~contains(cells, f"[{folding.letters}]")], kind))
    return flags(pieces)


def _telltales(names: list[str], part: Part) -> pd.DataFrame:
    pieces = []
    for name in names:
        cells = part.frame[name][contains(part.frame[name], _ANY)]
        for kind, folding in _FOLDINGS.items() if len(cells) else ():
            if part.spec.columns[name].language in ("", *folding.languages):
                told = contains(cells, f"(?i){folding.telltales}") & ~contains(cells, f"[{folding.letters}]")
                pieces.append(flag(cells[told], kind))
    return flags(pieces)


@rule("transliterated", "row", category="values", needs=(needs.PROSE,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        names = sheet.head.present(sheet.spec.of_type("text"))
        told = sheet.scan(partial(_telltales, names))
        proven = {
            (name, kind): own
            for name, kind, own in causes(told)
            if len(own) >= max(2 + (sheet.rows > 15), sheet.rows // 2000)
        }
        # Headlines are too short for telltales, but go the way of the columns beside them.
        throughout: dict[str, list[str]] = {}
        for kind in dict.fromkeys(kind for _, kind in proven):
            for name in names:
                if _is_folded_throughout(sheet.head, name, _FOLDINGS[kind], (name, kind) in proven):
                    throughout.setdefault(name, []).append(kind)
        if throughout:
            proven |= {(name, kind): own for name, kind, own in causes(sheet.scan(partial(_folded, throughout)))}
        for (name, kind), found in proven.items():
            folding = _FOLDINGS[kind]
            pattern = rf"(?i)\b\w*(?:{folding.traces})\w*" if folding.traces else f"(?i){folding.telltales}"
            words = [word.strip() for word in re.findall(pattern, " ".join(found["value"].head(5)))]
            yield Finding(
                "warning",
                f"{name}: {kind}, in {count(len(found), 'cell')}",
                cells_of(sheet, found),
                evidence={"folding": kind, "words": list(dict.fromkeys(words))[:10]},
                detail=", ".join(list(dict.fromkeys(words))[:4]),
                advice="Restore the letters from the reference."
                if sheet.reference
                else "Restore the letters from the source, with --reference.",
                kind=kind,
                is_cosmetic=True,
            )


def _is_folded_throughout(head: Part, name: str, folding: Folding, proven: bool) -> bool:
    cells = head.filled(name)
    if not len(cells) or not folding.traces or head.spec.columns[name].language not in ("", *folding.languages):
        return False
    if contains(cells, f"[{folding.letters}]").mean() > 0.02:
        return False
    return proven or (contains(cells, folding.traces).mean() > 0.15 and not contains(cells, r"\bthe\b").any())
