"""Corollary 1: over a finite class of models, a panel's largest error falls as 1 / √n."""

import copy
import time
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditcp.audit.bounds import finite_class_deviation
from auditcp.compute.backend import read
from auditcp.compute.tally import Column
from auditcp.experiments.base import Workspace
from auditcp.experiments.scripted import Script, Scripted
from auditcp.rewards.simple import NoReward
from auditcp.schedulers.fixed import Uniform
from auditcp.seeds import random_stream
from auditcp.settings import SettingError, whole
from auditcp.training.setup import Rig

Floats = NDArray[np.float64]

MAX_COUNT = 100_000
PAPER_POPULATION = 1008


@dataclass(kw_only=True)
class Concentration(Scripted):
    """The held-back panel is the population. Model number j has j mod (`steps` + 1) steps."""

    models: int = 16
    sizes: list[int] = field(default_factory=lambda: [16, 64, 256])
    draws: int = 12
    curve_points: int = field(init=False, default=1)
    compile: bool = field(init=False, default=False)
    member: int = field(init=False, default=0)

    def script(self) -> Script:
        whole("models", self.models, 1, MAX_COUNT)
        whole("draws", self.draws, 1, MAX_COUNT)
        sizes = self.sizes if isinstance(self.sizes, list) else []
        if len({whole("sizes", size, 1, MAX_COUNT) for size in sizes}) < max(2, len(sizes)):
            raise SettingError(
                "sizes", f"must list two or more different sizes, not {self.sizes!r}"
            )
        if self.panels.held_back < 2:
            raise SettingError("panels.held_back", "is the population, and must be at least 2")
        return NoReward, Uniform

    def run(self, workspace: Workspace) -> dict[str, Any]:
        started = time.perf_counter()
        population = self.data.split(self.seed, self.panels).held_back_panel()
        kept = workspace.restore() or {"tallies": [], "environments": [], "total_s": 0.0}
        earlier_s = kept["total_s"]
        for member in range(len(kept["tallies"]), self.models):
            rig = self.trained(member)
            (units,) = read(rig.scorer.tally_once(population))
            kept["tallies"].append(units[:, [Column.LOSS, Column.CELLS]].tolist())
            if (environment := rig.backend.describe()) not in kept["environments"]:
                kept["environments"].append(environment)
            kept["total_s"] = earlier_s + time.perf_counter() - started
            loss = float(units[:, Column.LOSS].mean())
            row = {"step": member + 1, "training_steps": rig.curriculum.step, "loss": loss}
            workspace.record("models", row)
            workspace.checkpoint(kept.copy, now=member + 1 == self.models)
        losses, cells = np.array(kept["tallies"]).transpose(2, 0, 1)
        workspace.store("population", {"losses": losses, "cells": cells[0]})
        return self.findings(losses, cells[0]) | {
            "environments": kept["environments"],
            "timing": {"total_s": kept["total_s"]},
        }

    def trained(self, member: int) -> Rig:
        setup = copy.copy(self)
        setup.member = member
        rig = setup.build()
        with closing(rig.curriculum.stream):
            for _ in range(member % (self.steps + 1)):
                rig.curriculum.advance()
        return rig

    def findings(self, losses: Floats, cells: Floats) -> dict[str, Any]:
        """Drawn with replacement, a panel is i.i.d. and the population's loss is its true loss."""
        rng = random_stream(self.seed, "subpanels")

        def decay(losses: Floats, weights: Floats, replace: bool) -> dict[str, Any]:
            largest = [
                largest_deviations(losses, weights, rng, size, self.draws, replace)
                for size in self.sizes
            ]
            medians = np.median(largest, axis=1)
            return {
                "slope": float(np.polyfit(np.log(self.sizes), np.log(medians), 1)[0]),
                "deviation": dict(zip(map(str, self.sizes), medians.tolist(), strict=True)),
            }

        result = decay(losses, np.ones_like(cells), replace=True)
        result["bound"] = {
            str(size): finite_class_deviation(size, self.models, self.delta) for size in self.sizes
        }
        if max(self.sizes) < PAPER_POPULATION <= len(cells):
            few = rng.choice(len(cells), PAPER_POPULATION, replace=False)
            result["as_published"] = decay(losses[:, few], cells[few], replace=False)
        return result

    def _stream(self, *name: str | int) -> np.random.Generator:
        return super()._stream(*name, self.member)


def largest_deviations(
    losses: Floats, weights: Floats, rng: np.random.Generator, size: int, draws: int, replace: bool
) -> list[float]:
    """Definition 4 on each of `draws` random panels. `losses` is [models, units]."""
    true = np.average(losses, axis=1, weights=weights)
    panels = (rng.choice(len(weights), size, replace) for _ in range(draws))
    return [
        np.abs(np.average(losses[:, units], axis=1, weights=weights[units]) - true).max()
        for units in panels
    ]
