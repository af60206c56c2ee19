"""What `logger=wandb` adds to a whole `auditcp run`, against a stand-in server on loopback.

    python -m benchmarks.wandb_logging [--modes none,offline,online] [--rounds 3] [OVERRIDE ...]

`unreachable` is a further mode: a key, and a server that never answers. `--sync DIR` instead
times `auditcp sync` on a copy of the runs under DIR.

On a shared machine whole runs differ by more than logging costs, so the cost is also taken from
Linux's scheduler, within each run.
"""

import argparse
import os
import re
import select
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditcp.runs.folder import find_runs
from tests.runs.wandb.stand_in import StandIn


class Timing(NamedTuple):
    whole_s: float
    exit_s: float
    """From the result being on disk to the end of the process."""
    queued_s: float
    """Time that the run's threads were ready but had no core."""
    wandb_cpu_s: float


def threads(pid: int) -> Iterator[Path]:
    """Those of a process and of all its descendants."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        yield thread
        for child in (thread / "children").read_text().split():
            yield from threads(int(child))


def watch(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Waits for the process, and returns `queued_s` and `wandb_cpu_s`."""
    queued, wandb_cpu = {}, {}
    ended = os.pidfd_open(process.pid)
    while not select.select([ended], [], [], 0.5)[0]:
        with suppress(OSError):  # One of them has just ended.
            for thread in threads(process.pid):
                ran, waited, _ = map(int, (thread / "schedstat").read_text().split())
                if re.search(rb"wandb\.sidecar|wandb-core", (thread / "cmdline").read_bytes()):
                    wandb_cpu[thread] = ran / 1e9
                else:
                    queued[thread] = waited / 1e9
    os.close(ended)
    assert process.wait() == 0, "the run failed"
    return sum(queued.values()), sum(wandb_cpu.values())


def inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if "WANDB" not in name}


def time_sync(runs: Path) -> None:
    with StandIn() as server, tempfile.TemporaryDirectory() as out:
        shutil.copytree(runs, out, ignore=shutil.ignore_patterns("wandb"), dirs_exist_ok=True)
        command = [sys.executable, "-m", "auditcp", "sync", out]
        subprocess.run(command, env=inherited() | server.environment, check=True)
    used, rows = os.times(), sum(len(run.history) for run in server.runs.values())
    print(f"{rows:,} rows: {used.children_user + used.children_system:.1f} CPU s")


def time_run(overrides: list[str], variables: dict[str, str], online: bool) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "auditcp", "run", f"out={out}", *overrides]
        began = time.time()
        hushed = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        shares = watch(subprocess.Popen(command, env=inherited() | variables, **hushed))
        ended = time.time()
        (folder,) = find_runs(Path(out))
        delivered = (folder.path / "wandb" / "receipt.json").exists()
        assert delivered or not online, "W&B did not get the whole run"
        return Timing(ended - began, ended - folder.result_file.stat().st_mtime, *shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--modes", default="none,offline,online")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sync", type=Path, metavar="DIR")
    parser.add_argument("overrides", nargs="*")
    asked = parser.parse_args()
    if asked.sync:
        return time_sync(asked.sync)
    modes = asked.modes.split(",")
    timings = defaultdict(list)
    for turn in range(asked.rounds):
        for mode in modes[:: -1 if turn % 2 else 1]:  # So that drift favours none of them.
            with StandIn() as server, socket.create_server(("127.0.0.1", 0)) as silent:
                nowhere = f"http://127.0.0.1:{silent.getsockname()[1]}"
                variables = (
                    server.environment
                    | {
                        "none": {},
                        "offline": {"WANDB_MODE": "offline"},
                        "online": {},
                        "unreachable": {"WANDB_BASE_URL": nowhere},
                    }[mode]
                )
                logger = "logger=none" if mode == "none" else "logger=wandb"
                overrides = [logger, *asked.overrides]
                timings[mode].append(time_run(overrides, variables, mode == "online"))
    print(f"{'medians':12}", *(f"{name:>12}" for name in Timing._fields), " W&B's CPU / whole")
    for mode, runs in timings.items():
        median = Timing(*map(statistics.median, zip(*runs, strict=True)))
        share = median.wandb_cpu_s / median.whole_s
        print(f"{mode:12}", *(f"{seconds:12.2f}" for seconds in median), f"{share:18.1%}")


if __name__ == "__main__":
    main()
