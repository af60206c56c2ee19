import pytest

from tests.runs.wandb.stand_in import StandIn


@pytest.fixture
def server(monkeypatch):
    """The user is logged in to a stand-in, which is sent rows every second instead of every 15."""
    with StandIn() as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("WANDB__FILE_STREAM_TRANSMIT_INTERVAL", "1")
        yield stand_in
