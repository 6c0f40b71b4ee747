"""Measure trainers against the global bound."""

import inspect
from dataclasses import fields
from typing import Any

import numpy as np

from fuzzyglobal.api.contenders import Entry, Finish, Rows, Track, Trainer, fit_network, line_up
from fuzzyglobal.api.solve import solve
from fuzzyglobal.errors import DesignError, OptionError
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import draw_start
from fuzzyglobal.local.trainers import trainer_named
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.report.comparison import Comparison
from fuzzyglobal.report.comparison_runs import Runs
from fuzzyglobal.report.progress import showing_count
from fuzzyglobal.search.options import check_count, check_number
from fuzzyglobal.search.pool import map_jobs
from fuzzyglobal.search.verdict import StoppedBy
from fuzzyglobal.tables.columns import as_columns

MAX_RUNS = 100_000
FLOOR = 1e-8  # of the target's variance


def compare(
    design: Design,
    X: Any,
    y: Any,
    runs: int = 100,
    *,
    trainers: Any = None,
    tolerance: float = 0.01,
    floor: float | None = None,
    result: ResultFields | None = None,
    weights: Any = None,
    error: str = "output",
    seed: int = 0,
    workers: int = 1,
    executor: Any = None,
    progress: Any = None,
    **options: Any,
) -> Comparison:
    """Run each trainer from the same random starts, and measure the runs against the bound.

    Args:
        design: The family in which the trainers search and for which the bound holds.
        X: The inputs.
        y: The target.
        runs: How many starts.
        trainers: A list, or a dictionary by label, of trainers' names, networks and functions.
            The default is every trainer and both networks. A function is called as ``train`` is:
            ``function(design, X, y, start=system, seed=number)``. It returns a fuzzy system, or
            an object with ``system`` and, for the plot, ``history``.
        tolerance: A run is near an error if it exceeds it by at most this share of it.
        floor: Or by at most this much. The default is 1e-8 of the target's variance.
        result: What ``solve`` gave for the same problem, to use instead of a new search.
        weights: A weight for each row.
        error: "output" or "equation".
        seed: Seeds the starts, the runs and the search.
        workers: How many processes share the search and the runs, if these take long.
        executor: A ``concurrent.futures.Executor`` or a Dask ``Client`` to use instead.
        progress: Whether to show progress, as in ``solve``. A function hears of the search only.
        options: The trainers' settings, such as ``epochs``, and the other options of ``solve``.
            ``time_limit`` is that of the search.
    """
    check_count("runs", runs, most=MAX_RUNS)
    check_count("seed", seed, least=0)
    check_count("workers", workers)
    check_number("tolerance", tolerance, below=np.inf)
    check_number("floor", 0 if floor is None else floor, below=np.inf)
    problem = Problem.of(design, X, y, weights, error)
    given = None if weights is None else as_columns(weights, "weights")[:, 0]
    rows = Rows(as_columns(X, "X"), as_columns(y, "y")[:, 0], given)
    inside, networks = line_up(trainers, problem, rows)
    settings = _take_settings(options, inside)
    entries = _entries(problem, inside, runs, seed)
    if result is None:
        shared = {"weights": weights, "error": error, "seed": seed, "workers": workers}
        result = solve(design, X, y, executor=executor, progress=progress, **shared, **options)
        if result.stopped_by == StoppedBy.INTERRUPT:
            raise KeyboardInterrupt
    else:
        _check_result(result, problem, options)
    with showing_count(progress, len(entries), "runs") as show:
        finishes = map_jobs(Track(problem, rows, settings), entries, workers, executor, show)
    return Comparison(
        result,
        {name: _runs(problem, finishes[at :: len(inside)]) for at, name in enumerate(inside)},
        {name: fit_network(network, rows) for name, network in networks.items()},
        tolerance,
        max(FLOOR * problem.data.variance, problem.data.rounding_error) if floor is None else floor,
    )


def _take_settings(options: dict[str, Any], trainers: dict[str, Trainer]) -> Settings:
    """Remove the trainers' settings from the options, which leaves those of ``solve``."""
    names = [name for name in options if name not in inspect.signature(solve).parameters]
    read = {
        name for t in trainers.values() if isinstance(t, str) for name in trainer_named(t).settings
    }
    for name in names:
        if name not in (field.name for field in fields(Settings)):
            raise OptionError(f"{name} is neither an option of solve nor a trainer's setting.")
        if name not in read:
            raise OptionError(f"{name} applies to none of the trainers that are compared.")
    return Settings(**{name: options.pop(name) for name in names})


def _entries(problem: Problem, trainers: dict[str, Trainer], runs: int, seed: int) -> list[Entry]:
    """List the runs start by start. More runs add starts, and leave the first as they were."""
    generator, entries = np.random.default_rng(seed), []
    for number in range(runs):
        if (start := draw_start(problem, generator)) is None:
            raise DesignError(
                "No system was found that meets the design's constraints on these data, so the "
                "trainers have no start; widen the sets or lower min_firing."
            )
        run_seed = int(generator.integers(2**31))
        entries += [Entry(trainer, number, start, run_seed) for trainer in trainers.values()]
    return entries


def _check_result(result: Any, problem: Problem, options: dict[str, Any]) -> None:
    if not isinstance(result, ResultFields):
        raise OptionError(f"result must come from solve, not be a {type(result).__name__}.")
    if options:
        raise OptionError(f"{next(iter(options))} applies to the search, which result replaces.")
    same = {
        "other data": result.data_hash == problem.data.hash,
        "another design": result.design == problem.design,
        "another kind of error": result.error == problem.error,
    }
    for difference, alike in same.items():
        if not alike:
            raise OptionError(f"result is for {difference}, so its bound does not apply.")


def _runs(problem: Problem, finishes: list[Finish]) -> Runs:
    best = min(finishes, key=lambda finish: finish.error).point
    return Runs(
        np.array([finish.error for finish in finishes]),
        np.array([finish.seconds for finish in finishes]),
        tuple(finish.history for finish in finishes if len(finish.history)),
        None if best is None else problem.system(best),
        next((finish.fault for finish in finishes if finish.fault), ""),
    )
