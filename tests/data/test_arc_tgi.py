import numpy as np
import pytest

from auditcp.data.arc_tgi import ArcTgi, draw_pools
from auditcp.data.canvas import shapes
from auditcp.data.generators import farm
from auditcp.data.generators.checkout import choose
from auditcp.settings import SettingError
from tests.data.checkouts import write_checkout

SWALLOWS = "exec('while True:\\n try:\\n  while True: pass\\n except BaseException: pass')"
UNFIT = {
    "spins": ({"also": SWALLOWS}, "hangs"),
    "raises": ({"also": "raise KeyError('why')"}, "fails: KeyError: 'why'"),
    "exits": ({"also": "sys.exit(3)"}, "fails: it exits with 3"),
    "asks": ({"also": "input()"}, "fails: EOFError"),
    "dies": ({"also": "os._exit(7)"}, "crashes: its process ended with status 7"),
    "reseeds": ({"also": "np.random.seed()"}, "cannot be seeded"),
    "dithers": ({"rule": "np.random.randint(9, size=(3, 3))"}, "has no stable rule"),
    "repeats": ({"grid": "np.ones((gridvars['side'], 2), int)"}, "has too few distinct inputs"),
    "huge": ({"grid": "np.ones((31, 2), int)"}, "fails: ValueError: no pair fits 30×30"),
    "garish": ({"rule": "grid + 10"}, "fails: ValueError: output[0][0] is 1"),
    "needs": ("import no_such_module", "cannot be imported"),
    "garbled": ("def (", "fails: SyntaxError"),
}
ODD = {
    "prints": {"also": "print('hello')"},
    "spills": {"grid": "np.random.randint(2, size=(gridvars['side'] * 7, 2))"},
    "stumbles": {"also": "assert random.random() < 0.8, 'no room'", "rule": "grid.T"},
}


def data(root, **settings):
    return ArcTgi(str(root), 0, **{"pairs": 32} | settings)


def test_each_generator_that_misbehaves_is_reported_with_its_reason(tmp_path, capfd, caplog):
    root = write_checkout(tmp_path, ODD | {name: how for name, (how, _) in UNFIT.items()})
    drawn = data(root, generators="all", time_limit=0.5)
    assert drawn.names() == list(ODD)
    for name, (_, reason) in UNFIT.items():
        assert f"{name} is left out, as it {reason}" in caplog.text
    assert "prints is used, but prints 'hello'" in caplog.text
    assert "of its draws: AssertionError: no room" in caplog.text
    assert "spills is used, but loses 16 of its pairs for being larger than 30×30" in caplog.text
    assert "hello" not in capfd.readouterr().out
    assert not list(root.rglob("__pycache__"))
    with pytest.raises(SettingError, match="generators: spins hangs"):
        data(root, generators=["prints", "spins"], time_limit=0.5)


def test_a_family_has_one_rule_and_a_task_is_one_unit(tmp_path):
    root = write_checkout(tmp_path / "mes générateurs", {name: {} for name in "abcd"})
    colours = set()
    for pool in data(root, generators=4).pools.pools:
        inputs, outputs = pool.pairs
        (colour,) = set(outputs[inputs == 1])
        assert np.array_equal(outputs, np.where(inputs == 1, colour, inputs))
        assert len(np.unique(inputs, axis=0)) == 32
        assert np.unique(pool.units, return_counts=True)[1].tolist() == [3] * 10 + [2]
        colours.add(colour)
    assert len(colours) > 1


def test_variables_that_the_rule_does_not_read_stay_free(tmp_path):
    free = {"grid": "np.random.randint(2, size=(5, 5)) * int(taskvars['colour'])", "rule": "grid.T"}
    (pool,) = data(write_checkout(tmp_path, {"a": free})).pools.pools
    assert len(np.unique(pool.pairs.inputs)) > 4


def test_what_is_drawn_after_the_rules_variables_stays_free(tmp_path):
    late = {
        "also": "variables['width'] = random.randint(4, 9)",
        "grid": "np.random.randint(2, size=(gridvars['side'], taskvars['width']))",
    }
    (pool,) = data(write_checkout(tmp_path, {"a": late})).pools.pools
    inputs, outputs = pool.pairs
    assert len(set(outputs[inputs == 1])) == 1
    assert len(set(shapes(inputs)[1])) > 3


def test_a_slow_generator_is_reported_and_one_that_stalled_is_tried_again(tmp_path):
    busy = "end = time.process_time() + 0.02\n        while time.process_time() < end: pass"
    blocked = tmp_path / "blocked"
    waits = f"while os.path.exists({str(blocked)!r}): time.sleep(9)"
    root = write_checkout(tmp_path, {"busy": {"also": busy}, "waits": {"also": waits}})

    def reasons():
        notes = draw_pools(root, choose(root, "all"), pairs=16, time_limit=0.06).notes
        return {note.place: note.what.partition(":")[0] for note in notes}

    blocked.touch()
    assert reasons() == {"busy": "is too slow", "waits": "stalls"}
    blocked.unlink()
    assert reasons() == {"busy": "is too slow"}


def test_pools_repeat_are_cached_and_follow_edits(tmp_path, monkeypatch):
    root = write_checkout(tmp_path / "checkout", {"a": {}})
    first = data(root).fingerprint()
    monkeypatch.setenv("AUDITCP_CACHE", str(tmp_path / "another cache"))
    assert data(root).fingerprint() == first != data(root, seed=1).fingerprint()
    with monkeypatch.context() as patch:
        patch.delattr(farm, "_Worker")
        assert data(root).fingerprint() == first
    write_checkout(root, {"a": {"rule": "grid.T"}})
    assert data(root).fingerprint() != first


def test_a_count_is_made_up_from_those_that_pass(tmp_path):
    root = write_checkout(tmp_path, {name: {} for name in "abcd"})
    first, *others = (generator.name for generator in choose(root, 2).candidates)
    write_checkout(root, {first: "def ("})
    pools = draw_pools(root, choose(root, 2), pairs=16)
    assert [pool.name for pool in pools.pools] == sorted(others[:2])
    assert [note.place for note in pools.notes] == [first]


@pytest.fixture
def folders(tmp_path):
    return write_checkout(tmp_path, {name: {} for name in ("X/1/a", "X/2/b", "Y/b", "Y/c")})


@pytest.mark.parametrize(
    ("wanted", "named", "candidates", "total"),
    [
        ("A", ["a"], set(), None),
        (["Generators/Y/b.py", "X.2.b"], ["X.2.b", "Y.b"], set(), None),
        ("x/", [], {"a", "X.2.b"}, None),
        (["Y", "1"], [], {"Y.b", "c"}, 1),
        (["c", 3], ["c"], {"a", "X.2.b", "Y.b"}, 3),
    ],
)
def test_generators_are_chosen_by_name_folder_or_count(folders, wanted, named, candidates, total):
    choice = choose(folders, wanted)
    assert [generator.name for generator in choice.named] == named
    assert ({generator.name for generator in choice.candidates}, choice.total) == (
        candidates,
        total,
    )


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("b", "may be X.2.b or Y.b"), ("cc", "did you mean c"), (0, "whole"), ([1, 2], "one count")],
)
def test_an_unclear_choice_is_refused(folders, wanted, message):
    with pytest.raises(SettingError, match=f"generators: .*{message}"):
        data(folders, generators=wanted)


def test_a_checkout_that_cannot_run_says_what_it_lacks(folders):
    (folders / "Framework" / "arc_task_generator.py").write_text("import no_such_module")
    with pytest.raises(SettingError, match=r"path: .*No module named 'no_such_module'"):
        data(folders)
    with pytest.raises(SettingError, match="not a checkout of ARC-TGI"):
        data(folders / "Generators")
