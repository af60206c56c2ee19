"""`FAMILY.npz`: integer arrays `inputs` and `outputs`, [n, 30, 30], padded with 10."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from auditcp.data.canvas import PAD, SIDE, Grids, Pairs, rectangles, shapes
from auditcp.data.formats.reading import DataError, Parsed, Stray, naming

FORMAT = 1
FORMAT_KEY = "auditcp_format"


def unpacked_bytes(path: Path) -> int:
    with _unzipping(path), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def read_npz(path: Path, name: str) -> Parsed:
    with _unzipping(path), path.open("rb") as file, NpzFile(file, allow_pickle=False) as archive:
        if not any(key.lower() in Pairs._fields for key in archive.files):
            raise Stray("has no arrays named inputs and outputs")
        if path.stem == "examples" and "predictions" in archive.files:
            raise Stray("holds a run's predictions")
        if FORMAT_KEY in archive and (found := _array(archive, FORMAT_KEY).tolist()) != FORMAT:
            raise ValueError(f"has format {found!r:.40}, and this auditcp reads format {FORMAT}")
        inputs, outputs = (_grids(archive, side) for side in Pairs._fields)
        if len(inputs) != len(outputs):
            raise ValueError(f"has {len(inputs)} inputs but {len(outputs)} outputs")
        return Parsed(name, Pairs(inputs, outputs), _tasks(archive, len(inputs)))


def write_npz(file: IO[bytes], pairs: Pairs, tasks: NDArray[np.integer] | None) -> None:
    arrays = {**pairs._asdict(), "tasks": tasks, FORMAT_KEY: FORMAT}
    # NumPy's own writer has no setting for the level, and takes several times as long.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            if array is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


@contextmanager
def _unzipping(path: Path) -> Iterator[None]:
    with naming(path):
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError) as error:
            raise DataError(f"{path} is damaged or not an .npz file ({error})") from error


def _array(archive: NpzFile, name: str) -> NDArray[np.generic]:
    keys = [key for key in archive.files if key.lower() == name]
    if len(keys) != 1:
        raise ValueError(f"needs one array named {name}, and has {archive.files}")
    try:
        return np.asarray(archive[keys[0]])
    except ValueError as error:
        if "allow_pickle" in str(error):
            raise ValueError(f"{name} is pickled, which is never loaded; save numbers") from None
        raise ValueError(f"{name} is damaged ({error})") from error


def _tasks(archive: NpzFile, pairs: int) -> NDArray[np.integer] | None:
    if "tasks" not in map(str.lower, archive.files):
        return None
    tasks = _array(archive, "tasks")
    if tasks.shape != (pairs,):
        raise ValueError(f"tasks must have a label for each of {pairs} pairs, not {tasks.shape}")
    return np.unique(tasks, return_inverse=True)[1]


def _grids(archive: NpzFile, name: str) -> Grids:
    array = _array(archive, name)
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
