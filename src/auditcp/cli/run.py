"""`auditcp run`."""

import os
import sys
import tempfile
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from auditcp.cli.config import CONF, Request, one_line, request
from auditcp.cli.exits import fail
from auditcp.settings import SettingError


def run_with_hydra(arguments: list[str]) -> None:
    sys.argv = ["auditcp run", *arguments]
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises, instead of printing its own report.
    sys.path.append(str(Path.cwd()))  # For `_target_`s in the user's own folder.
    try:
        hydra.main(str(CONF), "config", version_base="1.3")(_task)()
    except (HydraException, OmegaConfBaseException) as error:
        fail(one_line(error), status=2)
    except SettingError as error:
        fail(str(error), status=2)


def _task(config: DictConfig) -> None:
    asked = request(config, HydraConfig.get())
    if asked.config["debug"] is True:
        with tempfile.TemporaryDirectory(prefix="auditcp-debug-") as folder:
            quiet = {"_target_": "auditcp.runs.observers.Observer"}
            asked.config.update(out=folder, compile=False, logger=quiet)
            _run_here(asked)
    else:
        _run_here(asked)


def _run_here(asked: Request) -> None:
    from auditcp.cli.display import ProgressBar, show_result
    from auditcp.runs.execute import execute
    from auditcp.runs.folder import RunFolder
    from auditcp.runs.plan import plan
    from auditcp.runs.signals import Interrupted
    from auditcp.training.backend import pick_device

    pick_device(asked.config["device"])
    spec = plan(*asked)
    folder = RunFolder.of(spec)
    if folder.finished:
        print("This run is already finished.")
    try:
        folder.create(spec)
    except OSError as error:
        raise SettingError("out", f"cannot write to {folder.path}: {error.strerror}") from error
    debug = spec.config["debug"]
    try:
        # A live display would draw over the debugger's prompt.
        execute(folder, [] if debug else [ProgressBar()])
    except Interrupted as stop:
        fail(f"stopped by {stop.cause.name} and saved; the same command resumes", 128 + stop.cause)
    except SettingError:
        raise
    except Exception as error:
        if debug:
            raise
        fail(f"the run failed: {error} (traceback in {folder.failure_file})")
    show_result(folder.result(), None if debug else folder.path)
