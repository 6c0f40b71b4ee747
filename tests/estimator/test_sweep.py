import json
import signal

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.api import sweep as sweeping
from fuzzyglobal.problem.data import Data


def zigzag(noise=0.05):
    generator = np.random.default_rng(1)
    x = generator.uniform(0, 1, 120)
    y = np.interp(x, [0, 0.25, 0.6, 1], [0, 1, -1, 0.5])
    return x, y + noise * generator.standard_normal(len(x))


@pytest.mark.parametrize("noise", [0.05, 0])
def test_the_true_count_is_recommended_and_each_error_is_the_optimum(noise):
    x, y = zigzag(noise)
    sweep = fg.sweep(fg.Design(6), x, y)
    assert [each.sets for each in sweep.candidates] == [2, 3, 4, 5, 6]
    assert (sweep.recommended, sweep.system.sets) == (4, (4,))
    for sets, result, _, _ in sweep.candidates:
        assert result.status == "optimal"
        assert result.objective == fg.solve(fg.Design(sets), x, y).objective
    assert json.loads(json.dumps(sweep.to_dict(), allow_nan=False))["recommended"] == 4


def test_the_held_out_error_is_that_of_weighted_straight_lines():
    x, y = zigzag()
    weights = 1.0 + np.arange(len(x)) % 3
    data = Data.of(x, y, weights)
    x, y, weights = data.X[:, 0], data.y, data.weights
    parts = sweeping._parts(data, 5, 0)
    squares = (np.polyval(np.polyfit(x, y, 1, w=np.sqrt(weights)), x) - y) ** 2
    for fold in range(5):
        held = parts == fold
        line = np.polyfit(x[~held], y[~held], 1, w=np.sqrt(weights[~held]))
        squares[held] = (np.polyval(line, x[held]) - y[held]) ** 2
    (found,) = fg.sweep(fg.Design(2), x[::-1], y[::-1], weights=weights[::-1]).candidates
    assert found.cv_error == pytest.approx(np.average(squares, weights=weights))


def test_ctrl_c_keeps_the_counts_that_are_done(monkeypatch):
    def solve(design, *given, **options):
        if design.sets == 4:
            signal.raise_signal(signal.SIGINT)
        return fg.solve(design, *given, **options)

    monkeypatch.setattr(sweeping, "solve", solve)
    sweep = fg.sweep(fg.Design(8), *zigzag())
    assert sweep.interrupted and [each.sets for each in sweep.candidates] == [2, 3]
    assert "interrupted" in str(sweep)


@pytest.mark.parametrize(
    "option", [{"sets": []}, {"sets": [1, 2]}, {"sets": 4}, {"folds": 1}, {"checkpoint": "a"}]
)
def test_impossible_options_are_named(option):
    with pytest.raises(fg.OptionError, match=next(iter(option))):
        fg.sweep(fg.Design(3), *zigzag(), **option)
