"""What the layout promises, checked on the source. import-linter checks the order of the packages."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from curation.checks import all_rules
from tests.making import ROOT

PACKAGE = ROOT / "curation"
MODULES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
RULE_MODULES = {
    rule.run.__module__.removeprefix("curation.").replace(".", "/") + ".py": rule for rule in all_rules().values()
}
# Also an ordinary word.
AMBIGUOUS = {"placeholder"}


def strings(tree):
    """The string literals of a module, without its docstrings."""
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def outside(*folders):
    return {name: tree for name, tree in MODULES.items() if not name.startswith(folders)}


def test_no_code_outside_checks_names_a_rule():
    pattern = re.compile(rf"(?<![\w-])({'|'.join(name for name in all_rules() if '-' in name)})(?![\w-])")
    texts = [(name, text) for name, tree in outside("checks/").items() for text in strings(tree)]
    texts += [(path.name, path.read_text()) for path in PACKAGE.rglob("templates/*")]
    naming = [
        (name, text[:60]) for name, text in texts if pattern.search(text) or text in all_rules().keys() - AMBIGUOUS
    ]
    assert naming == []


def test_the_folders_of_checks_hold_one_rule_a_module_and_nothing_else():
    in_folders = {name for name in MODULES if re.fullmatch(r"checks/\w+/(?!__init__).*", name)}
    assert in_folders == RULE_MODULES.keys()
    for name, rule in RULE_MODULES.items():
        path = f"checks/{rule.category}/{rule.name.replace('-', '_')}.py"
        assert name == path
        assert (ROOT / "tests" / Path(path).with_name(f"test_{Path(path).name}")).is_file()


def test_no_module_imports_a_rule():
    imports = ((name, node) for name, tree in MODULES.items() for node in ast.walk(tree))
    imported = [(name, node.module) for name, node in imports if isinstance(node, ast.ImportFrom)]
    assert [(name, module) for name, module in imported if re.match(r"curation\.checks\.[a-z]", module)] == []


def test_the_library_names_no_flag_and_no_command():
    pattern = re.compile(r"(?<![\w-])--[a-z][a-z-]+\b(?![:)]*;)|`curate [a-z]+")
    # A dataset card tells its readers how to verify the release, and the page of rules says what generates it.
    modules = outside("commands/", "release/card.py", "report/rules.py")
    assert [(name, text) for name, tree in modules.items() for text in strings(tree) if pattern.search(text)] == []


def test_no_two_classes_share_a_name():
    classes = (node for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("folder", ["checks/", "analysis/", "spec/infer/"])
def test_fractional_thresholds_have_names(folder):
    unnamed = {
        f"{name}:{node.lineno}"
        for name, tree in MODULES.items()
        if name.startswith(folder)
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Constant) and isinstance(node.value, float) and node.value not in (0, 1)
    }
    assert unnamed == set()


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    packages = {".".join(Path("curation", name).parent.parts) for name in MODULES}
    assert set(listed) == packages | {"curation.schemas"}
