import pytest

from tests.launch.project import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path)
    monkeypatch.setenv("AUDITCP_SITE", str(project.site))
    monkeypatch.chdir(project.path)
    yield project
    project.let_all_go()
