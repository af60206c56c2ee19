import numpy as np
import pytest

from auditcp.data.files import Files
from auditcp.data.formats import folders
from auditcp.settings import SettingError
from tests.samples import random_grids

GRIDS = random_grids(np.random.default_rng(0), 5, longest=20)


def fingerprint(folder, name="a.npz", save=np.savez, **arrays):
    folder.mkdir(exist_ok=True)
    with (folder / name).open("wb") as file:
        save(file, **arrays or {"inputs": GRIDS, "outputs": GRIDS})
    return Files(str(folder), 0).fingerprint()


def changed(place, value):
    grids = GRIDS.astype(float)
    grids[place] = value
    return grids


@pytest.mark.parametrize(
    "how",
    [
        {"save": np.savez_compressed},
        {"name": "a.NPZ"},
        {"Inputs": GRIDS, "OUTPUTS": GRIDS},
        {"inputs": GRIDS.astype(">i8"), "outputs": np.asfortranarray(GRIDS, np.float32)},
        {"inputs": GRIDS, "outputs": GRIDS, "notes": np.arange(3)},
    ],
)
def test_a_pool_saved_another_way_is_the_same_data(tmp_path, how):
    folder = tmp_path / "mes données"
    folder.mkdir()
    for stray in ("._a.npz", "README.txt"):
        (folder / stray).write_text("not a pool")
    assert fingerprint(folder, **how) == fingerprint(tmp_path / "clean")


def test_an_edited_file_is_read_again(tmp_path):
    before = fingerprint(tmp_path)
    assert fingerprint(tmp_path, inputs=GRIDS, outputs=GRIDS[::-1], more=0) != before


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        *((changed((2, 0, 0), v), r"outputs\[2, 0, 0\] is neither") for v in (11, -1, 256, 0.5)),
        (changed((2, 0, 0), np.nan), r"outputs\[2, 0, 0\] is neither"),
        (changed((3, 25, 26), 4), r"outputs\[3, 25, 26\] makes the grid ragged"),
        (changed(1, 10), r"outputs\[1, 0, 0\] is padding"),
        (GRIDS[:4], "5 inputs but 4 outputs"),
        (GRIDS[:, :20], r"shape \[n, 30, 30\]"),
        (GRIDS[:0], r"shape \[n, 30, 30\]"),
        (GRIDS.astype(object), "outputs is pickled"),
    ],
)
def test_a_bad_pool_is_refused_by_file_and_place(tmp_path, outputs, message):
    with pytest.raises(SettingError, match=rf"path: .*a\.npz: .*{message}"):
        fingerprint(tmp_path, inputs=GRIDS, outputs=outputs)


def test_pairs_with_one_task_label_are_one_unit(tmp_path):
    fingerprint(tmp_path, inputs=GRIDS, outputs=GRIDS, tasks=list("xyxzy"))
    assert Files(str(tmp_path), 0).pools.pools[0].units.tolist() == [0, 1, 0, 2, 1]


def test_a_missing_array_is_named(tmp_path):
    with pytest.raises(SettingError, match="one array named outputs"):
        fingerprint(tmp_path, inputs=GRIDS, targets=GRIDS)


@pytest.mark.parametrize("kept", [0, 100, -30])
def test_a_truncated_file_is_refused(tmp_path, kept):
    fingerprint(tmp_path)
    (tmp_path / "a.npz").write_bytes((tmp_path / "a.npz").read_bytes()[:kept])
    with pytest.raises(SettingError, match=r"a\.npz is damaged"):
        Files(str(tmp_path), 0)


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MAX_UNPACKED_BYTES", GRIDS.nbytes)
    with pytest.raises(SettingError, match="GiB unpacked; the limit"):
        fingerprint(tmp_path, save=np.savez_compressed)
