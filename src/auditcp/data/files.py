"""Families that are read from the user's files."""

from contextlib import suppress
from pathlib import Path

from auditcp.data import cache
from auditcp.data.fitting import FEWEST_UNITS
from auditcp.data.formats.folders import Search, listing
from auditcp.data.formats.reading import MAX_PAIRS, DataError, Findings
from auditcp.data.generators.checkout import is_checkout
from auditcp.data.notices import left_out, some, tell
from auditcp.data.pools import PANEL_FAMILIES, Pooled, Pools
from auditcp.data.store import cached_pools
from auditcp.settings import SettingError, whole


class Files(Pooled):
    """`path` is a file or folder in any of the formats of docs/data.md."""

    def __init__(
        self,
        path: str,
        noise_sources: int,
        noise: str = "uniform",
        min_units: int = FEWEST_UNITS,
        panel_families: int = PANEL_FAMILIES,
    ) -> None:
        super().__init__(noise_sources, noise, panel_families)
        whole("min_units", min_units, 0, MAX_PAIRS)
        try:
            every = read_files(Path(path))
        except DataError as error:
            raise SettingError("path", str(error)) from error
        small = every.smaller_than(min_units)
        if len(small) == len(every.pools):
            problem = f"no family in {path} has {min_units:,} independent units (data.min_units)"
            raise SettingError("path", f"{problem}; pairs that share an input or a task are one")
        self.pools = every.without(small)
        if missing := left_out(every.notes):
            tell(f"Left out of the data: {missing}. `auditcp data check` gives the reasons.")
        if small:
            tell(f"Left out, with under {min_units:,} independent units: {some(small)}.")


def read_files(path: Path) -> Pools:
    """From the cache, unless a file has been added, removed or changed."""
    path = path.resolve() if path.is_dir() else path.absolute()
    if is_checkout(path):
        raise DataError(f"{path} holds ARC-TGI's generators, which data=arc_tgi runs")
    search = Search(path, Findings())
    pools = cached_pools(
        cache.entry(".pools", str(path)),
        search.families(),
        search.findings.notes,
        search.listings,
        _unchanged,
    )
    if not pools.pools:
        reasons = "".join(f"; {note.place}: {note.what}" for note in pools.notes[:3])
        raise DataError(f"{path} holds no pair that can be used{reasons}")
    return pools


def _unchanged(listings: dict[str, object]) -> bool:
    with suppress(DataError):
        return all(listing(Path(place)) == entries for place, entries in listings.items())
    return False
