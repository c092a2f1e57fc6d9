from curation.commands.printing.grids import grid_text
from curation.commands.printing.parties import result_text
from curation.evaluation.grid import Grid, GridCell
from tests.evaluation.parties.simulated import answers_of, benchmark_of, scored


def text_of(name, main):
    grid = Grid("Scores", ["Model", "Score"], main=main)
    grid.add_row(name, GridCell("62.2", "[57.8, 66.5]"))
    return grid_text(grid)


def test_only_a_main_grid_shows_its_intervals():
    assert text_of("a", main=True).splitlines()[-1].split() == ["a", "62.2", "[57.8,", "66.5]"]
    assert text_of("a", main=False).splitlines()[-1].split() == ["a", "62.2"]


def test_a_narrow_terminal_does_not_split_a_figure(monkeypatch):
    monkeypatch.setenv("COLUMNS", "10")
    assert "62.2 [57.8, 66.5]" in text_of("a", main=True)


def test_names_are_neither_markup_nor_control_sequences():
    assert r"[red]a[/red] :smile: \x1b[2J" in text_of("[red]a[/red] :smile: \x1b[2J", main=True)


def test_a_line_break_in_a_name_starts_no_new_sentence():
    result = scored(benchmark_of([[2]]), answers_of([2]))
    result["source"]["file"] = "two\nlines.csv"
    assert r"two\nlines.csv" in result_text(result)
