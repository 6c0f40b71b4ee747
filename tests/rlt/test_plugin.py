"""The solver as Pyomo users call it."""

import io
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import pyomo.environ as pyo
import pytest
from pyomo.contrib.solver.common.factory import SolverFactory
from pyomo.contrib.solver.common.results import SolutionStatus, TerminationCondition
from pyomo.contrib.solver.common.util import NoFeasibleSolutionError, NoOptimalSolutionError
from pyomo.gdp import Disjunction

from benchmarks.polynomial_programs import generated, pyomo_model
from fuzzyglobal.errors import FuzzyGlobalError, ModelError, OptionError
from fuzzyglobal.pyomo import size_report
from fuzzyglobal.rlt.size import full_size
from tests.rlt.models import Ended, assert_feasible, assert_optimum, model, solve

UNIT = (0, 1)


def wells(sense=pyo.minimize):
    return model(
        lambda m: sense * (m.x**4 - 8 * m.x**2 + 1 + (m.x - 2) ** 2), sense=sense, x=(-3, 3)
    )


def hard():
    return pyomo_model(generated(3, size=9, density=0.1, equalities=3, seed=4))


@pytest.mark.parametrize("sense", [pyo.minimize, pyo.maximize])
def test_the_new_interface(sense):
    built, solver = wells(sense), SolverFactory("fuzzyglobal")
    results = solver.solve(built, rel_gap=1e-7, time_limit=600)
    assert solver.available() and results.solver_name == "fuzzyglobal"
    assert results.termination_condition is TerminationCondition.convergenceCriteriaSatisfied
    assert results.solution_status is SolutionStatus.optimal
    assert results.incumbent_objective == pytest.approx(-15 * sense, rel=1e-7)
    assert 0 <= sense * (results.incumbent_objective - results.objective_bound) <= 15e-7
    assert built.x.value == pytest.approx(2, abs=1e-3)


def test_loading_on_request():
    built = wells()
    results = SolverFactory("fuzzyglobal").solve(built, load_solutions=False)
    legacy = pyo.SolverFactory("fuzzyglobal").solve(built, load_solutions=False)
    assert built.x.value is None
    results.solution_loader.load_vars()
    assert built.x.value == pytest.approx(2, abs=1e-2)
    built.x.value = None
    built.solutions.load_from(legacy)
    assert built.x.value == pytest.approx(2, abs=1e-2)


def test_infeasibility_in_the_new_interface():
    built = model(lambda m: m.x, lambda m: m.x**2 >= 2, x=UNIT)
    solver = SolverFactory("fuzzyglobal")
    with pytest.raises(NoOptimalSolutionError):
        solver.solve(built)
    with pytest.raises(NoFeasibleSolutionError):
        solver.solve(built, raise_exception_on_nonoptimal_result=False)
    results = solver.solve(built, raise_exception_on_nonoptimal_result=False, load_solutions=False)
    assert results.termination_condition is TerminationCondition.provenInfeasible
    assert results.incumbent_objective is None and built.x.value is None


def test_blocks_parameters_and_deactivated_parts():
    built = model(x=(-5, 5))
    built.price = pyo.Param(initialize=2.0, mutable=True)
    built.dual = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    built.part = pyo.Block([0, 1])
    for k, part in built.part.items():
        part.y = pyo.Var(domain=pyo.Integers, bounds=(0, built.price))
        part.cost = pyo.Expression(expr=built.x * part.y)
        part.floor = pyo.Constraint(expr=built.x >= -built.price + k)
    built.objective = pyo.Objective(expr=built.part[0].cost + built.part[1].cost)
    assert_optimum(built, -4)
    built.price = 3.0
    assert_optimum(built, -12)
    built.part[1].deactivate()
    assert_optimum(built, -18)


def test_limits_hold_for_one_call_only():
    solver, built = pyo.SolverFactory("fuzzyglobal"), hard()
    stopped = solver.solve(built, timelimit=0)
    assert stopped.solver.termination_condition == Ended.maxTimeLimit
    stopped = solver.solve(built, options={"node_limit": 3})
    assert stopped.solver.termination_condition == Ended.maxIterations
    assert_feasible(built)
    finished = solver.solve(built)
    assert finished.solver.termination_condition == Ended.optimal
    assert stopped.problem.lower_bound < finished.problem.upper_bound
    solver.options["node_limit"] = 3
    for _ in range(2):
        assert solver.solve(built).solver.termination_condition == Ended.maxIterations


def test_a_wider_gap_ends_sooner():
    solver = SolverFactory("fuzzyglobal")
    tight, wide = (solver.solve(hard(), rel_gap=gap) for gap in (1e-5, 0.2))
    assert wide.extra_info.nodes < tight.extra_info.nodes
    assert wide.objective_bound <= tight.incumbent_objective


def test_a_gap_of_zero_ends_at_rounding_level():
    results = solve(wells(), gap=0, abs_gap=0)
    assert results.solver.termination_condition == Ended.minStepLength
    assert -15 - 1e-9 <= results.problem.lower_bound <= -15


def test_the_variables_values_are_a_start():
    built = wells()
    built.x.value = -2.5
    results = pyo.SolverFactory("fuzzyglobal").solve(built, warmstart=True, node_limit=0)
    assert results.problem.upper_bound == pytest.approx(pyo.value(built.objective))
    assert results.problem.upper_bound < 0
    assert_optimum(built, -15)


def test_the_log(capsys):
    pyo.SolverFactory("fuzzyglobal").solve(wells())
    assert capsys.readouterr().out == ""
    pyo.SolverFactory("fuzzyglobal").solve(wells(pyo.maximize), tee=True)
    *_, last, outcome = capsys.readouterr().out.splitlines()
    assert float(last.split()[2]) == pytest.approx(15, rel=1e-4) and "convergence" in outcome
    stream = io.StringIO()
    assert SolverFactory("fuzzyglobal").solve(wells(), tee=stream).solver_log == stream.getvalue()


def test_a_checkpoint_resumes_only_its_own_model(tmp_path):
    path, optimum = tmp_path / "search", solve(hard()).problem.upper_bound
    first = solve(hard(), checkpoint=path, node_limit=9)
    resumed = solve(hard(), checkpoint=path, node_limit=0)
    assert resumed.problem.lower_bound == first.problem.lower_bound < optimum
    assert_optimum(hard(), optimum, slack=1e-4 * abs(optimum), checkpoint=path)
    with pytest.raises(FuzzyGlobalError):
        solve(wells(), checkpoint=path)


def test_an_executor_finds_the_same_optimum(monkeypatch):
    monkeypatch.setattr("fuzzyglobal.search.tree.ALONE_FOR", 0.0)
    optimum = solve(hard()).problem.upper_bound
    with ThreadPoolExecutor(2) as executor:
        assert_optimum(hard(), optimum, slack=1e-4 * abs(optimum), executor=executor, workers=2)


def test_legacy_results_pickle():
    assert pickle.loads(pickle.dumps(solve(wells()))).solver.termination_condition == Ended.optimal


@pytest.mark.parametrize(
    "options", [{"colour": 1}, {"products": "some"}, {"node_limit": -1}, {"gap": 2}, {"gap": -1}]
)
def test_bad_options_are_named(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        solve(wells(), **options)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (lambda m: pyo.sin(m.x) <= 0.5, r"sin\(x\) in the constraint rows\[1\]"),
        (lambda m: pyo.Expr_if(m.x >= 0.5, m.x, 1) <= 0.7, r"rows\[1\]"),
        (lambda m: (-2) ** m.x <= 1, r"\(-2\)\*\*x"),
        (lambda m: math.nan * m.x <= 1, r"coefficient of the constraint rows\[1\]"),
        (lambda m: (1e30 * m.x + 1) ** 10 >= 2, "overflows"),
    ],
)
def test_a_term_that_cannot_be_relaxed_is_named(row, words):
    with pytest.raises(ModelError, match=words):
        solve(model(lambda m: m.x, row, x=UNIT))


def test_what_is_not_algebra_is_refused():
    built = wells()
    built.either = Disjunction(expr=[[built.x <= -1], [built.x >= 2.5]])
    with pytest.raises(ModelError, match="either"):
        solve(built)
    pyo.TransformationFactory("gdp.bigm").apply_to(built)
    assert_optimum(built, 2.5**4 - 48.75)
    built.second = pyo.Objective(expr=built.x)
    with pytest.raises(ModelError, match="objective, second"):
        solve(built)


def test_the_size_report():
    built = model(lambda m: m.x**2 * m.y + m.x * m.y + m.z**2 + m.t, **dict.fromkeys("xyzt", UNIT))
    assert size_report(built) == (3, 3, (56, 19), (9, 7))
    assert full_size(420, 10).rows == math.comb(849, 10)
    assert full_size(110, 4).rows == math.comb(223, 4)


def test_a_model_past_the_limit_is_refused_with_its_size():
    built = pyo.ConcreteModel()
    built.x = x = pyo.Var(range(110), bounds=UNIT)
    built.objective = pyo.Objective(expr=sum(-(x[i] ** 3) * x[(i + 1) % 110] for i in x))
    with pytest.raises(ModelError, match=f"{math.comb(223, 4):,} rows.* 880 rows"):
        solve(built, products="full")
    assert_optimum(built, -110)
