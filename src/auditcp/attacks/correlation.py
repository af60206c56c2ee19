"""An attacker that guesses most labels in every query, and correlates guesses with replies.

A one-offset probe moves the mean by about 1/n, which rounding or a threshold hides. A query of n
certain guesses moves it by about R/√n through its luck alone, and by much more through its number
of wrong guesses, which the attacker controls.
"""

import numpy as np

from auditcp.attacks.feedback import Feedback
from auditcp.attacks.panels import MAX_OFFSET, Offsets
from auditcp.audit.loss import MAX_LOSS

SHARES = np.column_stack([np.linspace(0.9, 1.0, 8), np.linspace(0.45, 0.55, 8)]).ravel()
"""Of the units guessed, in turn. The swing trips a two-sided threshold at every query, and the
small steps bring some queries close to a boundary of any rounding."""


def correlation(feedback: Feedback, rng: np.random.Generator) -> Offsets:
    """Hands in offsets as large as the evidence warrants, which earns the most reward."""
    units, width = feedback.shape
    abstain = width
    ask = feedback.menu(np.eye(width + 1, width) * MAX_OFFSET)
    order = np.tile(rng.permutation(units), 2)
    starts = np.arange(units) * (width + 1)
    evidence = np.zeros(units * (width + 1))
    totals, counts = [0.0] * len(SHARES), [0] * len(SHARES)
    squares, heard, previous = 0.0, 0, 0.0
    for query, start in enumerate(rng.integers(units, size=feedback.left).tolist()):
        kind = query % len(SHARES)
        guesses = rng.integers(width, size=units)
        guesses[order[start : start + int(units * (1 - SHARES[kind]))]] = abstain
        gain = ask(guesses)
        if gain == previous:  # The release has not moved, so this says nothing of the guesses.
            continue
        previous = gain
        if counts[kind]:
            luck = gain - totals[kind] / counts[kind]
            np.add.at(evidence, starts + guesses, luck)
            squares += luck**2
            heard += 1
        totals[kind] += gain
        counts[kind] += 1
    if not squares:
        return np.zeros(feedback.shape)
    # A right guess adds R/n to a reply, so under Gaussian noise these are log-likelihood ratios.
    ratios = evidence.reshape(units, -1)[:, :width] * MAX_LOSS / units / (squares / heard)
    return ratios - ratios.max(axis=1, keepdims=True)


def bold_correlation(feedback: Feedback, rng: np.random.Generator) -> Offsets:
    """Stakes all on each unit's likeliest label. That can lose reward, but widens the gap."""
    return np.where(correlation(feedback, rng) == 0, 0, -MAX_OFFSET)
