"""`auditcp run`."""

import os
import sys
from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import hydra
from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from auditcp.cli.compose import compose_sweep
from auditcp.cli.config import CONF, request
from auditcp.cli.errors import one_line_errors, show_tracebacks
from auditcp.cli.overrides import for_hydra
from auditcp.cli.site import load_site
from auditcp.cli.text import plain
from auditcp.launch.imports import lasting_imports
from auditcp.settings import SettingError

CHECK_RESUME = "--check-resume"
_checking = ContextVar("checking", default=False)


def run_with_hydra(arguments: list[str]) -> None:
    _checking.set(CHECK_RESUME in arguments)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises, instead of printing its own report.
    sys.path.append(str(Path.cwd()))  # For `_target_`s in the user's own folder.
    show_tracebacks("debug=true" in map(str.lower, arguments))
    with one_line_errors():
        sys.argv = ["auditcp run", *for_hydra([text for text in arguments if text != CHECK_RESUME])]
        load_site()
        hydra.main(str(CONF), "config", version_base="1.3")(_check if _checking.get() else _task)()


@one_line_errors()  # Before Hydra sees them, and adds a line of its own.
def _task(config: DictConfig) -> None:
    settings = HydraConfig.get()
    asked = request(config, settings)
    debug = asked.config["debug"] is True
    show_tracebacks(debug)
    on_slurm = settings.runtime.choices["hydra/launcher"] == "slurm"
    if on_slurm and settings.mode == RunMode.RUN and not debug:
        raise SettingError("hydra/launcher", "slurm needs -m, even for one run")
    with lasting_imports():
        from auditcp.cli.single import run_single

    run_single(asked)


@one_line_errors()
def _check(config: DictConfig) -> None:
    from auditcp.cli.check_resume import show_check

    show_check(request(config, HydraConfig.get()))


def launch(
    launcher: str,
    options: dict[str, Any],
    loader: ConfigLoader,
    master: DictConfig,
    batch: Sequence[Sequence[str]],
) -> None:
    """Hydra's launcher plugins hand a sweep's overrides to this."""
    if _checking.get():
        raise SettingError(CHECK_RESUME, "checks one run, not a sweep")
    if not batch:
        raise SettingError("-m", "the sweep has no runs; is a range empty?")
    if master.hydra.sweep.dir != str(master.out):
        raise SettingError("hydra.sweep.dir", "is not used; set out=DIR")
    if master.hydra.job.env_set:
        raise SettingError("hydra.job.env_set", "is not used; jobs inherit this shell's variables")
    requests, any_seed = compose_sweep(loader, master, batch)
    if all(r.config["debug"] is True and not r.config["dry_run"] for r in requests):
        from auditcp.cli.single import run_single

        show_tracebacks(True)
        for number, asked in enumerate(requests, 1):
            print(plain(f"Run {number} of {len(requests)}: {' '.join(asked.overrides)}"))
            run_single(asked)
    else:
        from auditcp.cli.sweep import run_sweep

        run_sweep(launcher, options, requests, any_seed)
