import shutil

import pytest

from tests.making import ROOT


@pytest.fixture
def quiz_file(tmp_path):
    """The tutorial's quiz: q5 and q17 conflict, q7 offers its answer twice, and q9 has mojibake."""
    return shutil.copyfile(ROOT / "docs" / "tutorial" / "quiz.csv", tmp_path / "quiz.csv")
