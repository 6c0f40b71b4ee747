"""The contenders of a comparison: our trainers, the user's own, and networks."""

import inspect
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DesignError, OptionError
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.trainers import TRAINERS, run_trainer, trainer_named
from fuzzyglobal.problem.membership import parameters_of
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.restate import as_member
from fuzzyglobal.report.comparison_runs import OtherFamily
from fuzzyglobal.systems.system import FuzzySystem

Trainer = str | Callable[..., Any]

NETWORKS = {"network": "LocalModelNetwork", "lolimot": "Lolimot"}
DEFAULT_LINE_UP = (*TRAINERS, *NETWORKS)
HISTORIES_KEPT = 200


class Rows(NamedTuple):
    """The data in the order in which the user gave them."""

    X: Floats
    y: Floats
    weights: Floats | None


class Entry(NamedTuple):
    """One run to make."""

    trainer: Trainer
    number: int
    start: Floats
    seed: int


class Finish(NamedTuple):
    error: float  # in the user's units; infinite outside the family
    seconds: float
    point: Floats | None
    history: Floats
    fault: str = ""


def line_up(
    trainers: Any, problem: Problem, rows: Rows
) -> tuple[dict[str, Trainer], dict[str, Any]]:
    """Return the trainers of the design's family by name, and apart from them the networks."""
    if trainers is None:
        trainers = DEFAULT_LINE_UP
    elif not isinstance(trainers, Mapping | list | tuple):
        trainers = [trainers]
    named = dict(trainers) if isinstance(trainers, Mapping) else _with_names(trainers)
    if not named:
        raise OptionError("trainers is empty; name at least one, or leave it out for all.")
    inside, networks = {}, {}
    for name, each in named.items():
        if hasattr(each, "predict_interval") or (isinstance(each, str) and each in NETWORKS):
            networks[str(name)] = each
        else:
            inside[str(name)] = _checked(
                str(name), each, ["start", "seed", *_extras(problem, rows)]
            )
    return inside, networks


def _with_names(trainers: Any) -> dict[str, Any]:
    named, seen = {}, Counter[str]()
    for each in trainers:
        function = getattr(each, "func", each)  # of a partial
        name = each if isinstance(each, str) else getattr(function, "__name__", type(each).__name__)
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = each
    return named


def _checked(name: str, trainer: Any, keywords: list[str]) -> Trainer:
    if isinstance(trainer, str):
        try:
            trainer_named(trainer)
        except OptionError as error:
            raise OptionError(
                f"{error} The networks are {' and '.join(map(repr, NETWORKS))}."
            ) from None
        return trainer
    try:
        inspect.signature(trainer).bind("design", "X", "y", **dict.fromkeys(keywords))
    except (TypeError, ValueError):
        raise OptionError(
            f"The trainer {name!r} must be a name, or a function "
            f"(design, X, y, {', '.join(keywords)}) that returns a fuzzy system."
        ) from None
    return trainer


def _extras(problem: Problem, rows: Rows) -> dict[str, Any]:
    """Return the keywords that a user's trainer gets only where they differ from the defaults."""
    weights = {} if rows.weights is None else {"weights": rows.weights.copy()}
    return weights | ({} if problem.error == "output" else {"error": problem.error})


@dataclass(frozen=True)
class Track:
    """What all runs share. Calling it makes one run."""

    problem: Problem
    rows: Rows
    settings: Settings

    def __call__(self, entry: Entry) -> Finish:
        if isinstance(entry.trainer, str):
            finish = self._run_ours(entry.trainer, entry)
        else:
            finish = self._run_theirs(entry.trainer, entry)
        return finish if entry.number < HISTORIES_KEPT else finish._replace(history=np.empty(0))

    def _run_ours(self, name: str, entry: Entry) -> Finish:
        started, unit = clock.now(), self.problem.scaling.error_unit
        solution, history = run_trainer(
            self.problem, name, entry.start.copy(), self.settings, entry.seed
        )
        seconds = clock.now() - started
        if solution is None:
            return Finish(math.inf, seconds, None, np.empty(0), "It found no member of the family.")
        return Finish(solution.objective * unit, seconds, solution.point, history * unit)

    def _run_theirs(self, trainer: Callable[..., Any], entry: Entry) -> Finish:
        """Score the system that comes back, whatever error the trainer claims for it."""
        problem, X, y = self.problem, self.rows.X.copy(), self.rows.y.copy()
        options = _extras(problem, self.rows) | {"start": problem.system(entry.start)}
        started = clock.now()
        returned = trainer(problem.design, X, y, seed=entry.seed, **options)
        seconds, system = clock.now() - started, getattr(returned, "system", returned)
        if not isinstance(system, FuzzySystem):
            raise OptionError(
                "A trainer must return a fuzzy system, or an object with one as .system, not a "
                f"{type(system).__name__}; start.with_parameters(vector) makes one."
            )
        try:
            member = as_member(problem, system)
        except DesignError as outside:
            return Finish(math.inf, seconds, None, np.empty(0), str(outside))
        error = problem.data.errors(member)[problem.equation]
        history = np.asarray(getattr(returned, "history", ()), dtype=float)
        history = history if history.ndim == 1 else np.empty(0)
        return Finish(error, seconds, parameters_of(problem, member), history)


def fit_network(network: Any, rows: Rows) -> OtherFamily:
    """Fit a network once, since it draws nothing at random."""
    from sklearn.base import clone

    from fuzzyglobal.api import networks

    estimator = (
        getattr(networks, NETWORKS[network])() if isinstance(network, str) else clone(network)
    )
    started = clock.now()
    estimator.fit(rows.X, rows.y, sample_weight=rows.weights)
    seconds = clock.now() - started
    error = np.average((estimator.predict(rows.X) - rows.y) ** 2, weights=rows.weights)
    size = f"{estimator.n_models_} local model(s), {estimator.n_parameters_} parameters"
    return OtherFamily(f"network of {size}", float(error), seconds)
