import re
from xml.etree import ElementTree

import pytest

from curation.evaluation.charts import Curve, Dot, dot_chart, line_chart, share_chart


def test_a_line_runs_from_corner_to_corner_and_its_name_stays_text():
    chart = ElementTree.fromstring(line_chart("t", [Curve("<a & b>", [(0, 0), (1, 1)], marks=True)], "x", "y"))
    assert chart.find(".//polyline").get("points").split() == ["64.0,290.0", "464.0,10.0"]
    assert chart.find(".//g/title").text == "<a & b>"


def test_a_fitted_axis_encloses_the_intervals_and_zero():
    dots = [Dot("row", "series", 0.3, (0.22, 0.41))]
    chart = dot_chart("t", dots, fit_axis_to=dots)
    assert re.findall(r'class="tick"[^>]*>([^<]*)', chart) == ["0%", "10%", "20%", "30%", "40%", "50%"]


def test_shares_divide_the_bar_in_proportion():
    chart = ElementTree.fromstring(share_chart("t", {"row": {"a": 3, "none": 0, "b": 1}}))
    wide, narrow = (float(piece.get("width")) for piece in chart.findall(".//g/rect"))
    assert wide / narrow == pytest.approx(3)
