"""`auditcp certify`."""

import json
from dataclasses import asdict
from pathlib import Path

from auditcp.audit import certificate as certificates
from auditcp.audit.bounds import count
from auditcp.cli.exits import fail
from auditcp.cli.losses import LossFile, paired
from auditcp.settings import SettingError, number


def certify(
    before: Path, after: Path, max_loss: float, candidates: int, delta: float, as_json: bool
) -> None:
    try:
        number("--max-loss", max_loss, 1e-100, 1e100)
        number("--delta", delta, 0, 1, exclusive=True)
        count("--candidates", candidates)
        first, last = paired(LossFile(before, max_loss), LossFile(after, max_loss))
    except SettingError as error:
        fail(str(error), status=2)
    certificate = certificates.certify(first, last, delta, max_loss, candidates=candidates)
    if as_json:
        print(json.dumps(asdict(certificate), indent=1))
        return
    print(f"The mean loss is {first.mean():.4g} before and {last.mean():.4g} after.")
    print(certificate, _conditions(certificate), sep="\n\n")


def _conditions(certificate: certificates.Certificate) -> str:
    use = (
        f"only a pick among {certificate.candidates:,} models"
        if certificate.candidates > 1
        else "nor a pick among models (see --candidates)"
    )
    shown = certificate.lower_bound > 0
    return f"""\
This rests on what the files cannot show:
  - Each row is an independent draw. Average rows that share a document, user or task.
  - The rows steered no training, stopping or tuning, {use}.
  - The limit of {certificate.max_loss:g} was fixed before the losses were seen.
It does not show:
  - {"That the loss fell in every part of the data." if shown else "That the loss did not fall."}
  - Anything about other data, other measures, or the loss above that limit.
  - That the second model is good, however it compares with the first."""
