"""What every reader yields, and what it is refused for."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import Pairs

MAX_FAMILIES = 4096
MAX_PAIRS = 5_000_000


class DataError(ValueError):
    """Data cannot be used. The message names the file and the place."""


class Stray(Exception):
    """A file holds something other than grids."""


class Parsed(NamedTuple):
    """One family."""

    name: str
    pairs: Pairs
    tasks: NDArray[np.integer] | None = None
    """Pairs with the same number come from one task. None if each stands alone."""


class Note(NamedTuple):
    place: str
    what: str
    left_out: int
    """How many things of this `kind`; 0 for a remark on something that is kept."""
    kind: str


@dataclass
class Findings:
    """What turns up while one path is read."""

    notes: list[Note] = field(default_factory=list)
    pairs: int = 0

    def admit(self, pairs: int) -> None:
        self.pairs += pairs
        if self.pairs > MAX_PAIRS:
            raise ValueError(f"takes the data over the limit of {MAX_PAIRS:,} pairs")


@contextmanager
def naming(place: Path | str) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except OSError as error:
        raise DataError(f"{place}: {error.strerror or error}") from error
    except ValueError as error:
        raise DataError(f"{place}: {error}") from error


def folded(name: str) -> str:
    """The same for every spelling that a file system may give one name."""
    return unicodedata.normalize("NFC", name).lower()


def short_names(paths: Iterable[PurePath]) -> dict[PurePath, str]:
    """Each relative path's last part or, where two share that, all its parts joined by dots."""
    paths = list(paths)
    uses = Counter(folded(path.name) for path in paths)
    return {p: p.name if uses[folded(p.name)] == 1 else ".".join(p.parts) for p in paths}
