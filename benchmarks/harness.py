"""What the benchmark scripts share: data, clocks, tables and the choice of cases."""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Skipped(Exception):
    """A case cannot run here."""


def shared(*parts):
    """Return a path in the folder of measured data beside the checkout."""
    path = SHARED.joinpath(*parts)
    if not path.exists():
        raise Skipped(f"../shared/{'/'.join(parts)} is absent")
    return path


def measured(name):
    """Return the inputs and the target of a measured data set."""
    table = np.loadtxt(shared("data", f"{name}.csv"), delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def noisy_sine(rows, seed=0):
    generator = np.random.default_rng(seed)
    x = np.sort(generator.uniform(0, 1, rows))
    return x, np.sin(2 * np.pi * x) + 0.1 * generator.standard_normal(rows)


def scip_baselines():
    """Import the expert SCIP formulations that lie with the measured data."""
    sys.path.insert(0, str(shared("peers")))
    import scip_baselines

    return scip_baselines


def timed(call, repeats=1):
    """Return the call's last value and the median of its wall times."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = call()
        seconds.append(time.perf_counter() - start)
    return value, statistics.median(seconds)


def print_table(header, rows):
    """Print a Markdown table, each row as soon as it is known."""
    print("|", " | ".join(header), "|")
    print("|" + "---|" * len(header))
    for row in rows:
        cells = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
    print()


def run(*cases):
    """Run the functions named on the command line, or all of them, on one thread."""
    known = {case.__name__: case for case in cases}
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"No case {', '.join(unknown)}; choose from {', '.join(known)}.")
    for name in sys.argv[1:] or known:
        print(f"### {name}\n", flush=True)
        try:
            with threadpool_limits(1):
                known[name]()
        except Skipped as reason:
            print(f"Skipped: {reason}.\n")
