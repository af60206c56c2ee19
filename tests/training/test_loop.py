from functools import partial

import pytest
import torch

from auditcp.models.paper import PaperCnn
from auditcp.training.recipe import Recipe
from benchmarks.plain import PlainCnn, PlainLoop
from tests.samples import tiny


def test_one_audit_pass_in_chunks_pays_what_the_published_loop_does():
    rig = tiny(
        model=partial(PaperCnn, channels=16, blocks=1), recipe=Recipe(), batch_size=27
    ).build()
    model = PlainCnn(32, 16, 1)
    model.load_state_dict(
        dict(zip(model.state_dict(), rig.model.state_dict().values(), strict=True))
    )
    plain = PlainLoop(model, rig.split.reward_panel(), torch.device("cpu"))
    for _ in range(4):
        source, _, payment, _ = rig.curriculum.advance()
        batch = rig.split.batch(source, int(rig.curriculum.stream.draws[source]) - 1, 27)
        assert payment.raw == pytest.approx(plain.step(batch), abs=2e-5)
        assert abs(payment.raw) > 2e-4


def test_the_rate_warms_up_holds_and_decays():
    rates = [Recipe(lr=4, warm_up=0.2, decay=0.4).rate(step, 10) for step in range(1, 11)]
    assert rates == [2, 4, 4, 4, 4, 4, 4, 3, 2, 1]
    assert {Recipe().rate(step, 10) for step in range(1, 11)} == {1e-3}
