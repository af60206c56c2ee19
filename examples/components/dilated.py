from torch import Tensor, nn

from auditcp.data.canvas import CLASSES
from auditcp.models.padded import PaddedModel, one_hot


class Dilated(PaddedModel):
    """Residual convolutions, each of which sees twice as far as the last."""

    def __init__(self, sources: int, channels: int, layers: int) -> None:
        super().__init__()
        self.source = nn.Embedding(sources, channels)
        self.stem = nn.Conv2d(CLASSES, channels, 1)
        self.layers = nn.ModuleList(
            nn.Conv2d(channels, channels, 3, padding=2**n, dilation=2**n) for n in range(layers)
        )
        self.head = nn.Conv2d(channels, CLASSES, 1)

    def forward(self, inputs: Tensor, sources: Tensor) -> Tensor:
        cells = one_hot(inputs)
        features = self.stem(cells) + self.source(sources)[:, :, None, None]
        for layer in self.layers:
            features = features + layer(features.relu())
        return self.head(features) + 3 * cells  # It starts by copying, padding included.

    def scalars(self) -> dict[str, Tensor]:
        return {"head_norm": self.head.weight.detach().norm()}
