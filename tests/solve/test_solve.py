"""``solve`` as users meet it, whichever method does the work."""

import json

import numpy as np
import pandas as pd
import pytest

import fuzzyglobal as fg


def sine(rows, seed=0):
    generator = np.random.default_rng(seed)
    x = generator.uniform(0, 1, rows)
    return x, np.sin(2 * np.pi * x) + 0.1 * generator.standard_normal(rows)


def surface(rows=40):
    generator = np.random.default_rng(5)
    X = generator.uniform(0, 1, (rows, 2))
    return X, np.abs(X[:, 0] - 0.3) + np.sin(3 * X[:, 1]) + 0.05 * generator.standard_normal(rows)


CASES = {
    "chain": (fg.Design(5), *sine(40)),
    "boxes": (fg.Design((3, 3)), *surface()),
    "rlt": (fg.Design(3), *sine(9)),
}
each_method = pytest.mark.parametrize("method", CASES)


@each_method
def test_units_offsets_and_row_order_change_nothing(method):
    design, X, y = CASES[method]
    X = np.round(X * 2**20) / 2**20  # so that the offset loses no digit
    plain = fg.solve(design, X, y, method=method)
    assert plain.status == "optimal" and plain.lower_bound <= plain.objective
    assert plain.objective == pytest.approx(np.mean((plain.system.predict(X) - y) ** 2))
    order = np.random.default_rng(0).permutation(len(y))
    for inputs, target, unit in [
        (X + 1e9, y, 1),
        (X * 1e-7, y * 1e-8, 1e-16),
        (X, y + 1e6, 1),
        (X[order], y[order], 1),
    ]:
        moved = fg.solve(design, inputs, target, method=method)
        assert moved.status == "optimal"
        assert moved.objective / unit == pytest.approx(plain.objective, rel=1e-4)
    assert (moved.data_hash, moved.system) == (plain.data_hash, plain.system)


@each_method
def test_weights_count_as_repeats_and_zero_as_absent(method):
    design, X, y = CASES[method]
    counts = np.resize([1, 2, 0, 3], len(y))
    far = np.where((counts == 0).reshape(-1, *[1] * (X.ndim - 1)), 1e6, X)
    weighted = fg.solve(design, far, y, weights=counts, method=method)
    repeated = fg.solve(design, X.repeat(counts, axis=0), y.repeat(counts), method=method)
    assert weighted.status == repeated.status == "optimal"
    assert weighted.design == repeated.design
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-4)


@each_method
def test_a_constant_target_is_fitted_exactly(method):
    design, X, y = CASES[method]
    result = fg.solve(design, X, np.full_like(y, 0.1), method=method)
    assert (result.status, result.gap) == ("optimal", 0)
    np.testing.assert_allclose(result.system.predict(X), 0.1, rtol=1e-15)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_an_exact_fit_is_optimal_at_any_offset(offset):
    x = np.arange(33) / 32
    y = np.interp(x, [0, 0.31, 0.77, 1], [0, 3, -1, 2])
    result = fg.solve(fg.Design(4), x + offset, y)
    assert (result.status, result.gap) == ("optimal", 0)


@each_method
def test_a_run_repeats_exactly(method):
    first, second = (fg.solve(*CASES[method], method=method, seed=3) for _ in range(2))
    assert (first.system, first.nodes) == (second.system, second.nodes)
    assert first.lower_bound == second.lower_bound


@each_method
@pytest.mark.parametrize("limit", [{"time_limit": 0}, {"node_limit": 0}, {"node_limit": 1}])
def test_any_limit_leaves_a_system_and_a_valid_bound(method, limit):
    best = fg.solve(*CASES[method], method=method)
    result = fg.solve(*CASES[method], method=method, **limit)
    assert result.lower_bound <= best.objective * (1 + 1e-12)
    assert best.lower_bound <= result.objective * (1 + 1e-12) < np.inf


@each_method
def test_a_checkpoint_resumes_and_refuses_other_data(method, tmp_path):
    design, X, y = CASES[method]
    options = {"method": method, "checkpoint": tmp_path / "search.npz"}
    fg.solve(design, X, y, node_limit=3, **options)
    resumed, whole = fg.solve(design, X, y, **options), fg.solve(design, X, y, method=method)
    assert resumed.status == "optimal"
    assert resumed.objective == pytest.approx(whole.objective, rel=1e-4)
    with pytest.raises(fg.FormatError, match="other data"):
        fg.solve(design, X, y + 1e-3, **options)
    assert fg.solve(design, X, y, **options).objective == pytest.approx(resumed.objective)


@pytest.mark.parametrize(
    "fields", [{"monotone": -1}, {"min_spacing": 0.3}, {"consequent_bounds": (-0.5, 0.5)}]
)
def test_a_constraint_that_the_chain_breaks_goes_to_the_boxes(fields, tmp_path):
    x, y = sine(25)
    free, design = fg.solve(fg.Design(4), x, y), fg.Design(4, **fields)
    result = fg.solve(design, x, y, checkpoint=tmp_path / "search.npz")
    assert (result.status, result.method) == ("optimal", "boxes")
    assert result.lower_bound > free.objective
    assert any(next(iter(fields)).split("_")[0] in name for name in result.touched)
    assert fg.solve(design, x, y, checkpoint=tmp_path / "search.npz").status == "optimal"
    by_chain = fg.solve(design, x, y, method="chain")
    assert (by_chain.status, by_chain.stopped_by) == ("feasible", "exhausted")
    assert by_chain.objective >= result.lower_bound


def test_a_start_is_never_made_worse():
    design, X, y = CASES["boxes"]
    best = fg.solve(design, X, y)
    again = fg.solve(design, X, y, start=best.system, time_limit=0)
    assert again.objective <= best.objective * (1 + 1e-9)
    with pytest.raises(fg.DesignError, match="sets"):
        fg.solve(fg.Design(4), X, y, start=best.system)


def test_a_family_with_no_member_is_infeasible(tmp_path):
    held = {"center_bounds": [[(0, 0.1), (0.9, 1)]], "width_bounds": (0.2, 0.3), "min_overlap": 0}
    result = fg.solve(fg.Design(2, shape="triangle", **held), *sine(20))
    assert (result.status, result.system, result.lower_bound) == ("infeasible", None, np.inf)
    result.save(tmp_path / "result.json")
    assert str(fg.load_result(tmp_path / "result.json")) == str(result)


def test_a_result_prints_and_is_stored_whole(tmp_path):
    x, y = sine(30)
    seen = []
    result = fg.solve(
        fg.Design(4), pd.DataFrame({"load": x}), pd.Series(y, name="wear"), progress=seen.append
    )
    assert seen[-1].objective == pytest.approx(result.objective)
    for part in ("optimal", "Lower bound", "load: centers at", "IF load is very low", "wear ="):
        assert part in str(result)
    path = tmp_path / "result.json"
    result.save(path)
    assert json.loads(path.read_text())["status"] == "optimal"
    assert vars(fg.load_result(path)) == vars(result)
    assert fg.load(path) == result.system


@pytest.mark.parametrize(
    "options",
    [
        {"method": "best"},
        {"gap": -1},
        {"time_limit": "soon"},
        {"error": "absolute"},
        {"seed": -1},
        {"formulation": "other"},
        {"formulation": "switch", "method": "chain"},
        {"progress": "yes"},
    ],
)
def test_an_impossible_option_is_named(options):
    with pytest.raises(fg.OptionError, match=next(iter(options))):
        fg.solve(*CASES["chain"], **options)
