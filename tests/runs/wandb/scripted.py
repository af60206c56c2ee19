"""Run folders written row by row, with no training behind them."""

import time

from auditcp.runs.files import write_json
from auditcp.runs.folder import RunFolder, Spec
from auditcp.runs.tables import TableWriter


def spec(out="out", seed=0, overrides=(), logger=None, **settings):
    settings = {"seed": seed, "steps": 9, "reward": {}, "scheduler": {}} | settings
    return Spec(
        id=f"{seed:012x}",
        config=settings | {"out": str(out), "logger": logger or {}},
        choices={"experiment": "train", "reward": "rnd", "scheduler": "ucb", "logger": "wandb"},
        overrides=list(overrides),
        identity={"settings": settings, "data": None, "code": {}},
    )


def begun(out, **options):
    planned = spec(out, **options)
    folder = RunFolder.of(planned)
    folder.create(planned)
    return folder


def write(folder, table, steps, **extra):
    """Replaces the table, as a resumed run does. Each row's `value` is its step squared."""
    writer = TableWriter(folder.table_file(table), lambda: None)
    for step in steps:
        writer.append({"step": step, "value": step**2, **extra})
    writer.close()


def finish(folder, steps=9):
    write(folder, "metrics", range(steps))
    write_json(folder.result_file, {"audit": {"loss": 0.25}})
    return folder


def squares(steps):
    return [(step, step**2) for step in range(steps)]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
