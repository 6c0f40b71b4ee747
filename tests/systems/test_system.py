import numpy as np
import pandas as pd
import pytest

import fuzzyglobal as fg
from fuzzyglobal.systems.rulebase import FuzzySet, Variable
from tests.systems.by_hand import SHAPES, outputs_and_totals, random_member, random_problem


def one_input(shape, parameters, levels):
    sets = tuple(FuzzySet(f"s{k}", shape, each) for k, each in enumerate(parameters))
    rules = [(k, k) for k in range(len(sets))]
    inputs, output = (Variable("speed", 0, 1, sets),), Variable("torque", 0, 10)
    return fg.FuzzySystem(inputs, output, rules, np.c_[levels], np.zeros((len(sets), 1)))


@pytest.mark.parametrize("tnorm", ["product", "min"])
@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("shape", SHAPES)
def test_output_and_both_errors_follow_the_definition(shape, order, tnorm):
    generator = np.random.default_rng(1)
    for error in ("output", "equation"):
        fields = {"shape": shape, "order": order, "tnorm": tnorm}
        problem, X, y, weights = random_problem(generator, error, rows=300, **fields)
        parameters = random_member(generator, problem)
        system = problem.system(parameters)
        outputs, totals = outputs_and_totals(system, X)
        np.testing.assert_allclose(system.predict(X), outputs, rtol=1e-11)
        residuals = (outputs - y) * (totals if error == "equation" else 1)
        scaled = problem.objective(parameters) * problem.scaling.error_unit
        assert scaled == pytest.approx(np.average(residuals**2, weights=weights), rel=1e-9)


def test_a_partition_is_flat_outside_and_steps_where_centers_meet():
    system = one_input("partition", [(0.0,), (0.5,), (0.5,), (1.0,)], [1, 2, 5, 7])
    assert system.predict([-9, 0.25, 0.5, 0.75, 9]).tolist() == [1, 1.5, 5, 6, 7]


def test_gaussians_fire_however_far_away():
    system = one_input("gaussian", [(0.0, 0.01), (1.0, 0.01)], [1, 3])
    assert system.predict([-1e3, 0.5, 1e3]).tolist() == [1, 2, 3]


def test_where_no_rule_fires_it_warns_and_gives_the_middle():
    system = one_input("triangle", [(0.0, 0.5), (1.0, 0.5)], [1, 3])
    with pytest.warns(RuntimeWarning, match="first for row 1"):
        assert system.predict([0.1, 0.5]).tolist() == [1, 5]


def test_a_data_frame_is_matched_by_name():
    system = one_input("partition", [(0.0,), (1.0,)], [0, 2])
    assert system.predict(pd.DataFrame({"label": ["a"], "speed": [0.25]})).tolist() == [0.5]
    with pytest.raises(fg.DataError, match="'speed'"):
        system.predict(pd.DataFrame({"load": [0.25]}))
    with pytest.raises(fg.DataError, match="Row 1"):
        system.predict([0.1, np.nan])
    assert system.predict([]).shape == (0,)


@pytest.mark.parametrize("shape", SHAPES)
def test_json_keeps_every_bit(shape, tmp_path):
    generator = np.random.default_rng(2)
    problem, X, *_ = random_problem(generator, shape=shape, order=1)
    system = problem.system(random_member(generator, problem))
    system.save(tmp_path / "system.json")
    loaded = fg.load(tmp_path / "system.json")
    assert loaded == system
    assert (loaded.predict(X) == system.predict(X)).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "upgrade"),
        ('"anchors"', '"other"', "anchors"),
        ('"center": 1.0', '"center": -1.0', "order of their centers"),
        ('"center": 1.0', '"center": NaN', "finite"),
        ("{", "", "not a JSON file"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, message):
    path = tmp_path / "system.json"
    one_input("partition", [(0.0,), (1.0,)], [0, 2]).save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(fg.FormatError, match=message):
        fg.load(path)


def test_the_rules_read_as_words():
    text = str(one_input("triangle", [(0.0, 2.0), (1.0, 2.0)], [1, 3]))
    assert "IF speed is s1 (about 1) THEN torque = 3" in text
    assert "s1: center 1, base 2" in text
