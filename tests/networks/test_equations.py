"""The parts against the paper's equations, written out naively."""

import numpy as np
import pytest
from scipy import stats

from fuzzyglobal.networks.construction import without_idle_models
from fuzzyglobal.networks.growth import ellipsoid_of, enclosing, grow, placements, shape_of
from fuzzyglobal.networks.joint import Layout
from fuzzyglobal.networks.local_models import fit_locally
from fuzzyglobal.networks.lolimot import Tree
from fuzzyglobal.networks.paper import Paper
from fuzzyglobal.networks.polish import Priors, polish
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.statistics import Statistics
from fuzzyglobal.networks.validity import Boxes, Ellipsoids
from tests.networks.cases import generated


def sample_of(X, y, weights=None, degree=2):
    weights = np.ones(len(y)) if weights is None else weights / weights.mean()
    return Sample((X - X.mean(0)) / X.std(0), (y - y.mean()) / y.std(), weights, degree)


def ball(center, radius):
    return np.column_stack([np.eye(len(center)), -np.array(center)]) / radius


THREE = Ellipsoids(np.array([ball([0, 0], 3), ball([1, 0], 1.2), ball([-0.5, 1], 1)]), 2.0)


def test_validities_follow_equation_2():
    points = np.random.default_rng(0).uniform(-2, 2, (50, 2))
    bells = [
        np.exp(-((((points - center) ** 2).sum(1) / radius**2) ** 2))
        for center, radius in (([0, 0], 3), ([1, 0], 1.2), ([-0.5, 1], 1))
    ]
    clipped = np.array([bells[0] * (1 - bells[1]) * (1 - bells[2]), bells[1] * (1 - bells[2])])
    expected = np.vstack([clipped, bells[2]])
    assert THREE.weights(points) == pytest.approx(expected / expected.sum(0), abs=1e-12)


def test_validities_sum_to_one_where_every_bell_underflows():
    weights = Ellipsoids(THREE.maps, 4.0).weights(np.array([[40.0, 0], [0, -60], [1, 0]]))
    assert weights.sum(0) == pytest.approx(1)
    assert weights.argmax(0).tolist() == [0, 0, 1]


def test_boxes_are_normalised_gaussians():
    boxes = Boxes(np.array([[0.0, 0]]), np.array([[2.0, 3]]), 1 / 3).halves(0, 0)
    points = np.random.default_rng(0).uniform(0, 2, (20, 2))
    bells = np.array([stats.norm(center, 1 / 3).pdf(points[:, 0]) for center in (0.5, 1.5)])
    assert boxes.weights(points) == pytest.approx(bells / bells.sum(0))


@pytest.mark.parametrize("kappa", [1.0, 4.0])
def test_ellipsoid_is_centered_on_its_rows_and_0_9_at_the_farthest(kappa):
    sample = sample_of(*generated())
    points = sample.inputs[np.abs(sample.inputs @ [1, -1]) < 0.7]
    ellipsoid = Ellipsoids(ellipsoid_of(points, sample, kappa)[None], kappa)
    assert ellipsoid.bells(points).min() == pytest.approx(0.9)
    assert ellipsoid.bells(points.mean(0)[None]) == pytest.approx(1)
    along, across = ellipsoid.bells(points.mean(0) + np.array([[2.0, 2], [2, -2]]))[0]
    assert along > 0.8 > 0.5 > across


def test_shape_of_rows_on_a_line_is_regular():
    points = np.outer(np.linspace(0, 1, 9), [1, 0, 2])
    assert np.linalg.cond(enclosing(points, shape_of(points))[:, :-1]) < 20


def test_local_fit_and_its_left_out_errors_match_refitting():
    weights = np.random.default_rng(1).uniform(0.5, 2, 80)
    sample = sample_of(*generated(80), weights)
    fit = fit_locally(THREE, sample)
    X, shares = sample.regressors.T, THREE.weights(sample.inputs)

    def solved(weights):
        roots = np.sqrt(weights)
        return np.linalg.lstsq(X * roots[:, None], sample.target * roots)[0]

    expected = [solved(share * sample.weights) for share in shares]
    assert fit.coefficients == pytest.approx(np.array(expected), abs=1e-4)
    for row in range(0, 80, 7):
        others = sample.weights * (np.arange(80) != row)
        output = sum(share[row] * X[row] @ solved(share * others) for share in shares)
        assert fit.held_out[row] == pytest.approx(sample.target[row] - output, abs=1e-4)
    smoother = sum(
        share[:, None] * X @ np.linalg.solve(X.T * w @ X, X.T * w)
        for share, w in zip(shares, shares * sample.weights, strict=True)
    )
    assert fit.effective.sum() == pytest.approx(np.trace(smoother), rel=1e-4)


def test_covariances_follow_equation_11():
    sample = sample_of(*generated())
    X, shares = sample.regressors.T, THREE.weights(sample.inputs)
    statistics = Statistics.of(fit_locally(THREE, sample), shares, sample)
    for share, covariance in zip(shares, statistics.covariances, strict=True):
        inverse = np.linalg.inv(X.T * share @ X)
        assert covariance == pytest.approx(inverse @ (X.T * share**2) @ X @ inverse, abs=1e-6)


def test_a_model_that_is_clipped_away_is_removed():
    sample = sample_of(*generated())
    hidden = Ellipsoids(np.array([ball([0, 0], 4), ball([1, 1], 0.2), ball([1, 1], 1.5)]), 4.0)
    fit = fit_locally(hidden, sample)
    assert fit.effective[1] < 1
    trimmed = without_idle_models(Paper(0.99), fit, sample)
    assert np.array_equal(trimmed.validity.maps, hidden.maps[[0, 2]])


def test_first_placement_is_at_the_worst_point():
    sample = sample_of(*generated())
    residuals = np.where(np.arange(len(sample)) == 17, -2.0, 1.0)
    assert np.array_equal(next(placements(sample, residuals, 0.99, 3))[0], sample.inputs[17])


def grown_size(confidence, noise):
    sizes = []
    for seed in range(20):
        generator = np.random.default_rng(seed)
        x = np.linspace(0, 1, 200)
        y = np.tanh(20 * (x - 0.7)) + x + noise * generator.standard_normal(200)
        sizes.append(len(grow(sample_of(x[:, None], y), 0, confidence)))
    return np.mean(sizes)


def test_higher_confidence_grows_larger_models_and_less_noise_smaller_ones():
    """The paper's figures 3 to 6."""
    assert grown_size(0.97, 0.1) < 0.8 * grown_size(0.9999, 0.1)
    assert grown_size(0.9999, 0.005) < 0.9 * grown_size(0.9999, 0.1)


def test_growth_takes_all_rows_that_one_model_explains():
    X, _ = generated()
    assert len(grow(sample_of(X, X[:, 0] * X[:, 1]), 0, 0.9999)) == len(X)


def test_lolimot_first_halves_the_input_that_bends_the_map():
    X, _ = generated(inputs=3)
    sample = sample_of(X, np.abs(X[:, 1]) + X[:, 0], degree=1)
    networks = Tree(1 / 3).networks(sample)
    whole, halved = next(networks).validity, next(networks).validity
    assert (halved.highs[0] != whole.highs[0]).tolist() == [False, True, False]


@pytest.mark.parametrize(("inputs", "kappa"), [(1, 1.0), (3, 1.0), (2, 2.5), (2, 0.7), (11, 1.0)])
def test_jacobian_matches_differences(inputs, kappa):
    generator = np.random.default_rng(inputs)
    X, weights = generator.normal(size=(30, inputs)), generator.uniform(0.5, 2, 30)
    sample = sample_of(X, X.sum(1), weights, degree=1)
    layout = Layout(inputs, inputs + 1, kappa)
    vector = generator.normal(size=len(layout.groups(3))) / (inputs + 1)
    assert layout.pack(*layout.unpack(vector)) == pytest.approx(vector)
    differences = [
        (layout.residuals(vector - step, sample) - layout.residuals(vector + step, sample)) / 2e-6
        for step in 1e-6 * np.eye(len(vector))
    ]
    expected = np.array(differences) * np.sqrt(sample.weights)
    assert layout.jacobian(vector, sample, slice(None)) == pytest.approx(expected, abs=1e-6)


def test_polish_recovers_a_network_from_a_rough_start():
    X, _ = generated(5000)  # more rows than one block
    layout = Layout(2, 3, 1.0)
    truth = np.array([0.0, 0.5, -0.5, 1.5, -1, 0.5, 1.2, 0.3, -0.6, 0.9, 0.4])
    empty = Sample(2 * X, np.zeros(len(X)), np.ones(len(X)), 1)
    noise = 0.01 * np.random.default_rng(0).standard_normal(len(X))
    sample = Sample(empty.inputs, noise - layout.residuals(truth, empty), empty.weights, 1)
    fit = polish(layout, 0.8 * truth, Priors.vague(layout), sample)
    assert layout.pack(fit.validity, fit.coefficients) == pytest.approx(truth, abs=0.02)
    assert fit.priors.noise == pytest.approx(1e-4, rel=0.1)
    assert fit.effective.sum() == pytest.approx(11, abs=0.1)
