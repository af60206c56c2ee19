"""The paper's protocol (section 6): choose a source, train on it, audit, pay."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from auditcp.audit.ledger import Payment
from auditcp.compute.backend import read
from auditcp.compute.descent import Descent
from auditcp.compute.randomness import TorchStream
from auditcp.compute.stream import Stream
from auditcp.compute.tally import Tallies
from auditcp.rewards.base import Reward
from auditcp.schedulers.base import Scheduler
from auditcp.state import Stateful
from auditcp.training.monitor import Monitor
from auditcp.training.recipe import Recipe


class Outcome(NamedTuple):
    source: int
    train_loss: float
    payment: Payment
    monitored: Tallies
    """Empty between the points of the learning curve."""


@dataclass
class Curriculum(Stateful):
    scheduler: Scheduler
    stream: Stream
    learner: Descent
    reward: Reward
    monitor: Monitor
    dropout: TorchStream
    recipe: Recipe
    steps: int
    step: int = 0
    reward_total: float = 0.0
    released_total: float = 0.0

    state = (
        *("scheduler", "stream", "learner", "reward", "dropout"),
        *("step", "reward_total", "released_total"),
    )

    def __post_init__(self) -> None:
        self.scheduler = self.reward.guide(self.scheduler, self.trial)

    def advance(self) -> Outcome:
        self.step += 1
        source = self.scheduler.choose()
        batch = self.stream.next(source)

        self.reward.before(batch)
        loss = self.learner.step(batch.chunks, self.rate)
        train_loss, measured, monitored = read(
            loss, self.reward.measure(batch, loss), self.monitor.measure(self.step)
        )

        payment = self.reward.pay(source, measured, final=self.step == self.steps)
        for paid, released in payment.owed(source):
            self.scheduler.update(paid, released)
        self.reward_total += payment.raw
        self.released_total += payment.released
        return Outcome(source, float(train_loss), payment, monitored)

    @contextmanager
    def trial(self, source: int) -> Iterator[None]:
        """Inside, the model is as this step would leave it if it trained on `source`."""
        randomness = self.dropout.state_dict()
        with self.learner.rolled_back():
            self.learner.step(self.stream.peek(source).chunks, self.rate)
            yield
        self.dropout.load_state_dict(randomness)

    @property
    def rate(self) -> float:
        return self.recipe.rate(self.step, self.steps)

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        super().load_state_dict(saved)
        self.reward.resume()
