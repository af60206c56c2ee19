import csv
import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditcp.data.files import Files, read_files
from auditcp.data.formats import folders, reading
from auditcp.data.formats.reading import DataError
from auditcp.data.split import PanelSizes
from tests.data.writing import contents, make_pairs, make_task, save, save_csv, save_tasks


def flat(*tasks):
    return [pair for task in tasks for section in task.values() for pair in section]


def shouted(node):
    if isinstance(node, dict):
        return {key.upper(): shouted(value) for key, value in node.items()} | {"name": "extra"}
    return [shouted(item) for item in node] if isinstance(node, list) else node


def test_task_files_are_one_family_a_folder_and_one_unit_each(tmp_path):
    generated = make_task(9) | {"arc-gen": make_pairs(10, 6)}
    save_tasks(tmp_path / "data" / "training", 2)
    save(tmp_path / "data" / "evaluation" / "b.json", generated)
    assert contents(tmp_path) == {
        "evaluation": flat(generated),
        "training": flat(make_task(0), make_task(1)),
    }
    units = [pool.units.tolist() for pool in read_files(tmp_path).pools]
    assert units == [[0] * 10, [1] * 4 + [2] * 4]
    assert contents(tmp_path / "data" / "evaluation" / "b.json") == {"tasks": flat(generated)}


def test_re_arc_is_a_family_a_file_less_its_oversized_pairs(tmp_path, caplog):
    tall = {"input": [[1]] * 31, "output": [[1]]}
    save(tmp_path / "tasks" / "a.json", [tall, *make_pairs(0, 5), tall])
    save(tmp_path / "tasks" / "b.json", make_pairs(1, 5))
    save(tmp_path / "metadata.json", {"a": {"runtime": 1.5, "rng_difficulties": [0.5]}})
    expected = {"a": make_pairs(0, 5), "b": make_pairs(1, 5)}
    assert contents(tmp_path) == contents(tmp_path / "tasks") == expected
    assert Files(str(tmp_path), 0).supply().units == [5, 5]
    assert "Left out of the data: 1 file, 2 pairs" in caplog.text


@pytest.mark.parametrize("case", [str, str.title])
def test_kaggle_challenges_are_joined_to_their_solutions(tmp_path, case):
    tasks = {
        name: make_task(seed) | {"test": make_pairs(seed + 5, 2)} for seed, name in enumerate("ab")
    }
    hidden = {
        name: task | {"test": [{"input": pair["input"]} for pair in task["test"]]}
        for name, task in tasks.items()
    }
    answers = {name: [pair["output"] for pair in tasks[name]["test"]] for name in "ba"}
    challenges = save(tmp_path / case("x_challenges.json"), hidden)
    save(tmp_path / case("x_solutions.json"), answers)
    save(tmp_path / "y_challenges.json", hidden)
    save(tmp_path / "sample_submission.json", {"a": [{"attempt_1": [[0]]}]})
    solved, unsolved = flat(*tasks.values()), tasks["a"]["train"] + tasks["b"]["train"]
    assert contents(tmp_path) == {case("x"): solved, "y": unsolved}
    assert contents(challenges) == {case("x"): solved}
    assert [(note.left_out, note.kind) for note in read_files(tmp_path).notes] == [
        (1, "file"),
        (4, "pair"),
    ]
    save(tmp_path / case("x_solutions.json"), answers | {"b": answers["b"][:1]})
    with pytest.raises(DataError, match=r"b\.test has 2 inputs, but another number of solutions"):
        read_files(challenges)


ROWS = [("g", make_task(0)), ("h", make_task(1)), ("g", make_task(2))]
BY_GENERATOR = {"g": flat(make_task(0), make_task(2)), "h": flat(make_task(1))}


def test_a_csvs_tasks_count_once_and_its_code_never_runs(tmp_path):
    save_csv(tmp_path / "all.csv", ROWS)
    save_csv(tmp_path / "some.csv", ROWS[:2])
    (tmp_path / "scores.csv").write_text("model,score\na,1\n")
    assert contents(tmp_path) == BY_GENERATOR
    pools = read_files(tmp_path)
    assert pools.supply == [2, 1]
    assert (str(tmp_path / "some.csv"), "already read", 2, "task") in pools.notes
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "utf-8-sig"},
        {"lineterminator": "\n\n", "quoting": csv.QUOTE_ALL},
        {"delimiter": ";", "case": str.upper},
        {"delimiter": "\t", "title": "My tasks\n\n"},
    ],
)
def test_a_csv_saved_another_way_is_the_same_data(tmp_path, how):
    assert contents(save_csv(tmp_path / "é 1.CSV", ROWS, **how)) == BY_GENERATOR


def test_a_generators_name_may_be_spelled_in_several_ways(tmp_path):
    tasks = list(map(make_task, range(3)))
    clean, mixed = (
        save_csv(tmp_path / f"{index}.csv", zip(names, tasks, strict=True))
        for index, names in enumerate(["ééé", ["e\u0301", "É", "é"]])
    )
    assert list(contents(mixed).values()) == [flat(*tasks)]
    assert read_files(mixed).fingerprint == read_files(clean).fingerprint


@pytest.mark.parametrize("content", [make_task, lambda seed: make_pairs(seed, 9)])
def test_untidy_json_gives_the_same_run(tmp_path, content):
    clean, untidy = tmp_path / "clean", tmp_path / "mes données [1]"
    for seed, name in enumerate("abcdef"):
        save(clean / f"{name}.json", content(seed))
        file = untidy / (f"{name.upper()}.JSON" if seed % 2 else f"{name}.json")
        save(file, shouted(content(seed)), "utf-8-sig", indent=1)
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    for stray in ("._a.json", "README.md", "backup/a.json"):
        save(untidy / stray, make_task(99))
    save(untidy / "settings.json", {"train": 0.8, "test": ["a"]})
    np.savez(untidy / "weights.npz", w=np.ones(3))
    np.savez(untidy / "examples.npz", inputs=0, outputs=0, predictions=0)
    first, second = (Files(str(at), 0).split(0, PanelSizes(1, 1, 1, 9)) for at in (clean, untidy))
    for part in (
        lambda split: split.held_back_panel(),
        lambda split: split.batch(1 % split.families, 0, 9),
    ):
        assert all(map(np.array_equal, part(first), part(second)))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([[1, 2], [3]], r"output\[1\] makes the grid ragged"),
        *(
            ([[1, 2], [3, cell]], r"output\[1\]\[1\] is .*, not a colour")
            for cell in (10, -1, 256, 0.5, "1", True, None, [1], float("nan"))
        ),
        *((grid, "output must be a list of rows") for grid in ([], [[]], [1, 2], "12", None)),
    ],
)
def test_a_bad_grid_is_refused_by_file_and_place(tmp_path, grid, message):
    task = make_task(0)
    task["train"][2]["output"] = grid
    with pytest.raises(DataError, match=rf"a\.json: train\[2\]\.{message}"):
        read_files(save(tmp_path / "a.json", task))
    with pytest.raises(DataError, match=rf"a\.csv, row 3: data\.train\[2\]\.{message}"):
        read_files(save_csv(tmp_path / "a.csv", [ROWS[0], ("g", task)]))


@pytest.mark.parametrize(
    ("file", "message"), [("a.json", r"line 1 column \d+"), ("a.csv", "row 4 is cut short")]
)
def test_a_truncated_file_is_refused_by_place(tmp_path, file, message):
    save(tmp_path / "a.json", make_task(0))
    save_csv(tmp_path / "a.csv", ROWS)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:-20])
    with pytest.raises(DataError, match=f"{file}: .*{message}"):
        read_files(tmp_path)


def test_a_generators_name_cannot_be_a_path(tmp_path):
    with pytest.raises(DataError, match="row 2: generator_name must be fit to name a file"):
        read_files(save_csv(tmp_path / "a.csv", [("../g", make_task(0))]))


def test_families_of_one_name_are_told_apart_by_folder_or_refused(tmp_path):
    for seed, folder in enumerate("xy"):
        save(tmp_path / folder / "a.json", make_pairs(seed, 2))
    assert list(contents(tmp_path)) == ["x.a", "y.a"]
    save_csv(tmp_path / "x" / "b.csv", [("A", make_task(0))])
    with pytest.raises(DataError, match="two files give a family named 'a'"):
        read_files(tmp_path / "x")


def test_limits_refuse_before_anything_is_parsed(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_text("not JSON")
    with (tmp_path / "b.json").open("wb") as file:
        file.truncate(folders.MAX_FILE_BYTES[".json"] + 1)
    with pytest.raises(DataError, match=r"b\.json comes to .* the limit is 0\.25 GiB"):
        read_files(tmp_path)
    monkeypatch.setattr(reading, "MAX_PAIRS", 2)
    with pytest.raises(DataError, match="over the limit of 2 pairs"):
        read_files(save(tmp_path / "c.json", [{"input": "unread"}] * 3))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=3), min_size=2, max_size=8))
def test_units_are_the_chains_of_shared_inputs_and_tasks(tmp_path, tasks):
    as_json = [{"train": [{"input": [[c]], "output": [[0]]} for c in task]} for task in tasks]
    for name, part in (("a", as_json[:1]), ("b", as_json[1:])):
        (tmp_path / f"{name}.json").write_text(json.dumps(part))
    chains = []
    for task in map(set, tasks):
        chains = [c for c in chains if not c & task] + [
            task.union(*(c for c in chains if c & task))
        ]
    found = {}
    for pool in read_files(tmp_path).pools:
        for unit, colour in zip(pool.units, pool.pairs.inputs[:, 0, 0], strict=True):
            found.setdefault(unit, set()).add(colour)
    assert sorted(map(sorted, found.values())) == sorted(map(sorted, chains))
