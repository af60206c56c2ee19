"""What holds for every model."""

import numpy as np
import pytest
import torch

from auditcp.data.canvas import PAD
from tests.samples import MODELS, random_examples, shaken

EXAMPLES = random_examples(0, 7)


@pytest.fixture(params=MODELS)
def model(request):
    torch.manual_seed(0)
    return shaken(MODELS[request.param](3))


def answers(model, examples, grids=32, static=False):
    """Log-probabilities, [n, 30, 30, 11], with NaN where the model was not asked."""
    parts = []
    for chunk in model.arrange(examples, grids, static):
        part = torch.full((chunk.outputs.numel(), 11), torch.nan)
        part[chunk.question.cells] = model.answer(chunk.question).log_probs.detach()
        parts.append(part.view(-1, 30, 30, 11)[: chunk.size])
    return torch.cat(parts)


def assert_same_where_scored(found, expected, examples):
    scored = torch.from_numpy(examples.outputs != PAD)
    torch.testing.assert_close(found[scored].exp(), expected[scored].exp(), atol=1e-5, rtol=0)


def test_the_target_and_its_shape_change_no_prediction(model):
    everywhere = answers(model, EXAMPLES._replace(outputs=np.zeros_like(EXAMPLES.outputs)))
    assert_same_where_scored(answers(model, EXAMPLES), everywhere, EXAMPLES)
    torch.testing.assert_close(everywhere.exp().sum(-1), torch.ones(7, 30, 30))


@pytest.mark.parametrize(("grids", "static"), [(1, False), (3, True), (32, True)])
def test_other_grids_and_filler_change_no_prediction(model, grids, static):
    found = answers(model, EXAMPLES, grids, static)
    assert_same_where_scored(found, answers(model, EXAMPLES), EXAMPLES)


def test_the_source_and_the_input_do_change_predictions(model):
    base = answers(model, EXAMPLES)[:, 0, 0]
    for change in ({"sources": (EXAMPLES.sources + 1) % 3}, {"inputs": EXAMPLES.outputs}):
        other = answers(model, EXAMPLES._replace(**change))[:, 0, 0]
        assert ((other - base)[:, :10].abs().amax(1) > 1e-3).all()


def test_chunks_add_up_to_the_batchs_loss_and_gradient(model):
    def loss_and_gradient(grids, static):
        loss = sum(model.loss(chunk, False) for chunk in model.arrange(EXAMPLES, grids, static))
        return loss, *torch.autograd.grad(loss, model.parameters())

    torch.testing.assert_close(loss_and_gradient(3, True), loss_and_gradient(32, False))


def test_static_chunks_have_one_shape(model):
    chunks = list(model.arrange(random_examples(1, 40), 6, static=True))
    assert len({tuple(tensor.shape for tensor in chunk.tensors()) for chunk in chunks}) == 1
    assert sum(chunk.size for chunk in chunks) == 40


def test_compact_is_content_as_often_as_its_shapes_cover_the_cell():
    model = shaken(MODELS["compact"](3))
    one = EXAMPLES.take(slice(1))._replace(outputs=np.zeros((1, 30, 30), np.uint8))
    (chunk,) = model.arrange(one, 1, static=False)
    heights, widths = model(chunk.question)[1][0].exp().detach()
    content = 1 - answers(model, one)[0, ..., PAD].exp()
    for row, column in [(0, 0), (3, 17), (29, 5)]:
        expected = heights[row:].sum() * widths[column:].sum()
        assert float(content[row, column]) == pytest.approx(float(expected), abs=1e-5)
