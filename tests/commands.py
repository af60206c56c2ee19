"""Runs through the real entry points: the command, or Hydra's composition in this process."""

import subprocess
import sys

from hydra import compose, initialize_config_dir

from auditcp.cli.config import CONF, request
from auditcp.runs.execute import execute
from auditcp.runs.folder import RunFolder
from auditcp.runs.plan import plan

AUDITCP = [sys.executable, "-m", "auditcp"]
TINY = ["scale=smoke", "logger=none", "device=cpu", "steps=12", "panels.held_back=32"]
SMALLER = {
    "experiment=attack_scaling": ["experiment.lineup.budgets=[20]"],
    "experiment=best_of_n": ["experiment.candidates=4"],
    "experiment=concentration": ["experiment.models=2"],
    "experiment=goodhart_tails": ["experiment.points=4"],
    "experiment=grid_attack": ["experiment.lineup.budgets=[4]"],
    "experiment=holdout_attack": ["experiment.lineup.budgets=[20]"],
    "experiment=recommender": ["experiment.candidates=2000"],
    "data=arc_tgi": ["data.generators=all", "data.pairs=32"],
}
"""For each choice, the overrides that shrink what `scale` does not."""


def auditcp(*arguments, timeout=300, **options):
    command = [*AUDITCP, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def composed(*overrides):
    with initialize_config_dir(str(CONF), version_base="1.3"):
        config = compose("config", list(overrides), return_hydra_config=True)
    return request(config, config.hydra)


def planned(out, *overrides):
    """The folder of a tiny run that has not started."""
    spec = plan(*composed(*TINY, f"out='{out}'", *overrides))
    folder = RunFolder.of(spec)
    folder.create(spec)
    return folder


def finished(out, *overrides):
    folder = planned(out, *overrides)
    execute(folder)
    return folder


def numbers(result):
    """A result less what depends on the clock or the place."""
    return {k: v for k, v in result.items() if k not in ("timing", "config", "environments")}
