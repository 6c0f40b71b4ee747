import json

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import draw_start
from fuzzyglobal.local.trainers import TRAINERS, run_trainer, trainer_named
from fuzzyglobal.problem.membership import broken_limits
from tests.local.families import DESIGNS, problem_of, scattered_rows

X_PARABOLA = np.linspace(-1, 1, 21)
PARABOLA = fg.Design(sets=5, ends="free"), X_PARABOLA, X_PARABOLA**2
ANFIS = {"shape": "bell", "order": 1, "consequent_bounds": None}


def briefly(trainer):
    return {"starts": 3} if trainer == "multistart" else {"epochs": 12}


@pytest.mark.parametrize("error", ["output", "equation"])
@pytest.mark.parametrize("name", DESIGNS)
def test_every_trainer_improves_and_stays_in_the_family(name, error):
    problem = problem_of(name, error)
    start = draw_start(problem, np.random.default_rng(0))
    for trainer in (*TRAINERS, "bos-fr", "batch-momentum", "lmrq-ads"):
        best, history = run_trainer(problem, trainer, start, Settings(epochs=8, starts=1))
        assert not broken_limits(problem, best.point), trainer
        assert np.isfinite(history).all(), trainer
        assert best.objective == pytest.approx(history.min()), trainer
        assert best.objective < history[0] == pytest.approx(problem.objective(start)), trainer


@pytest.mark.parametrize("trainer", TRAINERS)
def test_default_settings_come_near_the_optimum_of_the_parabola(trainer):
    found = fg.train(*PARABOLA, trainer)
    assert (
        0.0079333 <= 21 * found.objective < 0.0079333 * (1 + 1e-5 if trainer == "multistart" else 4)
    )
    assert found.objective == pytest.approx(
        np.mean((found.system.predict(X_PARABOLA) - PARABOLA[2]) ** 2)
    )


@pytest.mark.parametrize("trainer", TRAINERS)
def test_units_and_the_order_of_rows_do_not_matter(trainer):
    X, y, weights = scattered_rows()
    design, settings = fg.Design(sets=3, shape="gaussian"), briefly(trainer)
    plain = fg.train(design, X, y, trainer, weights=weights, **settings)
    X, y, weights = X[::-1] * [1e3, 1e-3] + 5, y[::-1] * 1e-4, weights[::-1]
    other = fg.train(design, X, y, trainer, weights=weights, **settings)
    assert other.objective * 1e8 == pytest.approx(plain.objective, rel=1e-4)


@pytest.mark.parametrize("trainer", ["pbp", "lmq"])
def test_a_seed_repeats_a_run(trainer):
    first, again, other = (fg.train(*PARABOLA, trainer, seed=s, epochs=60) for s in (1, 1, 2))
    assert first.history == again.history != other.history


def test_a_batch_step_in_the_data_s_units_is_the_thesis_s():
    x, y = np.array([0.0, 1.0, 3.0, 8.0]), np.array([10.0, 30.0, 20.0, 50.0])
    design = fg.Design(sets=3, ends="free", center_bounds=(-9, 19))
    start = fg.train(design, x, y, "batch", epochs=0).system.with_parameters([-1, 2, 9, 5, 15, 35])
    steps = 1e-6 * np.eye(6)

    def objective(parameters):
        return np.mean((start.with_parameters(parameters).predict(x) - y) ** 2) / 2

    slopes = [
        (objective(start.parameters + h) - objective(start.parameters - h)) / 2e-6 for h in steps
    ]
    settings = {"start": start, "epochs": 1, "consequent_scale": 10, "units": "data"}
    expected = -1e-6 * np.array(slopes) * [1, 1, 1, 10, 10, 10]
    for trainer, step in (("batch", 1e-6), ("pbp", 1e-6 / 4)):
        moved = fg.train(design, x, y, trainer, step=step, **settings).system.parameters
        assert moved - start.parameters == pytest.approx(expected, rel=1e-3)


def test_patterns_count_as_they_weigh():
    x, y = np.r_[np.zeros(20), np.ones(20)], np.tile([0.0, 1.0], 20)
    found = fg.train(fg.Design(sets=2), x + 1e-6 * y, y, "pbp", weights=1 + 8 * y, step=0.001)
    assert found.system.predict([0, 1]) == pytest.approx([0.9, 0.9], abs=0.02)


def test_thesis_3_2_reaches_its_printed_error():
    settings = {"epochs": 300, "step": 0.1, "consequent_scale": 1, "units": "data"}
    assert fg.train(*PARABOLA, "pbp", **settings).history[-1] == pytest.approx(4e-4, abs=0.5e-4)


def test_even_bells_give_the_error_that_mathworks_prints():
    x = np.linspace(0, 10, 101)
    found = fg.train(
        fg.Design(sets=5, **ANFIS), x, np.sin(2 * x) / np.exp(x / 5), "anfis", epochs=1
    )
    assert found.objective**0.5 == pytest.approx(0.0694086, abs=5e-8)


@pytest.mark.parametrize(
    ("column", "published"),
    list(
        enumerate(
            [(4.64, 4.7255), (4.3106, 4.4316), (4.5399, 4.1713), (4.2577, 4.0863), (6.9789, 6.9317)]
        )
    ),
)
def test_even_bells_give_the_mileage_errors_that_mathworks_prints(shared, column, published):
    x, y = np.loadtxt(shared / "data" / "auto_mpg.csv", delimiter=",", skiprows=1).T[[column, -1]]
    found = fg.train(fg.Design(sets=2, **ANFIS), x[::2], y[::2], "anfis", epochs=1)
    held_out = np.mean((found.system.predict(x[1::2]) - y[1::2]) ** 2)
    assert np.sqrt([found.objective, held_out]) == pytest.approx(published, abs=5e-5)


def test_a_start_is_used_and_one_outside_the_family_is_moved_into_it():
    best = fg.train(*PARABOLA)
    assert fg.train(*PARABOLA, "lmq", start=best.system).objective <= best.objective * (1 + 1e-9)
    tight = fg.Design(sets=5, ends="free", consequent_bounds=(0.2, 0.5))
    consequents = fg.train(tight, *PARABOLA[1:], "pbp", start=best.system).system.consequents
    assert 0.2 <= consequents.min() < consequents.max() <= 0.5


@pytest.mark.parametrize("trainer", ["pbp", "batch", "batch-momentum", "anfis"])
def test_a_step_that_diverges_leaves_the_best_system_so_far(trainer, recwarn):
    design = fg.Design(sets=4, shape="triangle", consequent_bounds=None)
    found = fg.train(design, *PARABOLA[1:], trainer, step=1e6, epochs=80)
    assert found.objective <= found.history[0] * (1 + 1e-12)
    assert not recwarn.list


@pytest.mark.parametrize("trainer", TRAINERS)
def test_no_time_no_free_parameter_and_a_constant_target(trainer):
    assert len(fg.train(*PARABOLA, trainer, time_limit=0).history) == 1
    held = fg.Design(sets=2, consequent_bounds=(1, 1))
    assert fg.train(held, [0, 1], [0, 2], trainer).objective == pytest.approx(1)
    assert fg.train(PARABOLA[0], X_PARABOLA, [7] * 21, trainer, **briefly(trainer)).objective == 0


def test_the_result_prints_and_is_json():
    X, y, _ = scattered_rows()
    found = fg.train(fg.Design(sets=2, shape="bell"), X, y, "als", error="equation", epochs=3)
    assert found.objective == pytest.approx(min(found.history))
    assert found.output_error == pytest.approx(np.mean((found.system.predict(X) - y) ** 2))
    for words in (
        "Trained by als",
        "Not proved",
        "Equation error",
        "Output error",
        "3 epochs",
        "IF",
    ):
        assert words in str(found)
    assert json.loads(json.dumps(found.to_dict()))["history"] == list(found.history)


@pytest.mark.parametrize(
    ("trainer", "settings", "message"),
    [
        ("sgd", {}, "no trainer 'sgd'"),
        ("pbp-bfgs", {}, "no trainer"),
        ("lm", {"step": 0.1}, "no setting step"),
        ("lmq", {"buffer": 20}, "at least 21"),
        ("lmq", {"buffer": 10**9}, "past the limit"),
        ("lmq", {"min_step": 3}, "above max_step"),
        ("pbp", {"epochs": 2.5}, "epochs"),
        ("pbp", {"step": float("nan")}, "step"),
        ("pbp", {"seed": -1}, "seed"),
    ],
)
def test_impossible_options_are_refused(trainer, settings, message):
    with pytest.raises(fg.OptionError, match=message):
        fg.train(*PARABOLA, trainer, **settings)


def test_a_family_without_a_member_is_refused():
    design = fg.Design(sets=2, shape="triangle", width_bounds=(0.05, 0.1), min_overlap=0)
    with pytest.raises(fg.DesignError, match="every row fires"):
        fg.train(design, *PARABOLA[1:])


def test_every_setting_is_read_by_some_trainer():
    read = set().union(*(trainer_named(name).settings for name in TRAINERS))
    assert read == set(vars(Settings()))
