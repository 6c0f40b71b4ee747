"""The chain method beside pwlf and SCIP, and on large inputs."""

import resource
import statistics
from functools import partial

import numpy as np

import fuzzyglobal as fg
from benchmarks.harness import measured, noisy_sine, print_table, run, scip_baselines, timed

REAL = {
    "titanium": (3, 4, 5, 6, 7),
    "mcycle": (5, 8),
    "nile": (4, 6),
    "lidar": (5, 7),
    "fossil": (5, 8),
    "global_temperature": (5, 7),
    "nist_hahn1": (5, 8),
    "nist_enso": (8,),
    "stagnant": (3, 5),
    "nist_chwirut1": (4,),
    "nist_kirby2": (6,),
}


def solve(x, y, sets, ends="fixed", **options):
    return fg.solve(fg.Design(sets=sets, ends=ends), x, y, **options)


def noisy(shape, rows):
    """Return rows of a shape with noise of deviation 0.1."""
    if shape == "sine":
        return noisy_sine(rows)
    generator = np.random.default_rng(1)
    x, noise = np.sort(generator.uniform(0, 1, rows)), 0.1 * generator.standard_normal(rows)
    shapes = {
        "four corners": np.interp(x, [0, 0.2, 0.45, 0.6, 0.8, 1], [0, 1, 0.3, 0.9, -0.2, 0.4]),
        "one corner": abs(x - 0.4),
        "exponential": np.exp(2 * x),
        "random walk": np.cumsum(generator.standard_normal(rows)) / rows**0.5,
    }
    return x, shapes[shape] + noise


def pwlf():
    """Target: 200 times faster in geometric mean, and never slower or worse."""
    from pwlf import PiecewiseLinFit

    ratios = []

    def compare(name, sets):
        X, y = measured(name)
        result, ours = timed(partial(solve, X[:, 0], y, sets), repeats=7)
        peer = PiecewiseLinFit(X[:, 0], y, seed=0)
        _, theirs = timed(partial(peer.fit, sets - 1))
        ratios.append(theirs / ours)
        excess = f"{round(peer.ssr / (result.objective * len(y)) - 1, 6) + 0:.4%}"
        return name, len(y), sets, result.status, 1e3 * ours, 1e3 * theirs, ratios[-1], excess

    header = ("data", "rows", "sets", "status", "ms", "pwlf ms", "ratio", "pwlf's excess error")
    print_table(header, (compare(name, sets) for name in REAL for sets in REAL[name]))
    print(f"Geometric mean {statistics.geometric_mean(ratios):.0f}, least {min(ratios):.0f}.\n")


def scip():
    """Target: 500 times faster."""
    x, y = noisy_sine(50)
    result, ours = timed(partial(solve, x, y, 4, "free"), repeats=7)
    peer, theirs = timed(partial(scip_baselines().partition_1d, x, y, 4))
    rows = [
        ("chain", result.status, f"{result.objective * 50:.8f}", ours, 1.0),
        ("SCIP", peer.status, f"{peer.incumbent_sse:.8f}", theirs, theirs / ours),
    ]
    print_table(("solver", "status", "sum of squares", "seconds", "ratio"), rows)


def proofs():
    """Targets: the seconds in the table, and under 1 GB."""
    shapes = ("four corners", "exponential", "one corner", "random walk")
    cases = [
        ("sine", 1000, 8, "free", 1),
        ("sine", 10_000, 6, "fixed", 1),
        ("sine", 10_000, 6, "free", 1),
        ("sine", 1000, 12, "free", 60),
        *((shape, 10_000, 6, "fixed", 1) for shape in shapes),
    ]

    def prove(shape, rows, sets, ends, target):
        result, seconds = timed(partial(solve, *noisy(shape, rows), sets, ends))
        return shape, rows, sets, ends, result.status, seconds, target, peak_megabytes()

    header = ("data", "rows", "sets", "ends", "status", "seconds", "target", "peak MB so far")
    print_table(header, (prove(*case) for case in cases))


def limits():
    """Target: a good system and a bound, with the limit kept to a second or 10 per cent."""
    cases = [
        ("sine", 100_000, 6, 1),
        ("sine", 100_000, 6, 10),
        ("sine", 100_000, 20, 10),
        ("four corners", 100_000, 6, 10),
        ("sine", 1_000_000, 8, 10),
    ]

    def attempt(shape, rows, sets, limit):
        result, seconds = timed(partial(solve, *noisy(shape, rows), sets, time_limit=limit))
        figures = (seconds, result.status, result.objective, result.gap, peak_megabytes())
        return shape, rows, sets, limit, *figures

    header = (
        "data",
        "rows",
        "sets",
        "limit",
        "seconds",
        "status",
        "error",
        "gap",
        "peak MB so far",
    )
    print_table(header, (attempt(*case) for case in cases))


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


if __name__ == "__main__":
    solve(*noisy_sine(50), 4)
    run(pwlf, scip, proofs, limits)
