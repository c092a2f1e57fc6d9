import pandas as pd

from tests.making import check, found, reading, rows, write


def tasks(solution="    return x"):
    prompts = [f'def f{number}(x):\n    """Task {number}."""\n' for number in range(20)]
    return pd.DataFrame({"prompt": prompts, "canonical_solution": solution, "test": "assert f(1) == 1"})


def test_a_solution_is_compiled_after_its_prompt_and_never_run(tmp_path):
    frame = tasks()
    frame.loc[2, "canonical_solution"] = "   y = x\n    return y"
    frame.loc[3, "canonical_solution"] = f"    return x\nopen({str(tmp_path / 'ran')!r}, 'w')"
    frame.loc[4, "canonical_solution"] = "    print 'Python 2'\n    return x"
    frame.loc[5, "test"] = "assert f(1 == 1"
    assert rows(found(frame, "broken-code")) == [3, 6]
    assert not (tmp_path / "ran").exists()


def test_another_language_is_not_checked():
    frame = tasks("  return x;\n}").assign(prompt=[f"function f{n}(x) {{\n" for n in range(20)]).drop(columns="test")
    assert check(frame, "broken-code").status == "skipped"


def test_a_solution_in_markdown_fences_is_compiled_without_them():
    solutions = [f"```python\ndef f{number}(x):\n    return x\n```" for number in range(20)]
    solutions[4] = solutions[4].replace("(x)", "(x")
    solutions[7], solutions[8] = f"Here it is:\n{solutions[7]}", "```sql\nSELECT name FROM users\n```"
    frame = pd.DataFrame({"problem": [f"Write the function f{n} for us." for n in range(20)], "solution": solutions})
    assert rows(found(frame, "broken-code")) == [5]


def test_of_several_solutions_one_must_compile():
    solutions = [["    return x", "    return +x"] for _ in range(20)]
    solutions[2][0] = "    return (x"
    solutions[5] = ["    return (x", "    return x)) +"]
    frame = tasks(solutions)
    assert reading(frame) == ("code", {"item": {"prompt"}, "answer": {"canonical_solution"}, "tests": {"test"}})
    assert rows(found(frame, "broken-code")) == [6]


def test_a_solution_as_a_list_of_lines_is_compiled_whole():
    lines = [["import math", f"def f{row}(x):", "    return math.floor(x)"] for row in range(20)]
    lines[5] = ["import math", "def f5(x):", "    return math.floor(x"]
    frame = tasks(lines).assign(prompt=[f"Round the number down, in the way number {row}." for row in range(20)])
    assert rows(found(frame, "broken-code")) == [6]


def test_python_2_and_a_few_long_lists_do_not_make_solutions_into_lines():
    whole, python_2, cut = "import math\nprint(math.pi)", "import math\nprint math.pi", "import math\nprint(math.pi"
    solutions = [[whole, whole, python_2] for _ in range(20)]
    solutions[0], solutions[5] = [whole, *[cut] * 60], [cut]
    frame = tasks(solutions).assign(prompt=[f"Print the constant, in the way number {row}." for row in range(20)])
    assert rows(found(frame, "broken-code")) == [6]


def test_python_that_is_broken_in_most_rows_is_one_warning():
    sound = [f"def f{row}(x):\n    return x + {row}\n" for row in range(30)]
    solutions = [code if row < 5 else f"def f{row}(x):\n{code}" for row, code in enumerate(sound)]
    tasks = [f"Write a function that adds {row} to a number." for row in range(30)]
    (finding,) = found(pd.DataFrame({"prompt": tasks, "solution": solutions}), "broken-code")
    assert (finding.severity, rows([finding])) == ("warning", list(range(6, 31)))
    assert finding.message == "solution looks like Python, but does not compile in 25 rows"


def snippets(count=30):
    tasks = [f"Add {row} to each number of a list." for row in range(count)]
    return pd.DataFrame({"intent": tasks, "snippet": [f"[x + {row} for x in numbers]" for row in range(count)]})


def test_code_without_tests_may_be_an_excerpt():
    table = snippets()
    table.loc[2:5, "snippet"] = ["return sorted(x)", "if x not in y:", "continue", "sorted(x))"]
    assert rows(found(table, "broken-code")) == [6]
    whole_function = table.replace({"snippet": {"continue": "def f(x):\n    y = x\nreturn y"}})
    assert rows(found(whole_function, "broken-code")) == [5, 6]
    assert rows(found(table, "broken-code", roles={"snippet": "answer"})) == [6]
    assert rows(found(table.assign(test="assert f(1) == 2"), "broken-code")) == [3, 4, 5, 6]


def test_a_file_that_is_half_broken_is_python_if_the_one_beside_it_is(tmp_path):
    damaged, java = snippets(), snippets().assign(snippet="for (int x : numbers) { x += 1; }")
    damaged.loc[:11, "snippet"] += ")"
    write(tmp_path, {"a.jsonl": snippets(), "b.jsonl": damaged, "c.jsonl": java})
    (finding,) = found(tmp_path, "broken-code")
    assert (finding.severity, set(finding.cells.files), len(finding.cells)) == ("warning", {"b.jsonl"}, 12)
    assert check(tmp_path, "broken-code").reason.endswith("snippet is not Python in some files")
