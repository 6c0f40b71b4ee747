"""With its parameters fixed, a model must be the NumPy system. SCIP is the judge."""

import numpy as np
import pyomo.environ as pyo
import pytest

import fuzzyglobal as fg
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.model import SystemModel, parameter_places
from fuzzyglobal.problem.membership import broken_limits
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.shapes import SHAPES
from tests.formulations.small import parabola, scattered, solved_by_scip

EXACT = ("compact", "switch")


def drawn(problem, seed, feasible=True):
    """Return scaled parameters within their bounds, which obey the constraints or do not."""
    generator = np.random.default_rng(seed)
    for _ in range(5000):
        parameters = generator.uniform(problem.lower, problem.upper)
        room = problem.slacks(parameters).min(initial=1)
        if feasible and room >= 0 and problem.objective(parameters) < np.inf:
            return parameters
        if not feasible and room < -0.01:
            return parameters
    raise AssertionError("no such parameters were drawn")


def fixed_at(model, problem, parameters):
    values = problem.scaling.unscale(parameters)
    for (name, index), value in zip(parameter_places(problem), values, strict=True):
        model.component(name)[index].fix(float(value))
    return model


def check_is_the_system(design, X, y, formulation, error, seed, weights=None):
    problem = Problem.of(design, X, y, weights, error)
    parameters = drawn(problem, seed)
    system = problem.system(parameters)
    model = fg.to_pyomo(design, X, y, formulation=formulation, error=error, weights=weights)
    between = problem.data.X[:2].mean(axis=0)
    fires = system.infer(between[None]).totals[0] > design.min_firing
    output = model.output_at(between) if fires else None
    # SCIP's presolve rounds some of these single points away.
    optimum = solved_by_scip(fixed_at(model, problem, parameters), presolve=False)
    assert optimum == pytest.approx(problem.data.errors(system)[problem.equation], rel=1e-4)
    assert fg.from_pyomo(model).predict(X) == pytest.approx(system.predict(X), abs=1e-3)
    if fires:
        assert output.value == pytest.approx(system.predict(between[None])[0], abs=1e-3)


@pytest.mark.parametrize("formulation", EXACT)
@pytest.mark.parametrize("error", ["output", "equation"])
@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("tnorm", ["product", "min"])
@pytest.mark.parametrize("shape", SHAPES)
def test_at_feasible_parameters_the_optimum_is_the_systems_error(
    shape, tnorm, order, error, formulation
):
    design = fg.Design((3, 2), shape, "free", order, tnorm)
    seed = len(shape + tnorm + error + formulation) + order
    check_is_the_system(design, *scattered(4, 2, seed), formulation, error, seed)


@pytest.mark.parametrize("formulation", EXACT)
@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("tnorm", ["product", "min"])
@pytest.mark.parametrize("shape", SHAPES)
def test_parameters_that_break_a_constraint_are_infeasible(shape, tnorm, order, formulation):
    design, (X, y) = fg.Design((3, 2), shape, "free", order, tnorm), scattered(3, 2)
    problem = Problem.of(design, X, y)
    model = fg.to_pyomo(design, X, y, formulation=formulation)
    assert solved_by_scip(fixed_at(model, problem, drawn(problem, order, feasible=False))) is None


SPARSE_RULES = [(0, 0, 0), (1, 0, 1), (1, 1, 0), (1, 1, 2), (2, 1, 1), (0, 1, 2)]
FAMILIES = {
    "broken line": (fg.Design(4, ends="free"), 1),
    "monotone": (fg.Design(3, monotone=-1, max_spacing=0.8), 1),
    "three inputs": (fg.Design((2, 1, 2), "triangle"), 3),
    "three inputs, min": (fg.Design(2, "skewed", tnorm="min"), 3),
    "incomplete partition": (fg.Design((3, 2), rules=[*SPARSE_RULES[1:], (2, 0, 0)]), 2),
    "incomplete triangles": (fg.Design((3, 2), "triangle", rules=SPARSE_RULES), 2),
    "private sets": (fg.Design(2, "gaussian", rules=[(0, 1, 0), (1, 0, 1)], ordered=False), 2),
    "narrow gaussians": (fg.Design(3, "gaussian", width_bounds=(0.1, 0.3), min_overlap=0), 1),
    "odd bells": (fg.Design(2, "bell", exponent=1.3), 1),
    "held widths": (fg.Design(3, "trapezoid", width_bounds=(1.5, 1.5)), 1),
}


@pytest.mark.parametrize("formulation", EXACT)
@pytest.mark.parametrize("family", FAMILIES)
def test_rule_tables_weights_and_repeated_rows(family, formulation):
    design, inputs = FAMILIES[family]
    X, y = scattered(6, inputs)
    X[3] = X[0]
    check_is_the_system(design, X, y, formulation, "output", 1, weights=[1, 2, 0, 3, 1, 0.5])


@pytest.mark.parametrize("formulation", [*EXACT, "degrees"])
@pytest.mark.parametrize("family", [*FAMILIES, *SHAPES])
def test_no_derived_bound_or_row_cuts_off_a_system_at_the_cap(family, formulation):
    design, inputs = FAMILIES.get(family) or (fg.Design((3, 2), family, "free", 1, "min"), 2)
    for seed, error in enumerate(["output", "equation"] * 2):
        problem = Problem.of(design, *scattered(6, inputs), error=error)
        parameters, block = drawn(problem, seed), pyo.ConcreteModel()
        cap = problem.objective(parameters)
        model = SystemModel(Builder(block), problem, formulation, parameters, cap)
        for row in block.component_data_objects(pyo.Constraint):
            assert min(row.lslack(), row.uslack()) > -1e-7, row.name
        residuals = np.array([model.builder.start(each) for each in model.residuals])
        assert problem.offset + problem.weights @ residuals**2 == pytest.approx(cap)


@pytest.mark.parametrize("formulation", EXACT)
@pytest.mark.parametrize("error", ["output", "equation"])
def test_a_row_that_fires_no_rule_is_infeasible(error, formulation):
    design, (x, y) = fg.Design(2, "triangle", min_overlap=0, width_bounds=(0.5, 6)), parabola(5)
    problem = Problem.of(design, x, y, error=error)
    parameters = np.array([0, 0.8, 1, 0.8, 0, 0])
    assert broken_limits(problem, parameters) == ["min_firing"]
    model = fg.to_pyomo(design, x, y, formulation=formulation, error=error)
    assert solved_by_scip(fixed_at(model, problem, parameters)) is None


def test_a_value_outside_its_bounds_is_infeasible():
    model = fg.to_pyomo(fg.Design(3), *parabola(5))
    with pytest.raises(KeyError):
        model.consequent[3]
    model.consequent[1].fix(2.5)
    assert solved_by_scip(model) is None


def test_on_a_product_partition_the_two_errors_are_one():
    design, (X, y) = fg.Design((3, 2)), scattered(6, 2)
    problem = Problem.of(design, X, y)
    parameters = drawn(problem, 0)
    model = fixed_at(fg.to_pyomo(design, X, y, error="equation"), problem, parameters)
    squares = (problem.system(parameters).predict(X) - y) ** 2
    assert solved_by_scip(model) == pytest.approx(squares.mean(), rel=1e-5)
