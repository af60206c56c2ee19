"""The manual's commands are accepted, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from hydra.core.override_parser.overrides_parser import OverridesParser

from auditcp.cli.main import app
from auditcp.runs.build import build_experiment
from tests.commands import composed

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
COMMANDS = sorted(
    {
        shlex.join(shlex.split(line, comments=True))
        for text in PAGES.values()
        for line in re.findall(r"^auditcp (.*)", text.replace("\\\n", ""), re.MULTILINE)
    }
)


def choices(word):
    """Each value of a sweep as an override of its own; of seeds, the first."""
    override = OverridesParser.create().parse_override(word)
    if not override.is_sweep_override():
        return [word]
    words = [f"{override.key_or_group}={value}" for value in override.sweep_string_iterator()]
    return words[:1] if override.key_or_group == "seed" else words


# Commands with -cd need the example's folder, and tests/examples runs them there.
@pytest.mark.parametrize("line", [c for c in COMMANDS if c.startswith("run") and "-cd" not in c])
def test_a_documented_run_composes_and_builds(line):
    words = line.replace("experiment=NAME", "experiment=clipping")
    swept = [choices(word) for word in shlex.split(words) if "=" in word]
    for index in range(max(map(len, swept), default=1)):
        config = composed(*(values[index % len(values)] for values in swept)).config
        if "path" in config["data"]:  # The page names a folder of the reader's.
            config["data"] = composed().config["data"] | {
                "noise_sources": config["data"]["noise_sources"]
            }
        assert callable(build_experiment(config).run)


@pytest.mark.parametrize("line", [c for c in COMMANDS if not c.startswith("run")])
def test_a_documented_command_takes_its_arguments(line):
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
