"""The trainers' speed: many short runs, many rows, and beside anfis-toolbox."""

import math
import time
from functools import partial

import numpy as np

import fuzzyglobal as fg
from benchmarks.harness import Skipped, measured, print_table, run, timed
from fuzzyglobal.api.catalogue import models
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import draw_start, even_start
from fuzzyglobal.local.trainers import TRAINERS, run_trainer
from fuzzyglobal.problem.problem import Problem

THESIS_RUNS, SAMPLED_RUNS = 500, 25


def _warm_up(problem):
    for name in TRAINERS:
        run_trainer(problem, name, even_start(problem), Settings(epochs=2, starts=2))


def _seconds_for(problem, name, runs):
    generator, started = np.random.default_rng(0), time.perf_counter()
    for seed in range(runs):
        run_trainer(problem, name, draw_start(problem, generator), Settings(epochs=400), seed)
    return time.perf_counter() - started


def monte_carlo():
    """500 runs of 400 epochs on the thesis's example 2, in at most 60 s for each trainer."""
    (model,) = models("sinusoid")
    problem = Problem.of(model.design, *model.data)
    _warm_up(problem)
    scale = THESIS_RUNS / SAMPLED_RUNS
    seconds = {name: scale * _seconds_for(problem, name, SAMPLED_RUNS) for name in TRAINERS}
    print_table(("Trainer", f"Seconds for 500 runs, from {SAMPLED_RUNS}"), seconds.items())
    slowest = max(seconds, key=seconds.get)
    whole = _seconds_for(problem, slowest, THESIS_RUNS)
    print_table(("Slowest trainer", "Seconds for all 500 runs"), [(slowest, whole)])


def _epoch_seconds(problem, name):
    """The difference of two runs leaves out what is done once, such as filling a buffer."""
    start, taken = even_start(problem), []
    for epochs in (1, 2 + 1_000_000 // len(problem.y)):
        settings = Settings(epochs=epochs, buffer=65)
        done, seconds = timed(partial(run_trainer, problem, name, start, settings))
        taken.append((seconds, len(done.history)))
    (short, few), (long, many) = taken
    return (long - short) / (many - few)


def many_rows():
    """The time of an epoch with 4x4 triangles, which should grow tenfold with the rows."""
    problems = []
    for rows in (10_000, 100_000):
        generator = np.random.default_rng(0)
        X = generator.uniform(-1, 1, (rows, 2))
        y = np.sin(np.pi * X[:, 0]) * X[:, 1] + 0.05 * generator.standard_normal(rows)
        problems.append(Problem.of(fg.Design(sets=4, shape="triangle"), X, y))
    _warm_up(Problem.of(fg.Design(sets=3), X[:50], y[:50]))
    names = ("pbp", "batch", "lmq", "lmrq", "lmq-bfgs", "anfis")
    times = ((name, *(1e3 * _epoch_seconds(each, name) for each in problems)) for name in names)
    print_table(
        ("Trainer", "ms an epoch, 10,000 rows", "100,000 rows", "Ratio"),
        ((name, few, many, many / few) for name, few, many in times),
    )


def _splits():
    """Yield a name, the sets of each input, the training rows and the held-out rows."""
    (sinc,) = models("sinc")
    between = np.stack(np.meshgrid(*[np.linspace(-0.9, 0.9, 10)] * 2), axis=-1).reshape(-1, 2)
    train = np.asarray(sinc.data.X), np.ravel(sinc.data.y)
    yield "sinc", 4, train, (between, np.sinc(10 * between / np.pi).prod(axis=1))
    X, y = measured("gas_furnace")
    yield "gas furnace", 3, (X[:204], y[:204]), (X[204:], y[204:])
    X, y = measured("auto_mpg_2in")
    yield "Auto MPG", 2, (X[::2], y[::2]), (X[1::2], y[1::2])


def _rmse(model, X, y):
    return math.sqrt(np.mean((np.ravel(model.predict(X)) - y) ** 2))


def _against_toolbox(regressor, shape, bounds, name, sets, train, held_out):
    """Both get standardised inputs, without which the toolbox's steps do not move its sets."""
    mean, deviation = train[0].mean(axis=0), train[0].std(axis=0)
    train, held_out = (((X - mean) / deviation, y) for X, y in (train, held_out))
    peer = regressor(n_mfs=sets, mf_type=shape, random_state=0)
    _, peer_seconds = timed(partial(peer.fit, *train))
    goal = min(_rmse(peer, *train), math.sqrt(min(peer.training_history_["train"])))
    design = fg.Design(sets=sets, shape=shape, order=1, consequent_bounds=bounds)
    whole, whole_seconds = timed(partial(fg.train, design, *train))
    reached = np.flatnonzero(np.sqrt(whole.history) <= goal)
    first, seconds = whole, math.inf
    if reached.size:
        first, seconds = timed(partial(fg.train, design, *train, starts=max(int(reached[0]), 1)), 3)
    return (
        *(f"{name}, {sets}x{sets} {shape}", goal, _rmse(peer, *held_out), peer_seconds),
        *(_rmse(first.system, *train), _rmse(first.system, *held_out), seconds),
        *(peer_seconds / seconds, _rmse(whole.system, *train), _rmse(whole.system, *held_out)),
        whole_seconds,
    )


def anfis_toolbox():
    """The default trainer should reach the toolbox's best training error in a fifth of its time."""
    try:
        from anfis_toolbox import ANFISRegressor
    except ImportError:
        raise Skipped("anfis-toolbox is not installed") from None
    splits = list(_splits())
    fg.train(fg.Design(sets=2, shape="bell", order=1), *splits[0][2], starts=2)
    header = (
        *("Problem", "Toolbox RMSE", "held out", "seconds"),
        *("Ours on reaching it", "held out", "seconds", "Speed-up"),
        *("Ours after 100 starts", "held out", "seconds"),
    )
    cases = [(shape, each) for each in splits for shape in ("gaussian", "bell")]
    for label, bounds in (("Default bounds on the consequents", "auto"), ("No such bounds", None)):
        print(f"{label}:\n")
        rows = (_against_toolbox(ANFISRegressor, shape, bounds, *each) for shape, each in cases)
        print_table(header, rows)


if __name__ == "__main__":
    run(monte_carlo, many_rows, anfis_toolbox)
