import math
import pickle

import numpy as np
import pytest

from benchmarks.harness import noisy_sine
from fuzzyglobal.chain import sweep
from fuzzyglobal.chain.relaxation import ChainRelaxation
from fuzzyglobal.search.contract import Budget
from fuzzyglobal.search.verdict import Tolerance
from tests.chain.cases import run, standardised

MOMENT = Budget(None, Tolerance(1e-9, 1e-14), 1, 0.0, math.inf)
OPTIMUM = 10.48340741  # of 1,000 rows of the noisy sine, with 8 free knots


def sine(count):
    x, y = noisy_sine(count)
    weights = np.full(count, 1 / count)
    return (x, standardised(y, weights), weights), count * y.var()


def outcomes(relaxation, budget, pass_on=lambda node: node):
    nodes = [relaxation.root()]
    while nodes:
        outcome = relaxation.work(pass_on(nodes[0]), budget)
        nodes = outcome.open
        yield nodes[0].bound if nodes else outcome.discarded, outcome.solutions[0].objective


def test_each_pause_has_a_fit_and_a_bound_that_never_falls():
    data, unit = sine(1000)
    bounds, costs = np.array(list(outcomes(ChainRelaxation(*data, 8, True, 0.5), MOMENT))).T
    assert len(bounds) > 3
    assert (np.diff(bounds) >= 0).all() and (np.diff(costs) <= 0).all()
    assert bounds[-2] > 0.5 + 0.9 * OPTIMUM / unit
    assert costs[0] < 0.5 + 1.05 * OPTIMUM / unit
    assert [bounds[-1], costs[-1]] == pytest.approx([0.5 + OPTIMUM / unit] * 2, rel=1e-9)


def test_a_search_that_loses_its_hint_every_time_still_ends():
    data, unit = sine(1000)
    relaxation = pickle.loads(pickle.dumps(ChainRelaxation(*data, 8, True, 0.0)))
    budget = MOMENT._replace(seconds=0.01)
    *earlier, last = outcomes(relaxation, budget, lambda node: pickle.loads(pickle.dumps(node)))
    assert earlier and last == pytest.approx([OPTIMUM / unit] * 2, rel=1e-8)


def test_many_rows_get_a_good_fit_and_a_close_bound_early():
    data, unit = sine(100_000)
    moments = outcomes(ChainRelaxation(*data, 8, False, 0.0), MOMENT._replace(seconds=0.5))
    bound, cost = next(moments)
    assert 0.99 * cost < bound < cost < 0.0105 * 100_000 / unit


def test_no_time_at_all_still_gives_a_fit():
    data, _ = sine(3000)
    relaxation = ChainRelaxation(*data, 400, False, 0.0)
    outcome = relaxation.work(relaxation.root(), MOMENT._replace(seconds_left=-1.0))
    assert outcome.open[0].bound <= outcome.solutions[0].objective < 0.02


def test_a_full_memory_leaves_a_fit_and_a_true_bound(monkeypatch):
    monkeypatch.setattr(sweep, "MAX_STATES", 4096)
    data, unit = sine(1000)
    finding = run(*data, 8, True)
    assert (finding.status, finding.stopped_by) == ("feasible", "exhausted")
    assert 0.9 * OPTIMUM < finding.lower_bound * unit < OPTIMUM
    assert finding.incumbent.objective * unit < 1.01 * OPTIMUM
