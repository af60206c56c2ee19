"""The W&B workspace: curves as each configuration's mean and standard deviation over its seeds."""

from contextlib import suppress
from typing import Any

import wandb
import wandb_workspaces.reports.v2 as panels
import wandb_workspaces.workspaces as workspaces

from auditcp.runs.wandb import client

VIEW = "auditcp"

CURVES = {
    "Learning": {
        "Audit loss on the monitor panel": "monitor/loss",
        "Active-cell accuracy on the monitor panel": "monitor/active_accuracy",
        "Training loss": "metrics/train_loss",
    },
    "Reward": {
        "Cumulative signed reward": "metrics/reward_total",
        "Reward": "metrics/reward",
        "Released reward": "metrics/released",
    },
    "Allocation": {"Noise share": "metrics/noise_share"},
    "Throughput": {"Steps a second": "monitor/steps_per_s"},
}
FINAL_FIGURES = {
    "Held-back loss": "audit/loss",
    "Held-back active-cell accuracy": "audit/active_accuracy",
    "Certified fall in loss": "certificate/lower_bound",
    "Reward in excess of the held-back gain": "accounting/excess",
}
SHARES = "^monitor/share/"
OVER_SEEDS: dict[str, Any] = {"groupby_aggfunc": "mean", "groupby_rangefunc": "stddev"}


def save_dashboard(entity: str, project: str) -> str:
    """Creates the view, or puts its panels back as they are here. Returns its URL."""
    workspace = _existing(entity, project)
    workspace.sections = _sections()
    workspace.settings = workspaces.WorkspaceSettings(x_axis="step", max_runs=20)
    workspace.runset_settings.groupby = [workspaces.Metric("Group")]
    return workspace.save().url


def _existing(entity: str, project: str) -> workspaces.Workspace:
    with suppress(ValueError):  # No such project, or no such view.
        url = f"{client.settings().app_url}/{entity}/{project}?nw={VIEW}"
        return workspaces.Workspace.from_url(url)
    wandb.Api().create_project(project, entity)
    workspace = workspaces.Workspace(entity=entity, project=project, name=VIEW)
    workspace._internal_name = f"nw-{VIEW}-v"  # Left alone it is random, and views would pile up.
    return workspace


def _sections() -> list[workspaces.Section]:
    sections: dict[str, list[Any]] = {
        name: [
            panels.LinePlot(title=title, x="step", y=[key], **OVER_SEEDS)
            for title, key in curves.items()
        ]
        for name, curves in CURVES.items()
    }
    sections["Allocation"].append(
        panels.LinePlot(title="Share of steps by source", x="step", metric_regex=SHARES)
    )
    sections["Final figures"] = [
        panels.BarPlot(title=title, metrics=[key], **OVER_SEEDS)
        for title, key in FINAL_FIGURES.items()
    ]
    sections["Examples from the training stream"] = [panels.MediaBrowser(media_keys=["examples"])]
    return [
        workspaces.Section(name=name, panels=shown, is_open=True)
        for name, shown in sections.items()
    ]
