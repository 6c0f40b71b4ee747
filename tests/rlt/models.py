"""What the tests of the solver share."""

import pyomo.environ as pyo
import pytest

import fuzzyglobal.pyomo  # noqa: F401

Ended = pyo.TerminationCondition


def model(objective=None, *rows, sense=pyo.minimize, **variables):
    """Build a model from functions of it. A variable is (lower, upper), or that and a domain."""
    built = pyo.ConcreteModel()
    for name, (lower, upper, *domain) in variables.items():
        built.add_component(name, pyo.Var(bounds=(lower, upper), domain=[*domain, pyo.Reals][0]))
    if objective is not None:
        built.objective = pyo.Objective(expr=objective(built), sense=sense)
    built.rows = pyo.ConstraintList()
    for row in rows:
        built.rows.add(row(built))
    return built


def solve(built, **options):
    return pyo.SolverFactory("fuzzyglobal").solve(built, options={"node_limit": 20_000, **options})


def bound(built, results):
    minimising = built.objective.sense == pyo.minimize
    return results.problem.lower_bound if minimising else results.problem.upper_bound


def assert_optimum(built, optimum, slack=1e-8, **options):
    """The proof, the loaded point and the bound must all agree with the known optimum."""
    results = solve(built, **options)
    assert results.solver.termination_condition == Ended.optimal
    assert pyo.value(built.objective) == pytest.approx(optimum, rel=1.1e-4, abs=slack)
    assert built.objective.sense * (bound(built, results) - optimum) <= 1e-9 * abs(optimum) + slack
    assert_feasible(built)
    return results


def assert_feasible(built):
    for row in built.component_data_objects(pyo.Constraint, active=True):
        assert row.slack() >= -2e-6
    for variable in built.component_data_objects(pyo.Var):
        if variable.value is not None:
            assert variable.lb is None or variable.value >= variable.lb
            assert variable.ub is None or variable.value <= variable.ub
            assert variable.is_continuous() or variable.value == round(variable.value)


def assert_infeasible(built):
    assert solve(built).solver.termination_condition == Ended.infeasible
