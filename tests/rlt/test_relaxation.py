"""The relaxation as the tree and the formulations use it, and its distrust of HiGHS."""

import itertools
import math
import pickle

import highspy
import numpy as np
import pytest

from benchmarks.polynomial_programs import generated, pyomo_model
from fuzzyglobal.rlt.inequalities import bound_factor_products, grid_products, triangles
from fuzzyglobal.rlt.lattice import Lattice
from fuzzyglobal.rlt.reader import read_model
from fuzzyglobal.rlt.relaxation import RltRelaxation
from fuzzyglobal.search.contract import Budget, Node, Solution
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Status, Tolerance
from tests.rlt.models import model

ONE_NODE = Budget(None, Tolerance(), nodes=1, seconds=1.0, seconds_left=math.inf)


@pytest.fixture(scope="module")
def program():
    return read_model(pyomo_model(generated(3, size=9, density=0.1, equalities=3, seed=4))).program


def no_incumbents(point, best):
    return None


def test_runs_repeat(program):
    relaxation = RltRelaxation(program)
    first, second = (search(relaxation, SearchOptions()) for _ in range(2))
    assert first.status is Status.OPTIMAL
    assert (first.nodes, first.lower_bound) == (second.nodes, second.lower_bound)


def test_a_node_pickles_and_needs_only_its_state(program):
    relaxation = RltRelaxation(program, incumbents=no_incumbents)
    node = relaxation.work(relaxation.root(), ONE_NODE).open[-1]
    state, optimum = node.state.copy(), search(RltRelaxation(program), SearchOptions()).incumbent
    elsewhere, travelled = pickle.loads(pickle.dumps((relaxation, node)))
    assert travelled.hint.warm.basis.row_status == node.hint.warm.basis.row_status
    for each in travelled, Node(node.bound, node.state):
        assert all(child.bound >= node.bound for child in elsewhere.work(each, ONE_NODE).open)
    assert node.bound <= optimum.objective and np.array_equal(node.state, state)


def test_a_hook_alone_supplies_solutions():
    reading = read_model(model(lambda m: m.x**4 - 8 * m.x**2 + 4 * m.x, x=(-3, 3)))

    def hook(point, best):
        x = point[0]
        return Solution(x**4 - 8 * x**2 + 4 * x, np.array([42.0, x]))

    found = search(RltRelaxation(reading.program, incumbents=hook), SearchOptions())
    assert found.status is Status.OPTIMAL
    assert found.incumbent.point == pytest.approx([42, -2.115], abs=0.02)
    alone = search(
        RltRelaxation(reading.program, incumbents=no_incumbents), SearchOptions(node_limit=50)
    )
    assert alone.incumbent is None and alone.status is Status.UNKNOWN
    assert alone.lower_bound <= found.incumbent.objective


def test_convex_squares_need_no_branching():
    built = model(
        lambda m: (m.a - 1) ** 2 + (m.a + m.b - 4) ** 2 + (m.a + 2 * m.b - 2) ** 2,
        a=(-9, 9),
        b=(-9, 9),
    )
    found = search(RltRelaxation(read_model(built).program), SearchOptions())
    assert found.status is Status.OPTIMAL and found.nodes == 1
    assert found.incumbent.objective == pytest.approx(25 / 6, rel=1e-4)


class Lying(highspy.Highs):
    """Now and then reports wrong duals, a false infeasibility or an error."""

    generator = np.random.default_rng(0)

    def getModelStatus(self):
        if self.generator.random() < 0.1:
            return highspy.HighsModelStatus.kInfeasible
        return super().getModelStatus()

    def getSolution(self):
        solution = super().getSolution()
        if self.generator.random() < 0.2:
            duals = np.array(solution.row_dual)
            solution.row_dual = duals + self.generator.choice([0, 1, -1, math.nan], len(duals))
        return solution

    def getDualRay(self):
        return highspy.HighsStatus.kOk, True, self.generator.standard_normal(self.getNumRow())

    def addRows(self, *rows):
        if self.generator.random() < 0.1:
            return highspy.HighsStatus.kError
        return super().addRows(*rows)


def test_wrong_answers_from_highs_give_no_wrong_bound(program, monkeypatch):
    optimum = search(RltRelaxation(program), SearchOptions()).incumbent.objective
    monkeypatch.setattr(highspy, "Highs", Lying)
    above = Solution(optimum + 0.02 * abs(optimum), np.zeros(1))
    relaxation = RltRelaxation(program, incumbents=no_incumbents)
    found = search(relaxation, SearchOptions(node_limit=400), above)
    assert optimum - 0.01 * abs(optimum) <= found.lower_bound <= optimum + 1e-7 * abs(optimum)


@pytest.mark.parametrize("family", [bound_factor_products, grid_products, triangles])
def test_the_fixed_rows_hold_on_the_unit_box(family):
    pairs = [((a, 1), (b, 1)) for a, b in itertools.combinations(range(5), 2)]
    powers = [((j, power),) for j, power in enumerate((3, 4, 7, 8, 10))]
    lattice = Lattice(5, [*pairs, *powers, ((0, 2), (1, 1), (2, 3))])
    points = np.random.default_rng(0).uniform(-0.2, 1.2, (5, 3000)).clip(0, 1)
    monomials = [*lattice.monomials(), ()]
    values = np.array(
        [math.prod((points[j] ** p for j, p in m), start=points[0] ** 0) for m in monomials]
    )
    rows = np.vstack(
        [matrix @ values[columns] for matrix, uses in family(lattice) for columns in uses]
    )
    assert -1e-12 <= rows.min() <= 1e-12
