"""A checkout in the layout of ARC-TGI, with generators that behave and misbehave."""

GENERATOR = """
import os, random, sys, time
import numpy as np
from Framework.arc_task_generator import ARCTaskGenerator

class Paint(ARCTaskGenerator):
    def create_grids(self):
        variables = {{"colour": {colour}}}
        {also}
        grids = [self.create_input(variables, {{"side": side}}) for side in (3, 4, 5)]
        pairs = [{{"input": g, "output": self.transform_input(g, variables)}} for g in grids]
        return variables, {{"train": pairs[:2], "test": pairs[2:]}}

    def create_input(self, taskvars, gridvars):
        return {grid}

    def transform_input(self, grid, taskvars):
        return {rule}
"""
SOUND = {
    "colour": "random.choice(list(set('23456789')))",
    "also": "pass",
    "grid": "np.random.randint(2, size=(gridvars['side'], 5))",
    "rule": "grid * int(taskvars['colour'])",
}


def write_checkout(root, generators):
    """Each generator's path below Generators, with how it differs from a sound one."""
    (root / "Framework").mkdir(parents=True, exist_ok=True)
    (root / "Framework" / "arc_task_generator.py").write_text("class ARCTaskGenerator: pass")
    for name, changes in generators.items():
        file = root / "Generators" / f"{name}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            changes if isinstance(changes, str) else GENERATOR.format(**SOUND | changes)
        )
    return root
