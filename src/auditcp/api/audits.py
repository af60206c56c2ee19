"""The protocol of training/loop.py, as an iterator whose user does the training."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from torch import Tensor, nn

from auditcp.api.sealed import InUserUnits, SealedPanel, ledger_unit
from auditcp.audit.certificate import Certificate, certify
from auditcp.audit.ledger import Ledger, Payment
from auditcp.audit.loss import Losses
from auditcp.audit.releases import Naive, Release
from auditcp.audit.slices import SlicedLedger
from auditcp.schedulers.base import Scheduler
from auditcp.schedulers.exp3 import Exp3
from auditcp.schedulers.progress import Progress
from auditcp.seeds import MAX_SEED, random_stream
from auditcp.settings import SettingError, number, whole
from auditcp.state import Stateful

Source = TypeVar("Source", bound=Hashable)
Panel = TypeVar("Panel")
MakeScheduler = Callable[[int, np.random.Generator], Scheduler]

REPEAT_TOLERANCE = 1e-3
"""Of `max_loss`. A GPU need not add in the same order twice."""


@dataclass(eq=False, repr=False)
class Audit(Stateful, ABC, Generic[Source, Panel]):
    """Yields the source to train on, `steps` times, and pays for each step when it is over."""

    model: nn.Module
    losses: Callable[[Panel], Tensor | ArrayLike]
    """The model's loss on each independent unit of a panel."""
    _: KW_ONLY
    held_back: Panel
    """Scored now and by `certify`, and used for nothing else."""
    max_loss: float
    """Larger losses count as this."""
    steps: int
    scheduler: MakeScheduler
    release: Callable[[np.random.Generator], Release] = Naive
    delta: float = 0.05
    seed: int = 0
    _ledger: Ledger | SlicedLedger = field(init=False)

    state = ("chooser", "step", "reward_total", "_ledger", "_draws", "_unpaid", "_first", "_last")

    def _open(self, sources: Sequence[Source], panels: Sequence[Panel]) -> None:
        number("max_loss", self.max_loss, 1e-100, 1e100)
        number("delta", self.delta, 0, 1, exclusive=True)
        whole("steps", self.steps, 1, 10**12)
        whole("seed", self.seed, 0, MAX_SEED)
        for name, example in ("scheduler", "Exp3"), ("release", "Naive"):
            if not callable(given := getattr(self, name)):
                kind = type(given).__name__
                raise SettingError(name, f"must be a class such as {example}, not a {kind} object")
        if not sources or len(set(sources)) < len(sources):
            raise SettingError("sources", "there must be at least one, and each only once")
        if any(panel is self.held_back for panel in panels):
            raise SettingError("held_back", "pays the scheduler too, so it would certify nothing")
        self._sources = list(sources)
        self._unit = ledger_unit(self.max_loss)
        self.chooser = self.scheduler(len(sources), random_stream(self.seed, "scheduler"))
        self.step = 0
        self.reward_total = 0.0
        self._draws = [0] * len(sources)
        self._unpaid: int | None = None
        self._held_back = self._seal("held_back", self.held_back)
        self._first = self._held_back()
        self._last: Losses | None = None
        if np.abs(self._held_back() - self._first).max() > REPEAT_TOLERANCE * self.max_loss:
            raise SettingError("losses", "differs between two calls; fix its order and randomness")

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Source:
        if self._last is not None:
            raise RuntimeError("the held-back panel has been seen, so this audit steers no more")
        self._pay_for_the_step(final=self.step >= self.steps)
        if self.step >= self.steps:
            raise StopIteration
        self._unpaid = source = self.chooser.choose()
        self.step += 1
        self._draws[source] += 1
        return self._sources[source]

    def certify(self) -> Certificate:
        """Ends the audit, after any number of steps. A second look could steer, so it raises."""
        if self._last is not None:
            raise RuntimeError("an audit certifies once; see its `certificate`")
        self._pay_for_the_step(final=True)
        self._last = self._held_back()
        return self.certificate

    @property
    def certificate(self) -> Certificate:
        if self._last is None:
            raise RuntimeError("there is no certificate before `certify`")
        return certify(self._first, self._last, self.delta, self.max_loss)

    @property
    def allocation(self) -> dict[Source, int]:
        """The steps so far, by source."""
        return dict(zip(self._sources, self._draws, strict=True))

    @property
    def panel_gain(self) -> float:
        """The fall in the reward panel's mean loss, as last scored."""
        return self._ledger.gain * self._unit

    @abstractmethod
    def _post(self, source: int, final: bool) -> Payment: ...

    def _pay_for_the_step(self, final: bool) -> None:
        if self._unpaid is None:
            return
        payment = self._post(self._unpaid, final)
        for source, released in payment.owed(self._unpaid):
            self.chooser.update(source, released * self._unit)
        self.reward_total += payment.raw * self._unit
        self._unpaid = None

    def _seal(self, name: str, panel: Panel) -> SealedPanel:
        return SealedPanel(name, self.model, partial(self.losses, panel), self.max_loss)

    def _new_ledger(self, account: int, panel: SealedPanel) -> Ledger:
        release = self.release(random_stream(self.seed, "release", account))
        return Ledger(InUserUnits(release, self._unit), panel() / self._unit)


@dataclass(eq=False, repr=False, kw_only=True)
class PanelAudit(Audit[Source, Panel]):
    """`audit_cp`: a step is paid the fall in loss on the whole `panel`."""

    sources: Sequence[Source]
    panel: Panel
    scheduler: MakeScheduler = Exp3
    _ledger: Ledger = field(init=False)

    def __post_init__(self) -> None:
        self._open(self.sources, [self.panel])
        self._panel = self._seal("the reward panel", self.panel)
        self._ledger = self._new_ledger(0, self._panel)

    def _post(self, source: int, final: bool) -> Payment:
        return self._ledger.post(self._panel() / self._unit, final)


@dataclass(eq=False, repr=False, kw_only=True)
class SourceAudit(Audit[Source, Panel]):
    """`source_cp`: a step is paid the fall in loss on its own source's slice.

    Every `settle_rounds * len(slices)` steps, and at the last, all slices are scored and paid.
    """

    slices: Mapping[Source, Panel]
    settle_rounds: int = 8
    scheduler: MakeScheduler = Progress
    _ledger: SlicedLedger = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.slices, Mapping):
            raise SettingError("slices", "must be a dict from each source's name to its panel")
        self._interval = whole("settle_rounds", self.settle_rounds, 1, 10**9) * len(self.slices)
        self._open(list(self.slices), list(self.slices.values()))
        self._slices = [
            self._seal(f"slice {i}", panel) for i, panel in enumerate(self.slices.values())
        ]
        self._ledger = SlicedLedger([self._new_ledger(*each) for each in enumerate(self._slices)])

    def _post(self, source: int, final: bool) -> Payment:
        if final or self.step % self._interval == 0:
            every = np.concatenate([panel() for panel in self._slices])
            return self._ledger.settle(every / self._unit, final)
        return self._ledger.post(source, self._slices[source]() / self._unit)
