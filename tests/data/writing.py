"""Small data sets, written as their makers write them."""

import csv
import json

import numpy as np
import pytest

from auditcp.data.files import read_files
from auditcp.data.notices import tell
from tests.data.grids import unpadded


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("AUDITCP_CACHE", str(folder))
    tell.cache_clear()
    return folder


def make_pairs(seed, count):
    rng = np.random.default_rng(seed)
    grids = [rng.integers(10, size=rng.integers(4, 8, 2)) for _ in range(count)]
    return [{"input": grid.tolist(), "output": grid.T.tolist()} for grid in grids]


def make_task(seed):
    *train, test = make_pairs(seed, 4)
    return {"train": train, "test": [test]}


def save(path, content, encoding="utf-8", **layout):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, **layout), encoding=encoding)
    return path


def save_tasks(folder, count):
    for seed in range(count):
        save(folder / f"a{seed:03}.json", make_task(seed))
    return folder


def save_csv(path, named_tasks, encoding="utf-8", title="", case=str, **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(title)
        writer = csv.writer(file, **dialect)
        writer.writerow(map(case, ["generator_name", "task_variables", "code", "data"]))
        for index, (name, task) in enumerate(named_tasks):
            code = f'open("{path}.ran", "w")\nraise SystemExit'
            writer.writerow([name, json.dumps({"size": index}), code, json.dumps(task)])
    return path


def listed(pool):
    return [
        {"input": unpadded(before).tolist(), "output": unpadded(after).tolist()}
        for before, after in zip(*pool.pairs, strict=True)
    ]


def contents(path):
    return {pool.name: listed(pool) for pool in read_files(path).pools}
