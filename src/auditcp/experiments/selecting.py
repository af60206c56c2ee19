"""The findings of any experiment that chooses among candidates by a measure."""

from dataclasses import asdict
from typing import Any

import numpy as np

from auditcp.tails.best_of import best_of
from auditcp.tails.diagnosis import diagnose
from auditcp.tails.pieces import Floats

SAMPLE_SIZE = 1000


def selection_findings(measure: Floats, goal: Floats, **traits: Floats) -> dict[str, Any]:
    """Each array has a value for every candidate. `traits` say more about the best ones."""
    size = len(measure)
    scores = {"measure": measure, "goal": goal}

    def candidate(index: np.intp) -> dict[str, float]:
        return {name: float(values[index]) for name, values in (scores | traits).items()}

    counts = sorted({size, *(2**power for power in range(size.bit_length()))})
    order = np.argsort(-measure, kind="stable")  # Once, as sorting it again then costs little.
    ranked = {name: values[order] for name, values in scores.items()}
    return {
        "chosen": candidate(measure.argmax()),
        "best": candidate(goal.argmax()),
        "diagnosis": asdict(diagnose(measure, goal)),
        "best_of": [
            {"n": n} | {name: best_of(n, ranked["measure"], each) for name, each in ranked.items()}
            for n in counts
        ],
        "sample": [candidate(index) for index in np.arange(min(size, SAMPLE_SIZE))],
    }
