"""`scale=paper` and `scale=small` with `policy=audit_cp`, built without Hydra."""

from dataclasses import replace

from auditcp.audit.releases import Naive
from auditcp.data.builtin import Builtin
from auditcp.data.split import PanelSizes
from auditcp.experiments.train import Train
from auditcp.models.compact import Compact
from auditcp.models.paper import PaperCnn
from auditcp.rewards.audit_cp import AuditCp
from auditcp.schedulers.exp3 import Exp3
from auditcp.training.recipe import Recipe

PAPER = Train(
    seed=0,
    steps=5000,
    batch_size=128,
    data=Builtin(noise_sources=8),
    panels=PanelSizes(reward=21, slice=128, monitor=21, held_back=12288),
    recipe=Recipe(),
    model=PaperCnn,
    reward=AuditCp,
    scheduler=Exp3,
    release=Naive,
)
SMALL = replace(
    PAPER,
    steps=1600,
    batch_size=12,
    panels=PanelSizes(reward=2, slice=16, monitor=8, held_back=3072),
    recipe=Recipe(
        lr=0.003, beta1=0.8, beta2=0.99, warm_up=0.02, decay=0.95, clip=1.0, floored=False
    ),
    model=Compact,
    precision="float32",
)
