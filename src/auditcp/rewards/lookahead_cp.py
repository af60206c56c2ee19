"""Equation 15: try updates from several sources, and keep the one that the audit pays best."""

from collections.abc import Callable

from auditcp.compute.backend import read
from auditcp.rewards.audit_cp import AuditCp
from auditcp.rewards.base import RewardContext, Trial
from auditcp.schedulers.base import Scheduler
from auditcp.settings import whole


class LookaheadCp(AuditCp):
    """Only the update that is kept is booked, so the rewards still telescope."""

    def __init__(self, context: RewardContext, candidates: int = 3) -> None:
        self.candidates = whole("candidates", candidates, 2, 4096)
        super().__init__(context)

    def guide(self, scheduler: Scheduler, trial: Trial) -> Scheduler:
        def quote(source: int) -> float:
            with trial(source):
                return self.ledger.quote(*read(self.losses()))

        return BestOf(scheduler, quote, self.candidates)


class BestOf(Scheduler):
    """`proposer` names each candidate, and is paid its trial's released reward."""

    state = ("proposer",)

    def __init__(self, proposer: Scheduler, quote: Callable[[int], float], candidates: int) -> None:
        super().__init__(proposer.sources, proposer.rng)
        self.proposer = proposer
        self.quote = quote
        self.candidates = candidates

    def choose(self) -> int:
        quotes: dict[int, float] = {}
        for _ in range(self.candidates):
            source = self.proposer.choose()
            if source not in quotes:
                quotes[source] = self.quote(source)
            self.proposer.update(source, quotes[source])
        return max(quotes, key=quotes.__getitem__)

    def update(self, source: int, reward: float) -> None:
        """The proposer has been paid for this source's trial already."""
