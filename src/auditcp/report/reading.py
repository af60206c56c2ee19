"""Reads runs from their folders. One that cannot be read is described, and never raises."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from auditcp.runs.folder import RunFolder, Spec, find_runs
from auditcp.runs.trees import Key, leaves

State = Literal["finished", "failed", "unfinished", "damaged"]
STATES: tuple[State, ...] = ("finished", "failed", "unfinished", "damaged")
"""Of two copies of one run, that with the earlier state counts."""

DAMAGE = (OSError, ValueError, KeyError, TypeError)
"""What reading raises for a file that is unreadable, cut short or of the wrong shape."""


@dataclass
class Run:
    folder: RunFolder
    spec: Spec
    experiment: str
    seed: int
    state: State = "unfinished"
    cause: str = ""
    result: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> dict[Key, float]:
        return numbers_in(self.result)


def numbers_in(result: Mapping[str, Any]) -> dict[Key, float]:
    """Every finite number that a run computed, lists aside."""
    return {
        key: value
        for key, value in leaves(result)
        if key[0] not in ("format", "config")
        and isinstance(value, int | float)
        and math.isfinite(value)
    }


def read_runs(root: Path) -> tuple[list[Run], list[str]]:
    """The runs under `root`, and a line for each folder that does not say which run it is."""
    runs, unreadable = [], []
    for folder in find_runs(root):
        try:
            run = _planned(folder)
        except DAMAGE as error:
            unreadable.append(f"Left out {folder.path}: {_reason(error)}")
            continue
        try:
            _read_outcome(run)
        except DAMAGE as error:
            run.state, run.cause = "damaged", _reason(error)
        runs.append(run)
    return runs, unreadable


def _planned(folder: RunFolder) -> Run:
    spec = folder.spec()
    if not all(isinstance(spec.identity[part], dict) for part in ("settings", "code")):
        raise ValueError(f"{folder.spec_file} is damaged")
    return Run(folder, spec, spec.choices["experiment"], int(spec.config["seed"]))


def _read_outcome(run: Run) -> None:
    folder = run.folder
    if folder.finished:
        result = folder.result()
        if result["id"] != run.spec.id:
            raise ValueError(f"{folder.result_file} belongs to another run")
        run.state, run.result = "finished", result
    elif failure := folder.failure():
        run.state, run.cause = "failed", str(failure["cause"])


def _reason(error: Exception) -> str:
    return f"a file lacks {error}" if isinstance(error, KeyError) else str(error)
