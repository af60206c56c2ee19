import os
import socket

import pytest
from hypothesis import settings

# Tests run side by side, and spinning threads would starve each other.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["AUDITCP_SITE"] = os.devnull

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_outside_wandb(tmp_path_factory):
    """No test sees the user's W&B login, or can reach the real service."""
    folder = tmp_path_factory.mktemp("wandb-home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WANDB_")]:
            patch.delenv(name)
        for name in ("WANDB_CONFIG_DIR", "WANDB_CACHE_DIR", "WANDB_DATA_DIR"):
            patch.setenv(name, str(folder))
        patch.setenv("NETRC", str(folder / "netrc"))
        patch.setenv("WANDB_ERROR_REPORTING", "false")
        with socket.socket() as refusing:  # Bound, but never listening.
            refusing.bind(("127.0.0.1", 0))
            patch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{refusing.getsockname()[1]}")
            yield
