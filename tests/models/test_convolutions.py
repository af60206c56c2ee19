import torch
import torch.nn.functional as F

from auditcp.models.compact.packing import Tables, pack
from auditcp.models.compact.parts import CellConv
from auditcp.models.winograd import convolve
from tests.samples import random_examples


def assert_same_with_gradients(found, expected, inputs):
    weights = torch.randn_like(expected)
    for ours, theirs in zip(
        (found, *torch.autograd.grad(found, inputs, weights)),
        (expected, *torch.autograd.grad(expected, inputs, weights)),
        strict=True,
    ):
        assert (ours - theirs).norm() < 2e-5 * theirs.norm()


def test_a_convolution_of_the_cell_list_equals_one_of_each_grid():
    torch.manual_seed(0)
    examples = random_examples(0, 4)
    (chunk,) = pack(examples, 32, static=False)
    content = torch.from_numpy(examples.inputs != 10)
    conv, features = CellConv(3, 5), torch.randn(int(content.sum()), 3, requires_grad=True)
    canvases = torch.zeros(4, 30, 30, 3).index_put((content,), features).permute(0, 3, 1, 2)
    expected = F.conv2d(canvases, conv.kernel.view(3, 3, 3, 5).permute(3, 2, 0, 1), padding=1)
    found = conv(features, Tables(*chunk.question.tables).neighbours)
    expected = expected.permute(0, 2, 3, 1)[content]
    assert_same_with_gradients(found, expected, (features, conv.kernel))


def test_winograds_form_equals_the_direct_convolution(monkeypatch):
    monkeypatch.setattr("auditcp.models.winograd._kernel", lambda function, *shapes: function)
    torch.manual_seed(0)
    canvases = torch.randn(2, 3, 30, 30, requires_grad=True)
    weight = torch.randn(5, 3, 3, 3, requires_grad=True)
    expected = F.conv2d(canvases, weight, padding=1)
    assert_same_with_gradients(convolve(canvases, weight), expected, (canvases, weight))
