"""`auditcp certify` on a million rows, start-up included, against Python's own CSV parsing."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS = 1_000_000


def write(folder: Path, name: str, losses: np.ndarray, order: np.ndarray) -> None:
    np.save(folder / f"{name}.npy", losses)
    (folder / f"{name}.csv").write_text("loss\n" + "\n".join(map(str, losses.tolist())))
    rows = (
        f"example-{i:07},{loss}"
        for i, loss in zip(order.tolist(), losses[order].tolist(), strict=True)
    )
    (folder / f"{name}.ids.csv").write_text("id,loss\n" + "\n".join(rows))


def main() -> None:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write(folder, "before", rng.uniform(1, 3, ROWS), np.arange(ROWS))
        write(folder, "after", rng.uniform(0, 3, ROWS), rng.permutation(ROWS))
        start = time.process_time()
        for path in folder.glob("*.ids.csv"):
            with path.open(newline="") as file:
                {row["id"]: float(row["loss"]) for row in csv.DictReader(file)}
        plain = time.process_time() - start
        print(f"csv.DictReader on the files with ids: {plain:.2f} CPU s")
        for suffix in ("npy", "csv", "ids.csv"):
            files = [folder / f"{name}.{suffix}" for name in ("before", "after")]
            command = [sys.executable, "-m", "auditcp", "certify", *files, "--max-loss=3"]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit("auditcp certify failed")
            seconds = usage.ru_utime + usage.ru_stime
            print(f"{suffix:>8}: {seconds:.2f} CPU s, {seconds / plain:.2f} times that")


if __name__ == "__main__":
    main()
