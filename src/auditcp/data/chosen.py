from collections.abc import Sequence

import numpy as np

from auditcp.data.sources import Source
from auditcp.data.split import Data, Demand, Supply
from auditcp.settings import SettingError, one_of


class Chosen(Data):
    """Some of another's families, by name."""

    def __init__(self, data: Data, names: Sequence[str]) -> None:
        super().__init__(data.noise_sources, data.noise)
        self.data = data
        self.places = [data.names().index(name) for name in names]

    def names(self) -> list[str]:
        return [self.data.names()[place] for place in self.places]

    def supply(self) -> Supply | None:
        every = self.data.supply()
        return every and every._replace(units=[every.units[place] for place in self.places])

    def families(self, seed: int, demand: Demand) -> list[Source]:
        spread = np.equal.outer(self.places, range(len(self.data.names())))
        every = self.data.families(seed, {role: asked @ spread for role, asked in demand.items()})
        return [every[place] for place in self.places]

    def fingerprint(self) -> str | None:
        return self.data.fingerprint()


def family_names(setting: str, value: object, data: Data) -> list[str]:
    """A setting that lists some of `data`'s families, each once."""
    if not isinstance(value, list) or not value:
        raise SettingError(setting, f"must be a list of families, not {value!r}")
    names = [one_of(setting, str(name), data.names()) for name in value]
    if len(set(names)) < len(names):
        raise SettingError(setting, "names a family twice")
    return names
