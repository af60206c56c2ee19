"""A user's project outside the checkout, with components and config of its own."""

import json
import multiprocessing
import os
import shutil
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

from auditcp.cli.main import app
from auditcp.runs.folder import find_runs
from tests.launch.cluster import until

# Commands are forked from a process that has imported torch, which saves seconds on each.
WARM = multiprocessing.get_context("forkserver")
WARM.set_forkserver_preload(["auditcp.runs.plan", "auditcp.cli.run", __name__])


class Command:
    """`auditcp ARGUMENTS`, started in this directory and environment."""

    def __init__(self, *arguments):
        self.folder = tempfile.TemporaryDirectory()
        self.arguments = [str(argument) for argument in arguments]
        given = self.arguments, self.folder.name, dict(os.environ)
        self.process = WARM.Process(target=_command, args=given, daemon=True)
        self.process.start()

    def wait(self):
        self.process.join(240)
        with self.folder as folder:
            output = [Path(folder, name).read_text() for name in "12"]
        return CompletedProcess(self.arguments, self.process.exitcode, *output)


def _command(arguments, folder, environment):
    os.environ.clear()
    os.environ.update(environment)
    multiprocessing.current_process().daemon = False
    for number in (1, 2):
        os.dup2(os.open(f"{folder}/{number}", os.O_WRONLY | os.O_CREAT), number)
    sys.exit(app(arguments, prog_name="auditcp"))


def command(*arguments):
    return Command(*arguments).wait()


def succeeded(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refused(done):
    """The one line."""
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line


class Project:
    def __init__(self, root):
        self.path = root / "my project"
        self.out = self.path / "the runs"
        self.site = self.path / "site.yaml"
        (self.path / "conf/experiment").mkdir(parents=True)
        (self.path / "conf/experiment/probe.yaml").write_text("_target_: probe.Probe\ntag: null")
        shutil.copy(Path(__file__).with_name("probe.py"), self.path)
        self.site.touch()

    def sweep(self, *overrides):
        return ["run", "-m", "-cd", "conf", "logger=none", "out='the runs'", *overrides]

    def probe(self, *overrides):
        return command(*self.sweep("experiment=probe", *overrides))

    def befall(self, fates):
        for seed, fate in fates.items():
            (self.path / f"fate-{seed}").write_text(fate)

    def let_all_go(self):
        for fate in self.path.glob("fate-*"):
            fate.unlink(missing_ok=True)

    def await_files(self, pattern, count):
        until(lambda: len(list(self.path.glob(pattern))) >= count)

    def attempts(self):
        files = self.path.glob("attempts-*")
        return {int(file.name.rpartition("-")[2]): len(file.read_text()) for file in files}

    def edit_probe(self):
        module = self.path / "probe.py"
        module.write_text(module.read_text().replace("VERSION = 1", "VERSION = 22"))

    def results(self):
        results = (folder.result() for folder in find_runs(self.out) if folder.finished)
        return {result["config"]["seed"]: result for result in results}

    def status(self):
        """By seed."""
        runs = json.loads(succeeded(command("status", self.out, "--json")))["runs"]
        return {int(run["folder"].rpartition("-seed")[2].partition("-")[0]): run for run in runs}

    def states(self):
        return [run["state"] for _, run in sorted(self.status().items())]
