import csv
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.api.contenders import DEFAULT_LINE_UP
from fuzzyglobal.cli.main import main
from fuzzyglobal.search import pool

x = np.linspace(-1, 1, 21)
y = x**2 + 0.1 * np.sin(9 * x)
DESIGN = fg.Design(5)


@pytest.fixture(scope="module")
def optimum():
    return fg.solve(DESIGN, x, y)


def idle(design, X, y, start, seed):
    return start


def scaled(system, factor):
    vector = system.parameters
    vector[5:] *= factor
    return system.with_parameters(vector)


def row_of(comparison, name):
    return next(row for row in comparison.table if row.trainer == name)


def test_every_trainer_is_measured_against_the_optimum_and_networks_stand_apart(optimum):
    comparison = fg.compare(DESIGN, x, y, runs=3, epochs=30, starts=30)
    assert {row.trainer for row in comparison.table} == set(DEFAULT_LINE_UP)
    assert comparison.proved and "proven optimum" in str(comparison)
    for name, runs in comparison.trainers.items():
        assert runs.best >= optimum.lower_bound
        assert np.mean((runs.system.predict(x) - y) ** 2) == pytest.approx(runs.best)
        assert row_of(comparison, name).share == np.mean(runs.errors <= 1.01 * optimum.objective)
    assert row_of(comparison, "multistart").share == 1
    for name, network in {"network": fg.LocalModelNetwork(), "lolimot": fg.Lolimot()}.items():
        row = row_of(comparison, name)
        assert row.share is row.share_of_best is None
        assert row.best == pytest.approx(network.fit(x[:, None], y).mse_)
    assert "no gap is claimed" in str(comparison)


def test_all_trainers_get_the_same_seeded_starts(optimum):
    def errors(seed, runs):
        trainers = [idle, idle, "lm", partial(fg.train, trainer="lm")]
        comparison = fg.compare(DESIGN, x, y, runs, trainers=trainers, seed=seed, result=optimum)
        return comparison, np.array([each.errors for each in comparison.trainers.values()])

    comparison, first = errors(0, 4)
    assert list(comparison.trainers) == ["idle", "idle (2)", "lm", "train"]
    assert len(set(first[0])) == 4 and (first[0] == first[1]).all()
    assert [history[0] for history in comparison.trainers["lm"].histories] == pytest.approx(
        first[0]
    )
    assert first[3] == pytest.approx(first[2], rel=1e-4)
    assert (errors(0, 6)[1][:, :4] == first).all()
    assert (errors(1, 4)[1][0] != first[0]).all()


def test_the_figures_of_a_trainer_with_known_errors(optimum):
    factors = iter([1, 1.001, 1.5, 2, 100])

    def scripted(design, X, y, **_):
        return SimpleNamespace(system=scaled(optimum.system, next(factors)), objective=0.0)

    comparison = fg.compare(DESIGN, x, y, runs=5, trainers=scripted, result=optimum)
    (row,) = comparison.table
    assert (row.runs, row.outside, row.share) == (5, 1, 0.4)
    assert row.best == pytest.approx(optimum.objective)
    assert row.median == pytest.approx(np.mean((1.5 * optimum.system.predict(x) - y) ** 2))
    assert "outside the family: it breaks the" in str(comparison)


def test_a_better_system_of_another_family_is_never_scored(optimum):
    larger = fg.solve(fg.Design(9), x, y).system
    comparison = fg.compare(DESIGN, x, y, 2, trainers=lambda *_, **__: larger, result=optimum)
    (row,) = comparison.table
    assert (row.outside, row.best, row.median, row.share) == (2, None, None, 0)
    assert comparison.best_known == optimum.objective
    assert json.dumps(comparison.to_dict(), allow_nan=False) and comparison.plot().axes


def test_an_exact_fit_is_reached_within_the_floor():
    exact = fg.solve(DESIGN, x, abs(x)).system
    trainers = {
        "near": lambda *_, **__: scaled(exact, 1 + 1e-6),
        "far": lambda *_, **__: scaled(exact, 1 + 1e-2),
    }
    comparison = fg.compare(DESIGN, x, abs(x), runs=1, trainers=trainers)
    assert [(row.trainer, row.share) for row in comparison.table] == [("near", 1), ("far", 0)]


def test_without_a_proof_it_says_so_and_measures_against_the_bound(tmp_path):
    design = fg.Design(5, "gaussian")
    comparison = fg.compare(design, x, y, runs=3, trainers=["lm"], node_limit=0)
    (row,) = comparison.table
    assert not comparison.proved and "a bound only" in str(comparison)
    assert row.share == 0 and comparison.result.lower_bound < comparison.best_known <= row.best
    comparison.save(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open() as file:
        assert next(csv.DictReader(file))["measured_against"] == "bound"


def test_a_loose_gap_is_no_proof_of_the_optimum():
    comparison = fg.compare(fg.Design(3, "gaussian"), x, y, 1, trainers=idle, abs_gap=1.0)
    assert comparison.result.status == "optimal" and not comparison.proved


def test_weights_reach_a_users_trainer_and_the_score():
    weights, starts = 1 + np.arange(21.0) % 3, []

    def weighted(design, X, y, start, seed, weights):
        starts.append(np.average((start.predict(X) - y) ** 2, weights=weights))
        y[:] = 0  # on a copy
        return start

    comparison = fg.compare(DESIGN, x, y, runs=2, trainers=weighted, weights=weights)
    assert comparison.trainers["weighted"].errors == pytest.approx(starts)


@pytest.mark.parametrize("spread", ["workers", "executor"])
def test_spreading_the_runs_changes_no_error(spread, optimum, monkeypatch):
    compare = partial(fg.compare, DESIGN, x, y, 6, trainers=[idle, "lm"], result=optimum)
    alone, opened, open_pool = compare(), [], pool.open_pool
    monkeypatch.setattr(pool, "open_pool", lambda *args: opened.append(1) or open_pool(*args))
    monkeypatch.setattr(pool.clock, "now", partial(next, iter(range(10**9))))
    with ThreadPoolExecutor(2) as threads:
        shared = compare(**{"workers": {"workers": 2}, "executor": {"executor": threads}}[spread])
    assert opened
    for name, runs in alone.trainers.items():
        assert (shared.trainers[name].errors == runs.errors).all()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"runs": 0}, "runs must be"),
        ({"trainers": []}, "empty"),
        ({"trainers": ["nonesuch"]}, "nonesuch"),
        ({"trainers": [lambda X, y: None]}, r"function \(design, X, y, start, seed\)"),
        ({"trainers": [lambda *_, **__: 3]}, "must return a fuzzy system"),
        ({"epoch": 3}, "epoch is neither"),
        ({"trainers": [idle], "epochs": 3}, "epochs applies to none"),
        ({"tolerance": -1}, "tolerance"),
    ],
)
def test_a_wrong_option_is_named(options, reason):
    with pytest.raises(fg.OptionError, match=reason):
        fg.compare(DESIGN, x, y, **{"runs": 1} | options)


def test_the_result_of_another_problem_is_refused(optimum):
    with pytest.raises(fg.OptionError, match="other data"):
        fg.compare(DESIGN, x, y + 1, result=optimum)
    with pytest.raises(fg.OptionError, match="another design"):
        fg.compare(fg.Design(4), x, y, result=optimum)


def test_the_plot_draws_the_bound_in_both_panels(optimum):
    comparison = fg.compare(DESIGN, x, y, runs=3, trainers=["lm", idle], result=optimum)
    convergence, errors = comparison.plot().axes
    assert convergence.lines[-1].get_ydata()[0] == optimum.lower_bound
    assert errors.lines[-1].get_xdata()[0] == optimum.lower_bound
    assert [label.get_text() for label in errors.get_yticklabels()] == ["lm", "idle"]


def test_the_command_writes_the_table_and_the_plot(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def lazy(design, X, y, start, seed):\n    return start\n")
    table, plot = tmp_path / "table.csv", tmp_path / "plot.png"
    words = ["compare", "parabola", "--runs", "4", "--trainers", "lmq,lolimot", "--epochs", "20"]
    words += ["--own", f"{tmp_path / 'mine.py'}:lazy", "--save", str(table), "--plot", str(plot)]
    assert main([*words, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    with table.open() as file:
        rows = list(csv.DictReader(file))
    assert [row["trainer"] for row in rows] == ["lmq", "lazy", "lolimot"]
    assert [row["measured_against"] for row in rows] == ["optimum", "optimum", ""]
    assert float(rows[0]["best"]) == min(printed["errors"]["lmq"]) >= 0.00793333 / 21
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_label_stays_text_in_the_table(optimum, tmp_path):
    comparison = fg.compare(DESIGN, x, y, 1, trainers={"=$a^$": idle}, result=optimum)
    comparison.save(tmp_path / "table.csv")
    comparison.plot(tmp_path / "plot.svg")
    assert "\n'=$a^$," in (tmp_path / "table.csv").read_text()
    assert "=$a^$" in (tmp_path / "plot.svg").read_text()


def test_progress_counts_the_runs_on_standard_error(optimum, monkeypatch, capsys):
    monkeypatch.setattr(pool.clock, "now", partial(next, iter(range(10**9))))
    fg.compare(DESIGN, x, y, runs=3, trainers=idle, result=optimum, progress=True)
    printed = capsys.readouterr()
    assert "3 of 3 runs" in printed.err and not printed.out
