import numpy as np
import pytest

from fuzzyglobal.chain import schedule
from fuzzyglobal.chain.fits import Data
from fuzzyglobal.chain.floors import disjoint_floors
from fuzzyglobal.chain.subsets import subset_floors
from tests.chain.cases import TARGETS, draw, run


def finish(steps):
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def tail_optimum(x, y, weights, segments):
    """Return the least cost of some rows with so many segments."""
    total = weights.sum()
    y = y - weights @ y / total
    return total * run(x, y, weights / total, segments + 1, False).incumbent.objective


def subset_table(data, segments, free_ends, subsets):
    knots = segments - 1 if free_ends else segments + 1
    residuals = data.residuals(*np.split(run(*data, knots, free_ends).incumbent.point, 2))
    return finish(subset_floors(data, segments, free_ends, subsets, residuals))[0]


@pytest.mark.parametrize("target", TARGETS)
def test_floors_are_below_the_optimum_of_each_tail(target):
    data = Data(*draw(np.random.default_rng(2), 48, "random", target))
    tables = [finish(disjoint_floors(data.rows(), 4, False, block)).table for block in (1, 5)]
    highest = np.max([*tables, *(subset_table(data, 4, False, m).table for m in (1, 3))], axis=0)
    for row in range(46):
        optima = [tail_optimum(*(column[row:] for column in data), m) for m in range(1, 5)]
        assert (highest[row, 1:] <= np.array(optima) * (1 + 1e-9) + 1e-14).all()


def test_subsets_bound_jumps_that_disjoint_segments_follow_exactly():
    x = np.arange(600.0)
    data = Data(x, (x // 120 - 2) / 2**0.5, np.full(600, 1 / 600))
    optimum = run(*data, 7, False).incumbent.objective
    assert finish(disjoint_floors(data.rows(), 6, False, 1)).total < 1e-20
    assert 0.95 * optimum < subset_table(data, 6, False, 4).total <= optimum


@pytest.mark.parametrize("free_ends", [False, True])
@pytest.mark.parametrize("target", TARGETS)
def test_subset_floors_keep_the_optimum(target, free_ends, monkeypatch):
    data = Data(*draw(np.random.default_rng(4), 120, "clustered", target))
    optimum = run(*data, 5, free_ends).incumbent.objective
    floors = subset_table(data, 6 if free_ends else 4, free_ends, 3)

    def improve(self, fit):
        self.floors = floors
        yield 0.0

    monkeypatch.setattr(schedule.Schedule, "improve", improve)
    finding = run(*data, 5, free_ends)
    assert finding.status == "optimal"
    assert finding.incumbent.objective == pytest.approx(optimum, rel=1e-8, abs=1e-14)
