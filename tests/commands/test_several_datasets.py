"""What `validate` prints for a folder of datasets."""

import pandas as pd

from tests.making import quiz, write


def test_a_total_ends_the_output_and_long_keys_give_way_to_row_numbers(curate, tmp_path):
    repeated = pd.concat([quiz(), quiz().head(1)]).assign(id=[f"{row * 7919:x}".ljust(64, "e") for row in range(61)])
    write(tmp_path / "data", {"a/t.csv": quiz(), "b/t.csv": repeated})
    output = curate("validate", "data", "--select", "duplicate-row").stdout
    assert "(row 61; see row 1)" in output
    assert output.splitlines()[-1] == "In all 2 datasets: 0 errors, 1 warning"
