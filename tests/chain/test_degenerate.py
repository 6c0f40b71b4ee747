from itertools import combinations

import numpy as np
import pytest

import fuzzyglobal as fg
from tests.chain.brute import brute_force
from tests.chain.cases import run, standardised


def solved(x, y, knots, free_ends=False):
    x, weights = np.array(x, float), np.full(len(x), 1 / len(x))
    y = standardised(np.array(y, float), weights)
    finding = run(x, y, weights, knots, free_ends)
    return finding, *np.split(finding.incumbent.point, 2), y


@pytest.mark.parametrize("free_ends", [False, True])
@pytest.mark.parametrize("knots", [4, 5, 40])
def test_enough_knots_interpolate(knots, free_ends):
    x = [0, 1, 1.5, 9]
    finding, centers, values, y = solved(x, [3, 1, 4, 1], knots, free_ends)
    assert (finding.status, finding.incumbent.objective) == ("optimal", 0)
    assert (np.diff(centers) > 0).all()
    assert values == pytest.approx(np.interp(centers, x, y))


def test_a_tolerance_above_the_variance_still_gives_a_good_fit():
    x = np.arange(20.0)
    assert fg.solve(fg.Design(sets=3), x, abs(x - 4.5), abs_gap=1e6).objective < 1e-14


def test_repeated_rows_whose_means_are_all_equal():
    result = fg.solve(fg.Design(sets=3), np.repeat(np.arange(6), 3), [0.1, 0.7, 0.3] * 6)
    assert result.status == "optimal"
    assert result.objective == pytest.approx(np.var([0.1, 0.7, 0.3]))


def test_constant_target():
    finding, centers, values, _ = solved(np.arange(50), np.ones(50), 5)
    assert finding.status == "optimal"
    assert (np.diff(centers) > 0).all() and not values.any()


@pytest.mark.parametrize("count", [30, 5000])
@pytest.mark.parametrize("knots", [3, 4, 9])
def test_spare_knots_of_an_exact_fit_are_distinct_and_near_the_data(count, knots):
    x = np.linspace(0, 1, count)
    finding, centers, values, y = solved(x, abs(x - 0.3217), knots)
    assert finding.status == "optimal" and finding.incumbent.objective < 1e-14
    assert (np.diff(centers) > 0).all()
    assert y.min() - 0.2 < values.min() and values.max() < y.max() + 0.2


def test_a_tie_is_broken_against_a_spike():
    """Two steep lines cross high in the gap, but the spare knot can cut that corner."""
    _, _, values, y = solved([0, 0.01, 0.02, 1, 1.01, 1.02], [0, 1, 2, 2, 1, 0], 4)
    assert values.max() == pytest.approx(y.max())


def test_a_spike_is_kept_where_it_is_the_only_optimum():
    finding, _, values, y = solved([0, 0.01, 0.02, 1, 1.01, 1.02], [0, 1, 2, 2, 1, 0], 3)
    assert finding.incumbent.objective < 1e-14 and values.max() > 10 * y.max()


def best_on_nearby_floats(x, y, reach):
    """Try two inner centers on every pair of floats near the abscissae."""
    floats = np.unique(x[:, None] + np.spacing(x)[:, None] * np.arange(-reach, reach + 1))
    inner = floats[(x[0] < floats) & (floats < x[-1])]
    costs = []
    for pair in combinations(inner, 2):
        basis = np.column_stack([np.interp(x, [x[0], *pair, x[-1]], unit) for unit in np.eye(4)])
        costs.append(np.mean((basis @ np.linalg.lstsq(basis, y)[0] - y) ** 2))
    return min(costs)


@pytest.mark.parametrize("seed", range(20))
def test_abscissae_one_float_apart_get_the_best_centers_that_floats_hold(seed):
    generator = np.random.default_rng(seed)
    x = np.sort(generator.uniform(1, 2, 4))
    x = np.sort(np.concatenate([x, np.nextafter(x, 9)]))
    finding, _, values, y = solved(x, generator.normal(size=8), 4)
    assert finding.status == "optimal" or abs(values).max() > 1e6
    assert finding.lower_bound >= brute_force(x, y, np.full(8, 1 / 8), 4, False) * (1 - 1e-9)
    assert finding.lower_bound <= best_on_nearby_floats(x, y, 4) * (1 + 1e-12)


def test_a_gap_of_the_least_float_beside_zero():
    finding, *_ = solved([-2, -1, 0, 5e-324, 1, 2], [0, 0, 0, 1, 1, 1], 4)
    assert (finding.status, finding.incumbent.objective) == ("optimal", pytest.approx(0, abs=1e-20))


def test_clusters_too_tight_to_resolve_claim_no_proof():
    x = [0, 1e-300, 9e-300, 1, 2, 3]
    finding, _, _, y = solved(x, [0, 1, 9, 9, 9, 8], 3)
    assert finding.status == "feasible"
    assert finding.lower_bound <= brute_force(x, y, np.full(6, 1 / 6), 3, False)
