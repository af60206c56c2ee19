"""The tails paper's six settings: exact curves, beside what its theorems say of them."""

from dataclasses import asdict, dataclass
from typing import Any

from auditcp.experiments.base import Workspace
from auditcp.experiments.untrained import Untrained
from auditcp.settings import number
from auditcp.tails.exact import Point, Proxy, spaced_alphas
from auditcp.tails.paper import SETTINGS, Setting
from auditcp.tails.regimes import regime


@dataclass(kw_only=True)
class GoodhartTails(Untrained):
    """It takes no seed, so a sweep over seeds runs it once."""

    points: int
    down_to: float
    noise_ratio: float | None = None

    def __post_init__(self) -> None:
        self.alphas = spaced_alphas(self.points, self.down_to)
        if self.noise_ratio is not None:
            number("noise_ratio", self.noise_ratio, 1e-4, 1)

    def findings(self, workspace: Workspace) -> dict[str, Any]:
        return {"settings": {name: self._solved(setting) for name, setting in SETTINGS.items()}}

    def _solved(self, setting: Setting) -> dict[str, Any]:
        epsilon = self.noise_ratio or setting.noise_ratio
        proxy = Proxy(setting.goal, setting.discrepancy, epsilon)

        def beside(point: Point, limits: dict[str, float]) -> dict[str, Any]:
            return asdict(point) | {"limits": limits}

        curve = [
            beside(point, setting.limits(point, epsilon)) for point in proxy.curve(self.alphas)
        ]
        theorems = {setting.theorem: curve[-1]} if curve[-1]["limits"] else {}
        if setting.turn:
            alpha, correlation = setting.turn(epsilon)
            theorems["Theorem 4"] = beside(proxy.at(alpha), {"correlation": correlation})
        peak = proxy.peak()
        return {
            "noise_ratio": epsilon,
            "regime": regime(proxy),
            "unselected_goal": proxy.goal.mean,
            "peak": peak and asdict(peak),
            "curve": curve,
            "theorems": [{"name": name, **point} for name, point in theorems.items()],
        }
