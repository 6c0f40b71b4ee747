import json
import re

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.api.catalogue import models, problem_path
from fuzzyglobal.cli.main import main
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.restate import as_member
from tests.models.definitions import DATA

MODELS = models()
# An exact fit is its own proof, and how soon a search comes upon one is a matter of luck.
QUICK = [m for m in MODELS if m.best.proved and m.best.lower_bound > 0 and m.best.nodes < 20_000]


def each(chosen):
    return pytest.mark.parametrize("model", chosen, ids=lambda model: model.name)


def test_the_catalogue_starts_with_the_parabola_and_has_a_formula_for_each_problem():
    assert MODELS[0].name == "parabola"
    assert {model.name for model in MODELS} == set(DATA)
    assert len(MODELS) >= 15 and len(QUICK) >= 8


@each(MODELS)
def test_the_data_follow_their_formula(model):
    stored = np.column_stack([model.data.X, model.data.y])
    np.testing.assert_allclose(stored, np.column_stack(DATA[model.name]()), rtol=1e-13, atol=1e-14)


@each(MODELS)
def test_the_stored_system_is_in_the_family_and_has_the_stored_error(model):
    (X, y, _), best = model.data, model.best
    problem = Problem.of(model.design, X, y)
    assert as_member(problem, best.system) == best.system
    error = np.mean((best.system.predict(X) - np.ravel(y)) ** 2)
    assert error == pytest.approx(best.objective, rel=1e-7, abs=problem.data.rounding_error)
    slack = max(1e-4 * best.objective, problem.data.rounding_error)
    assert 0 <= best.lower_bound <= best.objective
    assert best.proved == (best.objective - best.lower_bound <= slack)


@each(QUICK)
def test_a_quick_problem_is_proved_again_without_its_stored_system(model):
    result = model.recompute(start=None, time_limit=600)
    assert result.status == "optimal" and not model.contradicts(result)
    assert result.objective == pytest.approx(model.best.objective, rel=2e-4, abs=1e-14)


def test_the_command_lists_and_shows_problems(capsys):
    assert main(["models"]) == 0
    assert re.search(r"parabola +5 partition +21 .* yes", capsys.readouterr().out)
    assert main(["models", "parabola"]) == 0
    assert "IF x is" in capsys.readouterr().out
    assert main(["models", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [entry["objective"] for entry in printed] == [model.best.objective for model in MODELS]
    assert main(["solve", "parabola", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["objective"] == pytest.approx(
        printed[0]["objective"]
    )


def test_recomputing_fills_in_a_problem_file(tmp_path):
    path = tmp_path / "mine.toml"
    problem = 'sets = 3\n# a remark\n\n[data]\n"a \\"x\\"" = [0, 1, 2, 3]\n"温" = [0, 1, 4, 9]\n'
    path.write_text(problem, encoding="utf-8")
    for _ in range(2):
        assert main(["models", str(path), "--recompute", "--save", str(tmp_path)]) == 0
    (model,) = models(str(path))
    assert path.read_text(encoding="utf-8").startswith(problem)
    assert model.best.proved and model.best.system.input_names == ('a "x"',)


def test_recomputing_exposes_a_false_bound_and_keeps_the_file(tmp_path, capsys):
    path = tmp_path / "false.toml"
    text = re.sub("lower_bound = .*", "lower_bound = 0.01", problem_path("parabola").read_text())
    path.write_text(text)
    assert main(["models", str(path), "--recompute", "--save", str(tmp_path)]) == 1
    assert "contradicts" in capsys.readouterr().err and path.read_text() == text


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("ends =", "end =", "has the key 'end'"), ("[data]", "[best]\n[data]", "not valid TOML")],
)
def test_a_faulty_problem_file_is_refused_and_kept(old, new, reason, tmp_path, capsys):
    path, text = tmp_path / "faulty.toml", problem_path("parabola").read_text().replace(old, new)
    path.write_text(text)
    assert main(["models", str(path), "--recompute", "--save", str(tmp_path)]) == 2
    assert reason in capsys.readouterr().err and path.read_text() == text


def test_data_after_the_best_table_are_never_cut_off(tmp_path):
    head, data, best = re.split(r"(?=\[data\]|\[best\])", problem_path("parabola").read_text())
    path = tmp_path / "late.toml"
    path.write_text(head + best + data)
    assert main(["models", str(path), "--recompute", "--save", str(tmp_path)]) == 2
    assert path.read_text() == head + best + data


def test_an_unknown_name_or_a_stray_flag_is_refused(capsys):
    with pytest.raises(fg.OptionError, match="did you mean 'parabola'"):
        models("parabolla")
    assert main(["models", "--time-limit", "1"]) == 2
    assert "--time-limit needs --recompute" in capsys.readouterr().err
