"""Reads `FAMILY.npz`: integer arrays `inputs` and `outputs`, [n, 30, 30], padded with 10."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import PAD, SIDE, Grids, Pairs, rectangles, shapes


class DataError(ValueError):
    """A data file cannot be used. The message names the file and the place."""


def unpacked_bytes(path: Path) -> int:
    with _naming(path), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def read_pairs(path: Path) -> Pairs:
    with _naming(path), np.load(path, allow_pickle=False) as archive:
        inputs, outputs = (_grids(archive, name) for name in Pairs._fields)
        if len(inputs) != len(outputs):
            raise ValueError(f"has {len(inputs)} inputs but {len(outputs)} outputs")
    return Pairs(inputs, outputs)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError) as error:
        raise DataError(f"{path} is damaged or not an .npz file ({error})") from error
    except (OSError, ValueError) as error:
        raise DataError(f"{path}: {error}") from error


def _grids(archive: np.lib.npyio.NpzFile, name: str) -> Grids:
    keys = [key for key in archive.files if key.lower() == name]
    if len(keys) != 1:
        raise ValueError(f"needs one array named {name}, and has {archive.files}")
    array = np.asarray(archive[keys[0]])
    if array.dtype.kind not in "iuf" or array.shape[1:] != (SIDE, SIDE) or not len(array):
        found = f"{array.dtype} {list(array.shape)}"
        raise ValueError(f"{name} must be whole numbers of shape [n, {SIDE}, {SIDE}], not {found}")
    with np.errstate(invalid="ignore"):
        grids = np.ascontiguousarray(array, dtype=np.uint8)
    _refuse((grids != array) | (grids > PAD), name, f"is neither a colour 0–9 nor the pad {PAD}")
    _refuse(grids[:, :1, :1] == PAD, name, "is padding, but a grid starts at the top left")
    _refuse(rectangles(*shapes(grids)) != (grids != PAD), name, "makes the grid ragged")
    return grids


def _refuse(wrong: NDArray[np.bool_], name: str, problem: str) -> None:
    if wrong.any():
        place = ", ".join(map(str, np.unravel_index(wrong.argmax(), wrong.shape)))
        raise ValueError(f"{name}[{place}] {problem}")
