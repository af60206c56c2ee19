"""The manual's commands and snippets work, and its links lead somewhere."""

import os
import re
import shlex
import sys
from unittest import mock

import pytest
import torch
import typer
from hydra.core.override_parser.overrides_parser import OverridesParser

from auditcp.cli.main import app
from auditcp.launch.local import Local
from auditcp.runs.build import build_experiment
from auditcp.runs.folder import find_runs
from tests import manual
from tests.commands import composed
from tests.manual import PAGES, ROOT, blocks, follow, shell_lines

SHELLS = ("sh", "bash")
COMMANDS = sorted(
    {
        shlex.join(shlex.split(line, comments=True)[1:])
        for page in PAGES
        for language, text in blocks(page)
        for line in (shell_lines(text) if language in SHELLS else [])
        if line.startswith("auditcp ")
    }
)
EARLIER = {
    "report.md": "auditcp run -m policy=rnd,uniform out=DIR",
    "runs.md": "auditcp run",
}
"""What a page takes its reader to have run."""


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """A folder to work in. What a command changes in its process is put back."""
    manual.write_readers_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [*sys.argv])
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(Local, "submit", manual.run_here)
    with mock.patch.dict(os.environ, AUDITCP_CACHE=str(tmp_path / "cache")):
        yield


def own_loop():
    """The names that api.md leaves to its reader."""
    model = torch.nn.Linear(1, 1)
    points = torch.linspace(0, 1, 8)[:, None]
    return {
        "model": model,
        "losses": lambda panel: model(panel)[:, 0] ** 2,
        "slices": {"low": points[:2], "high": points[2:4]},
        "held_back": points[4:],
        "train_on": lambda source: model.bias.data.mul_(0.99),
    }


@pytest.mark.parametrize("page", sorted(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_a_page_can_be_followed_from_top_to_bottom(reader, page):
    follow(EARLIER.get(page.name, ""))
    names = own_loop() if page.name == "api.md" else {}
    for language, text in blocks(page):
        if language in SHELLS:
            follow(text)
        elif language == "python":
            code = compile(text, page.name, "exec")
            if "import " in text:  # Any other is an excerpt from a larger file.
                exec(code, names)


def test_certify_prints_what_its_page_shows(reader, capsys):
    (_, commands), (_, shown) = blocks(ROOT / "docs/certify.md")
    follow(commands)
    assert capsys.readouterr().out.startswith(shown)


def test_the_reward_on_the_extending_page_pays_what_it_says(reader, tmp_path):
    (source,) = (text for _, text in blocks(ROOT / "docs/extending.md") if "LossDrop(" in text)
    (tmp_path / "loss_drop.py").write_text(source)
    mine = "policy=rnd reward=prediction_error reward._target_=loss_drop.LossDrop"
    follow(f"auditcp run {mine} data.noise_sources=0 'data.only=[mirror]'")
    (run,) = find_runs(tmp_path)
    first, second = run.rows("metrics")
    fall = first["train_loss"] - second["train_loss"]
    assert [first["reward"], second["reward"]] == pytest.approx([0, fall], abs=1e-6)


def choices(word):
    """Each value of a sweep as an override of its own; of seeds, the first."""
    override = OverridesParser.create().parse_override(word)
    if not override.is_sweep_override():
        return [word]
    words = [f"{override.key_or_group}={value}" for value in override.sweep_string_iterator()]
    return words[:1] if override.key_or_group == "seed" else words


# Commands with -cd need the example's folder.
@pytest.mark.parametrize("line", [c for c in COMMANDS if c.startswith("run") and "-cd" not in c])
def test_a_documented_run_composes_and_builds_at_its_full_size(line):
    swept = [choices(word) for word in shlex.split(line) if "=" in word]
    for index in range(max(map(len, swept), default=1)):
        config = composed(*(values[index % len(values)] for values in swept)).config
        if "path" in config["data"]:  # The page names a folder of the reader's.
            config["data"] = composed().config["data"] | {
                "noise_sources": config["data"]["noise_sources"]
            }
        assert callable(build_experiment(config).run)


@pytest.mark.parametrize("line", [c for c in COMMANDS if manual.NOT_RUN.match(f"auditcp {c}")])
def test_a_command_that_is_not_run_takes_its_arguments(line):
    command, words = typer.main.get_command(app), shlex.split(line)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert not command.make_context("auditcp", words).args


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r'[^"]\]\((?!http)([^)#\s]*)#?([^)\s]*)\)', PAGES[page]):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
