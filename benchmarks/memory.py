"""Memory along one long run of `auditcp run`, with that of its helper processes. Needs Linux.

python -m benchmarks.memory [OVERRIDE ...]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from auditcp.runs.folder import find_runs
from tests.commands import AUDITCP, composed

POINTS = 10


def megabytes(process: int) -> list[int]:
    """Resident in this process, and then in each of its descendants."""
    folder = Path("/proc", str(process))
    with suppress(OSError, IndexError):  # It has just ended.
        own = int((folder / "status").read_text().split("VmRSS:")[1].split()[0]) // 1024
        children = " ".join(file.read_text() for file in folder.glob("task/*/children"))
        return [own, *(size for child in children.split() for size in megabytes(int(child)))]
    return [0]


def main() -> None:
    overrides = ["scale=quick", "steps=50000", *sys.argv[1:]]
    steps = composed(*overrides).config["steps"]
    due = [steps * point // POINTS for point in range(1, POINTS)] + [steps - steps // 100]
    with tempfile.TemporaryDirectory() as out:
        run = subprocess.Popen([*AUDITCP, "run", *overrides, f"out={out}"])
        while run.poll() is None:
            time.sleep(1)
            step = max((folder.last_step() or 0 for folder in find_runs(Path(out))), default=0)
            if due and step >= due[0]:
                own, *helpers = megabytes(run.pid)
                print(f"step {due.pop(0):,}: {own} MB, and {sum(helpers)} in helpers", flush=True)
        stored = sum(file.stat().st_size for file in Path(out).rglob("*") if file.is_file())
        print(f"{stored / 2**20:.0f} MB on disk")
    sys.exit(run.returncode)


if __name__ == "__main__":
    main()
