"""Time each public call and command on a small table, a large one and one ten times larger.

Run it with one thread: `OMP_NUM_THREADS=1 python benchmarks/scaling.py`. Words after the command
choose the rows that hold them. The data are simulated: ten predictors and a response, typed to
three decimals, and a category with 50 levels. Each time is the least of up to five runs, in CPU
time. Every run starts from a new fit, made outside the timing, and a document is timed until it is
text. Commands run in this process, so their times leave out starting Python and its imports.
"Growth" is the last time over the one before: 10 is in step with the rows.
"""

import contextlib
import io
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

import stepreg as sr
from stepreg import cli
from stepreg.data import read_table

SIZES = (100, 20_000, 200_000)
PREDICTORS = [f"x{j}" for j in range(1, 11)]
FORMULA = "y ~ " + " + ".join(PREDICTORS)
RUNS, ENOUGH_SECONDS = 5, 0.3


class Sample:
    """One simulated table, and the other forms of it that are timed."""

    def __init__(self, n, folder):
        random = np.random.default_rng(n)
        x = random.normal(50, 10, (n, len(PREDICTORS)))
        y = 100 + x[:, :5].sum(axis=1) + random.normal(0, 20, n)
        self.numbers = np.column_stack([x, y]).round(3)
        self.frame = pd.DataFrame(self.numbers, columns=[*PREDICTORS, "y"])
        self.grouped = self.frame.assign(g=[f"g{i}" for i in random.permutation(n) % 50])
        self.folder = Path(folder)

    def fit(self, formula=FORMULA):
        return sr.fit(formula, self.frame)

    def by_rows(self):
        return pd.DataFrame(self.numbers, columns=self.frame.columns, copy=False)

    def by_group(self):
        return sr.fit("y ~ x1 + g", self.grouped)

    @cached_property
    def csv(self):
        self.frame.to_csv(path := self.folder / "data.csv", index=False)
        return str(path)

    @cached_property
    def xlsx(self):
        self.frame[["x1", "y"]].to_excel(path := self.folder / "data.xlsx", index=False)
        return str(path)


def command(name, *rest):
    def run(path):
        with contextlib.redirect_stdout(io.StringIO()):
            assert cli.main([name, path, FORMULA, *rest]) != cli.BAD_INPUT

    return (lambda sample: sample.csv), run


def parsed(path):
    table = read_table(path)
    return [table.column(name) for name in table.names]


def drawn(figure):
    figure.savefig(io.BytesIO(), format="png")


def line(sample):
    return sample.fit("y ~ x1")


#: For each row of the table: what is made outside the timing, and the work that is timed on it.
TASKS = {
    "Read a CSV file": (lambda sample: sample.csv, parsed),
    "Read an xlsx file, 2 columns": (lambda sample: sample.xlsx, parsed),
    "`fit`": (lambda sample: sample, Sample.fit),
    "`fit`, frame stored by rows": (Sample.by_rows, lambda frame: sr.fit(FORMULA, frame)),
    "`fit`, 50 levels": (lambda sample: sample, Sample.by_group),
    "`coefficients`": (Sample.fit, lambda fit: fit.coefficients),
    "`summary`": (Sample.fit, lambda fit: str(fit.summary())),
    "`explain`, 1 predictor": (line, lambda fit: str(fit.explain())),
    "`explain`": (Sample.fit, lambda fit: str(fit.explain())),
    "`explain`, 50 levels": (Sample.by_group, lambda fit: str(fit.explain())),
    "`identities`": (Sample.fit, lambda fit: str(fit.identities())),
    "`exact`, 1 predictor": (line, lambda fit: fit.exact("b1")),
    "`check`, 1 predictor": (line, lambda fit: str(fit.check(b1=0.5, r=0.3, se_b1=0.1))),
    "`check`": (Sample.fit, lambda fit: str(fit.check(b1=0.5, r_squared=0.3, se_b1=0.1))),
    "`anova`, sequential": (Sample.fit, lambda fit: fit.anova()),
    "`anova`, partial": (Sample.fit, lambda fit: fit.anova("partial")),
    "`predict`, every row": (lambda s: (s.fit(), s.frame), lambda both: both[0].predict(both[1])),
    "`observations`": (Sample.fit, lambda fit: fit.observations),
    "`vif`": (Sample.fit, lambda fit: fit.vif()),
    "`conditions`": (Sample.fit, lambda fit: str(fit.conditions())),
    "`conditions`, 50 levels": (Sample.by_group, lambda fit: str(fit.conditions())),
    "`plot`, as PNG": (line, lambda fit: drawn(fit.plot())),
    "`select`": (Sample.fit, lambda fit: str(sr.select(fit))),
    "`best_subsets`": (Sample.fit, lambda fit: str(sr.best_subsets(fit))),
    "`cross_validate`": (Sample.fit, lambda fit: str(fit.cross_validate())),
    "`compare`": (lambda s: (line(s), s.fit()), lambda fits: str(sr.compare(*fits))),
    "`explore`": (lambda sample: sample.frame, lambda frame: str(sr.explore(frame))),
    "`report`, as HTML": (Sample.fit, lambda fit: fit.report().to_html()),
    "`stepreg fit`": command("fit"),
    "`stepreg explain`": command("explain"),
    "`stepreg check`": command("check", "b1=0.5"),
    "`stepreg report`": command("report"),
}


def milliseconds(prepare, work, sample):
    times = []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        subject = prepare(sample)
        start = time.process_time()
        work(subject)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def figure(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def main(words):
    print("| Work (ms) |", " | ".join(f"{n:,} rows" for n in SIZES), "| Growth |")
    print("| --- |", " | ".join("---:" for _ in SIZES), "| ---: |")
    with contextlib.ExitStack() as stack:
        samples = [Sample(n, stack.enter_context(tempfile.TemporaryDirectory())) for n in SIZES]
        for name, (prepare, work) in TASKS.items():
            if words and not any(word in name for word in words):
                continue
            work(prepare(samples[0]))  # loads what it imports
            times = [milliseconds(prepare, work, sample) for sample in samples]
            cells = map(figure, [*times, times[-1] / times[-2]])
            print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
