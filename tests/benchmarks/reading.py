"""A million-row CSV, from file to dataset, against numpy.loadtxt. The target is within 3x."""

import re
import tempfile
import time
from pathlib import Path

import numpy as np

from lrgui.files.choice import select
from lrgui.files.reader import read_table

ROWS = 1_000_000
REPEATS = 3


def seconds(job, *arguments, **options):
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        job(*arguments, **options)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    random = np.random.default_rng(0)
    points = random.normal(size=(ROWS, 2)).tolist()
    labels = random.integers(2, size=ROWS).tolist()
    plain = "x1,x2,y\n" + "".join(f"{a:.6f},{b:.6f},{y}\n" for (a, b), y in zip(points, labels, strict=True))
    # loadtxt reads only the first; the others hold the same points.
    forms = {
        "numbers only": plain,
        "yes/no labels": plain.replace(",0\n", ",no\n").replace(",1\n", ",yes\n"),
        "decimal commas": plain.replace(",", ";").replace(".", ","),
        "a few NA cells": re.sub(r"(?m)^[-.\d]+000,", "NA,", plain),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.csv"
        path.write_text(plain)
        baseline = seconds(np.loadtxt, path, delimiter=",", skiprows=1)
        print(f"{ROWS:,} rows: numpy.loadtxt takes {baseline:.3f} s")
        for name, text in forms.items():
            path.write_text(text)
            ours = seconds(lambda: select(read_table(path)))
            print(f"{name:16}{ours:6.3f} s  {ours / baseline:4.1f}x")


if __name__ == "__main__":
    main()
