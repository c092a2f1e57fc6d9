"""Pair translations with their sources, and compare the two.

    columns.py     which columns are translations of which
    pairing.py     which of their rows belong together
    pairs.py       those pairs, whose texts are visited in portions
    pair_texts.py  the texts of one portion
    languages.py   what is known of single languages, from languages.toml
    leftovers.py   translations that are still in the source language, wholly or in part
    truncation.py  translations that cover only part of their source, with lost_clauses.py
    shifts.py      runs of translations that stand beside other sources, with pair_fit.py and run_edges.py
    meaning.py     how close in meaning a translation is to its source
    numerals.py    numbers of the source that a translation lacks
    findings.py    the form of finding that the translation rules share

The thresholds were chosen by judgement, with the data of `python -m benchmarks.translation` and MGSM in view, and for
the default encoder. docs/accuracy.md measures them together on the same data, so its figures are optimistic.
"""
