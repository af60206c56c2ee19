import random
from contextlib import closing

import pytest

from auditcp.runs.wandb.history import History
from tests.runs.wandb.scripted import begun, write


def opened(folder):
    return History(folder, folder.path / "order", lambda: None)


def rows(points):
    return [(key, point["step"]) for point in points for key in point if key != "step"]


@pytest.mark.parametrize("seed", range(25))
def test_every_row_arrives_once_through_resumes_and_lost_uploads(tmp_path, seed):
    rng = random.Random(seed)
    # Steps repeat and go back, as in an experiment that trains several models.
    script = [(rng.choice("abc"), rng.randrange(20)) for _ in range(40)]
    folder = begun(tmp_path)
    history, server = opened(folder), []

    def record(count):
        for table in "abc":
            if steps := [step for name, step in script[:count] if name == table]:
                write(folder, table, steps, host="x" * rng.randrange(3))
            else:
                folder.table_file(table).unlink(missing_ok=True)

    def upload(points):
        for number, point in points:
            assert number <= len(server)
            if number == len(server):
                server.append(point)

    for _ in range(10):
        record(rng.randrange(len(script)))
        upload(history.new_points(complete=False))
        if rng.random() < 0.5:
            del server[rng.randrange(len(server) + 1) :]
            history.close()
            history = opened(folder)
    record(len(script))
    with closing(history):
        upload(history.new_points(complete=True))

    arrived = rows(server)
    for table in "abc":
        expected = [step for name, step in script if name == table]
        assert [step for key, step in arrived if key == f"{table}/value"] == expected


def test_half_written_lines_are_left_for_later(tmp_path):
    folder = begun(tmp_path)
    write(folder, "a", [1, 2])
    with folder.table_file("a").open("a") as table, closing(opened(folder)) as history:
        print('{"step": 3, "val', end="", file=table, flush=True)
        assert len(list(history.new_points(complete=False))) == 2
        print('ue": 9}', file=table, flush=True)
        assert list(history.new_points(complete=False)) == [(2, {"step": 3, "a/value": 9})]

    order = folder.path / "order"
    order.write_bytes(order.read_bytes()[:-4])
    for _ in range(2):
        with closing(opened(folder)) as history:
            assert [number for number, _ in history.new_points(complete=True)] == [0, 1, 2]


def test_a_row_that_is_never_replayed_keeps_its_number(tmp_path):
    folder = begun(tmp_path)
    write(folder, "a", [1])
    write(folder, "b", [2])
    with closing(opened(folder)) as history:
        assert len(list(history.new_points(complete=False))) == 2
    folder.table_file("a").unlink()
    with closing(opened(folder)) as history:
        assert not list(history.new_points(complete=False))
        assert list(history.new_points(complete=True)) == [(1, {"step": 2, "b/value": 4})]
