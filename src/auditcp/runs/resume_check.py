"""Trains twice, once straight through and once with stops, to see if the components resume."""

import io
import pickle
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import torch

from auditcp.experiments.scalars import components
from auditcp.experiments.train import Train, Training
from auditcp.settings import SettingError, whole
from auditcp.state import Stateful, declared, parts, saved_form

MODULE_MACHINERY = set(vars(torch.nn.Module()))


class Verdict(NamedTuple):
    stops: tuple[int, int]
    step: int | None
    """The first at which the two runs' rows differ."""
    columns: list[str]
    """What differs there."""
    lost: list[str]
    """Attributes, as `Class.name`, that a stop reset and that did not recover."""

    @property
    def resumes(self) -> bool:
        return self.step is None and not self.lost


def check_resume(experiment: Train) -> Verdict:
    steps = whole("steps", experiment.steps, 6, 100_000)
    stops = steps // 3, 2 * (steps // 3) + 1  # No period divides both.
    straight, whole_log = experiment.training(time.perf_counter()), _Log(())
    straight.run(whole_log)
    resumed, log = experiment.training(time.perf_counter()), _Log(stops)
    reset: set[str] = set()
    for _ in stops:
        with suppress(_Stop):
            resumed.run(log)
        stopped, resumed = resumed, experiment.training(time.perf_counter())
        resumed.load_state_dict(log.saved)
        reset |= _unlike(stopped, resumed)
    resumed.run(log)
    # An attribute that every step writes anew is reset too, but does no harm.
    lost = sorted(reset & _unlike(straight, resumed))
    for row, other in zip(whole_log.rows, log.rows, strict=True):
        if columns := [key for key in row | other if row.get(key) != other.get(key)]:
            return Verdict(stops, row["step"], columns, lost or sorted(reset))
    return Verdict(stops, None, [], lost)


class _Stop(Exception):
    pass


class _Log:
    """A workspace in memory, whose checkpoints pass through the file format."""

    def __init__(self, stops: Collection[int]) -> None:
        self.rows: list[dict[str, Any]] = []
        self.saved: dict[str, Any] = {}
        self._stops = stops

    def restore(self) -> dict[str, Any] | None:
        return self.saved or None

    def record(self, table: str, row: dict[str, Any]) -> None:
        self.rows.append(row | {"train_s": None})

    def checkpoint(self, state: Callable[[], dict[str, Any]], now: bool = False) -> None:
        if self.rows[-1]["step"] in self._stops:
            file = io.BytesIO()
            torch.save(state(), file)
            file.seek(0)
            try:
                self.saved = torch.load(file, weights_only=True)
            except pickle.UnpicklingError as error:
                file.seek(0)
                kinds = ", ".join(torch.serialization.get_unsafe_globals_in_checkpoint(file))
                problem = f"may hold only tensors and plain data, but one holds {kinds}"
                raise SettingError("state_dict", problem) from error
            raise _Stop

    def store(self, name: str, arrays: dict[str, Any]) -> None:
        pass


def _unlike(first: Training, second: Training) -> set[str]:
    ours, theirs = dict(_undeclared(first)), dict(_undeclared(second))
    return {key[1] for key in ours | theirs if not _same(ours.get(key), theirs.get(key))}


def _undeclared(training: Training) -> Iterator[tuple[tuple[int, str], Any]]:
    """What users' components could save and do not, by owner's place and attribute's name."""
    owners = [
        owner
        for _, component in components(training.curriculum)
        for part in parts(component)
        for owner in (part.modules() if isinstance(part, torch.nn.Module) else [part])
    ]
    for place, owner in enumerate(owners):
        if type(owner).__module__.startswith("auditcp."):  # Its scratch is not the user's to save.
            continue
        kept = declared(owner) if isinstance(owner, Stateful) else []
        for name, value in getattr(owner, "__dict__", {}).items():
            if name not in kept and name not in MODULE_MACHINERY:
                with suppress(TypeError):
                    yield (place, f"{type(owner).__name__}.{name}"), saved_form(value)


def _same(first: Any, second: Any) -> bool:
    if type(first) is not type(second):
        return False
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(_same(first[k], second[k]) for k in first)
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(_same, first, second))
    if isinstance(first, torch.Tensor):
        return _same(first.tolist(), second.tolist())
    return first == second or (first != first and second != second)
