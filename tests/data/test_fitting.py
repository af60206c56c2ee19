import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcp.audit.certificate import certify
from auditcp.data.canvas import Pairs
from auditcp.data.files import Files
from auditcp.data.pools import Pool, Pooled, Pools
from auditcp.data.split import PanelSizes
from auditcp.settings import SettingError
from tests.data.writing import make_pairs, save, save_tasks

DEFAULT = PanelSizes(reward=2, slice=16, monitor=8, held_back=3072)


def numbered(*units, panel_families=24):
    """Families with so many units of two pairs each. A pair's only cell is its unit's number."""
    data, starts = Pooled(0, "uniform", panel_families), np.cumsum([0, *units])
    numbers = [np.arange(*ends).repeat(2) for ends in itertools.pairwise(starts)]
    data.pools = Pools([Pool(f"f{i}", Pairs(n, n), n) for i, n in enumerate(numbers)], [], "")
    return data


@given(
    units=st.lists(st.integers(3, 12) | st.integers(3, 400), min_size=2, max_size=6),
    sizes=st.builds(PanelSizes, *[st.integers(1, 40)] * 3, st.integers(1, 500)),
    panel_families=st.integers(1, 8),
    seed=st.integers(0, 99),
)
def test_every_role_gets_units_of_its_own(units, sizes, panel_families, seed):
    split = numbered(*units, panel_families=panel_families).split(seed, sizes)
    panels = [split.held_back_panel(), split.monitor_panel(), split.reward_panel()]
    assert [len(set(panel.inputs)) for panel in panels] == list(split.layout[:3])
    assert min(split.layout[:4]) >= 1
    slices = [split.reward_slice(family).inputs for family in range(len(units))]
    trained = [source.stream(0, source.block_size).inputs for source in split.sources]
    rewarded = np.concatenate([panels[2].inputs, *slices])
    roles = [set(part) for part in (panels[0].inputs, panels[1].inputs, rewarded, *trained)]
    assert sum(map(len, roles)) == len(set().union(*roles)) == sum(units)


def test_forty_tasks_fit_the_default_panels(tmp_path, caplog):
    split = Files(str(save_tasks(tmp_path, 40)), 8).split(0, DEFAULT)
    assert split.layout[:4] == (12, 4, 2, 4)
    assert len(split.sources[0].training_rows) == 20 * 4
    assert "held_back from 3,072 to 12" in caplog.text


def test_ample_pools_get_what_is_asked(caplog):
    assert numbered(*[2000] * 4).layout(DEFAULT) == (3072, 32, 8, 16, False)
    assert not caplog.text


def test_many_families_share_panels_of_the_usual_size():
    data = numbered(*[100] * 100)
    panels = [data.split(seed, DEFAULT).reward_panel() for seed in range(20)]
    assert {len(set(panel.sources)) for panel in panels} == {48}
    assert len(set(np.concatenate([panel.sources for panel in panels]))) == 100


@pytest.mark.parametrize(
    ("units", "held_back"), [((20, 900, 900), 3072), ((4, 4, 90, 90, 90), 3), ((3, 50, 50), 99)]
)
def test_a_small_family_has_its_equal_share_of_the_held_back_panel(units, held_back):
    data, sizes = numbered(*units), PanelSizes(1, 1, 1, held_back)
    drawn = np.concatenate(
        [data.split(seed, sizes).held_back_panel().sources for seed in range(300)]
    )
    assert np.bincount(drawn) / len(drawn) == pytest.approx(1 / len(units), abs=0.035)


def test_a_gain_on_large_families_cannot_hide_a_loss_on_a_small_one():
    panel = numbered(60, 9000).split(0, DEFAULT).held_back_panel()
    before = np.where(panel.sources == 0, 0.0, 4.0)
    assert certify(before, 4 - before).lower_bound <= 0  # The equal mix gains nothing.


def test_families_too_small_for_the_roles_are_left_out_by_name(tmp_path, caplog):
    for name, count in (("a", 2), ("b", 3), ("c", 30)):
        save(tmp_path / f"{name}.json", make_pairs(count, count))
    assert Files(str(tmp_path), 0).names() == ["b", "c"]
    assert "under 3 independent units: a." in caplog.text
    assert Files(str(tmp_path), 0, min_units=4).names() == ["c"]
    with pytest.raises(SettingError, match=r"no family in .* has 3 independent units"):
        Files(str(tmp_path / "a.json"), 0)
    with pytest.raises(SettingError, match="'b' has 3 independent units, and its roles need 4"):
        Files(str(tmp_path / "b.json"), 0).split(0, DEFAULT)
