"""Data of RE-ARC's size and shape: importing it, opening it again, and training on it.

python -m benchmarks.data [read|train] [--keep DIR] [--families N] [OVERRIDE ...]

Times are CPU seconds of whole commands, which is what they take on one idle core.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

PAIRS = 1000
FEW = 24  # With the 8 noise sources, 32.
TURN = 20


def write_tasks(folder: Path, families: int) -> None:
    """Sides are uniform on 8 to 30, so a grid has 361 cells on average."""
    folder.mkdir(parents=True)
    rng = np.random.default_rng(0)

    def grid(height: int, width: int) -> bytes:
        # The text that json.dumps gives, made without a Python number for each cell.
        rows = np.tile(np.frombuffer(b"[" + b"0, " * (width - 1) + b"0], ", np.uint8), (height, 1))
        colours = rng.integers(-20, 10, (height, width)).clip(0)
        rows[:, 1 : 3 * width : 3] += colours.astype(np.uint8)
        return b"[" + rows.tobytes()[:-2] + b"]"

    for family in range(families):
        sizes = rng.integers(8, 31, (PAIRS, 2))
        pairs = (b'{"input": %b, "output": %b}' % (grid(*size), grid(*size)) for size in sizes)
        (folder / f"{family:08x}.json").write_bytes(b"[" + b", ".join(pairs) + b"]")


def measure(label: str, *arguments: object) -> float:
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, label
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{label:<34}{seconds:>7.2f} s{usage.ru_maxrss / 2**20:>7.2f} GiB", flush=True)
    return seconds


def read(tasks: Path) -> None:
    next(tasks.iterdir()).touch()  # A kept cache must not serve the import.
    size = sum(file.stat().st_size for file in tasks.iterdir())
    print(f"{size / 2**30:.2f} GiB of JSON")
    reopen = (
        "import sys; from auditcp.data.files import Files; from auditcp.data.split import "
        "PanelSizes; Files(sys.argv[1], 8).split(0, PanelSizes(2, 16, 8, 3072)).held_back_panel()"
    )
    with tempfile.TemporaryDirectory() as scratch:
        pools = Path(scratch, "pools")
        cold = measure("data import", "-m", "auditcp", "data", "import", tasks, "--out", pools)
        warm = measure("open the JSON again, and split", "-c", reopen, tasks)
        measure("open the pools, and split", "-c", reopen, pools)
        measure("data check", "-m", "auditcp", "data", "check", tasks)
    print(f"opening again is {cold / warm:.0f}× faster than importing")


def train(tasks: Path, overrides: list[str]) -> None:
    """The two runs take turns, so that a change in the machine's load falls on both."""
    from auditcp.runs.build import build_experiment
    from tests.commands import composed

    with tempfile.TemporaryDirectory() as few:
        for file in sorted(tasks.iterdir())[:FEW]:
            Path(few, file.name).symlink_to(file)
        requests = [
            composed("data=files", f"data.path={json.dumps(str(path))}", *overrides)
            for path in (few, tasks)
        ]
        rigs = [build_experiment(request.config).build() for request in requests]
    for rig in rigs:  # The first steps load and compile code, which would count against 32 sources.
        for _ in range(TURN):
            rig.curriculum.advance()
    steps, seconds = rigs[0].curriculum.steps - TURN, [0.0, 0.0]
    for done in range(0, steps, TURN):
        for index, rig in enumerate(rigs):
            start = time.process_time()
            for _ in range(min(TURN, steps - done)):
                rig.curriculum.advance()
            seconds[index] += time.process_time() - start
    for rig, taken in zip(rigs, seconds, strict=True):
        rig.curriculum.stream.close()
        print(f"{len(rig.split.sources):>4} sources: {steps / taken:.1f} steps/s")
    print(f"ratio {seconds[0] / seconds[1]:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=("read", "train"), default="read")
    parser.add_argument("overrides", nargs="*", help="for train")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the data and its cache")
    parser.add_argument("--families", type=int, default=400)
    given = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = (given.keep or Path(scratch)).resolve()
        os.environ["AUDITCP_CACHE"] = str(root / "cache")
        if not (tasks := root / "tasks").exists():
            write_tasks(tasks, given.families)
        if given.job == "read":
            read(tasks)
        else:
            train(tasks, given.overrides)


if __name__ == "__main__":
    main()
