"""Signed accounting on a panel that is cut into one slice for each source."""

from collections.abc import Sequence

import numpy as np

from auditcp.audit.ledger import Ledger, Payment
from auditcp.audit.loss import Losses
from auditcp.state import Stateful


class SlicedLedger(Stateful):
    """Pays a slice's fall in loss since its last entry, times its share of the panel's units.

    After a settlement, the raw rewards add up to `gain`, the fall in the whole panel's mean loss.
    Between settlements they lack what has changed on slices that were not scored.
    """

    state = ("ledgers",)

    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        self.ledgers = list(ledgers)
        self.sizes = np.array([len(ledger.initial) for ledger in ledgers])
        self.shares: list[float] = (self.sizes / self.sizes.sum()).tolist()

    @property
    def gain(self) -> float:
        return float(np.dot(self.shares, [ledger.gain for ledger in self.ledgers]))

    def post(self, source: int, losses: Losses, final: bool = False) -> Payment:
        payment, share = self.ledgers[source].post(losses, final), self.shares[source]
        return Payment(share * payment.raw, share * payment.released)

    def settle(self, losses: Losses, final: bool = False) -> Payment:
        """`losses` are those of every slice, one after another."""
        slices = np.split(losses, self.sizes.cumsum()[:-1])
        payments = [self.post(source, part, final) for source, part in enumerate(slices)]
        by_source = tuple(payment.released for payment in payments)
        return Payment(sum(payment.raw for payment in payments), sum(by_source), by_source)
