"""Find the best fuzzy system of a family, and prove it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.api.methods import METHODS, Answer, Job
from fuzzyglobal.api.result import Result
from fuzzyglobal.errors import OptionError
from fuzzyglobal.files import PathLike
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.membership import parameters_of, sparse_rules, touched_limits
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.report.progress import showing_progress
from fuzzyglobal.search.interrupts import deferring_interrupts
from fuzzyglobal.search.options import SearchOptions, Snapshot, check_choice, check_count
from fuzzyglobal.search.verdict import Status, StoppedBy, Tolerance
from fuzzyglobal.systems.system import FuzzySystem


def solve(
    design: Design,
    X: Any,
    y: Any,
    *,
    method: str = "auto",
    formulation: str | None = None,
    error: str = "output",
    weights: Any = None,
    start: FuzzySystem | None = None,
    gap: float = 1e-4,
    abs_gap: float | None = None,
    time_limit: float | None = 60.0,
    node_limit: int | None = None,
    workers: int = 1,
    executor: Any = None,
    checkpoint: PathLike | None = None,
    memory_limit: float = SearchOptions.memory_limit,
    refiner: str = "lm",
    seed: int = 0,
    progress: bool | Callable[[Snapshot], None] | None = None,
) -> Result:
    """Return the system of ``design`` with the least mean squared error, and a lower bound.

    Whatever ends the search, the result holds the best system found and a valid bound.

    Args:
        design: The family that is searched.
        X: The inputs: one column, a table with a column for each input, or a data frame.
        y: The target.
        method: "auto", "chain", "boxes" or "rlt".
        formulation: The Pyomo model for "rlt": "compact" (default), "switch" or "degrees".
        error: "output", or "equation": the output error times the summed firing strength.
        weights: A weight for each row. Rows of weight 0 are absent.
        start: A system of the design's structure to begin from.
        gap: The relative gap at which a system counts as optimal.
        abs_gap: The same as a difference of errors. The default is at rounding level.
        time_limit: Seconds, or None for no limit. Compiling on the first run does not count.
        node_limit: The most nodes to process.
        workers: How many processes share a long search.
        executor: A ``concurrent.futures.Executor`` or a Dask ``Client`` to search on.
        checkpoint: A file to save the search in, and to resume from if it exists.
        memory_limit: Megabytes of open nodes, near which the search goes depth first.
        refiner: The trainer that polishes the systems that the search comes upon.
        seed: Seeds the local searches.
        progress: Whether to show progress, by default on a terminal only, or a function
            that is called with a ``Snapshot`` about ten times a second.
    """
    started = clock.now()
    check_choice("method", method, METHODS)
    check_count("seed", seed, least=0)
    if formulation is not None and method not in ("auto", "rlt"):
        raise OptionError(f"formulation applies to method='rlt', not to method={method!r}.")
    if refiner != "lm":
        from fuzzyglobal.local.trainers import trainer_named

        trainer_named(refiner)
    data = Data.of(X, y, weights)
    tolerance = Tolerance(gap, data.rounding_error if abs_gap is None else abs_gap)
    options = SearchOptions(
        tolerance,
        time_limit,
        node_limit,
        workers,
        executor,
        memory_limit,
        checkpoint,
        started=started,
    )
    problem = Problem(design, data, error)
    first = None if start is None else parameters_of(problem, start)
    unit = problem.scaling.error_unit
    with deferring_interrupts(checkpoint is not None), showing_progress(progress) as show:
        scaled = replace(
            options,
            tolerance=Tolerance(gap, tolerance.absolute / unit),
            progress=show and (lambda moment: show(_in_units(moment, unit))),
        )
        job = Job(problem, scaled, first, formulation or "compact", refiner, seed)
        answer = job.run(method if formulation is None else "rlt")
    return _result(problem, answer, tolerance, started)


def _in_units(moment: Snapshot, unit: float) -> Snapshot:
    return moment._replace(objective=moment.objective * unit, lower_bound=moment.lower_bound * unit)


def _result(problem: Problem, answer: Answer, tolerance: Tolerance, started: float) -> Result:
    """Judge the system anew, on the user's own data and in the user's units."""
    method, finding, system = answer
    data, unit = problem.data, problem.scaling.error_unit
    output_error, equation_error = (math.inf, math.inf) if system is None else data.errors(system)
    objective = equation_error if problem.equation else output_error
    bound = float(np.clip(finding.lower_bound * unit, 0.0, objective))
    status, stopped_by = tolerance.status(objective, bound), finding.stopped_by
    if status in (Status.OPTIMAL, Status.INFEASIBLE):
        stopped_by = StoppedBy.GAP
    elif stopped_by == StoppedBy.GAP:
        stopped_by = StoppedBy.EXHAUSTED
    touched = () if finding.incumbent is None else touched_limits(problem, finding.incumbent.point)
    sparse = () if system is None else sparse_rules(system, data.X)
    end = Snapshot(clock.now() - started, finding.nodes, objective, bound)
    return Result(
        status=status,
        stopped_by=stopped_by,
        objective=objective,
        output_error=output_error,
        lower_bound=bound,
        gap=tolerance.gap(objective, bound),
        error=problem.error,
        system=system,
        design=problem.design,
        method=method,
        nodes=finding.nodes,
        seconds=end.seconds,
        history=(*(_in_units(moment, unit) for moment in finding.history[:-1]), end),
        touched=tuple(touched),
        sparse_rules=sparse,
        rows=len(data.y),
        data_hash=data.hash,
    )
