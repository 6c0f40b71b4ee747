import json

import numpy as np
import pandas as pd
import pytest

import fuzzyglobal as fg
from fuzzyglobal.cli.main import main
from tests.audit.test_families import one_input
from tests.formats.samples import random_system

x = np.linspace(0, 10, 41)
y = np.sin(x)
TABLE = one_input((0, 0, 0, 3), (0, 3, 3, 6), (3, 6, 6, 10), (6, 10, 10, 10))
QUICK = {"node_limit": 1, "time_limit": 5}
AUDITED = [
    "fuzzylite_ObstacleAvoidance.fis",
    "fuzzylite_SimpleDimmer.fis",
    "henderson_sugeno.fis",
    "maglev_anfis_trained.fis",
    "octave_cubic_approximator.fis",
    "octave_heart_disease_risk.fis",
    "octave_linear_tip_calculator.fis",
    "zafeiroudi_anfis.fis",
]


def test_an_audit_gives_the_systems_error_and_the_optimum_of_its_structure():
    result = fg.audit(TABLE, x, y)
    assert result.given_error == pytest.approx(np.mean((TABLE.predict(x) - y) ** 2), rel=1e-12)
    assert result.status == "optimal"
    assert result.objective == pytest.approx(fg.solve(fg.Design(4), x, y).objective, rel=1e-4)
    assert result.lower_bound <= result.objective < result.given_error
    assert f"{result.given_error:.7g}" in str(result)
    assert {each.name for each in result.system.inputs[0].sets} == {"s"}


def test_an_optimum_has_nothing_to_gain_after_an_export(tmp_path):
    fg.solve(fg.Design(5), x, y).system.save(tmp_path / "map.fis")
    result = fg.audit(fg.load(tmp_path / "map.fis"), x, y)
    assert result.status == "optimal"
    assert result.given_error == pytest.approx(result.objective, rel=1e-4)


def test_a_perfect_system_is_not_replaced_by_one_that_rounds_worse():
    system, X = random_system(1, sets=(3, 2), shape="gaussian", order=1)
    result = fg.audit(system, X, system.predict(X))
    assert result.status == "optimal"
    assert result.lower_bound == result.objective == result.given_error == 0


def test_weights_count_in_the_given_error():
    weights = np.arange(41.0) % 3
    result = fg.audit(TABLE, x, y, weights=weights)
    assert result.given_error == pytest.approx(np.average((TABLE.predict(x) - y) ** 2, 0, weights))


@pytest.mark.parametrize(
    ("family", "reason"),
    [
        ({"design": fg.Design(4, min_spacing=0.32)}, "outside the family: it breaks min_spacing"),
        ({"design": fg.Design(5)}, "sets"),
        ({"monotone": 1}, "outside the family: it breaks monotone"),
        ({"consequent_bounds": (0, 1)}, "outside the family: it breaks the low bound"),
        ({"shape": "gaussian"}, "cannot be stated as shape='gaussian'"),
    ],
)
def test_a_system_outside_a_stated_family_is_not_scored(family, reason):
    with pytest.raises(fg.DesignError, match=reason):
        fg.audit(TABLE, x, y, **family)


def test_a_wider_family_can_be_asked_for():
    narrow = fg.audit(TABLE, x, y)
    wide = fg.audit(TABLE, x, y, ends="free")
    assert wide.design.center_bounds[0][0] == (0, 10)
    assert wide.given_error == narrow.given_error
    assert wide.objective < narrow.objective
    assert fg.audit(TABLE, x, y, order=1, shape="skewed", **QUICK).design.order == 1


def test_columns_are_matched_by_name_or_else_in_order():
    system, X = random_system(0, sets=(2, 2))
    target = X[:, 0] ** 2
    expected = np.mean((system.predict(X) - target) ** 2)
    shuffled = pd.DataFrame({"x2": X[:, 1], "other": target, "x1": X[:, 0]})
    assert fg.audit(system, shuffled, target, **QUICK).given_error == pytest.approx(expected)
    renamed = fg.audit(system, pd.DataFrame(X, columns=["a", "b"]), target, **QUICK)
    assert renamed.given_error == pytest.approx(expected)
    assert renamed.system.input_names == ("a", "b")
    with pytest.warns(UserWarning, match="'b2' as 'b'"):
        fg.audit(renamed.system, pd.DataFrame(X, columns=["a2", "b2"]), target, **QUICK)
    with pytest.raises(fg.DataError, match="named 'a'"):
        fg.audit(renamed.system, pd.DataFrame(X, columns=["b", "c"]), target, **QUICK)


@pytest.mark.parametrize("name", AUDITED)
def test_other_peoples_systems_can_be_audited(name, shared):
    system, rng = fg.load(shared / "fis" / name), np.random.default_rng(0)
    X = np.column_stack([rng.uniform(each.low, each.high, 200) for each in system.inputs])
    noise = 0.1 * system.predict(X).std() * rng.standard_normal(200)
    result = fg.audit(system, X, system.predict(X) + noise, node_limit=1, time_limit=1)
    assert result.given_error == pytest.approx(np.mean(noise**2))
    assert result.lower_bound <= result.objective <= result.given_error * (1 + 1e-9)


def test_the_command_audits_a_file(tmp_path, capsys):
    system, data, best = (str(tmp_path / name) for name in ("map.fis", "data.csv", "best.fis"))
    TABLE.save(system)
    pd.DataFrame({"noise": y**2, "x": x, "level": y}).to_csv(data, index=False)
    assert main(["audit", system, data, "--json", "--save", best]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["given_error"] == pytest.approx(np.mean((TABLE.predict(x) - y) ** 2))
    assert np.mean((fg.load(best).predict(x) - y) ** 2) == pytest.approx(printed["objective"])
    for wrong, reason in [
        (["--save", system], "which is an input"),
        (["--inputs", "x,noise"], "has 1 input"),
        (["--sets", "4", "--monotone", "1"], "outside the family"),
    ]:
        assert main(["audit", system, data, *wrong]) == 2
        assert reason in capsys.readouterr().err
