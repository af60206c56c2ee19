"""Two files of per-example losses, paired row by row or by their ids."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from auditcp.audit.loss import Losses, LossRangeError, admitted
from auditcp.settings import SettingError
from auditcp.sheets import MAX_ROWS, read_sheet


class LossFile:
    """A .npy array, or a CSV file with a `loss` column and perhaps an `id` column."""

    def __init__(self, path: Path, max_loss: float) -> None:
        self.path = path
        self.ids: list[str] | None = None
        self._rows: NDArray[np.int64] | None = None
        if path.suffix.lower() == ".npy":
            values = _read_array(path)
        else:
            sheet = read_sheet(path, ["loss"], ["id"])
            values, self.ids, self._rows = sheet.numbers["loss"], sheet.texts.get("id"), sheet.rows
        try:
            self.losses = admitted(values, max_loss)
        except LossRangeError as error:
            raise self.error(error.unit, f"the loss {error.problem}") from None

    def row(self, index: int) -> str:
        return f"row {index} (from 0)" if self._rows is None else f"row {self._rows[index]}"

    def error(self, index: int, problem: str) -> SettingError:
        return SettingError(f"{self.path}, {self.row(index)}", problem)


def paired(before: LossFile, after: LossFile) -> tuple[Losses, Losses]:
    if before.ids is not None and after.ids is not None:
        return before.losses, after.losses[_join(before, before.ids, after, after.ids)]
    if before.ids or after.ids:
        has, lacks = (before, after) if before.ids else (after, before)
        problem = f"has no ids to match those of {has.path}; give both an id column, or neither"
        raise SettingError(str(lacks.path), problem)
    short, long = sorted((before, after), key=lambda file: len(file.losses))
    if (count := len(short.losses)) < len(long.losses):
        raise long.error(count, f"has no match, as {short.path} holds only {count:,} losses")
    return before.losses, after.losses


def _join(
    before: LossFile, ours: Sequence[str], after: LossFile, theirs: Sequence[str]
) -> NDArray[np.intp]:
    """For each row of `before`, the row of `after` with its id."""
    # Sorting 64-bit hashes takes a fraction of the time of a million look-ups in a dict.
    left, right = (np.fromiter(map(hash, ids), np.int64, len(ids)) for ids in (ours, theirs))
    by_left, by_right = left.argsort(), right.argsort()
    keys = left[by_left]
    if np.array_equal(keys, right[by_right]) and np.diff(keys).all() and hash("") not in keys:
        return by_right[by_left.argsort()]
    here, there = _places(before, ours), _places(after, theirs)
    for file, own, other, others in ((before, here, after, there), (after, there, before, here)):
        for name, index in own.items():
            if name not in others:
                raise file.error(index, f"the id {name[:60]!r} is not in {other.path}")
    return np.array([there[name] for name in ours])


def _places(file: LossFile, ids: Sequence[str]) -> dict[str, int]:
    places = dict(zip(ids, range(len(ids)), strict=True))
    if "" in places:
        raise file.error(ids.index(""), "the id is empty")
    if len(places) < len(ids):
        first, name = next((i, name) for i, name in enumerate(ids) if places[name] != i)
        problem = f"the id {name[:60]!r} is in {file.row(first)} too; average a unit's losses"
        raise file.error(places[name], problem)
    return places


def _read_array(path: Path) -> NDArray[np.generic]:
    try:
        array = np.lib.format.open_memmap(path, "r")  # Reads the header alone, and no pickle.
    except OSError as error:
        raise SettingError(str(path), error.strerror or str(error)) from None
    except Exception as error:  # Which one depends on the byte that was hit.
        raise SettingError(str(path), f"is not a whole .npy array of numbers ({error})") from None
    if array.dtype.kind not in "biuf" or not array.size or array.size not in array.shape:
        found = f"{array.dtype} of shape {array.shape}"
        raise SettingError(str(path), f"must hold one loss for each example, not {found}")
    if array.size > MAX_ROWS:
        raise SettingError(str(path), f"is over the limit of {MAX_ROWS:,} rows")
    return array.ravel()
