"""How often `fit.conditions()` raises a concern, on simulated data with and without a fault.

Run: python benchmarks/conditions.py [DATA SETS FOR EACH CELL]
"""

import sys

import numpy as np

import stepreg as sr

SIZES = (30, 50, 100, 500, 5000)

#: The pattern to be named (None for any), and the errors from a generator and x in (0, 1).
CASES = {
    "Sound: any concern": (None, lambda g, x: g.normal(size=len(x))),
    "Curve, 4σ deep": ("curve", lambda g, x: 16 * (x - 0.5) ** 2 + g.normal(size=len(x))),
    "Fan, σ from 0.1 to 1.1": ("fan", lambda g, x: (0.1 + x) * g.normal(size=len(x))),
    "Fan, σ = e^(3x)": ("fan", lambda g, x: np.exp(3 * x - 3) * g.normal(size=len(x))),
    "Skew, exponential": ("skew", lambda g, x: g.exponential(size=len(x))),
    "Skew, log-normal": ("skew", lambda g, x: g.lognormal(size=len(x))),
    "Heavy tails, t on 3 df": ("heavy tails", lambda g, x: g.standard_t(3, len(x))),
    "Heavy tails, t on 2 df": ("heavy tails", lambda g, x: g.standard_t(2, len(x))),
    "Heavy tails, Cauchy": ("heavy tails", lambda g, x: g.standard_t(1, len(x))),
}


def one_predictor(generator, n, errors):
    x = generator.uniform(size=n)
    return sr.fit(x=x, y=1 + 5 * x + errors(generator, x))


def four_predictors(generator, n, errors):
    """A uniform, a normal and a skewed number, and a category of three levels."""
    x, a, b = generator.uniform(size=n), generator.normal(size=n), generator.lognormal(size=n)
    group = generator.permutation(n) % 3
    y = 1 + 5 * x + 0.5 * a + 0.2 * b + 0.5 * group + errors(generator, x)
    return sr.fit("y ~ x + a + b + factor(g)", {"y": y, "x": x, "a": a, "b": b, "g": group})


def rate(design, n, pattern, errors, repeats):
    generator = np.random.default_rng(n)
    found = (design(generator, n, errors).conditions().concerns for _ in range(repeats))
    return np.mean([pattern in concerns if pattern else bool(concerns) for concerns in found])


def main(repeats=1000):
    print("| Errors | " + " | ".join(f"n = {n:,}" for n in SIZES) + " |")
    print("| --- |" + " ---: |" * len(SIZES))
    rows = [(name, one_predictor, *case) for name, case in CASES.items()]
    rows.insert(1, ("Sound, with four predictors", four_predictors, *CASES["Sound: any concern"]))
    for name, design, pattern, errors in rows:
        rates = [rate(design, n, pattern, errors, repeats) for n in SIZES]
        print(f"| {name} | " + " | ".join(f"{each:.0%}" for each in rates) + " |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
