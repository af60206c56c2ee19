"""examples/components, copied to a user's folder."""

import shutil
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
OWN = ["model=dilated", "reward=count_bonus", "scheduler=softmax", "release=noisy", "data=stripes"]
SLIGHT = ["scale=smoke", "logger=none", "device=cpu", "data.only=[mirror]", "batch_size=4"]


def copy_into(project):
    shutil.copytree(EXAMPLES / "components", project.path, dirs_exist_ok=True)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))
