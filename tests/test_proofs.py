"""`proofs/check` refuses what is not a proof. `make proofs` runs it on the real ones."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROOFS = Path(__file__).parents[1] / "proofs"
CLAIM = "/-- False. -/\ntheorem claim : 1 = 2 :="

pytestmark = pytest.mark.skipif(not shutil.which("lean"), reason="needs lean on the PATH")


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (f"{CLAIM} sorry", "uses `sorry`"),
        (f"set_option warningAsError false\n{CLAIM} sorry", "claim rests on [sorryAx]"),
        (f"axiom wish : 1 = 2\n{CLAIM} wish", "claim rests on [wish]"),
        ("", "no theorem was found"),
    ],
    ids=["sorry", "quiet sorry", "axiom", "nothing"],
)
def test_the_check_fails(tmp_path, source, complaint):
    copy = shutil.copytree(PROOFS, tmp_path / "proofs", ignore=shutil.ignore_patterns("AuditCp"))
    (copy / "AuditCp").mkdir()
    (copy / "AuditCp" / "Claim.lean").write_text(source)
    checked = subprocess.run([copy / "check"], capture_output=True, text=True)
    assert checked.returncode != 0
    assert complaint in checked.stdout
