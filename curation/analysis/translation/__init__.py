"""Pair translations with their sources, and compare the two.

    pairs.py       each translation beside its source
    languages.py   what is known of single languages, from languages.toml
    leftovers.py   translations that are still in the source language, wholly or in part
    truncation.py  translations that cover only part of their source
    meaning.py     how close in meaning a translation is to its source
    numerals.py    numbers of the source that a translation lacks
    findings.py    the form of finding that the translation rules share

The thresholds were chosen by judgement, with the data of `python -m benchmarks.translation` and MGSM in view, and for
the default encoder. docs/accuracy.md measures them together on the same data, so its figures are optimistic.
"""
