"""A group's monitor tables, less those that are damaged or cut short."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from auditcp.ranges import seed_ranges
from auditcp.report.groups import Group
from auditcp.report.reading import DAMAGE
from auditcp.report.stats import Floats

Row = dict[str, Any]
Kept = TypeVar("Kept")


def read_histories(
    group: Group, keep: Callable[[list[Row]], Kept]
) -> tuple[Floats, list[Kept], list[str]]:
    """The steps, what `keep` takes from each seed's rows, and a note on the seeds left out.

    A table counts if it reaches the last step, with the fullest one's steps and sources.
    """
    alike: dict[tuple[tuple[int, ...], tuple[str, ...]], dict[int, Kept]] = defaultdict(dict)
    for seed, run in group.finished.items():
        with suppress(*DAMAGE):
            rows = list(run.folder.rows("monitor"))
            steps = tuple(int(row["step"]) for row in rows)
            if len(steps) > 1 and steps[-1] == run.spec.config["steps"]:
                alike[steps, tuple(rows[0].get("allocation", ()))][seed] = keep(rows)
    (steps, _), kept = max(alike.items(), key=lambda item: len(item[0][0]), default=(((), ()), {}))
    notes = []
    if lost := group.finished.keys() - kept:
        notes.append(
            f"No curves from seed {seed_ranges(lost)} of {group.label}: monitor.jsonl is "
            "missing or damaged. The final results still count."
        )
    return np.array(steps, dtype=np.float64), list(kept.values()), notes
