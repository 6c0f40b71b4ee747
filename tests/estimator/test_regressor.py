from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, make_friedman1, make_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import fuzzyglobal as fg
from fuzzyglobal.api.sizing import MOST_RULES, choose_size

pytestmark = pytest.mark.filterwarnings("ignore:sets='auto'")


def kinked(rows=80):
    generator = np.random.default_rng(0)
    x = generator.uniform(0, 1, rows)
    return x[:, None], abs(x - 0.3) + 0.02 * generator.standard_normal(rows)


@parametrize_with_checks([fg.FuzzyRegressor(node_limit=2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_an_explicit_design_gives_the_solvers_result():
    X, y = kinked()
    weights = np.arange(len(y)) % 3
    frame, target = pd.DataFrame(X, columns=["angle"]), pd.Series(y, name="lift")
    model = fg.FuzzyRegressor(4, ends="free").fit(frame, target, sample_weight=weights)
    expected = fg.solve(fg.Design(4, ends="free"), X, y, weights=weights)
    assert model.result_.status == "optimal"
    assert model.result_.objective == pytest.approx(expected.objective)
    assert model.predict(frame) == pytest.approx(expected.system.predict(X))
    assert "IF angle is" in str(model.result_) and "THEN lift" in str(model.result_)


def test_a_grid_search_over_a_pipeline_finds_the_kink():
    pipeline = make_pipeline(StandardScaler(), fg.FuzzyRegressor())
    search = GridSearchCV(pipeline, {"fuzzyregressor__sets": [2, 3]}, cv=3).fit(*kinked())
    assert search.best_params_ == {"fuzzyregressor__sets": 3}
    assert search.best_score_ > 0.95


def test_many_inputs_are_cut_down_and_named():
    X, y = make_friedman1(700, 12, noise=0.5, random_state=0)
    X[:, 11] = 1.0
    with pytest.warns(UserWarning, match="left out: x6, x7, x8, x9, x10, x11, x12"):
        model = fg.FuzzyRegressor(node_limit=0).fit(X[:400], y[:400])
    assert len(model.system_.rules) <= MOST_RULES
    assert model.system_.input_names == ("x1", "x2", "x3", "x4", "x5")
    assert model.score(X[400:], y[400:]) > 0.9


def test_noisy_data_are_not_overfitted():
    X, y = load_diabetes(return_X_y=True)
    scores = [
        model.fit(X[:300], y[:300]).score(X[300:], y[300:])
        for model in (fg.FuzzyRegressor(node_limit=0), LinearRegression())
    ]
    assert scores[0] > scores[1] - 0.07


def test_an_interaction_without_a_linear_effect_is_found():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 9))
    assert choose_size(X, X[:, 2] * X[:, 6], np.ones(300), [0, 1]).used == [2, 6]


def test_fields_given_per_input_follow_the_inputs_that_are_kept():
    x, y = kinked()
    X = np.column_stack([np.ones(len(y)), x])
    model = fg.FuzzyRegressor(monotone=[-1, 1], node_limit=0).fit(X, y)
    assert model.result_.design.monotone == (1,)
    assert (np.diff(model.predict(np.sort(X, axis=0))) >= -1e-9).all()


def test_an_explicit_design_that_explodes_is_refused():
    model = fg.FuzzyRegressor(sets=3).fit(*kinked())
    with pytest.raises(fg.DesignError, match="LocalModelNetwork"):
        model.fit(*load_diabetes(return_X_y=True))
    assert model.score(*kinked()) > 0.95


def test_ctrl_c_keeps_the_best_system_and_ends_the_caller(monkeypatch):
    def solve(*given, **options):
        return replace(fg.solve(*given, **options), stopped_by=fg.StoppedBy.INTERRUPT)

    monkeypatch.setattr("fuzzyglobal.api.regressor.solve", solve)
    model = fg.FuzzyRegressor(3)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*kinked())
    assert model.score(*kinked()) > 0.95


def test_a_plane_is_fitted_as_one():
    X, y = make_regression(200, 12, n_informative=12, noise=1, random_state=0)
    model = fg.FuzzyRegressor().fit(X, y)
    assert model.result_.status == "optimal"
    assert model.predict(X) == pytest.approx(LinearRegression().fit(X, y).predict(X))
