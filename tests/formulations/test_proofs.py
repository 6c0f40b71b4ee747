"""``method="rlt"`` against dense searches, the chain method and the thesis."""

import itertools
import pickle
from dataclasses import replace

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.formulations.relaxation import rlt_relaxation
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Budget
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Tolerance
from tests.formulations.small import (
    dense_search,
    parabola,
    scattered,
    shifted_plane,
    two_free_parameters,
)


def by_rlt(design, X, y, **options):
    return fg.solve(design, X, y, method="rlt", time_limit=120, **options)


@pytest.mark.parametrize(
    ("shape", "tnorm", "order", "error", "formulation"),
    [
        ("partition", "min", 0, "output", "compact"),
        ("partition", "product", 1, "output", "switch"),
        ("triangle", "min", 0, "equation", "switch"),
        ("triangle", "product", 1, "output", "compact"),
        ("skewed", "product", 0, "output", "switch"),
        ("skewed", "min", 1, "equation", "compact"),
        ("trapezoid", "product", 0, "equation", "switch"),
        ("trapezoid", "min", 0, "output", "compact"),
        ("gaussian", "product", 0, "output", "compact"),
        ("gaussian", "min", 0, "equation", "compact"),
        ("bell", "product", 0, "equation", "compact"),
        ("bell", "min", 0, "output", "switch"),
    ],
)
def test_a_proof_agrees_with_a_dense_search(shape, tnorm, order, error, formulation):
    design, X, y = two_free_parameters(shape, tnorm, order)
    result = by_rlt(design, X, y, error=error, formulation=formulation)
    best = dense_search(design, X, y, error)
    assert result.status == "optimal"
    assert 0 < result.lower_bound <= best
    assert result.objective == pytest.approx(best, rel=1e-3)
    assert result.output_error == pytest.approx(np.mean((result.system.predict(X) - y) ** 2))
    assert result.system.infer(X).totals.min() > 0


@pytest.mark.parametrize("formulation", ["compact", "switch"])
def test_the_tree_finds_the_optimum_without_a_first_incumbent(formulation):
    design, X, y = two_free_parameters("triangle", "product", 0)
    problem = Problem.of(design, X, y)
    relaxation = pickle.loads(pickle.dumps(rlt_relaxation(problem, formulation, None)))
    finding = search(relaxation, SearchOptions(time_limit=120))
    assert finding.status == "optimal"
    found = finding.incumbent.objective * problem.scaling.error_unit
    assert found == pytest.approx(dense_search(design, X, y, "output"), rel=1e-3)


def test_the_parabola_that_the_thesis_gave_up_on():
    result = by_rlt(fg.Design(5, ends="free"), *parabola(21))
    assert result.status == "optimal"
    assert 21 * result.objective == pytest.approx(0.0079333333, rel=1e-6)


@pytest.mark.parametrize(
    ("design", "rows"), [(fg.Design(3, ends="free"), 11), (fg.Design(2, "skewed"), 7)]
)
def test_the_thesis_own_model(design, rows):
    switch = by_rlt(design, *parabola(rows), formulation="switch", error="equation")
    compact = by_rlt(design, *parabola(rows), error="equation")
    assert switch.status == compact.status == "optimal"
    assert switch.objective == pytest.approx(compact.objective, rel=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_broken_lines_agree_with_the_chain_method(seed):
    generator = np.random.default_rng(seed)
    x = generator.integers(0, 9, 10) if seed % 2 else generator.uniform(0, 1, 7)
    y, weights = generator.standard_normal(len(x)), generator.uniform(0.2, 2, len(x))
    design = fg.Design(3 + seed % 2, ends=("free", "fixed")[seed % 3 == 0], consequent_bounds=None)
    exact = fg.solve(design, x, y, method="chain", weights=weights)
    problem = Problem.of(design, x, y, weights)
    formulation = "switch" if seed in (0, 6) else "compact"
    finding = search(rlt_relaxation(problem, formulation, None), SearchOptions(time_limit=120))
    unit = problem.scaling.error_unit
    assert finding.status == "optimal"
    assert finding.lower_bound * unit <= exact.objective * (1 + 1e-9)
    assert finding.incumbent.objective * unit == pytest.approx(exact.objective, rel=2e-4)


def test_consequent_bounds_that_cut_off_a_peak_are_kept():
    x, y = np.array([0, 1, 2, 8, 9, 10.0]), np.array([0, 1, 2, 2, 1.1, 0])
    design = fg.Design(3, consequent_bounds=(0, 3))
    result = by_rlt(design, x, y)
    assert result.status == "optimal"
    assert result.objective == pytest.approx(dense_search(design, x, y, "output", 41), rel=1e-3)
    assert result.objective > 10 * by_rlt(replace(design, consequent_bounds=None), x, y).objective


def test_the_whole_model_takes_over_where_the_bends_cannot_prove():
    x, y = np.array([0, 1, 2, 8, 9, 10.0]), np.array([0, 1, 2, 2, 1.1, 0])
    design = fg.Design(3, consequent_bounds=(-1, 3))
    problem = Problem.of(design, x, y)
    first = problem.solution(problem.scaling.scale(np.array([0, 5, 10, 0.3, 2.9, 0.3])))
    finding = search(
        rlt_relaxation(problem, "compact", first), SearchOptions(time_limit=120), first
    )
    assert finding.status == "optimal"
    found = finding.incumbent.objective * problem.scaling.error_unit
    assert found == pytest.approx(dense_search(design, x, y, "output", 41), rel=1e-3)


def test_a_monotone_broken_line_agrees_with_the_box_method():
    design, (X, y) = fg.Design(3, monotone=-1, consequent_bounds=None), scattered(9, 1)
    result = by_rlt(design, X, y)
    assert result.status == "optimal"
    boxes = fg.solve(replace(design, consequent_bounds="auto"), X, y, method="boxes")
    assert result.objective == pytest.approx(boxes.objective, rel=2e-4)


@pytest.mark.parametrize("formulation", ["compact", "switch"])
def test_the_shifted_plane(formulation):
    exact = by_rlt(*shifted_plane(0), formulation=formulation)
    assert exact.status == "optimal"
    assert np.array(exact.system.centers) == pytest.approx(np.array([[-1, 0, 1]] * 2), abs=1e-6)
    design, X, y = shifted_plane(0.2)
    noisy = by_rlt(design, X, y, formulation=formulation)
    shifts = np.array(list(itertools.product(np.linspace(-1, 1, 401), repeat=2)))
    outputs = np.clip(X[None] - shifts[:, None], -1, 1).sum(axis=2)
    best = ((outputs - y) ** 2).mean(axis=1).min()
    assert noisy.status == "optimal"
    assert noisy.lower_bound <= best
    assert noisy.objective == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("shape", ["partition", "triangle", "gaussian"])
def test_free_degrees_bound_the_optimum_and_yield_a_system(shape):
    x = np.linspace(0, 1, 8)
    y = np.cos(9 * x)
    problem = Problem.of(fg.Design(2, shape, "free"), x, y)
    finding = search(rlt_relaxation(problem, "degrees", None), SearchOptions(node_limit=150))
    best = fg.train(problem.design, x, y).objective / problem.scaling.error_unit
    assert finding.lower_bound <= best
    assert problem.solution(finding.incumbent.point).objective == finding.incumbent.objective
    if shape == "partition":
        assert finding.lower_bound > 0.5 * best


@pytest.mark.parametrize(("scale", "offset", "x_offset"), [(1e-8, 0, 0), (1, 1e6, 1e9)])
def test_units_do_not_matter(scale, offset, x_offset):
    design, (x, y) = fg.Design(3, ends="free"), parabola(9)
    moved = by_rlt(design, x + x_offset, y * scale + offset)
    assert moved.status == "optimal"
    assert moved.objective == pytest.approx(by_rlt(design, x, y).objective * scale**2, rel=1e-5)


def test_a_family_in_which_some_row_never_fires_is_infeasible():
    design = fg.Design(2, "triangle", width_bounds=(0.1, 0.3), min_overlap=0)
    assert by_rlt(design, *parabola(9)).status == "infeasible"


def test_a_search_resumes_from_its_checkpoint(tmp_path):
    design, (x, y) = fg.Design(4, ends="free"), parabola(15)
    first = by_rlt(design, x, y, node_limit=5, checkpoint=tmp_path / "search")
    second = by_rlt(design, x, y, checkpoint=tmp_path / "search")
    assert (first.status, second.status) == ("feasible", "optimal")
    assert second.objective == pytest.approx(fg.solve(design, x, y).objective, rel=1e-4)


def test_the_time_limit_covers_building_the_model():
    relaxation = rlt_relaxation(Problem.of(fg.Design(3), *scattered(50, 2)), "compact", None)
    root = relaxation.root()
    outcome = relaxation.work(root, Budget(None, Tolerance(), 10, 1.0, seconds_left=0.0))
    assert (outcome.open, outcome.nodes) == ([root], 0)


@pytest.mark.parametrize(
    ("design", "rows", "options", "message"),
    [
        (fg.Design(6), 10_000, {}, "60,000 products.*method='chain'"),
        (fg.Design(3, "bell", consequent_bounds=None), 9, {}, "finite consequent_bounds"),
        (fg.Design(3), 9, {"formulation": "tight"}, "formulation must be one of"),
    ],
)
def test_refusals(design, rows, options, message):
    with pytest.raises(fg.FuzzyGlobalError, match=message):
        by_rlt(design, *parabola(rows), **options)
