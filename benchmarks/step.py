"""Times the tuned step beside the published one, at `scale=paper policy=audit_cp`.

    python -m benchmarks.step [--model compact] [--reward rnd] [--device cuda] [--steps N]

With another model or reward, the comparison is our own eager float32 step. `compact` is at
`scale=small`.
"""

import argparse
import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import torch
from torch.utils.flop_counter import FlopCounterMode

from auditcp.compute.backend import Backend, pick_device, pick_precision
from auditcp.models.paper import PaperConvGru
from auditcp.rewards.audit_cp import AuditCp
from auditcp.rewards.curiosity import Icm, Rnd
from auditcp.rewards.source_cp import SourceCp
from benchmarks.plain import PlainCnn, PlainLoop
from benchmarks.setups import PAPER, SMALL

SETUPS = {"paper_cnn": PAPER, "paper_convgru": replace(PAPER, model=PaperConvGru), "compact": SMALL}
REWARDS = {"audit_cp": AuditCp, "source_cp": SourceCp, "rnd": Rnd, "icm": Icm}
PUBLISHED = ("paper_cnn", "audit_cp")


def median_seconds(step: Callable[[], object], warm_up: int, steps: int) -> float:
    """`step` must wait for its device."""
    times = []
    for _ in range(warm_up + steps):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_up:])


def measure(loop: str, model: str, reward: str, device: str, steps: int) -> dict[str, float]:
    setup = replace(SETUPS[model], reward=REWARDS[reward], device=device)
    place = pick_device(device)
    start = time.perf_counter()
    if loop == "plain" and (model, reward) == PUBLISHED:
        split = setup.data.split(setup.seed, setup.panels)
        plain = PlainLoop(PlainCnn(len(split.sources)), split.reward_panel(), place)
        step = partial(plain.step, split.batch(0, 0, setup.batch_size))
    else:
        eager = {"compile": False, "precision": "float32"} if loop == "plain" else {}
        step = replace(setup, **eager).build().curriculum.advance
    # A CUDA graph is recorded at a function's fourth call.
    median_seconds(step, 0, 5 if place.type == "cuda" else 1)
    figures = {"start_s": time.perf_counter() - start, "step_s": median_seconds(step, 0, steps)}
    figures["host_gb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    if place.type == "cuda":
        figures["gpu_gb"] = torch.cuda.max_memory_reserved() / 1e9
    return figures


def step_flops() -> int:
    """Of one training pass and one audit pass, counted as direct convolutions."""
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        model = PlainCnn(32)
        for grids, trains in ((PAPER.batch_size, True), (24 * PAPER.panels.reward, False)):
            logits = model(torch.zeros(grids, 30, 30).long(), torch.zeros(grids).long())
            if trains:
                logits.sum().backward()
    return counter.get_total_flops()


def matmul_rate(device: torch.device, precision: str) -> float:
    """The best FLOP/s over a few sizes of square matrix."""

    def rate(size: int) -> float:
        matrix = torch.randn(size, size, device=device).to(getattr(torch, precision))
        return 2 * size**3 / median_seconds(lambda: (matrix @ matrix)[0, 0].item(), 2, 7)

    return max(map(rate, (4096, 8192) if device.type == "cuda" else (512, 1024, 2048)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=SETUPS, default="paper_cnn")
    parser.add_argument("--reward", choices=REWARDS, default="audit_cp")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    device, case = pick_device(options.device), (options.model, options.reward)
    slow = device.type == "cpu" and options.model != "compact"
    steps = options.steps or (3 if slow else 100)
    precision = pick_precision(SETUPS[options.model].precision, device)
    print({k: v for k, v in Backend(device, precision).describe().items() if v})

    figures = {}
    for loop in ("plain", "tuned"):  # A process each, so that each has its own peak memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            figures[loop] = pool.submit(measure, loop, *case, device.type, steps).result()
        print(loop, *(f"{name}={value:.4g}" for name, value in figures[loop].items()), flush=True)
    print(f"speed-up {figures['plain']['step_s'] / figures['tuned']['step_s']:.2f}x")
    if case == PUBLISHED:
        flops, peak = step_flops(), matmul_rate(device, precision)
        share = flops / figures["tuned"]["step_s"] / peak
        print(f"{flops / 1e12:.2f} TFLOP a step: {share:.0%} of {peak / 1e9:.0f} GFLOP/s (matmul)")


if __name__ == "__main__":
    main()
