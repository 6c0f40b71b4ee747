import csv

import numpy as np
import pytest

from fuzzyglobal.errors import DataError
from fuzzyglobal.tables.dataset import choose, input_places
from fuzzyglobal.tables.write import write_csv
from tests.tables.samples import CLEAN, VALUES, table_of


@pytest.mark.parametrize(
    ("choice", "inputs", "target"),
    [
        ({"target": "speed"}, [1, 2], 0),
        ({"inputs": "load, speed"}, [1, 0], 2),
        ({"inputs": "torque"}, [2], 1),
        ({"inputs": ["SPEED"], "target": "2"}, [0], 1),
        ({"inputs": [3, 1]}, [2, 0], 1),
        ({"weights": "load"}, [0], 2),
        ({"expected": ["torque", "speed"]}, [2, 0], 1),
        ({"expected": ["a", "b"]}, [0, 1], 2),
    ],
)
def test_columns_by_name_or_number(tmp_path, choice, inputs, target):
    X, y, weights = choose(table_of(tmp_path, CLEAN), **choice)
    assert np.array_equal(X, VALUES[:, inputs])
    assert np.array_equal(y, VALUES[:, [target]])
    assert np.array_equal(weights, VALUES[:, 1] if "weights" in choice else None)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"target": "power"}, "no column 'power', only 'speed', 'load', 'torque'"),
        ({"inputs": "4"}, "no column '4'"),
        ({"inputs": "load", "target": "load"}, "'load' is named twice"),
        ({"weights": "torque"}, "Row 2 .* negative weight"),
    ],
)
def test_wrong_choices(tmp_path, choice, message):
    with pytest.raises(DataError, match=message):
        choose(table_of(tmp_path, CLEAN), **choice)


def test_a_gap_in_an_unused_column_does_no_harm(tmp_path):
    table = table_of(tmp_path, CLEAN.replace("20.25", ""))
    assert np.array_equal(choose(table, inputs="speed").X, VALUES[:, :1])


def test_names_with_commas_and_repeated_names(tmp_path):
    table = table_of(tmp_path, CLEAN.replace("speed,load,torque", '"n, rpm",y,y'))
    assert choose(table, inputs="n, rpm", target="3").X.columns == ("n, rpm",)
    assert choose(table, inputs='2,"n, rpm"').X.columns == ("y", "n, rpm")
    with pytest.raises(DataError, match="2 columns named 'y'"):
        choose(table, target="y")


def test_a_model_finds_its_inputs_by_name_and_never_guesses(tmp_path):
    table = table_of(tmp_path, CLEAN)
    assert input_places(table, ["load", "speed"]) == [1, 0]
    assert input_places(table, ["a", "b"], inputs="torque,load") == [2, 1]
    assert input_places(table, ["x1", "x2", "x3"]) == [0, 1, 2]
    with pytest.raises(DataError, match="no column 'rpm'"):
        input_places(table, ["rpm", "load", "torque"])
    with pytest.raises(DataError, match=r"2 input.* gives 3"):
        input_places(table, ["x1", "x2"])


def test_written_text_is_no_formula_and_is_found_again(tmp_path):
    path = tmp_path / "out.csv"
    write_csv(path, ["=1+1", 'a "b", c'], [[-1.5, "-2"], [2.5, "3"], [3.5, "@x"]])
    rows = list(csv.reader(path.read_text().splitlines()))
    assert rows == [["'=1+1", 'a "b", c'], ["-1.5", "-2"], ["2.5", "3"], ["3.5", "'@x"]]
    assert input_places(table_of(tmp_path, path.read_text()), ["=1+1"]) == [0]


def test_one_column_of_decimal_commas(tmp_path):
    text = "angle\n1,5\n2,25\n"
    with pytest.raises(DataError, match="--decimal comma"), pytest.warns(UserWarning):
        input_places(table_of(tmp_path, text), ["angle"])
    assert table_of(tmp_path, text, decimal="comma").numbers([0]).tolist() == [[1.5], [2.25]]
