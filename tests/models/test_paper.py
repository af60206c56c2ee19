import pytest
import torch
import torch.nn.functional as F

from auditcp.models.paper import PaperCnn, PaperConvGru
from benchmarks.plain import PlainCnn
from tests.samples import random_examples, shaken

INPUTS, _, SOURCES = map(torch.from_numpy, random_examples(0, 3))


@pytest.mark.parametrize(("model", "count"), [(PaperCnn, 1_094_891), (PaperConvGru, 531_659)])
def test_published_sizes_and_zero_biases(model, count):
    parameters = dict(model(32).named_parameters())
    assert sum(p.numel() for p in parameters.values()) == count
    assert not any(p.any() for name, p in parameters.items() if name.endswith("bias"))


def test_the_cnn_computes_what_the_plain_one_does():
    ours, plain = shaken(PaperCnn(3, 16, 2)), PlainCnn(3, 16, 2)
    plain.load_state_dict(dict(zip(plain.state_dict(), ours.state_dict().values(), strict=True)))
    torch.testing.assert_close(ours(INPUTS, SOURCES), plain(INPUTS.long(), SOURCES))


def test_the_convgru_is_five_steps_of_the_textbook_cell():
    model = shaken(PaperConvGru(3, 8))
    from_state = torch.cat([model.gates.weight, model.candidate.weight])
    kernels = torch.cat([model.from_encoding.weight, from_state], dim=1).chunk(3)
    biases = model.from_encoding.bias.chunk(3)
    one_hot = F.one_hot(INPUTS.long(), 11).permute(0, 3, 1, 2).float()
    x = model.film(model.stem(one_hot), model.source(SOURCES))

    def conv(gate, h):
        return F.conv2d(torch.cat([x, h], dim=1), kernels[gate], biases[gate], padding=1)

    h = torch.zeros_like(x)
    for _ in range(5):
        update, reset = conv(0, h).sigmoid(), conv(1, h).sigmoid()
        h = (1 - update) * h + update * conv(2, reset * h).tanh()
    torch.testing.assert_close(model(INPUTS, SOURCES), model.head(h), atol=1e-4, rtol=1e-4)
