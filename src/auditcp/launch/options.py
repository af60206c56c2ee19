"""The launchers' settings, checked. Their defaults are in `conf/hydra/launcher`."""

import re
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from auditcp.settings import SettingError, flag, number, whole

LARGEST = 1_000_000
EARLY_SIGNAL_S = 40
"""Slurm looks at time limits twice a minute and signals early. The job needs time to start too."""

RESERVED = {
    **dict.fromkeys(["array", "output", "error", "nodes", "ntasks", "ntasks-per-node"], None),
    "job-name": "name",
    "time": "timeout_min",
    "signal": "signal_delay_s",
    "cpus-per-task": "cpus_per_task",
}
"""sbatch options that the launcher relies on, and the setting to use instead."""


@dataclass(frozen=True)
class Options:
    detach: bool
    runs_per_gpu: int
    threads_per_run: int

    def __post_init__(self) -> None:
        flag("detach", self.detach)
        whole("runs_per_gpu", self.runs_per_gpu, 1, LARGEST)
        whole("threads_per_run", self.threads_per_run, 1, LARGEST)


@dataclass(frozen=True)
class LocalOptions(Options):
    cores: int | None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cores is not None:
            whole("cores", self.cores, self.threads_per_run, LARGEST)


@dataclass(frozen=True)
class SlurmOptions(Options):
    name: str
    partition: str | None
    account: str | None
    qos: str | None
    constraint: str | None
    timeout_min: int
    mem_gb: float | None
    gpus_per_node: int
    gpu_type: str | None
    cpus_per_task: int | None
    runs_per_job: int | None
    array_parallelism: int
    signal_delay_s: int
    max_num_timeout: int
    additional_parameters: dict[str, Any]
    setup: list[str]
    python: str | None
    cache_dir: str | None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("timeout_min", "array_parallelism", "signal_delay_s"):
            whole(name, getattr(self, name), 1, LARGEST)
        for name in ("gpus_per_node", "max_num_timeout"):
            whole(name, getattr(self, name), 0, LARGEST)
        if self.cpus_per_task is not None:
            whole("cpus_per_task", self.cpus_per_task, self.threads_per_run, LARGEST)
        if self.runs_per_job is not None:
            whole("runs_per_job", self.runs_per_job, 1, LARGEST)
        if self.mem_gb is not None:
            number("mem_gb", self.mem_gb, 0, exclusive=True)
        if not re.fullmatch(r"[\w.-]+", str(self.name)):
            raise SettingError("name", f"may hold letters, digits and ._- only, not {self.name!r}")
        for name in "partition", "account", "qos", "constraint", "gpu_type", "python", "cache_dir":
            _one_line(name, getattr(self, name))
        if not isinstance(self.setup, list) or not all(isinstance(c, str) for c in self.setup):
            raise SettingError("setup", f"must be a list of commands, not {self.setup!r}")
        self._check_additional_parameters()
        if 60 * self.timeout_min < self.signal_delay_s + EARLY_SIGNAL_S:
            raise SettingError(
                "timeout_min",
                f"a job of {self.timeout_min} min would be told to stop as it starts, since "
                f"signal_delay_s is {self.signal_delay_s}; raise the one or lower the other",
            )

    @property
    def sbatch_options(self) -> dict[str, Any]:
        """`additional_parameters` as sbatch spells them, less those that are turned off."""
        return {
            str(key).replace("_", "-"): value
            for key, value in self.additional_parameters.items()
            if value is not None and value is not False
        }

    def _check_additional_parameters(self) -> None:
        if not isinstance(self.additional_parameters, dict):
            raise SettingError("additional_parameters", "must map sbatch options to values")
        for key, value in self.sbatch_options.items():
            setting = f"additional_parameters.{key}"
            if not re.fullmatch(r"[a-z][a-z-]+", key):
                raise SettingError(setting, "must be an sbatch option's long name, without the --")
            if key in RESERVED:
                instead = f"; use {RESERVED[key]}" if RESERVED[key] else ""
                raise SettingError(setting, f"is set by the launcher{instead}")
            _one_line(setting, value)


T = TypeVar("T", bound=Options)


def checked(kind: type[T], given: dict[str, Any]) -> T:
    names = [field.name for field in fields(kind)]
    try:
        for key in sorted(given.keys() - names):
            raise SettingError(key, f"is not one of this launcher's settings: {', '.join(names)}")
        return kind(**{name: given.get(name) for name in names})  # type: ignore[arg-type]
    except SettingError as error:
        raise SettingError(f"hydra.launcher.{error.setting}", error.problem) from error


def _one_line(setting: str, value: object) -> None:
    if isinstance(value, list | dict) or not str(value).isprintable():
        raise SettingError(setting, f"must be one line of text, not {value!r}")
