"""Checks a resolved config and gives it an identity, before anything is trained or written."""

import copy
import re
from pathlib import Path
from typing import Any

from auditcp.compute.backend import DEVICES, PRECISIONS, pick_device, pick_precision
from auditcp.experiments.train import Train
from auditcp.runs.build import build_experiment, factory, taken_settings
from auditcp.runs.extension import extending
from auditcp.runs.folder import Spec, run_id
from auditcp.runs.identity import identify
from auditcp.settings import SettingError, flag, number, one_of

RUN_SETTINGS = ("experiment", "logger", "debug", "dry_run", "out", "from", "checkpoint_every_s")


def plan(config: dict[str, Any], choices: dict[str, str], overrides: list[str]) -> Spec:
    """A launcher for other machines settles `device` and `precision` in `config` beforehand."""
    config = copy.deepcopy(config)
    for key in (*RUN_SETTINGS, "seed", "data", "device", "precision"):
        if key not in config:
            raise SettingError(key, "is required, and cannot be removed")
    flag("debug", config["debug"])
    number("checkpoint_every_s", config["checkpoint_every_s"], 0)
    config["out"] = _absolute("out", config["out"])
    if "path" in config["data"]:
        config["data"]["path"] = _absolute("data.path", config["data"]["path"])
    if config["precision"] == "auto":
        config["precision"] = pick_precision("auto", pick_device(config["device"]))
    one_of("precision", config["precision"], PRECISIONS)
    one_of("device", config["device"], DEVICES)
    _refuse_unused(config, overrides)
    factory("logger", config["logger"])()
    experiment = build_experiment(config)
    experiment.check()
    identity = identify(config, experiment)
    if config["from"] is not None:
        if type(experiment) is not Train:  # Another's last state need not be a point to go on from.
            raise SettingError("from", "only runs of experiment=train can be extended")
        config["from"] = _absolute("from", config["from"])
        identity = extending(identity, Path(config["from"]))
    return Spec(run_id(identity), config, choices, overrides, identity)


def _refuse_unused(config: dict[str, Any], overrides: list[str]) -> None:
    """Hydra lets `+key=value` add any key, and nothing would read a mistyped one."""
    added = {re.split("[.=]", text.lstrip("+"))[0] for text in overrides if text.startswith("+")}
    for key in added.intersection(config).difference(RUN_SETTINGS, taken_settings(config)):
        raise SettingError(key, "is not a setting of this experiment")
    typed = {text.lstrip("+").partition("=")[0] for text in overrides}
    for key in config:
        if f"experiment.{key}" in typed:  # It would hide the top-level one, which results show.
            raise SettingError(f"experiment.{key}", f"is a top-level setting; set {key} instead")


def _absolute(setting: str, path: object) -> str:
    if isinstance(path, bool) or not isinstance(path, str | int) or path == "":
        raise SettingError(setting, f"must be a path, not {path!r}")
    try:
        return str(Path(str(path)).expanduser().resolve())
    except RuntimeError as error:
        raise SettingError(setting, f"{path}: {error}") from error
