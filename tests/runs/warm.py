"""Imported by the process that children are forked from, so that they start in milliseconds."""

import gc
import tempfile

from tests.commands import finished
from tests.runs.toys import SLIGHT

with tempfile.TemporaryDirectory() as out:
    finished(out, "steps=1", *SLIGHT)
gc.freeze()
