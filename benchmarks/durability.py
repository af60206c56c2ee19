"""What leases, rows and checkpoints cost a run, and what asking for holders costs a listing."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from auditcp.runs.checkpoints import load_checkpoint
from auditcp.runs.execute import execute
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import holder, leased
from auditcp.runs.observers import Observer
from auditcp.runs.signals import StopRequest
from auditcp.runs.workspace import FolderWorkspace
from tests.commands import planned

LISTED_RUNS = 1400


def seconds(action: Callable[[], object], times: int) -> float:
    start = time.perf_counter()
    for _ in range(times):
        action()
    return (time.perf_counter() - start) / times


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        run = planned(out, "scale=small", "steps=60")
        execute(run)
        spec, row = run.spec(), next(run.rows("metrics"))
        step = run.result()["timing"]["train_s"] / spec.config["steps"]
        state = load_checkpoint(run.checkpoint_file).state or {}
        costs = {"checking and loading": seconds(lambda: load_checkpoint(run.checkpoint_file), 10)}

        scratch = RunFolder(Path(out) / "scratch")
        scratch.create(spec)
        with (
            leased(scratch) as lease,
            closing(FolderWorkspace(scratch, spec, lease, StopRequest(), Observer())) as space,
        ):
            costs["a row"] = seconds(lambda: space.record("metrics", row), 5000)
            costs["a save"] = seconds(lambda: space.checkpoint(lambda: state, now=True), 10)
            costs[f"{LISTED_RUNS:,} holders"] = LISTED_RUNS * seconds(lambda: holder(scratch), 1000)
    for name, cost in costs.items():
        print(f"{name:22} {cost * 1e3:8.3f} ms  {cost / step:8.4f} steps")


if __name__ == "__main__":
    main()
