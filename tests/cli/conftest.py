from tests.launch.conftest import project  # noqa: F401
