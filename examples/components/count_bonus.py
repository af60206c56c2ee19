import numpy as np

from auditcp.audit.ledger import Payment
from auditcp.rewards.audit_cp import AuditCp
from auditcp.rewards.base import RewardContext


class CountBonus(AuditCp):
    """Books the audit's progress, and tells the scheduler a little more for rare sources."""

    state = ("visits",)

    def __init__(self, context: RewardContext, bonus: float) -> None:
        super().__init__(context)
        self.bonus = bonus
        self.visits = np.zeros(context.sources)

    def pay(self, source: int, measured: np.ndarray, final: bool) -> Payment:
        paid = super().pay(source, measured, final)
        self.visits[source] += 1
        return Payment(paid.raw, paid.released + self.bonus / float(self.visits[source]))

    def scalars(self) -> dict[str, float]:
        return {"unvisited": float((self.visits == 0).sum())}
