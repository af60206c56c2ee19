import runpy

import torch

from tests.examples.components import EXAMPLES


def test_it_learns_avoids_the_noise_and_certifies_no_more_than_is_true():
    names = runpy.run_path(EXAMPLES / "any_loop.py")
    audit = names["audit"]
    assert audit.allocation["noise"] < 0.5 * audit.steps / 4
    fresh = names["draw"](torch.randint(3, [100_000]))
    after = names["losses"](fresh).clamp(max=4).mean().item()
    torch.manual_seed(0)
    for layer in names["model"][::2]:
        layer.reset_parameters()
    true_gain = names["losses"](fresh).clamp(max=4).mean().item() - after
    assert 0.3 < audit.certificate.lower_bound <= true_gain
