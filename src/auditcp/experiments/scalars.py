"""The figures that components choose to log, through a `scalars` method."""

import math
from collections import defaultdict
from statistics import fmean

from auditcp.audit.releases import Release
from auditcp.models.base import Model
from auditcp.rewards.base import Reward
from auditcp.schedulers.base import Scheduler
from auditcp.settings import SettingError
from auditcp.state import Stateful, parts

GROUPS = {"model": Model, "reward": Reward, "scheduler": Scheduler, "release": Release}


def components(root: Stateful) -> list[tuple[str, object]]:
    """Those that `root` saves, each with its config group. A reward may hold many releases."""
    found = {id(part): part for part in parts(root)}.values()
    return [(g, part) for g, kind in GROUPS.items() for part in found if isinstance(part, kind)]


class Scalars:
    def __init__(self, root: Stateful) -> None:
        self._loggers = [(g, part) for g, part in components(root) if hasattr(part, "scalars")]

    def read(self) -> dict[str, float | None]:
        """By `GROUP/NAME`, averaged over a group's components. A diagnostic that is not finite is
        no reason to end a run, so it reads as None.
        """
        values = defaultdict(list)
        for group, part in self._loggers:
            logged = part.scalars()
            try:
                for name, value in logged.items():
                    values[f"{group}/{name}"].append(float(value))
            except (AttributeError, TypeError, ValueError, RuntimeError) as error:
                setting = f"{type(part).__name__}.scalars"
                raise SettingError(setting, f"must return numbers by name: {error}") from error
        return {
            name: fmean(each) if all(map(math.isfinite, each)) else None
            for name, each in values.items()
        }
