"""What `logger=wandb` adds to a whole `auditcp run`, against a stand-in server on loopback.

    python -m benchmarks.wandb_logging [--modes none,offline,online] [--rounds 3] [OVERRIDE ...]

`unreachable` is a further mode: a key, and a server that never answers.
"""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from auditcp.runs.folder import find_runs
from tests.runs.wandb.stand_in import StandIn


class Timing(NamedTuple):
    whole_s: float
    exit_s: float
    """From the result being on disk to the end of the process."""


def time_run(overrides: list[str], variables: dict[str, str], online: bool) -> Timing:
    inherited = {name: value for name, value in os.environ.items() if "WANDB" not in name}
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "auditcp", "run", f"out={out}", *overrides]
        began = time.time()
        subprocess.run(command, env=inherited | variables, check=True, capture_output=True)
        ended = time.time()
        (folder,) = find_runs(Path(out))
        delivered = (folder.path / "wandb" / "receipt.json").exists()
        assert delivered or not online, "W&B did not get the whole run"
        return Timing(ended - began, ended - folder.result_file.stat().st_mtime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--modes", default="none,offline,online")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("overrides", nargs="*")
    asked = parser.parse_args()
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
    base = statistics.median(timing.whole_s for timing in timings[modes[0]])
    for mode in modes:
        whole, at_exit = zip(*timings[mode], strict=True)
        print(
            f"{mode:12}{statistics.median(whole):7.2f} s ({min(whole):.2f} to {max(whole):.2f})"
            f"{statistics.median(whole) / base - 1:+8.1%}"
            f"   after the result: {statistics.median(at_exit):.2f} s"
        )


if __name__ == "__main__":
    main()
