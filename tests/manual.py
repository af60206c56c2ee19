"""Follows a page of the manual in this process, as a reader would in a shell, at a tiny size."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

import numpy as np
import pytest

from auditcp.cli.main import app
from auditcp.runs.execute import execute
from tests.commands import SMALLER
from tests.data.checkouts import write_checkout
from tests.samples import random_grids

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
BLANKS = {"experiment=NAME": "experiment=clipping", " OVERRIDES": ""}
NOT_RUN = re.compile(
    "make |docker |apptainer |micromamba |PATH=|python -m benchmarks"  # These install, or are slow.
    "|wandb |auditcp (sync|dashboard)"  # tests/runs/wandb has a server for these.
    "|scale="  # Overrides for a blank.
)
SLURM = "hydra/launcher=slurm"
SMALL = ["scale=smoke", "seed=0", "logger=none", "device=cpu", "compile=false"]
TRAINING = ["batch_size=4", "curve_points=1", "panels.monitor=1", "panels.held_back=16"]


def blocks(page):
    """The language and text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def shell_lines(text):
    for blank, filling in BLANKS.items():
        text = text.replace(blank, filling)
    lines = text.replace("\\\n", "").splitlines()
    return [line for line in lines if shlex.split(line, comments=True)]


def write_readers_files(folder):
    """What the pages take a reader to have, under the names that they use."""
    rng = np.random.default_rng(0)
    for pools in ("POOLS", "PATH"):
        (folder / pools).mkdir()
        for name in "ab":
            grids = random_grids(rng, 100, longest=6)
            np.savez(folder / pools / name, inputs=grids, outputs=grids)
    write_checkout(folder / "CHECKOUT", {"a": {}})
    shutil.copytree(ROOT / "examples", folder / "examples")
    goal = rng.uniform(size=400)
    np.save(folder / "before", goal + 1)
    np.save(folder / "after", goal)
    scores = np.c_[goal + rng.normal(size=400), goal]
    header = "proxy_score,true_score"
    np.savetxt(folder / "scores.csv", scores, delimiter=",", header=header, comments="")


def run_here(launcher, submission, specs):
    """In place of the local launcher's job, which would import torch anew for each sweep."""
    submission.save()
    for spec in specs:
        execute(submission.folder(spec.name))


def follow(text):
    """A Slurm sweep is planned for Slurm, and then run here."""
    variables = {}
    for line in shell_lines(text):
        if NOT_RUN.match(line):
            continue
        match shlex.split(Template(line).safe_substitute(variables), comments=True):
            case ["auditcp", "run", *words]:
                if SLURM in words:
                    _auditcp("run", *_shrunk(words), "dry_run=true")
                _auditcp("run", *_shrunk([word for word in words if word != SLURM]))
            case ["auditcp", "resume", *words]:
                on_slurm = [SLURM, "dry_run=true"] if "hydra.launcher." in line else []
                _auditcp("resume", *(re.sub("^seed=.*", "seed=1", w) for w in words), *on_slurm)
            case ["auditcp", *words]:
                _auditcp(*words)
            case ["python", *words]:
                subprocess.run([sys.executable, *words], check=True)
            case ["cd", folder]:
                os.chdir(folder)
            case [word] if re.match("[A-Z]+=", word):
                name, _, variables[name] = word.partition("=")
            case _:
                pytest.fail(f"neither run nor listed in NOT_RUN: {line}")


def _shrunk(words):
    """Of two overrides of one key, the later wins. Runs keep their order of length."""
    given = dict(word.split("=", 1) for word in words if "=" in word)
    steps = 9 if "--check-resume" in words else 2 + int(given.get("steps", 0)) // 1000
    few = [] if {"data.path", "data.only"} & given.keys() else ["data.only=[mirror,rotate]"]
    own = [override for word in words for override in SMALLER.get(word, [])]
    return [*words, *SMALL, *TRAINING, f"steps={steps}", *few, *own]


def _auditcp(*words):
    with pytest.raises(SystemExit) as ended:
        app(list(words), prog_name="auditcp")
    assert not ended.value.code, f"auditcp {shlex.join(words)}"
