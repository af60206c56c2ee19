"""A real one-node Slurm on loopback, with dummy GPUs and no accounting. It needs root."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

PROGRAMS = ("slurmctld", "slurmd", "sbatch", "munged", "mungekey")
CONFIG = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={root}/munge.sock,cred_expire=5
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool
SlurmctldPidFile={root}/slurmctld.pid
SlurmdPidFile={root}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=30
MaxArraySize={largest_array}
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs={cpus} RealMemory=64000 Gres=gpu:dummy:4
PartitionName=main Nodes={host} Default=YES
PartitionName=closed Nodes={host} State=DOWN
"""


def obstacle():
    """Why no cluster can be started here, if so."""
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        return f"Slurm is not installed (no {', '.join(missing)})"
    return None if os.geteuid() == 0 else "starting Slurm needs root"


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.1)
    return value


@contextmanager
def cluster(cpus=16, largest_array=1001):
    """While entered, Slurm's commands address this cluster and no other."""
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder, ExitStack() as stack:
        root = Path(folder)
        _configure(root, cpus=cpus, largest_array=largest_array)
        stack.callback(_restore, os.environ.get("SLURM_CONF"))
        os.environ["SLURM_CONF"] = str(root / "slurm.conf")
        slurm("mungekey", "-c", "-k", root / "munge.key")
        files = [f"--{name}-file={root}/munge.{name}" for name in ("key", "pid", "log", "seed")]
        stack.enter_context(_daemon(root, "munged", "-F", f"--socket={root}/munge.sock", *files))
        until((root / "munge.sock").exists)
        stack.enter_context(_daemon(root, "slurmctld", "-D", "-c"))
        stack.enter_context(_daemon(root, "slurmd", "-D", "-c"))
        until(lambda: subprocess.getoutput("sinfo -h -p main -o %T") == "idle")
        try:
            yield
        finally:
            slurm("scancel", "--user=root")
            until(lambda: not slurm("squeue", "-h"))


def _configure(root, **sizes):
    root.chmod(0o755)
    for name in ("state", "spool"):
        (root / name).mkdir()
    for index in range(4):  # Slurm wants a device file for each, and any will do.
        (root / f"gpu{index}").symlink_to("/dev/null")
    (root / "gres.conf").write_text(f"Name=gpu Type=dummy File={root}/gpu[0-3]\n")
    with socket.socket() as first, socket.socket() as second:
        for each in (first, second):
            each.bind(("127.0.0.1", 0))
        ports = [first.getsockname()[1], second.getsockname()[1]]
    host = socket.gethostname().partition(".")[0]
    (root / "slurm.conf").write_text(CONFIG.format(root=root, host=host, ports=ports, **sizes))


def _restore(config):
    del os.environ["SLURM_CONF"]
    if config is not None:
        os.environ["SLURM_CONF"] = config


@contextmanager
def _daemon(root, *command):
    with (
        (root / f"{command[0]}.out").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, cwd=root) as process,
    ):
        try:
            yield
        finally:
            process.terminate()
