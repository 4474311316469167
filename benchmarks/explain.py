"""`stepreg explain` beside a statsmodels script that prints `summary()`, each as a whole process.

Run `python benchmarks/explain.py`. It prints the best of five runs as a Markdown table.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import stepreg as sr

STATSMODELS = """
import sys, pandas, statsmodels.formula.api as smf
print(smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit().summary())
"""
RUNS = 5
CASES = [("cars", "dist ~ speed"), ("king_county", "price ~ sqft_living")]


def seconds(*arguments: str) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    print("| Rows | `stepreg explain` | statsmodels | Times as fast |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, formula in CASES:
            file, table = str(Path(folder, f"{name}.csv")), sr.load(name)
            table.to_csv(file, index=False)
            ours = seconds("-m", "stepreg", "explain", file, formula)
            theirs = seconds("-c", STATSMODELS, file, formula)
            print(f"| {len(table):,} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
