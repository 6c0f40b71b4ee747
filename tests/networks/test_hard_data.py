"""Awkward data give finite and sensible predictions."""

import numpy as np
import pytest

from fuzzyglobal.networks.outliers import gross_outliers
from tests.networks.cases import every_kind, generated, measure, rms, surface

pytestmark = pytest.mark.filterwarnings("error")
NEW = generated(500, seed=9)[0]


def error_of(network, inputs=NEW):
    low, high = network.predict_interval(inputs)
    assert np.isfinite(high - low).all()
    return rms(network.predict(inputs) - surface(NEW))


@every_kind
@pytest.mark.parametrize("levels", [2, 3])
@pytest.mark.parametrize("jitter", [0, 1e-3])
def test_an_input_at_a_few_levels_is_interpolated(kind, levels, jitter):
    X, _ = generated()
    generator = np.random.default_rng(1)
    X[:, 1] = generator.choice(np.linspace(-1, 1, levels), 300) + jitter * X[:, 1]
    assert error_of(kind().fit(X, measure(X))) < 0.3


@every_kind
def test_copies_of_rows_change_nothing(kind):
    X, y = generated(100)
    once, often = kind().fit(X, y), kind().fit(np.tile(X, (5, 1)), np.tile(y, 5))
    assert often.predict_interval(NEW)[1] == pytest.approx(once.predict_interval(NEW)[1])


@every_kind
def test_repeated_measurements_on_a_grid(kind):
    X = np.random.default_rng(0).choice(np.linspace(-1, 1, 5), (400, 2))
    assert error_of(kind().fit(X, measure(X))) < 0.2


@every_kind
def test_collinear_and_constant_inputs(kind):
    def widened(X):
        return np.column_stack([X, X[:, 0], X @ [2, -1], np.full(len(X), 7.0)])

    X, y = generated()
    network = kind().fit(widened(X), y)
    assert error_of(network, widened(NEW)) < 0.12
    assert error_of(network, widened(NEW) + np.array([0, 0, 0.05, -0.05, 3])) < 0.2


@every_kind
@pytest.mark.parametrize("size", [3, 1e12])
def test_an_outlier_in_the_target_is_set_aside(kind, size):
    X, y = generated()
    y[7] += size
    network = kind().fit(X, y)
    assert network.outliers_.tolist() == [7]
    assert "rows 7 " in network.summary()
    assert error_of(network) < 0.12


@every_kind
def test_an_outlier_in_an_input_is_set_aside(kind):
    X, y = generated()
    X[3, 0] = -1e6
    network = kind().fit(X, y, sample_weight=np.arange(300) > 0)
    assert network.outliers_.tolist() == [3]
    assert error_of(network) < 0.12


def test_several_outliers_are_found():
    X, y = generated()
    y[:8] += 30
    assert np.flatnonzero(gross_outliers(X, y, 2)).tolist() == list(range(8))


@pytest.mark.parametrize(
    "function",
    [lambda x: x**-2, lambda x: 1.0 * (x > 0.98), lambda x: np.exp(-((100 * x - 50.5) ** 2))],
    ids=["pole", "step near the end", "narrow peak"],
)
def test_steep_features_are_no_outliers(function):
    x = np.linspace(0.01, 1, 100)
    assert not gross_outliers(x[:, None], function(x), 2).any()


def test_a_rare_level_and_a_long_tail_are_no_outliers():
    X, y = generated()
    X = np.column_stack([X, np.arange(300) == 5, np.exp(4 * X[:, 0])])
    assert not gross_outliers(X, y, 2).any()


@every_kind
def test_far_outside_the_output_is_bounded_and_the_interval_widens(kind):
    X, y = generated()
    network = kind().fit(X, y)
    points = np.outer([0.5, 2, 10, 1e4, 1e300], [1, -1])
    low, high = network.predict_interval(points)
    assert np.abs(network.predict(points)).max() < 2 * np.abs(y).max() + 0.5
    assert np.isfinite(high - low).all()
    assert (np.diff(high - low) > 0).all()


@every_kind
def test_constant_target_and_constant_inputs(kind):
    X, y = generated()
    assert kind().fit(X, np.full(300, 3.0)).predict(NEW) == pytest.approx(3)
    network = kind().fit(np.ones((300, 2)), y)
    assert network.n_models_ == 1
    assert network.predict(NEW) == pytest.approx(y.mean())


@every_kind
@pytest.mark.parametrize("rows", [1, 2, 5, 13])
def test_a_handful_of_rows(kind, rows):
    assert error_of(kind().fit(*generated(rows))) < 2
