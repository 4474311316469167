"""Time a fit, from a formula and a DataFrame to the coefficient table, beside its peers.

Run it with one thread: `OMP_NUM_THREADS=1 python benchmarks/fit.py`. R is timed if it is on the
PATH. Each time is the least of several runs, in CPU time. Memory is the peak above the data: by
tracemalloc in Python, which misses LAPACK's own workspace, and by gc() in R. scikit-learn reads
no formula and gives no standard errors.
"""

import shutil
import subprocess
import tempfile
import time
import timeit
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

import stepreg as sr

#: Rows, predictors, and the fits in one timed run.
SIZES = [(50, 1, 200), (3002, 17, 20), (1_000_000, 20, 1)]
RUNS = 5

R_SCRIPT = """
a <- commandArgs(TRUE); n <- as.integer(a[2]); k <- as.integer(a[3]); fits <- as.integer(a[4])
d <- as.data.frame(matrix(readBin(a[1], "double", n * (k + 1)), n))
names(d) <- c(paste0("x", 1:k), "y")
f <- reformulate(paste0("x", 1:k), "y")
before <- sum(gc(reset = TRUE)[, 2]); table <- coef(summary(lm(f, d)))
peak <- sum(gc()[, 6]) - before
times <- replicate(as.integer(a[5]), system.time(for (i in 1:fits) coef(summary(lm(f, d)))))
cat(1000 * min(colSums(times[1:2, ])) / fits, peak)
"""


def simulated(rows, predictors):
    """Correlated predictors with means away from 0, and an R² near 0.8."""
    random = np.random.default_rng(1)
    x = 10 + random.normal(size=(rows, predictors)) + random.normal(size=(rows, 1))
    signal = x @ random.uniform(-1, 2, predictors)
    data = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(predictors)])
    return data.assign(y=50 + signal + random.normal(scale=signal.std() / 2, size=rows))


def with_stepreg(formula, data):
    return sr.fit(formula, data).coefficients


def with_statsmodels(formula, data):
    fit = smf.ols(formula, data).fit()
    return pd.DataFrame({"estimate": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues})


def with_scikit_learn(formula, data):
    return LinearRegression().fit(data.iloc[:, :-1], data["y"]).coef_


def in_python(fit, data, fits):
    """Milliseconds for one fit, and its peak memory in MiB."""
    work = partial(fit, "y ~ " + " + ".join(data.columns[:-1]), data)
    seconds = min(timeit.repeat(work, timer=time.process_time, number=fits, repeat=RUNS))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1000 * seconds / fits, peak / 2**20


def in_r(data, fits):
    with tempfile.TemporaryDirectory() as folder:
        script, numbers = Path(folder, "fit.R"), Path(folder, "data.bin")
        script.write_text(R_SCRIPT, encoding="utf-8")
        data.to_numpy().T.tofile(numbers)
        arguments = [script, numbers, len(data), data.shape[1] - 1, fits, RUNS]
        printed = subprocess.check_output(["Rscript", *map(str, arguments)])
    return tuple(map(float, printed.split()))


def main():
    tools = {
        "stepreg": partial(in_python, with_stepreg),
        "statsmodels": partial(in_python, with_statsmodels),
        "scikit-learn": partial(in_python, with_scikit_learn),
    } | ({"R": in_r} if shutil.which("Rscript") else {})
    print("| Fit and coefficient table |", " | ".join(tools), "|")
    print("| --- " * (len(tools) + 1) + "|")
    for rows, predictors, fits in SIZES:
        data = simulated(rows, predictors)
        times, peaks = zip(*(measure(data, fits) for measure in tools.values()), strict=True)
        print(f"| {rows:,} × {predictors}, ms |", " | ".join(f"{ms:,.2f}" for ms in times), "|")
    print("| The last, peak MiB above the data |", " | ".join(f"{mib:.0f}" for mib in peaks), "|")


if __name__ == "__main__":
    main()
