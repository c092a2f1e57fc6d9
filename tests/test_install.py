"""The core, installed outside the checkout."""

import json
import shutil
import subprocess
import sys

from tests.making import ROOT, quiz


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def test_from_a_wheel_and_from_a_git_url(tmp_path, sample):
    source, venv = tmp_path / "source", tmp_path / "venv" / "bin"
    for name in ("curation", "schemas"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "cli.py"):
        shutil.copy(ROOT / name, source)
    for step in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "All"],
    ):
        run("git", *step, cwd=source)
    run(sys.executable, "-m", "venv", venv.parent, cwd=tmp_path)
    run(venv / "pip", "wheel", "--no-deps", "-w", "dist", source, cwd=tmp_path)
    for target in (next((tmp_path / "dist").glob("*.whl")), f"git+{source.as_uri()}"):
        run(venv / "pip", "uninstall", "-y", "curate-bench", cwd=tmp_path)
        run(venv / "pip", "install", "--no-compile", target, cwd=tmp_path)
        audit = json.loads(
            run(venv / "curate", "validate", sample, "--format", "json", "--fail-on", "never", cwd=tmp_path)
        )
        assert audit["datasets"][0]["schema"] == "sample"
    installed = {path.name for path in next(venv.parent.glob("lib/*/site-packages")).iterdir()}
    assert not installed & {"torch", "cli.py", "schemas", "tests"}
    run(venv / "curate", "release", sample, "--no-models", cwd=tmp_path)
    (tmp_path / "answers.csv").write_text("key,answer\nOW1,agree\nOW2,neutral\n")
    scores = run(
        venv / "curate", "eval", "parties", "clean/sample", "--answers", "answers.csv", "--format", "json", cwd=tmp_path
    )
    assert json.loads(scores)["alignment"]["Laterne"]["score"] == 0.75
    (tmp_path / "responses.csv").write_text("key,x\n" + "".join(f"{key},yes\n" for key in quiz()["id"]))
    quiz().to_csv(tmp_path / "quiz.csv", index=False)
    arguments = ("quiz.csv", "--responses", "responses.csv", "--format", "json", "--report", "quiz.html")
    assert json.loads(run(venv / "curate", "eval", "score", *arguments, cwd=tmp_path))["models"]["x"]["n"] == 60
