"""Families that are read from the user's files."""

from functools import lru_cache
from pathlib import Path

from auditcp.data.npz import DataError, read_pairs, unpacked_bytes
from auditcp.data.pools import Pools
from auditcp.data.sources import Source
from auditcp.data.split import Data, Demand
from auditcp.settings import SettingError

MAX_UNPACKED_BYTES = 16 * 2**30
MAX_FAMILIES = 4096


class Files(Data):
    """`path` is a folder of `FAMILY.npz` pools, or one such file."""

    def __init__(self, path: str, noise_sources: int, noise: str = "uniform") -> None:
        super().__init__(noise_sources, noise)
        try:
            self.pools = _load(tuple((file, _version(file)) for file in _pool_files(Path(path))))
        except (DataError, OSError) as error:
            raise SettingError("path", str(error)) from error

    def names(self) -> list[str]:
        return [pool.name for pool in self.pools.pools]

    def families(self, seed: int, demand: Demand) -> list[Source]:
        return self.pools.split(seed, demand)

    def fingerprint(self) -> str:
        return self.pools.fingerprint


def _pool_files(path: Path) -> list[Path]:
    if not path.exists():
        raise DataError(f"{path} does not exist")
    found = path.iterdir() if path.is_dir() else [path]
    files = [f for f in found if f.suffix.lower() == ".npz" and not f.name.startswith(".")]
    if not files:
        raise DataError(f"{path} holds no .npz pool")
    if len(files) > MAX_FAMILIES:
        raise DataError(f"{path} holds {len(files):,} pools; the limit is {MAX_FAMILIES:,}")
    if len({file.stem for file in files}) < len(files):
        raise DataError(f"{path} holds two pools whose names differ only in the suffix's case")
    return sorted(files, key=lambda file: (file.stem.lower(), file.stem))


def _version(file: Path) -> tuple[int, int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=2)
def _load(versions: tuple[tuple[Path, tuple[int, int, int]], ...]) -> Pools:
    """Read once for all the runs of a process, and again if a file changes."""
    files = [file for file, _ in versions]
    size = sum(map(unpacked_bytes, files))
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**30
        raise DataError(f"the pools unpack to {size / 2**30:.1f} GiB; the limit is {limit} GiB")
    return Pools({file.stem: read_pairs(file) for file in files})
