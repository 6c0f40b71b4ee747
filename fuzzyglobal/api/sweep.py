"""Help with "how many sets?": the optimal and the cross-validated error of each count."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.api.showing import Showing
from fuzzyglobal.api.solve import solve
from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import DataError, OptionError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import MAX_RULES, Design
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.problem.sweep import Candidate, SweepFields
from fuzzyglobal.report import markup
from fuzzyglobal.report.sweep_text import sweep_in_words
from fuzzyglobal.search.interrupts import deferring_interrupts, interrupted
from fuzzyglobal.search.options import check_count, check_number
from fuzzyglobal.systems.system import FuzzySystem

if TYPE_CHECKING:
    from fuzzyglobal.report.plots import Panel

MOST_FOLDS = 100
FOLD_GAP = 0.01  # a fold needs a good system, not a close proof
NEVER_HELD_OUT = -1


class Sweep(SweepFields, Showing):
    __doc__ = SweepFields.__doc__

    @property
    def system(self) -> FuzzySystem | None:
        """The system of the recommended count."""
        return self.result.system

    def __str__(self) -> str:
        return sweep_in_words(self)

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.candidates)} counts, {self.recommended} sets recommended>"

    def _headline(self) -> str:
        return f"{self.recommended} sets recommended"

    def _panels(self) -> "list[Panel]":
        from fuzzyglobal.report.error_panels import draw_sweep
        from fuzzyglobal.report.plots import Panel

        return [Panel("The errors of each count of sets", partial(draw_sweep, sweep=self))]

    def _markup(self) -> tuple[str, str]:
        return markup.sweep_table(self) + markup.summary(self.result), markup.details(self.result)


def sweep(
    design: Design,
    X: Any,
    y: Any,
    *,
    sets: Iterable[int] | None = None,
    folds: int = 5,
    weights: Any = None,
    time_limit: float | None = 60.0,
    seed: int = 0,
    **options: Any,
) -> Sweep:
    """Solve for each count of sets, cross-validate it, and recommend one.

    Args:
        design: The family. Its own count of sets is the largest tried, unless ``sets`` is given.
        X: The inputs.
        y: The target.
        sets: The counts to try. Each applies to every input.
        folds: How many parts the rows are cut into.
        weights: A weight for each row.
        time_limit: Seconds for the whole sweep, or None for no limit.
        seed: Seeds the folds and the local searches.
        options: Further options of ``solve``.
    """
    started = clock.now()
    check_count("folds", folds, least=2, most=MOST_FOLDS)
    check_count("seed", seed, least=0)
    if time_limit is not None:
        check_number("time_limit", time_limit)
    for name in ("start", "checkpoint"):
        if options.get(name) is not None:
            raise OptionError(f"{name} belongs to one count of sets, so a sweep cannot take it.")
    data = Data.of(X, y, weights)
    designs = [replace(design, sets=count) for count in _counts(design, sets, data)]
    Problem(designs[-1], data)  # refuses the largest before any time is spent
    parts = _parts(data, folds, seed)
    deadline = math.inf if time_limit is None else started + time_limit
    options |= {"seed": seed}
    candidates: list[Candidate] = []
    with deferring_interrupts(False):
        for done, each in enumerate(designs):
            end = _share(deadline, len(designs) - done)
            result = solve(each, X, y, weights=weights, **options, **_until(_share(end, 2)))
            error, spread = _cross_validate(each, result, data, parts, end, options)
            if not (interrupted() and candidates):
                candidates.append(Candidate(each.sets, result, error, spread))
            if stopped := interrupted():
                break
    return Sweep(tuple(candidates), _recommend(candidates, data), int(parts.max()) + 1, stopped)


def _counts(design: Design, sets: Iterable[int] | None, data: Data) -> list[int]:
    if not isinstance(design, Design) or design.rules is not None:
        raise OptionError(
            "A sweep needs a Design without rules, which belong to one count of sets."
        )
    if sets is None:
        sets = range(2, max(design.sets_for(len(data.inputs))) + 1)
    counts = list(islice(sets, MAX_RULES + 1)) if isinstance(sets, Iterable) else []
    if not counts:
        raise OptionError(f"sets must list the counts to try, such as range(2, 11), not {sets!r}.")
    for count in counts:
        check_count("Each count of sets", count, least=2, most=MAX_RULES)
    return sorted(set(counts))


def _parts(data: Data, folds: int, seed: int) -> Ints:
    """Deal the sorted rows to the folds, a shuffled round at a time, so each spans the range.

    The rows at the ends of each input stay in training, so that all folds have the same ranges.
    """
    ends = np.concatenate([data.X.argmin(axis=0), data.X.argmax(axis=0)])
    inner = np.setdiff1d(np.arange(len(data.y)), ends)
    if len(inner) < 2:
        raise DataError(
            f"{len(data.y)} rows are too few to cross-validate; give one count of sets."
        )
    folds = min(folds, len(inner))
    rounds = np.tile(np.arange(folds), (math.ceil(len(inner) / folds), 1))
    parts = np.full(len(data.y), NEVER_HELD_OUT)
    parts[inner] = np.random.default_rng(seed).permuted(rounds, axis=1).ravel()[: len(inner)]
    return parts


def _share(deadline: float, takers: int) -> float:
    """Return the deadline of the next of so many jobs. What it leaves goes to the others."""
    now = clock.now()
    return now + max(deadline - now, 0.0) / takers


def _until(deadline: float) -> dict[str, Any]:
    return {"time_limit": None if math.isinf(deadline) else max(deadline - clock.now(), 0.0)}


def _cross_validate(
    design: Design,
    whole: ResultFields,
    data: Data,
    parts: Ints,
    deadline: float,
    options: dict[str, Any],
) -> tuple[float, float]:
    """Return the mean squared error on the held-out rows, and its standard error.

    The few rows that are never held out count with their errors in the fit to all rows.
    """
    folds, squares = int(parts.max()) + 1, _squares(whole, data.X, data.y)
    options = options | {"gap": FOLD_GAP}
    for fold in range(folds):
        held = parts == fold
        if interrupted():
            return math.inf, math.inf
        limit = _until(_share(deadline, folds - fold))
        result = solve(design, data.X, data.y, weights=data.weights * ~held, **options, **limit)
        squares[held] = _squares(result, data.X[held], data.y[held])
    if not np.isfinite(squares).all():
        return math.inf, math.inf
    mean = float(data.weights @ squares)
    return mean, math.hypot(*(data.weights * (squares - mean)))


def _squares(result: ResultFields, X: Floats, y: Floats) -> Floats:
    if result.system is None:
        return np.full(len(y), math.inf)
    with warnings.catch_warnings(action="ignore"):  # a row that fires no rule counts as an error
        return (result.system.predict(X) - y) ** 2


def _recommend(candidates: list[Candidate], data: Data) -> int:
    best = min(candidates, key=lambda each: (each.cv_error, each.result.objective))
    if math.isinf(best.cv_error):
        return best.sets
    enough = best.cv_error + best.cv_standard_error + data.rounding_error
    return next(each.sets for each in candidates if each.cv_error <= enough)
