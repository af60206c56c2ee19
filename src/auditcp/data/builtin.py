from auditcp.data.families import FAMILIES
from auditcp.data.sources import GeneratedSource, Source
from auditcp.data.split import Data, Demand


class Builtin(Data):
    """The built-in families, generated afresh."""

    def names(self) -> list[str]:
        return list(FAMILIES)

    def families(self, seed: int, demand: Demand) -> list[Source]:
        return [GeneratedSource(name, seed, family) for name, family in FAMILIES.items()]
