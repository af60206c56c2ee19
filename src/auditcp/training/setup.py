"""Builds a `Curriculum` from its components, each with a random stream of its own."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch

from auditcp.audit.ledger import Ledger
from auditcp.audit.releases import Naive, Release
from auditcp.compute.backend import Backend, read
from auditcp.compute.descent import Descent
from auditcp.compute.randomness import TorchStream, seeded_torch
from auditcp.compute.scorer import Measure, Scorer
from auditcp.compute.stream import Stream
from auditcp.data.split import Data, PanelSizes, Split
from auditcp.models.base import Model
from auditcp.rewards.base import Reward, RewardContext
from auditcp.schedulers.base import Scheduler
from auditcp.seeds import MAX_SEED, random_stream
from auditcp.settings import SettingError, whole
from auditcp.training.loop import Curriculum
from auditcp.training.monitor import Monitor
from auditcp.training.recipe import Recipe

MAX_STEPS = 1_000_000_000
MAX_BATCH_SIZE = 16_384
MAX_CURVE_POINTS = 100_000


@dataclass
class Rig:
    """A curriculum, and the parts that its experiment needs to judge it."""

    curriculum: Curriculum
    model: Model
    split: Split
    scorer: Scorer
    backend: Backend


@dataclass(kw_only=True)
class Setup:
    seed: int
    steps: int
    batch_size: int
    data: Data
    panels: PanelSizes
    recipe: Recipe
    model: Callable[[int], Model]
    reward: Callable[[RewardContext], Reward]
    scheduler: Callable[[int, np.random.Generator], Scheduler]
    release: Callable[[np.random.Generator], Release]
    curve_points: int = 20
    device: str = "auto"
    precision: str = "auto"
    compile: bool | str = "auto"

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0, MAX_SEED)
        whole("steps", self.steps, 1, MAX_STEPS)
        whole("batch_size", self.batch_size, 1, MAX_BATCH_SIZE)
        whole("curve_points", self.curve_points, 1, MAX_CURVE_POINTS)
        if not isinstance(self.compile, bool) and self.compile != "auto":
            raise SettingError("compile", f"must be auto, true or false, not {self.compile!r}")

    def check(self) -> None:
        """Build every component on the CPU, without generating or scoring a panel."""
        split = self.data.split(self.seed, self.panels)
        if not isinstance(self._model(split), Model):
            raise SettingError("model._target_", "must build an auditcp.models.base.Model")
        scheduler, release = self._scheduler(split), self.release(self._stream("release"))
        blank = partial(torch.zeros, 1)
        cpu = Backend(torch.device("cpu"), "float32")
        reward = self._reward(split, cpu, lambda: blank, lambda source: blank)
        if scheduler.needs_reward and not reward.pays:
            raise SettingError(
                "scheduler", "this scheduler learns from rewards, but reward=none pays none"
            )
        if not reward.audited and type(release) is not Naive:
            raise SettingError(
                "release", "has no effect, as this reward reads no audit panel; use release=naive"
            )

    def build(self) -> Rig:
        split = self.data.split(self.seed, self.panels)
        model = self._model(split)
        pays = self.steps * self.batch_size >= model.cpu_compile_pairs
        backend = Backend.choose(self.device, self.precision, self.compile, pays)
        recipe = self.recipe
        learner = Descent(
            model,
            partial(model.loss, floored=recipe.floored),
            backend,
            self.batch_size,
            (recipe.beta1, recipe.beta2),
            recipe.clip,
        )
        scorer = Scorer(model, backend)
        reward = self._reward(
            split,
            backend,
            lambda: scorer.seal_losses(split.reward_panel()),
            lambda source: scorer.seal_losses(split.reward_slice(source)),
        )
        monitored = scorer.seal_tallies(split.monitor_panel())
        curriculum = Curriculum(
            self._scheduler(split),
            Stream(split, self.batch_size, learner.prepare),
            learner,
            reward,
            Monitor(monitored, self.steps, self.curve_points, backend.device),
            TorchStream(self._stream("torch"), backend.device),
            recipe,
            self.steps,
        )
        return Rig(curriculum, model, split, scorer, backend)

    def _stream(self, *name: str | int) -> np.random.Generator:
        return random_stream(self.seed, *name)

    def _model(self, split: Split) -> Model:
        with seeded_torch(self._stream("weights")):
            return self.model(len(split.sources))

    def _scheduler(self, split: Split) -> Scheduler:
        return self.scheduler(len(split.sources), self._stream("scheduler"))

    def _reward(
        self,
        split: Split,
        backend: Backend,
        panel: Callable[[], Measure],
        source_slice: Callable[[int], Measure],
    ) -> Reward:
        accounts = itertools.count()

        def ledger(losses: Measure) -> Ledger:
            return Ledger(self.release(self._stream("release", next(accounts))), *read(losses()))

        sizes, rng = (len(split.sources), self.steps, self.batch_size), self._stream("reward")
        return self.reward(RewardContext(*sizes, backend, rng, panel, source_slice, ledger))
