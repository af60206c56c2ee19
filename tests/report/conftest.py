import pytest

from tests.commands import finished
from tests.report.copies import Copier


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("real"))


@pytest.fixture(scope="session")
def copier(real):
    return Copier(real)
