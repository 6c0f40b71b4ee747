"""Models in users' hands: their own constraints, other solvers, files and sizes."""

import json
import math

import numpy as np
import pyomo.environ as pyo
import pytest

import fuzzyglobal as fg
import fuzzyglobal.pyomo
from fuzzyglobal.cli.main import main
from fuzzyglobal.formulations.decoding import fit_sets
from fuzzyglobal.formulations.shapes.unimodal import degrees_of
from fuzzyglobal.formulations.size import model_size, thesis_size
from fuzzyglobal.problem.problem import Problem
from tests.formulations.small import parabola, scattered, scip_reading, solved_by_scip


def solved_by_us(model):
    pyo.assert_optimal_termination(pyo.SolverFactory("fuzzyglobal").solve(model))
    return pyo.value(model.mean_squared_error)


def error_of(model, x, y):
    return np.mean((fg.from_pyomo(model).predict(x) - y) ** 2)


@pytest.mark.parametrize("formulation", ["compact", "switch"])
def test_the_plugin_solves_a_model_to_the_optimum_of_the_chain_method(formulation):
    design, (X, y) = fg.Design(3), scattered(7, 1)
    model = fg.to_pyomo(design, X, y, formulation=formulation)
    best = fg.solve(design, X, y).objective
    assert solved_by_us(model) == pytest.approx(best, rel=2e-4)
    assert error_of(model, X, y) == pytest.approx(best, rel=2e-4)


def test_a_forced_point_and_a_slope_cap_hold_with_either_solver():
    x, y = parabola(7)
    model = fg.to_pyomo(fg.Design(3), 100 + x, y)
    model.forced = pyo.Constraint(expr=model.output_at(100.5) == 0.9)
    rise, run = model.consequent[2] - model.consequent[1], model.center[0, 2] - model.center[0, 1]
    model.capped = pyo.Constraint(expr=rise <= 0.4 * run)
    errors = []
    for solve, twin in ((solved_by_us, model.clone()), (solved_by_scip, model)):
        errors.append(solve(twin))
        ends = fg.from_pyomo(twin).predict([100.5, 101])
        assert ends[0] == pytest.approx(0.9, abs=1e-4)
        assert ends[1] - ends[0] <= 0.2 + 1e-4
        assert error_of(twin, 100 + x, y) == pytest.approx(errors[-1], rel=1e-3)
    assert errors[0] == pytest.approx(errors[1], rel=1e-3)
    assert errors[0] > 2 * fg.solve(fg.Design(3), x, y).objective


@pytest.mark.parametrize("formulation", ["compact", "switch"])
@pytest.mark.parametrize("middle", [0.0, 0.3, 1.0])
def test_a_step_on_a_row_comes_back_as_a_system(middle, formulation):
    x, y = np.arange(5.0), np.array([0, 0, middle, 1, 1])
    model = fg.to_pyomo(fg.Design(2, ends="free"), x, y, formulation=formulation)
    model.center[0, 0].fix(2)
    model.center[0, 1].fix(2)
    solved_by_scip(model)
    assert error_of(model, x, y) < 1e-5


def test_free_degrees_give_a_bound_and_a_system():
    design, (x, y) = fg.Design(2, ends="free"), parabola(7)
    model, best = fg.to_pyomo(design, x, y, formulation="degrees"), fg.solve(design, x, y).objective
    assert 0 < solved_by_scip(model) <= best * (1 + 1e-4) <= error_of(model, x, y) * (1 + 2e-4)
    with pytest.raises(fg.ModelError, match="holds no sets"):
        model.output_at(0.1)


@pytest.mark.parametrize(
    ("shape", "sets"), [("partition", [[0], [0.3], [1]]), ("gaussian", [[0.2, 0.3], [0.9, 0.6]])]
)
def test_sets_fitted_to_their_own_degrees_are_recovered(shape, sets):
    problem, xs = Problem.of(fg.Design(len(sets), shape), *parabola(9)), np.linspace(0, 1, 9)
    fitted = fit_sets(problem, 0, xs, degrees_of(shape, np.array(sets, dtype=float), xs))
    assert fitted == pytest.approx(np.array(sets), abs=1e-4)


def test_refusals():
    model = fg.to_pyomo(fg.Design(3), *parabola(5))
    with pytest.raises(fg.ModelError, match="solve it first"):
        fg.from_pyomo(model)
    with pytest.raises(fg.ModelError, match="made by to_pyomo"):
        fg.from_pyomo(pyo.ConcreteModel())
    with pytest.raises(fg.DataError, match="needs 1 value"):
        model.output_at(0.1, 0.2)
    with pytest.raises(fg.DataError):
        model.output_at(math.nan)


def test_the_size_report_gives_the_thesis_counts():
    design, (x, y) = fg.Design(5, ends="free"), parabola(21)
    switch, degrees = (thesis_size(Problem.of(design, x, y), f) for f in ("switch", "degrees"))
    assert (switch.variables, switch.full.rows) == (420, math.comb(849, 10))
    assert (degrees.variables, degrees.full.rows) == (110, math.comb(223, 4))
    ours = model_size(fg.to_pyomo(design, x, y))
    assert ours.rlt.degree == 2
    assert ours.rlt.reduced.rows < 1000


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "data.csv"
    np.savetxt(path, np.column_stack(parabola(7)), delimiter=",", header="x,y", comments="")
    return path


@pytest.mark.parametrize(("suffix", "formulation"), [(".lp", "compact"), (".nl", "switch")])
def test_scip_finds_the_same_optimum_in_an_exported_file(table, capsys, suffix, formulation):
    path = table.with_suffix(suffix)
    words = ["export", table, "--sets", 3, "--formulation", formulation, "-o", path, "--json"]
    assert main(list(map(str, words))) == 0
    assert str(path) in json.loads(capsys.readouterr().out)["files"]
    scip = scip_reading(path)
    assert scip.getObjVal() == pytest.approx(fg.solve(fg.Design(3), *parabola(7)).objective, 1e-3)
    assert sum(variable.name.startswith("center") for variable in scip.getVars()) == 3


@pytest.mark.parametrize(
    ("name", "message"), [("model.lp", "write an .nl file"), ("model.mps", "end the name in")]
)
def test_a_refused_export_leaves_the_old_file(table, capsys, name, message):
    path = table.with_name(name)
    path.write_text("old")
    assert main(["export", str(table), "--sets", "2", "--shape", "bell", "-o", str(path)]) == 2
    assert message in capsys.readouterr().err
    assert path.read_text() == "old"
