import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from curation.analysis.key_spans import merged, share_keys, spans_of_keys
from curation.spec.matching import numbered_keys
from curation.tables import TEXT

TABLES = st.lists(st.sets(st.tuples(st.sampled_from(["", "A", "b-"]), st.integers(0, 12))), min_size=1, max_size=4)


def spans_of(keys):
    return spans_of_keys(numbered_keys(pd.Series([f"{prefix}{number}" for prefix, number in keys], dtype=TEXT)))


@given(TABLES)
def test_merged_spans_hold_all_keys_in_as_few_spans_as_possible(tables):
    spans, keys = merged(*map(spans_of, tables)), set().union(*tables)
    ranges = zip(spans.prefixes, spans.lows, spans.highs, strict=True)
    assert [(prefix, number) for prefix, low, high in ranges for number in range(low, high + 1)] == sorted(keys)
    assert len(spans.lows) == sum((prefix, number - 1) not in keys for prefix, number in keys)


@given(TABLES)
def test_tables_share_keys_only_if_they_overlap(tables):
    expected = [any(keys & other for other in tables if other is not keys) for keys in tables]
    assert share_keys(list(map(spans_of, tables))).tolist() == expected


def test_only_zeros_in_front_give_a_width():
    keys = numbered_keys(pd.Series(["A007", "B0", "C10", None, "x"], dtype=TEXT))
    assert spans_of_keys(keys).widths.tolist() == [3, 0, 0]
