"""Time to quality: the whole of `auditcp run`, from starting Python to the stored result.

    python -m benchmarks.quality [--scales quick,small] [--seeds 3] [OVERRIDE ...]

A smoke run goes first, to warm the caches of files and pools.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def timed_run(overrides: list[str]) -> tuple[float, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("auditcp"), "run", *overrides, f"out={out}"]
        start = time.perf_counter()
        run = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if run.returncode:
            sys.exit(run.stderr)
        (result,) = Path(out).glob("*/result.json")
        return seconds, json.loads(result.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", default="quick,small")
    parser.add_argument("--seeds", type=int, default=3)
    options, overrides = parser.parse_known_args()
    timed_run([*overrides, "scale=smoke"])
    for scale in options.scales.split(","):
        for seed in range(options.seeds):
            seconds, result = timed_run([*overrides, f"scale={scale}", f"seed={seed}"])
            ours, table = result["audit"], result["frequency_baseline"]
            print(
                f"{scale} seed={seed} whole_s={seconds:.1f}",
                f"train_s={result['timing']['train_s']:.1f}",
                *(f"{name}={ours[name]:.3f} (baseline {table[name]:.3f})" for name in table),
                f"exact={ours['exact_accuracy']:.3f} noise={result['noise_share']:.3f}",
                f"certified={result['certificate']['lower_bound']:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
