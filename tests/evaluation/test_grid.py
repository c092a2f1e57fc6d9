from curation.evaluation.grid import figure, percent, signed_points, two_decimals, with_interval


def test_a_figure_stands_with_its_unit_and_its_interval():
    assert str(figure(0.622, (0.578, 0.665), percent, "%")) == "62.2% [57.8, 66.5]"
    assert str(figure(0.068, None, signed_points)) == "+6.8"


def test_an_undefined_figure_is_a_dash():
    assert str(with_interval({"score": None, "interval": None}, "score", two_decimals)) == "–"
    assert str(with_interval(None, "score", percent)) == "–"


def test_a_figure_that_rounds_to_zero_has_no_sign():
    assert (signed_points(-0.0001), two_decimals(-0.001)) == ("0.0", "0.00")
