import numpy as np
import pytest

from auditcp.audit.certificate import certify


def test_hoeffdings_slack_on_the_papers_final_panel():
    certificate = certify(np.full(12288, 2.5), np.full(12288, 1.75), delta=0.05)
    assert (certificate.gain, certificate.n) == (0.75, 12288)
    assert certificate.gain - certificate.hoeffding_lower_bound == pytest.approx(0.113, abs=5e-4)


def test_losses_must_pair_up():
    with pytest.raises(ValueError, match="3 losses before, but 2 after"):
        certify(np.ones(3), np.ones(2), delta=0.05)
