"""Families that are drawn from ARC-TGI's generators, one rule each."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from auditcp.data import cache
from auditcp.data.formats.npz import read_npz
from auditcp.data.formats.reading import MAX_PAIRS, DataError, Note, Parsed, naming
from auditcp.data.generators.checkout import Choice, choose
from auditcp.data.generators.farm import Farm, Verdict
from auditcp.data.notices import counted, tell
from auditcp.data.pools import PANEL_FAMILIES, Pooled, Pools
from auditcp.data.store import cached_pools
from auditcp.seeds import MAX_SEED
from auditcp.settings import SettingError, number, whole

GENERATORS = 24
PAIRS = 512
TIME_LIMIT = 2.0
MIN_PAIRS, MAX_FAMILY_PAIRS = 16, 1_000_000


class ArcTgi(Pooled):
    """`path` is a checkout. The pools depend on this `seed`, and not on the run's."""

    def __init__(
        self,
        path: str,
        noise_sources: int,
        noise: str = "uniform",
        generators: object = GENERATORS,
        pairs: int = PAIRS,
        seed: int = 0,
        time_limit: float = TIME_LIMIT,
        panel_families: int = PANEL_FAMILIES,
    ) -> None:
        super().__init__(noise_sources, noise, panel_families)
        try:
            choice = choose(Path(path), generators)
            self.pools = draw_pools(Path(path), choice, pairs, seed, time_limit)
        except DataError as error:
            raise SettingError("path", str(error)) from error
        require(choice, self.pools)
        for note in self.pools.notes:
            fate = "is left out, as it" if note.left_out else "is used, but"
            tell(f"{note.place} {fate} {note.what}")


def draw_pools(
    root: Path, choice: Choice, pairs: int = PAIRS, seed: int = 0, time_limit: float = TIME_LIMIT
) -> Pools:
    """Those of the chosen generators that pass, with a note on each that does not."""
    whole("pairs", pairs, MIN_PAIRS, MAX_FAMILY_PAIRS)
    whole("seed", seed, 0, MAX_SEED)
    time_limit = number("time_limit", time_limit, 0.01, 3600)
    waiting = choice.candidates
    wanted = choice.total or len(choice.named) + len(waiting)
    if wanted * pairs > MAX_PAIRS:
        raise SettingError("pairs", f"makes over {MAX_PAIRS:,} pairs from {wanted:,} generators")
    with naming(root), Farm(root.resolve(), pairs, seed, time_limit) as farm:
        verdicts = farm.run(choice.named)
        while waiting and (short := wanted - sum(not each.reason for each in verdicts)):
            verdicts += farm.run(waiting[:short])
            waiting = waiting[short:]
    verdicts.sort()
    passed = [each for each in verdicts if not each.reason]
    entry = cache.entry(".pools", [each.pool.name for each in passed])
    pools = cached_pools(entry, map(_pool, passed), [])
    return replace(pools, notes=[note for each in verdicts for note in _notes(each)])


def require(choice: Choice, pools: Pools) -> None:
    """Every generator that was named must pass, and at least one."""
    named = {generator.name for generator in choice.named}
    failures = [note for note in pools.notes if note.left_out]
    for note in failures:
        if note.place in named:
            raise SettingError("generators", f"{note.place} {note.what}")
    if not pools.pools:
        raise SettingError("generators", f"none passes; {failures[0].place} {failures[0].what}")
    if len(pools.pools) < (choice.total or 0):
        tell(f"The data has {counted(len(pools.pools), 'generator')}, not {choice.total:,}.")


def _pool(verdict: Verdict) -> Parsed:
    try:
        return read_npz(verdict.pool, verdict.name)
    except DataError as error:
        verdict.pool.unlink(missing_ok=True)
        raise DataError(f"{error}; repeat the command to draw it again") from error


def _notes(verdict: Verdict) -> Iterator[Note]:
    if verdict.reason:
        yield Note(verdict.name, f"{verdict.reason}: {verdict.detail}", 1, "generator")
    else:
        yield from (Note(verdict.name, remark, 0, "generator") for remark in verdict.remarks)
