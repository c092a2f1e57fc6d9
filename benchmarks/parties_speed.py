"""What a full run costs apart from the model: every question of a release, put to a server that replies at once.

    python benchmarks/parties_speed.py RELEASE [OPTIONS OF curate eval parties]

Prints the CPU time and the peak memory of the command, for a first run and for the same command again.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from tests.models.scripted_server import ScriptedServer  # noqa: E402


def main(arguments: list[str]) -> None:
    server = ScriptedServer(lambda request: ("Stimme zu", "Neutral", "Ich stimme nicht zu.")[len(request.text) % 3])
    with tempfile.TemporaryDirectory() as logs:
        command = [sys.executable, ROOT / "cli.py", "eval", "parties", *arguments, *server.options, "--log-dir", logs]
        for name in ("first run", "again"):
            server.requests.clear()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            if status:
                sys.exit("the command failed")
            seconds = usage.ru_utime + usage.ru_stime
            size = sum(path.stat().st_size for path in Path(logs).rglob("*") if path.is_file())
            print(
                f"{name}: {len(server.requests):,} requests, {seconds:.1f} CPU s, "
                f"{usage.ru_maxrss / 1024:,.0f} MB of memory, {size / 2**20:,.0f} MB of logs"
            )
    server.stop()


if __name__ == "__main__":
    main(sys.argv[1:])
