"""One audited curriculum, judged on the held-back panel."""

import copy
import time
from contextlib import closing
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np

from auditcp.audit.certificate import UNITS_PER_FAMILY, certify
from auditcp.audit.releases import Release
from auditcp.compute.backend import read
from auditcp.compute.tally import Column, Tallies, summarise
from auditcp.data.canvas import Examples
from auditcp.experiments.base import Workspace
from auditcp.experiments.scalars import Scalars
from auditcp.schedulers.base import Scheduler
from auditcp.schedulers.fixed import Oracle
from auditcp.settings import SettingError, number
from auditcp.state import Stateful
from auditcp.training.baselines import score_baselines
from auditcp.training.loop import Outcome
from auditcp.training.setup import Rig, Setup

SHOWN_SOURCES = 64


@dataclass(kw_only=True)
class Train(Setup):
    delta: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        number("delta", self.delta, 0, 1, exclusive=True)

    def check(self) -> None:
        families, rng = len(self.data.names()), np.random.default_rng(0)
        scheduler = self.scheduler(families + self.data.noise_sources, rng)
        if not isinstance(scheduler, Scheduler):
            raise SettingError(
                "scheduler._target_", "must build an auditcp.schedulers.base.Scheduler"
            )
        if not isinstance(self.release(rng), Release):
            raise SettingError("release._target_", "must build an auditcp.audit.releases.Release")
        if isinstance(scheduler, Oracle) and scheduler.sources != families:
            raise SettingError("scheduler.noise_sources", "must equal data.noise_sources")
        super().check()

    def fingerprint(self) -> str | None:
        return self.data.fingerprint()

    def training(self, started: float) -> "Training":
        return Training(self.build(), started)

    def run(self, workspace: Workspace) -> dict[str, Any]:
        started = time.perf_counter()
        training = self.training(started)
        training.run(workspace)
        workspace.store("examples", training.examples())
        result = training.judge(self.delta)
        return result | {"timing": {"total_s": training.total_s, "train_s": training.train_s}}


class Training(Stateful):
    """Drives a curriculum to its end, recording and checkpointing on the way."""

    state = ("curriculum", "initial_weights", "environments", "train_s", "total_s")

    def __init__(self, rig: Rig, started: float) -> None:
        self.rig = rig
        self.curriculum = rig.curriculum
        self.names = [source.name for source in rig.split.sources]
        self.initial_weights = copy.deepcopy(rig.model.state_dict())
        self.environments: list[dict[str, Any]] = []
        self.train_s = 0.0
        self._scalars = Scalars(self.curriculum)
        self._started = started
        self._earlier_s = 0.0

    @property
    def total_s(self) -> float:
        return self._earlier_s + time.perf_counter() - self._started

    @total_s.setter
    def total_s(self, earlier: float) -> None:
        self._earlier_s = earlier

    def run(self, workspace: Workspace) -> None:
        curriculum = self.curriculum
        saved = workspace.restore()
        if saved is None:
            self.state_dict()  # State that cannot be saved should fail now, not at the first save.
            workspace.record("monitor", self._curve_point(*read(curriculum.monitor.measure(0))))
        else:
            self.load_state_dict(saved)
        if (environment := self.rig.backend.describe()) not in self.environments:
            self.environments.append(environment)
        with closing(curriculum.stream):
            while curriculum.step < curriculum.steps:
                start = time.perf_counter()
                outcome = curriculum.advance()
                self.train_s += time.perf_counter() - start
                workspace.record("metrics", self.step_row(outcome) | self._scalars.read())
                if outcome.monitored.size:
                    workspace.record("monitor", self._curve_point(outcome.monitored))
                workspace.checkpoint(self.state_dict, now=curriculum.step == curriculum.steps)

    def examples(self) -> dict[str, Any]:
        """Predictions for each family's first training pair."""
        split = self.rig.split
        shown = range(min(split.families, SHOWN_SOURCES))
        examples = Examples.of({source: split.sources[source].stream(0, 1) for source in shown})
        return {
            "names": np.array(self.names[: len(shown)]),
            "inputs": examples.inputs,
            "outputs": examples.outputs,
            "predictions": self.rig.scorer.predict(examples),
        }

    def judge(self, delta: float) -> dict[str, Any]:
        """The held-back panel is first drawn here, when nothing is left to steer."""
        rig, curriculum = self.rig, self.curriculum
        panel = rig.split.held_back_panel()
        (final,) = read(rig.scorer.tally_once(panel))
        with rig.scorer.weights(self.initial_weights):
            (initial,) = read(rig.scorer.tally_once(panel))
        families = panel.sources if panel.size >= UNITS_PER_FAMILY * rig.split.families else None
        before, after = initial[:, Column.LOSS], final[:, Column.LOSS]
        certificate = certify(before, after, delta, families=families)
        result = {
            "audit": summarise(final),
            "audit_initial": summarise(initial),
            **self.findings(panel, final),
            "certificate": asdict(certificate),
            "environments": self.environments,
        }
        if (accounting := curriculum.reward.accounting()) is not None:
            result["accounting"] = {
                "reward_total": curriculum.reward_total,
                "released_total": curriculum.released_total,
                **accounting,
                "excess": curriculum.reward_total - certificate.gain,
            }
            # Noise slices dilute the total, which would hide that the others were overfitted.
            if gains := curriculum.reward.slice_gains()[: rig.split.families]:
                result["accounting"]["family_excess"] = fmean(gains) - certificate.gain
        return result

    def findings(self, panel: Examples, final: Tallies) -> dict[str, Any]:
        """What this kind of run adds to its result, given the held-back panel and its scores."""
        baselines = score_baselines(self.rig.split, panel)
        copied, looked_up = (summarise(baselines[name]) for name in ("copy", "frequency"))
        return {
            **self.allocation(),
            "copy_baseline": {"active_accuracy": copied["active_accuracy"]},
            "frequency_baseline": {k: looked_up[k] for k in ("paper_loss", "active_accuracy")},
            "families": {
                self.names[source]: summarise(final[panel.sources == source])
                for source in np.unique(panel.sources)
            },
        }

    def progress(self) -> dict[str, Any]:
        curriculum = self.curriculum
        return {
            "step": curriculum.step,
            "train_s": self.train_s,
            "reward_total": curriculum.reward_total,
            "noise_share": self.noise_share(),
        }

    def step_row(self, outcome: Outcome) -> dict[str, Any]:
        return self.progress() | {
            "source": self.names[outcome.source],
            "train_loss": outcome.train_loss,
            "reward": outcome.payment.raw,
            "released": outcome.payment.released,
        }

    def _curve_point(self, monitored: Tallies) -> dict[str, Any]:
        return self.progress() | summarise(monitored) | self.allocation()

    def allocation(self) -> dict[str, Any]:
        draws = self.curriculum.stream.draws.tolist()
        return {
            "noise_share": self.noise_share(),
            "allocation": dict(zip(self.names, draws, strict=True)),
        }

    def noise_share(self) -> float:
        noise_steps = self.curriculum.stream.draws[self.rig.split.families :].sum()
        return int(noise_steps) / max(1, self.curriculum.step)
