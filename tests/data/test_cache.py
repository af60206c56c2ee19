import os

import pytest

from auditcp.data.files import read_files
from auditcp.data.formats import folders
from auditcp.data.formats.reading import DataError
from tests.data.writing import contents, make_pairs, save


def single(colour):
    return [{"input": [[0]], "output": [[colour]]}]


def test_unchanged_files_are_not_parsed_again(tmp_path, monkeypatch):
    save(tmp_path / "tasks" / "a.json", [*make_pairs(0, 3), {"input": [[0] * 31], "output": [[0]]}])
    notes = read_files(tmp_path).notes
    monkeypatch.delattr(folders, "decode")
    assert contents(tmp_path) == {"a": make_pairs(0, 3)}
    assert read_files(tmp_path).notes == notes != []


def test_an_edit_that_keeps_size_and_date_is_seen(tmp_path, own_cache):
    for colour in range(5):
        os.utime(save(tmp_path / "tasks" / "a.json", single(colour)), (0, 0))
        assert contents(tmp_path) == {"a": single(colour)}
    assert len(list(own_cache.iterdir())) == 1


def test_added_and_removed_files_are_seen_and_open_pools_stay_as_they_were(tmp_path):
    first = save(tmp_path / "tasks" / "a.json", single(1))
    (opened,) = read_files(tmp_path).pools
    save(tmp_path / "more" / "b.json", single(2))
    assert list(contents(tmp_path)) == ["a", "b"]
    first.unlink()
    assert list(contents(tmp_path)) == ["b"]
    assert opened.pairs.outputs[0, 0, 0] == 1


@pytest.mark.parametrize("kept", [0, 5, 2000, -3])
def test_a_damaged_entry_is_made_again(tmp_path, own_cache, kept):
    read_files(save(tmp_path / "a.json", make_pairs(0, 3)))
    (entry,) = own_cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:kept])
    assert contents(tmp_path / "a.json") == {"a": make_pairs(0, 3)}


def test_a_failed_read_leaves_nothing(tmp_path, own_cache):
    save(tmp_path / "a.json", single(1))
    save(tmp_path / "b.json", single(11))
    with pytest.raises(DataError):
        read_files(tmp_path)
    assert not list(own_cache.iterdir())


def test_only_its_own_old_entries_are_removed(tmp_path, own_cache):
    old, users = own_cache / f"{'0' * 32}.auditcp.pools", own_cache / f"{'0' * 32}.npz"
    for file in (old, users):
        file.touch()
        os.utime(file, (0, 0))
    read_files(save(tmp_path / "a.json", single(1)))
    assert (old.exists(), users.exists()) == (False, True)


def test_data_is_read_where_the_cache_cannot_be_written(tmp_path, monkeypatch, caplog):
    file = save(tmp_path / "a.json", single(1))
    monkeypatch.setenv("AUDITCP_CACHE", str(file / "cache"))
    assert contents(file) == {"a": single(1)}
    assert "set AUDITCP_CACHE" in caplog.text
