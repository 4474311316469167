"""How often `fit.conditions()` names a pattern that is plainly visible in the plots.

`python benchmarks/visible.py FOLDER` draws the residual and Q–Q plots of simulated data sets, with
faults from faint to gross, and some with none. `visible.csv` is model-labelled: language models saw
only those pictures, and listed the patterns that were plain. With no folder, the labels are scored.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import stepreg as sr

SETS, ACROSS, DOWN = 1440, 3, 3
#: Heavy tails are seldom plain in a small sample, so the sets after these are mostly of that kind.
MIXED = 1080
#: Small samples are the hard ones, so there are more of them.
SIZES = {30: 0.4, 50: 0.2, 100: 0.2, 500: 0.12, 5000: 0.08}

#: Errors, from a generator and x in (0, 1). Each draws its own strength.
FAULTS = {
    "none": lambda g, x: g.normal(size=len(x)),
    "curve": lambda g, x: 4 * g.uniform(1, 4) * (x - 0.5) ** 2 + g.normal(size=len(x)),
    "fan": lambda g, x: (1 + g.uniform(1, 11) * x) * g.normal(size=len(x)),
    "skew": lambda g, x: g.gamma(np.exp(g.uniform(-0.5, 1.6)), size=len(x)),
    "heavy tails": lambda g, x: g.standard_t(np.exp(g.uniform(0, 1.6)), len(x)),
}


def data_set(number):
    """The fault that was built in, and the fit. Either axis may be turned round."""
    generator = np.random.default_rng([number, 5])
    n, fault = generator.choice(list(SIZES), p=list(SIZES.values())), generator.choice(list(FAULTS))
    if number > MIXED and fault != "none":
        n, fault = generator.choice([30, 30, 50]), "heavy tails"
    x = generator.uniform(size=n)
    errors = FAULTS[fault](generator, x) * generator.choice([-1, 1])
    x = x if generator.random() < 0.5 else 1 - x
    return str(fault), sr.fit(x=x, y=10 + 5 * x + errors / errors.std())


def draw(folder):
    folder.mkdir(exist_ok=True)
    for first in range(1, SETS + 1, ACROSS * DOWN):
        sheet = Figure(figsize=(18, 9.5), layout="constrained")
        for number, pair in enumerate(sheet.subfigures(DOWN, ACROSS, wspace=0.08).flat, first):
            (left, right), (_, fit) = pair.subplots(1, 2), data_set(number)
            fit.plot_residuals(ax=left)
            fit.plot_qq(ax=right)
            pair.suptitle(f"Set {number}", fontsize=16, weight="bold")
        sheet.savefig(folder / f"{first:04}.png", dpi=100)


def outcome(number, label):
    """For sound data, `plain` and `named` are false alarms."""
    fault, fit = data_set(number)
    seen, concerns = set(label.split("+")) - {"none"}, fit.conditions().concerns
    if fault == "none":
        return fault, fit.model.n, bool(seen), bool(concerns)
    return fault, fit.model.n, fault in seen, fault in concerns


def main():
    labels = pd.read_csv(Path(__file__).with_suffix(".csv"), comment="#", nrows=SETS)
    sets = pd.DataFrame(map(outcome, labels.set, labels.plain))
    sets.columns = ["fault", "n", "plain", "named"]
    print("| Plainly visible | " + " | ".join(f"n = {n:,}" for n in SIZES) + " | All |")
    print("| --- |" + " ---: |" * (len(SIZES) + 1))
    for fault in list(FAULTS)[1:]:
        plain = sets[(sets.fault == fault) & sets.plain]
        cells = [f"{plain.named[plain.n == n].sum()} of {(plain.n == n).sum()}" for n in SIZES]
        print("|", " | ".join([fault.capitalize(), *cells, f"{plain.named.mean():.0%}"]), "|")
    sound = sets[sets.fault == "none"]
    print(f"\nOf {len(sound)} sound sets, the labels fault {sound.plain.sum()}", end=" ")
    print(f"and conditions() {sound.named.sum()}.")


if __name__ == "__main__":
    draw(Path(sys.argv[1])) if sys.argv[1:] else main()
