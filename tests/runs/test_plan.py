import pytest

from auditcp.runs.plan import plan
from auditcp.settings import SettingError
from tests.commands import TINY, composed


@pytest.mark.parametrize(
    ("overrides", "setting"),
    [
        ("policy=oracle scheduler.noise_sources=3", "scheduler.noise_sources"),
        ("scheduler=uniform scheduler._target_=torch.nn.Identity", "scheduler._target_"),
        ("release._target_=torch.nn.Identity", "release._target_"),
        ("data.only=[nothing]", "data.only"),
        ("++data.extra={mine:{_target_:nowhere.Family}}", "data.extra.mine._target_"),
    ],
)
def test_a_component_that_does_not_fit_is_named(overrides, setting):
    with pytest.raises(SettingError) as refusal:
        plan(*composed(*TINY, *overrides.split()))
    assert refusal.value.setting == setting
