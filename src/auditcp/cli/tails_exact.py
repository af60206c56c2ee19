"""`auditcp tails exact`"""

import json
from dataclasses import asdict
from pathlib import Path

from auditcp.tails.exact import MIN_ALPHA, Point, Proxy
from auditcp.tails.regimes import MEANINGS, regime


def show_exact(
    proxy: Proxy, title: str, alphas: list[float], as_json: bool, summary: bool, plot: Path | None
) -> None:
    curve = proxy.curve(alphas) if plot or not summary else []
    peak = proxy.peak() if plot or summary or not as_json else None
    if plot:
        from auditcp.cli.tails_plot import save
        from auditcp.report.selection import exact_figure

        save(exact_figure(title, curve, peak), plot)
    if as_json and summary:
        found = {"noise_ratio": proxy.noise_ratio, "regime": regime(proxy)}
        print(json.dumps(found | {"peak": peak and asdict(peak)}, indent=1))
    elif as_json:
        print(json.dumps([asdict(point) for point in curve], indent=1))
    else:
        if not summary:
            _show_points(curve)
        _show_summary(proxy, peak)


def _show_points(curve: list[Point]) -> None:
    print(f"{'alpha':>10}{'threshold':>17}{'expected goal':>17}{'correlation':>15}")
    for p in curve:
        print(f"{p.alpha:10.4g}{p.threshold:17.9g}{p.expected_goal:17.9g}{p.correlation:15.6g}")
    print()


def _show_summary(proxy: Proxy, peak: Point | None) -> None:
    found, overall = regime(proxy), (1 + proxy.noise_ratio**2) ** -0.5
    print(f"Before selection the expected goal is {proxy.goal.mean:.6g}.")
    print(f"The noise ratio is {proxy.noise_ratio:.4g}, for a correlation of {overall:.6g}.")
    print(f"Regime: {found}; {MEANINGS[found]}.")
    if peak:
        print(f"The goal peaks at {peak.expected_goal:.6g}, when alpha is {peak.alpha:.4g}.")
    else:
        print(f"The goal has no peak at any alpha down to {MIN_ALPHA:g}.")
