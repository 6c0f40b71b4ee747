import numpy as np
import pandas as pd
import pytest

import fuzzyglobal as fg
from fuzzyglobal.report.figures import render
from fuzzyglobal.report.network_plots import plot_network, plot_slices, plot_validity
from tests.networks.cases import generated


@pytest.fixture(scope="module")
def fitted():
    X, y = generated(inputs=3)
    X = pd.DataFrame(X, columns=["speed", r"$\load$", "idle"])
    return fg.LocalModelNetwork().fit(X, y), X, y


def test_a_slice_shows_the_output_and_its_interval(fitted):
    estimator, X, y = fitted
    panels = plot_slices(estimator.network_, X, y, at=[0, 0.5, -0.5], confidence=0.8).axes
    across, up = panels[0].lines[0].get_data()
    line = pd.DataFrame(dict(zip(X.columns, [across, 0.5, -0.5], strict=True)))
    low, high = estimator.predict_interval(line, 0.8)
    band = panels[0].collections[0].get_paths()[0].vertices[:, 1]
    assert len(panels) == 3
    assert up == pytest.approx(estimator.predict(line))
    assert (band.min(), band.max()) == pytest.approx((low.min(), high.max()))


def test_contours_span_the_inputs_that_are_named(fitted):
    estimator, X, _ = fitted
    (panel,) = plot_validity(estimator.network_, X, inputs=["idle", "speed"]).axes
    assert (panel.get_xlabel(), panel.get_ylabel()) == ("idle", "speed")
    assert {text.get_text() for text in panel.texts} >= {"1", "2"}


def test_names_are_drawn_as_text(fitted):
    estimator, X, y = fitted
    assert rb"$\load$" in render(plot_network(estimator.network_, X, y), "svg")


def test_one_input_gives_curves_that_sum_to_one():
    x = np.linspace(0, 1, 80)[:, None]
    estimator = fg.Lolimot().fit(np.column_stack([x, np.ones(80)]), np.sin(6 * x[:, 0]))
    _, validity = plot_network(estimator.network_).axes
    assert len(validity.lines) == estimator.n_models_
    assert sum(line.get_ydata() for line in validity.lines) == pytest.approx(1)


def test_mistaken_arguments_are_refused(fitted):
    estimator, X, y = fitted
    with pytest.raises(fg.OptionError, match="one or two of"):
        plot_validity(estimator.network_, inputs=["speed", "torque"])
    with pytest.raises(fg.OptionError, match="a value for each"):
        plot_slices(estimator.network_, at=[0])
    with pytest.raises(fg.DataError, match="as many rows"):
        plot_slices(estimator.network_, X, y[:5])
