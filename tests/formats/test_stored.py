"""Files of format version 1, which every later release must open whole."""

import json
from pathlib import Path

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.problem.data import Data

SYSTEM, RESULT = (Path(__file__).with_name(f"{kind}_v1.json") for kind in ("system", "result"))


def test_a_stored_system_with_every_shape_predicts_as_it_did():
    system = fg.load(SYSTEM)
    full = 1000 / 3500
    strengths = [1 - 2.5 / 4, full, 0, np.exp(-0.5 * 3**2), 1 / (1 + 3.75**3)]
    first, second = 1.5 + 0.001 * 1000 - 0.25 * 2.5, 6 + 0.0005 * 3000 - 0.5 * 7.5
    expected = np.average([first, second, second, first, second], weights=strengths)
    assert system.predict([[2000, 2.5]]) == pytest.approx([expected], rel=1e-14)
    assert system.input_names == ("speed, rpm", "温度")


def test_a_stored_result_still_describes_its_problem():
    result, x = fg.load_result(RESULT), np.linspace(0, 10, 11)
    y = x**3 / 10
    assert result.status == "optimal" and result.given_error > result.objective
    assert result.data_hash == Data.of(x, y).hash
    assert np.mean((fg.load(RESULT).predict(x) - y) ** 2) == pytest.approx(result.objective)
    assert fg.solve(result.design, x, y).objective == pytest.approx(result.objective)


@pytest.mark.parametrize(("path", "load"), [(SYSTEM, fg.load), (RESULT, fg.load_result)])
def test_no_field_is_lost(path, load, tmp_path):
    load(path).save(tmp_path / "again.json")
    stored, again = (json.loads(each.read_bytes()) for each in (path, tmp_path / "again.json"))
    assert {key: again[key] for key in stored} == stored
