"""Whole searches: they finish, agree with other methods, and repeat."""

import math
import pickle
import zlib
from itertools import product

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.boxes.floor import isotonic_bound
from fuzzyglobal.boxes.relaxation import BoxRelaxation
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Budget
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Tolerance
from tests.boxes.families import FAMILIES, random_problem


def wave(rows, inputs=1, seed=0):
    generator = np.random.default_rng(seed)
    X = generator.uniform(size=(rows, inputs))
    return X, np.sin(5 * X[:, 0] + 2 * X[:, -1] ** 2) + 0.1 * generator.standard_normal(rows)


def solve(problem, nodes=100_000, incumbent=None, **options):
    return search(BoxRelaxation(problem), SearchOptions(node_limit=nodes, **options), incumbent)


class Blind(BoxRelaxation):
    """Finds no systems and takes no coarse bound, so that only the boxes speak."""

    def work(self, node, budget):
        self._floor.update = lambda *_: self.bound
        self._scout.refine = self._scout.explore = lambda *_: None
        return super().work(node, budget)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_search_never_passes_the_best_system(name):
    problem = random_problem(name, np.random.default_rng(zlib.crc32(name.encode())), rows=20)
    best = Multistart(problem).run(starts=6)
    rival = best._replace(objective=1.02 * best.objective + 1e-9)
    finding = search(Blind(problem), SearchOptions(node_limit=800), rival)
    assert finding.lower_bound <= best.objective * (1 + 1e-7) + 1e-14


@pytest.mark.parametrize(
    "design",
    [
        fg.Design(2, shape="gaussian"),
        fg.Design(2, shape="bell"),
        fg.Design(2, shape="triangle"),
        fg.Design(3, order=1),
        fg.Design(4, monotone=-1),
        fg.Design(4, consequent_bounds=(-0.6, 0.7)),
        fg.Design((3, 3)),
        fg.Design((3, 3), monotone=(-1, 0)),
        fg.Design((3, 3), tnorm="min"),
        fg.Design((3, 3), consequent_bounds=None),
        fg.Design((3, 3), rules=[(i, j, i + j) for i in range(3) for j in range(3)]),
        fg.Design((2, 2)),
    ],
)
def test_it_finds_and_proves_the_optimum_from_no_start(design):
    problem = Problem.of(design, *wave(50, 2 if isinstance(design.sets, tuple) else 1))
    finding = solve(problem)
    assert finding.status == "optimal"
    assert finding.lower_bound <= Multistart(problem, 7).run(starts=15).objective * (1 + 1e-7)


@pytest.mark.parametrize(
    ("sets", "ends", "seed"), [(3, "fixed", 0), (4, "fixed", 1), (3, "free", 2)]
)
def test_it_agrees_with_the_chain_method(sets, ends, seed):
    design, (X, y) = fg.Design(sets, ends=ends), wave(30, seed=seed)
    boxes, chain = (fg.solve(design, X, y, method=m, time_limit=None) for m in ("boxes", "chain"))
    problem = Problem.of(design, X, y)
    best = Multistart(problem).run(starts=40)
    alone = search(Blind(problem), SearchOptions(node_limit=100_000), best)
    assert boxes.status == chain.status == alone.status == "optimal"
    assert boxes.objective == pytest.approx(chain.objective, rel=1e-4)
    assert alone.lower_bound * problem.scaling.error_unit <= chain.objective * (1 + 1e-9)


def test_it_agrees_with_rlt():
    design, (X, y) = fg.Design(3, monotone=-1, min_spacing=0.2), wave(8)
    boxes, rlt = (fg.solve(design, X, y, method=m, time_limit=None) for m in ("boxes", "rlt"))
    assert boxes.status == rlt.status == "optimal"
    assert boxes.objective == pytest.approx(rlt.objective, rel=2e-4)


def test_it_agrees_with_a_scan_of_the_knots():
    problem = Problem.of(fg.Design((3, 3)), *wave(40, 2))
    refiner, point, errors = Refiner(problem), problem.lower.copy(), []
    for point[1], point[4] in product(np.linspace(0.15, 0.85, 25), repeat=2):
        errors.append(refiner.fit_consequents(point).objective)
    finding = solve(problem)
    assert 0.95 * min(errors) < finding.lower_bound <= min(errors)


@pytest.mark.parametrize(
    ("name", "sets", "error"),
    [
        ("ethanol", (3, 4), 3.239345163),
        ("gas_furnace", (3, 3), 39.16350482),
        ("topo", (3, 4), 14127.73657),
    ],
)
def test_it_proves_the_reference_optima(shared, name, sets, error):
    table = np.loadtxt(shared / "data" / f"{name}.csv", delimiter=",", skiprows=1)
    design = fg.Design(sets, min_spacing=0.1)
    result = fg.solve(design, table[:, :-1], table[:, -1], time_limit=None, node_limit=20_000)
    assert result.status == "optimal"
    assert result.objective * len(table) == pytest.approx(error, rel=1e-4)


def test_a_pair_of_gaussians_loses_nothing_by_keeping_to_the_edges():
    x = np.linspace(0, 1, 30)
    near, far = np.exp(-0.5 * ((x - 0.2) / 0.4) ** 2), np.exp(-0.5 * ((x - 0.8) / 0.5) ** 2)
    problem = Problem.of(
        fg.Design(2, shape="gaussian"), x, far / (near + far) + 0.01 * np.sin(40 * x)
    )
    inner = Refiner(problem)(np.array([0.2, 0.4, 0.8, 0.5, 0, 0]))
    rival = inner._replace(objective=1.2 * inner.objective)
    finding = search(Blind(problem), SearchOptions(node_limit=12_000), rival)
    assert finding.lower_bound <= inner.objective


def test_a_family_that_cannot_fire_is_infeasible():
    design = fg.Design(2, shape="triangle", width_bounds=(0.05, 0.1), min_overlap=0)
    assert solve(Problem.of(design, *wave(30))).status == "infeasible"


def test_a_monotone_fit_to_a_contrary_trend_is_proved_by_the_isotonic_bound():
    X, _ = wave(30)
    problem = Problem.of(fg.Design(5, monotone=1), X, -X[:, 0])
    assert isotonic_bound(problem) == pytest.approx(1)
    assert solve(problem, incumbent=Multistart(problem).run(starts=2)).nodes == 0


def test_a_pickled_relaxation_repeats_the_work_and_leaves_the_node_alone():
    relaxation = BoxRelaxation(Problem.of(fg.Design(3, shape="bell"), *wave(30)), bound=0.001)
    twin, root = pickle.loads(pickle.dumps(relaxation)), relaxation.root()
    state, budget = root.state.copy(), Budget(None, Tolerance(), 700, 1.0, math.inf)
    first, second = relaxation.work(root, budget), twin.work(root, budget)
    assert first.nodes == second.nodes == 700
    assert np.array_equal(root.state, state)
    for one, other in zip(first.open, second.open, strict=True):
        assert one.bound == other.bound > 0.000999
        assert np.array_equal(one.state, other.state)


def test_a_search_that_is_short_of_memory_reaches_the_same_proof():
    problem = Problem.of(fg.Design((3, 4)), *wave(50, 2))
    roomy, cramped = solve(problem), solve(problem, memory_limit=1e-4)
    assert roomy.status == cramped.status == "optimal"
    assert cramped.incumbent.objective == pytest.approx(roomy.incumbent.objective, rel=1e-4)
