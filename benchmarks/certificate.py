"""The certificate's slack on a real run, how often it fails, and what it costs.

python -m benchmarks.certificate slack POOLS [--steps 600] [--seed 0]
python -m benchmarks.certificate coverage [--trials 2000]
python -m benchmarks.certificate speed
"""

import argparse
import timeit
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from auditcp.audit.certificate import certify
from tests.audit.coverage import (
    ALIKE,
    LAWS,
    exact_failure_rate,
    failure_rate,
    failure_rate_by_family,
)

DELTA = 0.05
SIZES = (10, 100, 3000)


def held_back_losses(pools: str, steps: int, seed: int) -> tuple[np.ndarray, ...]:
    """Those of `data=files policy=uniform panels.held_back=12288`, sorted by family."""
    from auditcp.compute.backend import read
    from auditcp.compute.tally import Column
    from auditcp.data.files import Files
    from auditcp.rewards.simple import NoReward
    from auditcp.schedulers.fixed import Uniform
    from benchmarks.setups import SMALL

    rig = replace(
        SMALL,
        seed=seed,
        steps=steps,
        data=Files(pools, noise_sources=8),
        panels=replace(SMALL.panels, held_back=12288),
        reward=NoReward,
        scheduler=Uniform,
    ).build()
    panel = rig.split.held_back_panel()
    (before,) = read(rig.scorer.tally_once(panel))
    with closing(rig.curriculum.stream):
        for _ in range(steps):
            rig.curriculum.advance()
    (after,) = read(rig.scorer.tally_once(panel))
    return before[:, Column.LOSS], after[:, Column.LOSS], panel.sources


def slack(pools: str, steps: int, seed: int) -> None:
    before, after, families = held_back_losses(pools, steps, seed)
    named = certify(before, after, DELTA, families=families)
    print(
        f"Gain {named.gain:.4f}, by family {named.estimate:.4f}; "
        f"sd {np.std(before - after):.2f} in all and "
        f"{named.sample['spread'] * named.max_loss:.2f} within families"
    )
    shuffled = np.random.default_rng(0).permutation(len(before))
    for n, candidates in [(12288, 1), (12288, 20), (3072, 1), (1536, 1), (384, 1)]:
        rows = shuffled[:n]
        issue = partial(certify, before[rows], after[rows], DELTA, candidates=candidates)
        pooled, named = issue(), issue(families=families[rows])
        hoeffding = pooled.gain - pooled.hoeffding_lower_bound
        slacks = (found.estimate - found.lower_bound for found in (pooled, named))
        print(
            f"{n:>6} units, best of {candidates:>2}: Hoeffding {hoeffding:.4f}, pooled",
            ", by family ".join(f"{ours:.4f} ({hoeffding / ours:.2f}×)" for ours in slacks),
        )


def coverage(trials: int) -> None:
    rng = np.random.default_rng(0)
    print(f"Failure rates at δ = {DELTA}, for n = {SIZES}: pooled, then by family")
    for law in LAWS:
        forms = [failure_rate, failure_rate_by_family] if law in ALIKE else [failure_rate]
        rates = (f"{form(law, n, DELTA, trials, rng):.4f}" for form in forms for n in SIZES)
        print(f"{law.__name__:<28}", *rates)
    laws = list(product([(-1, 1), (-1, 0.1), (0, 1)], np.geomspace(0.001, 0.9, 30)))
    worst = (max(exact_failure_rate(*ends, p, n, DELTA) for ends, p in laws) for n in SIZES)
    print(f"{'exact, worst two-point law':<28}", *(f"{rate:.4f}" for rate in worst))


def speed() -> None:
    rng = np.random.default_rng(0)
    for n in (10, 12288, 1_000_000):
        before, after = rng.uniform(0, 4, (2, n))
        for form, families in {"pooled": None, "by family": rng.integers(24, size=n)}.items():
            issue = partial(certify, before, after, families=families)
            print(f"{n:>9,} units, {form}: {min(timeit.repeat(issue, number=1)) * 1e3:.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    parsers = {job: commands.add_parser(job.__name__) for job in (slack, coverage, speed)}
    for job, command in parsers.items():
        command.set_defaults(job=job)
    parsers[slack].add_argument("pools")
    parsers[slack].add_argument("--steps", type=int, default=600)
    parsers[slack].add_argument("--seed", type=int, default=0)
    parsers[coverage].add_argument("--trials", type=int, default=2000)
    options = vars(parser.parse_args())
    options.pop("job")(**options)
