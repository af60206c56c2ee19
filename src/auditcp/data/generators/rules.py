"""Pairs that all follow one rule, from a generator that draws a new rule for every task.

One task is the anchor, and the rule is `transform_input` with the anchor's variables. Another task
is kept only if the rule gives all its outputs, so every pair is as the generator made it. Tasks
come by the anchor's variables by replaying its first lines: as few as will do, as the rest vary.
"""

import copy
import inspect
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from auditcp.data.canvas import SIDE
from auditcp.data.formats.grids import Oversized, Tray, canvas
from auditcp.data.generators.replay import TO_FIRST_INPUT, diverging
from auditcp.seeds import random_stream

PAIRS_PER_TASK = 4
"""A task is one unit however many pairs it has, so more tasks are worth more than more pairs."""
ANCHORS = 8
TRIAL_TASKS = 6
REPLAYED_TASKS = 4
PATIENCE = 48
"""Tasks in a row that add nothing, before an anchor is given up."""

UNSEEDED = "cannot be seeded"
FAILS = "fails"
UNSTABLE = "has no stable rule"
REPEATS = "has too few distinct inputs"
OVERSIZED = f"larger than {SIDE}×{SIDE}"


class Unfit(Exception):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


class Task(NamedTuple):
    number: int
    generator: Any
    variables: Any
    inputs: list[Any]
    pairs: list[tuple[bytes, bytes]]
    oversized: int


class Replay(NamedTuple):
    anchor: Task
    lines: int


class Harvest(NamedTuple):
    tray: Tray
    remarks: list[str]


class Drawer:
    """`build` makes a generator. `tick` is called before each piece of its work."""

    def __init__(
        self, build: Callable[[], Any], name: str, seed: int, tick: Callable[[], None]
    ) -> None:
        self._build, self._name, self._seed, self._tick = build, name, seed, tick
        self._errors: Counter[str] = Counter()

    def harvest(self, pairs: int) -> Harvest:
        """Of the anchors that give too few pairs, the best explains the failure."""
        self._check_seeding()
        failures = []
        for anchor in filter(None, map(self._draw, range(ANCHORS))):
            for lines in sorted({self._fewest_lines(anchor), TO_FIRST_INPUT}):
                tray, skipped = self._fill(Replay(anchor, lines), pairs)
                if len(tray) == pairs:
                    return Harvest(tray, self._remarks(skipped))
                reason = max((REPEATS, UNSTABLE, FAILS), key=skipped.__getitem__)
                failures.append((len(tray), reason))
                if reason == REPEATS:
                    if not lines and not skipped[UNSTABLE]:  # No anchor gives more than all.
                        raise self._unfit(*max(failures), pairs)
                    break  # A longer replay would only repeat more.
        raise self._unfit(*max(failures, default=(0, FAILS)), pairs)

    def _unfit(self, most: int, reason: str, pairs: int) -> Unfit:
        if reason == FAILS:
            return Unfit(FAILS, self._errors.most_common(1)[0][0])
        return Unfit(reason, f"it gave {most:,} of {pairs:,} pairs")

    def _check_seeding(self) -> None:
        for number in range(REPLAYED_TASKS):
            first, again = self._draw(number), self._draw(number)
            if (first and first.pairs) != (again and again.pairs):
                raise Unfit(UNSEEDED, "one seed gave two different tasks")

    def _fewest_lines(self, anchor: Task) -> int:
        def keeps_the_rule(lines: int) -> bool:
            """In all trials but one, at most."""
            trials = (self._draw(ANCHORS + n, Replay(anchor, lines)) for n in range(TRIAL_TASKS))
            misses = (task for task in trials if task and not self._agrees(anchor, task))
            return not (next(misses, None) and next(misses, None))

        if keeps_the_rule(0):
            return 0
        return bisect_left(range(TO_FIRST_INPUT), True, lo=1, key=keeps_the_rule)

    def _fill(self, replay: Replay, pairs: int) -> tuple[Tray, Counter[str]]:
        tray, seen, idle = Tray(), set[bytes](), 0
        skipped: Counter[str] = Counter()
        for number in count(ANCHORS + TRIAL_TASKS):
            if len(tray) == pairs or idle == PATIENCE or number > 4 * (pairs + PATIENCE):
                break
            task = self._draw(number, replay)
            if task is None or not self._agrees(replay.anchor, task):
                skipped[UNSTABLE if task else FAILS] += 1
                idle += 1
                continue
            # A repeated input would join its two tasks into one unit.
            new = [pair for pair in dict(task.pairs).items() if pair[0] not in seen]
            new = new[: min(PAIRS_PER_TASK, pairs - len(tray))]
            seen.update(before for before, _ in new)
            tray.add_task(new)
            idle = 0 if new else idle + 1
            skipped[REPEATS] += not new
            skipped[OVERSIZED] += task.oversized
        return tray, skipped

    def _remarks(self, skipped: Counter[str]) -> list[str]:
        remarks = []
        if failed := skipped[FAILS]:
            remarks.append(f"fails on {failed:,} of its draws: {self._errors.most_common(1)[0][0]}")
        if oversized := skipped[OVERSIZED]:
            remarks.append(f"loses {oversized:,} of its pairs for being {OVERSIZED}")
        return remarks

    def _draw(self, number: int, replay: Replay | None = None) -> Task | None:
        self._tick()
        self._reseed(replay.anchor.number if replay and replay.lines else number)
        try:
            generator = self._build()
            if replay and replay.lines:
                diverge = partial(self._reseed, number)
                variables, data = diverging(generator.create_grids, replay.lines, diverge)
            else:
                variables, data = generator.create_grids()
            return Task(number, generator, variables, *_usable([*data["train"], *data["test"]]))
        except Exception as error:
            self._errors[f"{type(error).__name__}: {error}"[:160]] += 1
            return None

    def _agrees(self, anchor: Task, task: Task) -> bool:
        self._tick()
        try:
            return all(
                _by_the_rule(anchor, grid) == after
                for grid, (_, after) in zip(task.inputs, task.pairs, strict=True)
            )
        except Exception:
            return False

    def _reseed(self, number: int) -> None:
        _seed_globals(int(random_stream(self._seed, "task", self._name, number).integers(2**32)))


def _seed_globals(seed: int) -> None:
    random.seed(f"not NumPy's {seed}")  # The two libraries have the same algorithm.
    np.random.seed(seed)  # noqa: NPY002


def _by_the_rule(anchor: Task, grid: Any) -> bytes:
    _seed_globals(0)  # A transform that tosses a coin is a rule only if it always falls one way.
    transform = anchor.generator.transform_input
    takes_variables = len(inspect.signature(transform).parameters) > 1
    variables = [copy.deepcopy(anchor.variables)] if takes_variables else []
    return _laid(transform(np.array(grid), *variables))


def _laid(grid: Any, place: str = "a grid") -> bytes:
    return canvas(np.asarray(grid).tolist(), place)


def _usable(pairs: list[Any]) -> tuple[list[Any], list[tuple[bytes, bytes]], int]:
    inputs, laid = [], []
    for pair in pairs:
        try:
            laid.append((_laid(pair["input"], "input"), _laid(pair["output"], "output")))
            inputs.append(pair["input"])
        except Oversized:
            continue
    if not laid:
        raise ValueError(f"no pair fits {SIDE}×{SIDE}")
    return inputs, laid, len(pairs) - len(laid)
