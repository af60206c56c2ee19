from collections.abc import Mapping

import numpy as np

from auditcp.data.custom import CustomFamily
from auditcp.data.families import FAMILIES
from auditcp.data.sources import Family, GeneratedSource, Source
from auditcp.data.split import Data, Demand
from auditcp.settings import SettingError, one_of

TRIAL_PAIRS = 16


class Builtin(Data):
    """The built-in families, or `only` some of them, and then the user's `extra` ones."""

    def __init__(
        self,
        noise_sources: int,
        noise: str = "uniform",
        only: list[str] | None = None,
        extra: Mapping[str, CustomFamily] | None = None,
    ) -> None:
        super().__init__(noise_sources, noise)
        if not isinstance(only, list | None):
            raise SettingError("only", f"must be a list of built-in families, not {only!r}")
        if not isinstance(extra, Mapping | None):
            raise SettingError("extra", "must give each family a name, as NAME: {_target_: CLASS}")
        kept = FAMILIES if only is None else [one_of("only", name, FAMILIES) for name in only]
        self.generators: dict[str, Family] = {n: f for n, f in FAMILIES.items() if n in kept}
        # A run's identity ignores the order of keys, so the sources' order must too.
        for name in sorted(extra or {}, key=str):
            self.generators[name] = _vetted(name, (extra or {})[name])
        if not self.generators:
            raise SettingError("only", "leaves no family to learn")

    def names(self) -> list[str]:
        return list(self.generators)

    def families(self, seed: int, demand: Demand) -> list[Source]:
        return [GeneratedSource(name, seed, family) for name, family in self.generators.items()]


def _vetted(name: object, family: object) -> CustomFamily:
    if not isinstance(name, str) or "/" in name or name in FAMILIES:
        raise SettingError("extra", f"{name!r} must be text with no slash, and no built-in's name")
    if not isinstance(family, CustomFamily):
        raise SettingError("extra", f"{name} must build an auditcp.data.custom.CustomFamily")
    first, second = (family(np.random.default_rng(0), TRIAL_PAIRS) for _ in range(2))
    if not np.array_equal(first, second):
        raise SettingError("extra", f"{name} gives other pairs for the same rng; use no other")
    return family
