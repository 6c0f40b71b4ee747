import csv

import numpy as np
import pytest

import fuzzyglobal as fg
from benchmarks.harness import noisy_sine
from fuzzyglobal.chain import floors, schedule, strategy
from tests.chain.brute import brute_force
from tests.chain.cases import ABSCISSAE, TARGETS, draw, run, standardised


def assert_proves(finding, optimum):
    assert finding.status == "optimal"
    assert finding.lower_bound <= optimum * (1 + 1e-12) + 1e-22
    assert finding.incumbent.objective == pytest.approx(optimum, rel=1e-8, abs=1e-14)


@pytest.mark.parametrize("abscissae", ABSCISSAE)
@pytest.mark.parametrize("target", TARGETS)
def test_matches_brute_force(abscissae, target):
    generator = np.random.default_rng(list((abscissae + target).encode()))
    for free_ends, knots in ((True, 2), (True, 3), (True, 4), (False, 3), (False, 4), (False, 6)):
        case = (*draw(generator, generator.integers(5, 9), abscissae, target), knots, free_ends)
        assert_proves(run(*case), brute_force(*case))


@pytest.mark.parametrize("abscissae", ABSCISSAE)
@pytest.mark.parametrize("target", TARGETS)
def test_mirror_image_has_the_same_optimum(abscissae, target, monkeypatch):
    """The mirrored sweep prunes other states, and here it also starts from a heuristic fit."""
    generator = np.random.default_rng(list((target + abscissae).encode()))
    for _ in range(4):
        x, y, weights = draw(generator, generator.integers(15, 100), abscissae, target)
        family = (int(generator.integers(2, 11)), bool(generator.integers(2)))
        optimum = run(x, y, weights, *family).incumbent.objective
        with monkeypatch.context() as patch:
            patch.setattr(strategy, "SMALL", 0)
            assert_proves(run(-x[::-1], y[::-1], weights[::-1], *family), optimum)


@pytest.mark.parametrize("target", ["noise", "smooth", "walk", "corners"])
@pytest.mark.parametrize("free_ends", [False, True])
def test_coarse_floors_change_nothing(target, free_ends, monkeypatch):
    case = (*draw(np.random.default_rng(5), 400, "random", target), 5, free_ends)
    optimum = run(*case).incumbent.objective
    monkeypatch.setattr(schedule, "FIRST_SECONDS", 0)
    monkeypatch.setattr(floors, "MAX_ENTRIES", 700)
    assert_proves(run(*case), optimum)


@pytest.mark.parametrize("seed", range(5))
def test_repeated_rows_and_weights_match_brute_force(seed):
    generator = np.random.default_rng(seed)
    x, y = generator.integers(0, 7, 30).astype(float), generator.normal(size=30)
    weights = generator.integers(1, 4, 30).astype(float)
    sites, group = np.unique(x, return_inverse=True)
    totals = np.bincount(group, weights)
    means = np.bincount(group, weights * y) / totals
    optimum = weights @ (y - means[group]) ** 2 + brute_force(sites, means, totals, 4, False)
    result = fg.solve(fg.Design(sets=4, consequent_bounds=None), x, y, weights=weights)
    assert (result.status, result.method) == ("optimal", "chain")
    assert result.objective * weights.sum() == pytest.approx(optimum, rel=1e-9)


def test_no_sampled_line_beats_the_bound():
    generator = np.random.default_rng(1)
    x, y, weights = draw(generator, 60, "random", "walk")
    finding = run(x, y, weights, 5, True)
    best = np.split(finding.incumbent.point, 2)[0]
    for spread in np.geomspace(1e-3, 30, 500):
        centers = np.sort(np.clip(best + spread * generator.normal(size=5), x[0], x[-1]))
        basis = np.column_stack([np.interp(x, centers, unit) for unit in np.eye(5)])
        root = np.sqrt(weights)
        values = np.linalg.lstsq(basis * root[:, None], y * root)[0]
        assert weights @ (basis @ values - y) ** 2 >= finding.lower_bound


@pytest.mark.parametrize(
    ("change", "factor"),
    [
        (lambda x, y: (x + 1e9, y), 1),
        (lambda x, y: (x * 1e-100, y), 1),
        (lambda x, y: (x * 1e100, y), 1),
        (lambda x, y: (x, y * 1e-8), 1e-16),
        (lambda x, y: (x, y + 1e6), 1),
        (lambda x, y: np.random.default_rng(0).permutation([x, y], axis=1), 1),
    ],
)
def test_units_offsets_and_order_change_nothing(change, factor):
    x, y = noisy_sine(120)
    x, design = np.round(x * 2**20) / 2**20, fg.Design(sets=6, ends="free")
    changed = fg.solve(design, *change(x, y))
    assert changed.status == "optimal"
    assert changed.objective == pytest.approx(factor * fg.solve(design, x, y).objective, rel=1e-8)


def test_a_gap_of_zero_is_closed():
    x, y = noisy_sine(80)
    weights = np.full(80, 1 / 80)
    assert run(x, standardised(y, weights), weights, 3, False, gap=0).status == "optimal"


def test_thesis_parabola():
    x = np.linspace(-1, 1, 21)
    result = fg.solve(fg.Design(sets=5, ends="free"), x, x**2)
    assert result.status == "optimal"
    assert result.objective * 21 == pytest.approx(0.0079333333333, rel=1e-9)


def test_reference_optima(shared):
    with open(shared / "reference-optima.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["sets"].isdigit()]
    assert len(rows) >= 30
    for row in rows:
        if row["data"] == "parabola":
            x = np.linspace(-1, 1, 21)
            y = x**2
        elif row["data"] == "noisy-sine":
            x, y = noisy_sine(int(row["rows"]))
        else:
            x, y = np.loadtxt(shared / "data" / row["data"], delimiter=",", skiprows=1).T
        result = fg.solve(fg.Design(sets=int(row["sets"]), ends=row["ends"]), x, y)
        assert (result.status, result.method) == ("optimal", "chain"), row
        optimum = float(row["sum_of_squares"])
        assert result.objective * len(y) == pytest.approx(optimum, rel=1e-8, abs=0), row
