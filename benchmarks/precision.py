"""How closely tuned rewards follow eager float32 ones, over one trajectory of weights.

    python -m benchmarks.precision [--model compact] [--precision bfloat16] [--device cuda]

A CPU without bfloat16 instructions emulates them: slowly, but with the same rounding.
"""

import argparse
from dataclasses import replace

import numpy as np

from auditcp.compute.backend import Backend, pick_device, read
from auditcp.compute.scorer import Scorer
from auditcp.rewards.simple import NoReward
from auditcp.schedulers.fixed import Uniform
from benchmarks.setups import PAPER, SMALL

SKIPPED_STEPS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=["paper_cnn", "compact"], default="paper_cnn")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--precision", nargs="+", default=["auto"])
    parser.add_argument("--steps", type=int, default=40)
    options = parser.parse_args()
    setup = PAPER if options.model == "paper_cnn" else SMALL
    if pick_device(options.device).type == "cpu" and setup is PAPER:
        setup = replace(setup, batch_size=8, panels=replace(setup.panels, reward=1))
    rig = replace(
        setup,
        reward=NoReward,
        scheduler=Uniform,
        curve_points=1,
        device=options.device,
        precision="float32",
        compile=False,
    ).build()
    panel = rig.split.reward_panel()
    scorers = {"eager": rig.scorer}
    for precision in options.precision:
        backend = Backend.choose(options.device, precision, "auto", setup.model is not SMALL.model)
        scorers[backend.precision] = Scorer(rig.model, backend)
    measures = {name: scorer.seal_losses(panel) for name, scorer in scorers.items()}

    for _ in range(SKIPPED_STEPS - 1):
        rig.curriculum.advance()
    levels: dict[str, list[float]] = {name: [] for name in measures}
    for _ in range(options.steps + 1):
        rig.curriculum.advance()
        for name, measure in measures.items():
            levels[name].append(read(measure())[0].mean())
    exact = np.diff(levels.pop("eager"))
    print(f"batch {setup.batch_size}, panel {panel.size}, reward sd {exact.std():.2g}")
    for name, series in levels.items():
        tuned = np.diff(series)
        correlation, error = np.corrcoef(exact, tuned)[0, 1], (tuned - exact).std()
        print(f"{name}: correlation {correlation:.6f}, error sd {error:.2g}")


if __name__ == "__main__":
    main()
