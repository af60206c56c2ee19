"""An audited curriculum over four ways of labelling points, one of which is noise."""

import torch
from torch import nn
from torch.nn.functional import cross_entropy, one_hot

from auditcp.api import SourceAudit

SOURCES = ["side", "ring", "checks", "noise"]


def draw(sources):
    """A fresh point and its label for each source index."""
    x, y, coin = torch.randn(3, len(sources))
    rules = torch.stack([x > y, x**2 + y**2 > 1.4, (2 * x).sin() * (2 * y).sin() > 0, coin > 0])
    inputs = torch.column_stack([x, y, one_hot(sources, len(SOURCES))])
    return inputs, rules[sources, torch.arange(len(sources))].long()


def losses(batch):
    inputs, labels = batch
    return cross_entropy(model(inputs), labels, reduction="none")


torch.manual_seed(0)
model = nn.Sequential(nn.Linear(6, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 2))
optimiser = torch.optim.Adam(model.parameters(), lr=0.003)

slices = {name: draw(torch.full([256], index)) for index, name in enumerate(SOURCES)}
held_back = draw(torch.randint(3, [4096]))  # What we care about: an even mix of the real rules.
audit = SourceAudit(model, losses, slices=slices, held_back=held_back, max_loss=4.0, steps=1000)

for source in audit:
    optimiser.zero_grad()
    losses(draw(torch.full([64], SOURCES.index(source)))).mean().backward()
    optimiser.step()

print(audit.certify())
print(audit.allocation)
