"""A distribution over the output's height and width."""

import torch
from torch import Tensor, nn

from auditcp.data.canvas import SIDE
from auditcp.models.layers import Float32

RATIOS = ((1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (1, 3), (1, 4))
OFFSETS = (-3, -2, -1, 1, 2, 3)
GAIN = 4.0  # Lets a rule that always holds become near certain within a source's first few steps.


def _relations() -> Tensor:
    """How each output length relates to each input length, [input 0–30, output 1–30, relation]."""
    given, length = torch.meshgrid(torch.arange(SIDE + 1), torch.arange(1, SIDE + 1), indexing="ij")
    log_ratio = (length / given.clamp(min=1)).log() / 2
    return torch.stack(
        [
            *(length == given * up // down for up, down in RATIOS),
            *(length == given + offset for offset in OFFSETS),
            length > given,
            log_ratio,
            -log_ratio.square(),
        ],
        dim=-1,
    )


class ShapeHead(nn.Module):
    """Scores each length for itself, and for how it relates to the input's two sides."""

    relations: Tensor

    def __init__(self, context: int) -> None:
        super().__init__()
        self.register_buffer("relations", _relations(), persistent=False)
        scores = nn.Linear(context, 2 * (SIDE + 2 * self.relations.shape[-1]))
        nn.init.zeros_(scores.weight)
        nn.init.zeros_(scores.bias)
        self.scores = Float32(scores)

    def forward(self, context: Tensor, input_shapes: Tensor) -> Tensor:
        """Log-probabilities of the lengths 1–30, [grids, 2, 30]."""
        scores = self.scores(context).view(len(context), 2, -1)
        relations = self.relations[input_shapes].transpose(1, 2).flatten(2)
        related = (scores[:, :, None, SIDE:] * relations[:, None]).sum(-1)
        return (scores[..., :SIDE] + GAIN * related).log_softmax(-1)


def log_reaches(lengths: Tensor) -> Tensor:
    """The log-probability that the grid reaches each row and each column, [grids, 2, 30]."""
    return lengths.flip(-1).logcumsumexp(-1).flip(-1).clamp(max=0)
