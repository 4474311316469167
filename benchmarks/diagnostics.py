"""Time influence measures and VIFs at 3,002 × 17 beside their peers, and the King County report.

Run it with one thread: `OMP_NUM_THREADS=1 python benchmarks/diagnostics.py`. R is timed if it is on
the PATH, with the package car. The method and the data are those of `selection.py`: the least of
several runs, in CPU time, each from a new fit. Influence is all the measures, with DFBETAS.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from selection import king_county, milliseconds
from statsmodels.stats.outliers_influence import variance_inflation_factor

import stepreg as sr

R_SCRIPT = """
fit <- lm(y ~ ., read.csv(file("stdin")))
least <- function(times, work) 1000 / times * min(replicate(5,
  sum(system.time(for (i in 1:times) work())[1:2])))
cat(least(20, function() influence.measures(fit)), least(100, function() car::vif(fit)))
"""


def with_stepreg(data):
    works = (lambda fit: (fit.observations, fit.dfbetas()), lambda fit: fit.vif())
    return [milliseconds(lambda: sr.fit("y ~ .", data), work, runs=30) for work in works]


def with_statsmodels(data):
    x = sm.add_constant(data.drop(columns="y").to_numpy())
    make_fit = sm.OLS(data.y.to_numpy(), x).fit
    return [
        milliseconds(make_fit, lambda fit: fit.get_influence().summary_frame(), runs=1),
        milliseconds(make_fit, lambda _: [variance_inflation_factor(x, j) for j in range(1, 18)]),
    ]


def with_r(data):
    if not shutil.which("Rscript"):
        return [np.nan, np.nan]
    table = data.to_csv(index=False).encode()
    return map(float, subprocess.check_output(["Rscript", "-e", R_SCRIPT], input=table).split())


def report(*options):
    """The CPU seconds of the whole command, and the megabytes of its page."""
    before = sum(os.times()[2:4])
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        command = [Path(sys.executable).with_name("stepreg"), "report", "king_county", *options]
        subprocess.run([*command, "-o", page], check=True, capture_output=True)
        seconds = sum(os.times()[2:4]) - before
        return seconds, page.stat().st_size / 1e6


def main():
    data = king_county()
    print("| Work | stepreg (ms) | statsmodels | R | Fastest peer / stepreg |")
    print("| --- | --- | --- | --- | --- |")
    times = zip(with_stepreg(data), with_statsmodels(data), with_r(data), strict=True)
    for task, (ours, *peers) in zip(("Influence", "VIFs"), times, strict=True):
        cells = " | ".join(f"{each:.4g}" for each in (ours, *peers))
        print(f"| {task} | {cells} | {np.nanmin(peers) / ours:.1f} |")
    print("\n| Report on King County | Seconds | MB |\n| --- | --- | --- |")
    for options in (["log10(price) ~ ."], ["log10(price) ~ .", "--select", "--holdout"]):
        print("| `{}` | {:.1f} | {:.2f} |".format(" ".join(options), *report(*options)))


if __name__ == "__main__":
    main()
