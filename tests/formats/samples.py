"""Random systems of every family, and Debian's fuzzylite as an independent evaluator."""

import shutil
import subprocess

import numpy as np
import pytest

from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem

CUT_OFF = 1e-6  # fuzzylite drops weaker rules


def random_system(seed, sets=(4, 3), **fields):
    """Return a system within the default bounds of a design, and the rows that it spans."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 3, (60, len(sets))) * 10.0 ** np.arange(len(sets))
    problem = Problem.of(Design(sets=sets, **fields), X, rng.normal(size=60))
    point = rng.uniform(problem.lower, problem.upper)
    if problem.design.shape == "partition":
        for axis in range(len(sets)):
            columns = problem.set_columns(axis)[:, 0]
            point[columns] = np.sort(point[columns])
    return problem.system(point), X


def rows_around(system, count=400, beyond=0.3):
    """Return random rows within and beyond the ranges, and rows on the sets' centers."""
    rng = np.random.default_rng(0)
    lows, highs = np.array([(v.low, v.high) for v in system.inputs]).T
    spread = lows + (highs - lows) * rng.uniform(-beyond, 1 + beyond, (count, len(lows)))
    on_centers = np.column_stack([rng.choice(centers, 30) for centers in system.centers])
    return np.vstack([spread, on_centers, lows, highs])


def fuzzylite(path, X, folder):
    if shutil.which("fuzzylite") is None:
        pytest.skip("the fuzzylite command is not installed")
    rows, outputs = folder / "rows.fld", folder / "outputs.fld"
    np.savetxt(rows, X, fmt="%.17g")
    command = ["fuzzylite", "-i", path, "-if", path.suffix[1:], "-o", outputs, "-of", "fld"]
    command += ["-d", rows, "-decimals", "17", "-dheader", "false", "-dinputs", "false"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert not done.stdout + done.stderr
    return np.loadtxt(outputs)


def assert_agrees_with_fuzzylite(system, path, folder, X=None):
    """Compare where a rule fires, less the rules that the cut-off drops, and return those rows."""
    X = rows_around(system) if X is None else X
    X = X[system.infer(X).totals > 1e-3]
    ours, totals, shares = system.infer(X, shares=True)
    slopes = system.consequents[:, 1:]
    values = (system.intercepts + X[:, : slopes.shape[1]] @ slopes.T)[:, system.rules[:, -1]]
    dropped = shares * (shares * totals[:, None] < CUT_OFF)
    expected = (ours - (dropped * values).sum(axis=1)) / (1 - dropped.sum(axis=1))
    assert len(X) >= 100
    np.testing.assert_allclose(fuzzylite(path, X, folder), expected, rtol=1e-9, atol=1e-9)
    return X
