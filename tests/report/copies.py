"""Sweeps made of altered copies of one real run, which cost no training."""

import copy
import json
from dataclasses import asdict

from auditcp.report.build import build_report
from auditcp.report.writers.data import as_json
from auditcp.runs.files import FORMAT
from auditcp.runs.folder import RunFolder, Spec, run_id

POLICIES = {
    "audit_cp": ("audit_cp", "exp3"),
    "icm": ("icm", "exp3"),
    "oracle": ("none", "oracle"),
    "prediction_error": ("prediction_error", "exp3"),
    "rnd": ("rnd", "exp3"),
    "round_robin": ("none", "round_robin"),
    "uniform": ("none", "uniform"),
}


def assign(node, dotted, value):
    *above, last = dotted.split(".")
    for name in above:
        node = node.setdefault(name, {})
    node[last] = value


def write(path, content):
    path.write_text(json.dumps({"format": FORMAT, **content}, indent=1))


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in [{"format": FORMAT}, *rows]))


class Copier:
    def __init__(self, real):
        self.spec = asdict(real.spec())
        self.result = real.result()
        self.monitor = list(real.rows("monitor"))

    def planned(self, out, seed, policy="audit_cp", typed=None, identity=None, choices=None):
        """`typed` holds settings as if overridden, and `identity` other changes, by dotted key."""
        spec = copy.deepcopy(self.spec)
        components = dict(zip(("reward", "scheduler"), POLICIES[policy], strict=True))
        typed = {"seed": seed, **(typed or {})}
        nodes = {group: {"_target_": name} for group, name in components.items()}
        for key, value in (nodes | typed).items():
            assign(spec["config"], key, copy.deepcopy(value))
            assign(spec["identity"]["settings"], key, copy.deepcopy(value))
        for key, value in (identity or {}).items():
            assign(spec["identity"], key, value)
        spec["config"]["out"] = str(out)
        spec["choices"] |= {"policy": policy, **components, **(choices or {})}
        spec["overrides"] = [f"policy={policy}", *(f"{k}={v}" for k, v in typed.items())]
        spec["id"] = run_id(spec["identity"])
        folder = RunFolder.of(Spec(**spec))
        folder.path.mkdir(parents=True)
        write(folder.spec_file, spec)
        return folder

    def finished(self, out, seed, policy="audit_cp", figures=None, **changes):
        """`figures` replaces parts of the result, by dotted key."""
        folder = self.planned(out, seed, policy, **changes)
        spec = folder.spec()
        result = copy.deepcopy(self.result) | {"id": spec.id, "config": spec.config}
        if policy != "audit_cp":
            del result["accounting"]
        for key, value in (figures or {}).items():
            assign(result, key, value)
        write(folder.result_file, result)
        write_rows(folder.table_file("monitor"), self.monitor)
        return folder


def summary(root, against=None, experiment="train"):
    """One experiment's part of summary.json, without the cost of drawing."""
    return json.loads(as_json(build_report(root, against)))["experiments"][experiment]


def by_group(found, table):
    return {row["group"]: row for row in found["tables"][table]}
