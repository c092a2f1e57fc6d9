import numpy as np
import pytest
from scipy.stats import binomtest

from curation.evaluation.intervals import RESAMPLES, percentile_interval, resampled_counts, sums_and_resamples, wilson


def test_resampled_sums_equal_the_sums_of_rows_drawn_one_resample_at_a_time():
    values, generator = np.random.default_rng(1).random((30, 2)), np.random.default_rng(0)
    expected = [values[generator.integers(30, size=30)].sum(axis=0) for _ in range(RESAMPLES)]
    assert sums_and_resamples(values) == pytest.approx(np.array([values.sum(axis=0), *expected]))


def test_resampled_counts_keep_the_number_of_items_across_blocks():
    blocks = list(resampled_counts(np.full(1000, 2)))
    assert len(blocks) > 1
    assert np.concatenate(blocks).sum(axis=1).tolist() == [2000] * RESAMPLES


def test_undefined_resamples_are_left_out():
    assert percentile_interval(np.array([np.nan, 1, 1])) == (1, 1)
    assert percentile_interval(np.array([np.nan])) is None


@pytest.mark.parametrize(("successes", "trials"), [(0, 7), (87, 89), (12, 12)])
def test_wilson_agrees_with_scipy(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx(tuple(expected))


def test_a_perfect_share_keeps_a_wide_interval_and_no_trial_has_none():
    assert wilson(12, 12) == pytest.approx((0.7575, 1), abs=1e-4)
    assert wilson(0, 0) is None
