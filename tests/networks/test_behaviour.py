"""What the fitted networks do on well-behaved data."""

import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_validate

import fuzzyglobal as fg
from tests.networks.cases import KINDS, every_kind, generated, rms, surface


@every_kind
def test_intervals_cover_new_points_also_where_models_overlap(kind):
    inside, overlapping = [], []
    for seed in range(3):
        network = kind().fit(*generated(600, 0.1, seed))
        X, y = generated(4000, 0.1, 50 + seed)
        low, high = network.predict_interval(X)
        inside.append((low <= y) & (y <= high))
        overlapping.append(network.validity(X).max(axis=1) < 0.7)
    inside, overlapping = np.concatenate(inside), np.concatenate(overlapping)
    assert overlapping.sum() > 200
    assert 0.92 <= inside.mean() <= 0.98
    assert 0.92 <= inside[overlapping].mean() <= 0.98


def test_intervals_follow_the_local_noise():
    generator = np.random.default_rng(0)
    x = generator.uniform(-1, 1, (1000, 1))
    y = np.abs(x[:, 0]) + np.where(x[:, 0] < 0, 0.02, 0.2) * generator.standard_normal(1000)
    network = fg.Lolimot().fit(x, y)
    low, high = network.predict_interval([[-0.7], [0.7]])
    assert (high - low)[1] > 3 * (high - low)[0]


@pytest.mark.parametrize("confidence", [0.5, 0.8])
def test_intervals_follow_the_level(confidence):
    X, y = generated(4000, seed=1)
    low, high = fg.LocalModelNetwork().fit(*generated(600)).predict_interval(X, confidence)
    assert np.mean((low <= y) & (y <= high)) == pytest.approx(confidence, abs=0.04)


def test_local_intervals_cover_where_their_model_rules():
    network = fg.Lolimot().fit(*generated(600, 0.1))
    X, y = generated(4000, 0.1, 1)
    low, high = network.local_intervals(X)
    inside = (low <= y[:, None]) & (y[:, None] <= high)
    assert 0.92 <= inside[network.validity(X) > 0.8].mean() <= 0.98


def chirp(noise, seed):
    generator = np.random.default_rng(seed)
    x = generator.uniform(0, 1, (200, 1))
    return x, np.sin(4 * np.pi * x[:, 0] ** 2) + noise * generator.standard_normal(200)


@pytest.mark.parametrize("algorithm", ["refined", "paper"])
def test_higher_confidence_and_more_noise_give_fewer_models(algorithm):
    def models(confidence, noise):
        network = fg.LocalModelNetwork(confidence, algorithm=algorithm)
        return sum(network.fit(*chirp(noise, seed)).n_models_ for seed in range(4))

    assert models(0.9999, 0.1) < models(0.9, 0.1)
    assert models(0.99, 0.3) < models(0.99, 0.01)


def test_higher_kappa_gives_less_overlap():
    X, y = generated()
    networks = [fg.LocalModelNetwork(kappa=k, algorithm="paper").fit(X, y) for k in (1, 8)]
    soft, sharp = (network.validity(X).max(axis=1).mean() for network in networks)
    assert soft < sharp


@pytest.mark.parametrize("kappa", [0.5, 4, 20])
def test_refined_fit_works_at_any_kappa(kappa):
    network = fg.LocalModelNetwork(kappa=kappa).fit(*generated())
    X, _ = generated(seed=1)
    assert rms(network.predict(X) - surface(X)) < 0.08


@pytest.mark.parametrize(
    ("inputs", "function"),
    [
        (1, lambda x: np.sin(15 * x[0])),
        (4, lambda x: np.sin(3 * x[0]) * np.cos(3 * x[1]) + np.tanh(4 * x[2] * x[3])),
        (12, lambda x: np.sin(3 * x[4]) + x[0] * x[9]),
    ],
    ids=["short waves", "two pairs of inputs", "mostly idle inputs"],
)
def test_default_finds_structure_that_the_first_models_hide(inputs, function):
    generator = np.random.default_rng(3)
    X = generator.uniform(-1, 1, (1600, inputs))
    y = function(X.T) + 0.05 * generator.standard_normal(1600)
    assert fg.LocalModelNetwork().fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.97


@every_kind
@pytest.mark.parametrize("degree", [1, 2])
def test_a_polynomial_takes_one_model(kind, degree):
    X, _ = generated()
    y = 3 + X[:, 0] - (degree - 1) * X[:, 0] * X[:, 1]
    network = kind(degree=degree).fit(X[:200], y[:200])
    assert network.n_models_ == 1
    assert network.effective_parameters_ == pytest.approx(3 * degree, abs=0.01)
    assert network.predict(X[200:]) == pytest.approx(y[200:], abs=1e-6)


@every_kind
@pytest.mark.parametrize("target", ["r2", "r2_pred"])
def test_construction_stops_at_the_first_network_that_meets_its_target(kind, target):
    network = kind(**{f"target_{target}": 0.97}).fit(*generated())
    reached = [getattr(step, target) >= 0.97 for step in network.history_]
    assert reached == [False] * (len(reached) - 1) + [True]
    assert len(reached) == network.n_models_ > 1
    assert network.stopped_by_ == "target reached"


@every_kind
def test_max_models_is_kept(kind):
    network = kind(max_models=2).fit(*generated(noise=0))
    assert (network.n_models_, network.stopped_by_) == (2, "max_models")


@every_kind
def test_reported_figures_are_those_of_the_predictions(kind):
    X, y = generated(2500)  # more rows than the structure is chosen on
    network = kind(max_models=4).fit(X, y)
    assert network.r2_ == pytest.approx(network.score(X, y))
    assert network.mse_ == pytest.approx(rms(network.predict(X) - y) ** 2)
    assert network.r2_pred_ == pytest.approx(network.score(*generated(9000, seed=1)), abs=0.002)
    assert network.validity(X).sum(axis=1) == pytest.approx(1)


@every_kind
def test_units_and_the_order_of_rows_do_not_matter(kind):
    X, y = generated()
    expected = kind().fit(X, y).predict(X)
    assert np.array_equal(kind().fit(X[::-1], y[::-1]).predict(X), expected)
    moved = X * [1e-150, 1e6] + [0, 1e9]
    outputs = kind().fit(moved, 1e-9 * y + 1e-6).predict(moved)
    assert (outputs - 1e-6) * 1e9 == pytest.approx(expected, abs=1e-4)


def test_default_matches_lolimot_on_an_engine_map_with_half_the_models(shared):
    table = np.loadtxt(shared / "data" / "bosch_engine1_nox.csv", delimiter=",", skiprows=1)
    r2, models = {}, {}
    for name in ("refined", "lolimot"):
        folds = KFold(5, shuffle=True, random_state=7)
        scores = cross_validate(
            KINDS[name](), table[:, :-1], table[:, -1], cv=folds, return_estimator=True
        )
        r2[name] = scores["test_score"].mean()
        models[name] = sum(network.n_models_ for network in scores["estimator"])
    assert r2["refined"] >= r2["lolimot"] > 0.95
    assert models["refined"] <= models["lolimot"] / 2
