"""Seeded problems of many kinds, and a way to run the chain method on them directly."""

import numpy as np

from fuzzyglobal.chain.relaxation import ChainRelaxation
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Tolerance

ABSCISSAE = {
    "even": lambda g, n: np.arange(n, dtype=float),
    "random": lambda g, n: np.cumsum(g.exponential(size=n)),
    "clustered": lambda g, n: np.cumsum(g.choice([1.0, 1e-5], n)),
    "many scales": lambda g, n: np.cumsum(10 ** g.uniform(-7, 0, n)),
    "offset": lambda g, n: 1e9 + np.cumsum(g.integers(10, 90, n)),
}
TARGETS = {
    "noise": lambda g, x: g.standard_normal(len(x)),
    "ties": lambda g, x: g.integers(0, 3, len(x)).astype(float),
    "spikes": lambda g, x: 1.0 * (g.random(len(x)) < 0.2),
    "steps": lambda g, x: np.cumsum(g.random(len(x)) < 0.25).astype(float),
    "smooth": lambda g, x: np.sin(6 * (x - x[0]) / np.ptp(x)),
    "walk": lambda g, x: np.cumsum(g.standard_normal(len(x))),
    "corners": lambda g, x: np.interp(x, np.sort(g.uniform(x[0], x[-1], 3)), g.normal(size=3)),
    "corners on rows": lambda g, x: np.interp(x, np.sort(g.choice(x, 3)), g.integers(0, 4, 3)),
    "nearly exact": lambda g, x: (
        abs(x - g.uniform(x[0], x[-1])) / np.ptp(x) + 1e-5 * g.standard_normal(len(x))
    ),
}
WEIGHTS = (
    lambda g, n: np.ones(n),
    lambda g, n: np.ones(n),
    lambda g, n: g.integers(1, 5, n).astype(float),
    lambda g, n: 10 ** g.uniform(-6, 0, n),
)


def draw(generator, count, abscissae, target):
    """Return x, a standardised y and weights that sum to one."""
    x = ABSCISSAE[abscissae](generator, count)
    y = TARGETS[target](generator, x)
    weights = WEIGHTS[generator.integers(len(WEIGHTS))](generator, count)
    weights /= weights.sum()
    return x, standardised(y, weights), weights


def standardised(y, weights):
    if np.ptp(y) == 0:
        return np.zeros(len(y))
    y = y - weights @ y
    return y / np.sqrt(weights @ y**2)


def run(x, y, weights, knots, free_ends, gap=1e-9):
    """Return the search's finding, once its line is shown to be in the family and honest."""
    relaxation = ChainRelaxation(x, y, weights, knots, free_ends, 0.0)
    finding = search(relaxation, SearchOptions(Tolerance(gap, 1e-14)))
    centers, values = np.split(finding.incumbent.point, 2)
    assert len(centers) == knots
    assert (np.diff(centers) >= 0).all() and x[0] <= centers[0] and centers[-1] <= x[-1]
    assert free_ends or (centers[0], centers[-1]) == (x[0], x[-1])
    cost = weights @ (np.interp(x, centers, values) - y) ** 2
    assert np.isclose(cost, finding.incumbent.objective, rtol=1e-9, atol=1e-20)
    return finding
