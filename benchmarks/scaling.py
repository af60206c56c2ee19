"""Every model, reward, scheduler, release and experiment, at its size and at ten times it.

    python -m benchmarks.scaling [--only reward,model=compact] [OVERRIDE ...]

Each run has a process and one thread. `command` is the whole of `auditcp run`; the other columns
are runs called from Python, after its imports. Cells hold CPU seconds and peak megabytes.
"""

import argparse
import copy
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"

from auditcp.cli.config import CONF, Request
from auditcp.runs.build import build_experiment, taken_settings
from auditcp.runs.execute import execute
from auditcp.runs.folder import RunFolder
from auditcp.runs.plan import plan
from auditcp.settings import SettingError
from tests.commands import AUDITCP, composed

GROUPS = ("model", "reward", "scheduler", "release", "experiment")
GROWN = {
    "steps": ("steps", "experiment.candidates", "experiment.points", "experiment.lineup.budgets"),
    "sources": ("data.noise_sources",),
    "panels": (
        *("panels.reward", "panels.slice", "panels.monitor", "panels.held_back"),
        "experiment.sizes",
    ),
}


def grown(config: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any] | None:
    """With ten times each of `keys`, or None if the experiment reads none of them."""
    larger, read = copy.deepcopy(config), ["experiment", *taken_settings(config)]
    for key in keys:
        *path, name = key.split(".")
        node = larger
        for part in path:
            node = node.get(part, {})
        if name not in node or key.partition(".")[0] not in read:
            continue
        if name == "noise_sources":
            node[name] = 10 * node[name] + 9 * len(build_experiment(config).data.names())
            if name in larger.get("scheduler", {}):
                larger["scheduler"][name] = node[name]
        else:
            size = node[name]
            node[name] = [10 * each for each in size] if isinstance(size, list) else 10 * size
    return None if larger == config else larger


def cost(job: Callable[[], object]) -> str:
    if not (child := os.fork()):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        try:
            job()
        except SettingError:
            os._exit(2)
        os._exit(0)
    _, status, used = os.wait4(child, 0)
    if status:
        return "refused" if os.waitstatus_to_exitcode(status) == 2 else "failed"
    return f"{used.ru_utime + used.ru_stime:.1f} s {used.ru_maxrss // 1024}"


def from_python(request: Request, config: dict[str, Any]) -> None:
    spec = plan(*request._replace(config=config))
    folder = RunFolder.of(spec)
    folder.create(spec)
    execute(folder)


def from_shell(overrides: list[str]) -> None:
    os.dup2(1, 2)
    os.execv(sys.executable, [*AUDITCP, "run", *overrides])


def row(option: str, overrides: list[str], out: str) -> list[str]:
    """Of an experiment that is a sweep, one run."""
    also = ["scheduler=uniform"] if option == "reward=none" else []
    overrides = ["scale=smoke", "logger=none", option, *also, *overrides]
    request = composed(*overrides, f"out={out}/python")
    configs = [request.config, *(grown(request.config, keys) for keys in GROWN.values())]
    return [
        cost(partial(from_shell, [*overrides, "hydra.mode=RUN", f"out={out}/shell"])),
        *(cost(partial(from_python, request, config)) if config else "" for config in configs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(GROUPS))
    asked, overrides = parser.parse_known_args()
    line = "{:28}" + "{:>15}" * (2 + len(GROWN))
    print(line.format("", "command", "python", *(f"10x {name}" for name in GROWN)), flush=True)
    for group, _, name in (part.partition("=") for part in asked.only.split(",")):
        for file in sorted((CONF / group).glob(f"{name or '*'}.yaml")):
            with tempfile.TemporaryDirectory() as out:
                option = f"{group}={file.stem}"
                print(line.format(option, *row(option, overrides, out)), flush=True)


if __name__ == "__main__":
    main()
