"""Installs the package away from the checkout, and sweeps with it: `pytest -m install`.

The new environment borrows this one's libraries, so that PyTorch is not downloaded again.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.commands import TINY

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """The files that git would take from the working tree."""
    listed = run(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT
    )
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, tmp_path / "source" / name)
    return tmp_path / "source"


@pytest.fixture
def venv(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    # A folder that a .pth file names has its own .pth files ignored: the checkout stays hidden.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return tmp_path / "venv"


def pip_install(venv, what):
    run(venv / "bin/python", "-m", "pip", "install", "--no-deps", "--ignore-installed", what)


def check_sweep(venv, source, project):
    shutil.rmtree(source)
    where = (
        "import auditcp, hydra_plugins.auditcp_launchers as p; print(auditcp.__file__, p.__file__)"
    )
    assert all(path.startswith(str(venv)) for path in run(venv / "bin/python", "-c", where).split())
    auditcp = venv / "bin/auditcp"
    run(auditcp, *project.sweep(*TINY, "seed=0,1"))
    run(auditcp, "resume", project.out, "seed=2")
    assert "3 in all: 3 finished" in run(auditcp, "status", project.out)


def test_a_wheel_built_from_the_sdist(source, venv, project, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)
    pip_install(venv, *tmp_path.glob("dist/*.whl"))
    check_sweep(venv, source, project)


def test_a_git_url(source, venv, project):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *step)
    pip_install(venv, f"git+{source.as_uri()}")
    check_sweep(venv, source, project)


def test_the_dockerfiles_python_steps(source, venv, project, tmp_path):
    """Its COPY lines and Python RUN lines, in order, with no container engine."""
    image = tmp_path / "image"
    image.mkdir()
    environment = os.environ | {
        "PATH": f"{venv}/bin:{os.environ['PATH']}",
        "PIP_REQUIRE_VIRTUALENV": "1",
    }
    text = (source / "docker/Dockerfile").read_text().replace("\\\n", " ")
    for verb, rest in re.findall(r"^(COPY|RUN(?= python)) (.*)", text, re.MULTILINE):
        if verb == "RUN":
            run("sh", "-c", rest, cwd=image, env=environment)
        else:
            *names, target = rest.split()
            run("cp", "-r", *names, image / target, cwd=source)
    shutil.rmtree(image)
    check_sweep(venv, source, project)
