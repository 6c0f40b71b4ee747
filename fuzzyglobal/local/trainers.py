"""The trainers by name. A batch trainer is a step rule, with a direction after a hyphen."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import OptionError
from fuzzyglobal.local import directions, steps
from fuzzyglobal.local.alternating import alternating_least_squares, anfis
from fuzzyglobal.local.course import Course
from fuzzyglobal.local.descent import descend
from fuzzyglobal.local.landscape import Landscape, OutOfTimeError
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.local.patterns import pattern_by_pattern
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution

TRAINERS = (
    *("multistart", "lm", "pbp", "batch", "bos", "lmq", "lmrq"),
    *("lmq-momentum", "lmq-fr", "lmq-ads", "lmq-bfgs", "lmq-msd", "lmq-msd2", "als", "anfis"),
)


class Trainer(NamedTuple):
    summary: str
    settings: frozenset[str]  # the fields of Settings that it reads
    epochs: Callable[[Course, Floats], Iterator[Solution]]  # from a member of the family


class Run(NamedTuple):
    solution: Solution | None  # the best point of the run; None if the start could not be repaired
    history: Floats  # the scaled error at the start and after each epoch


def _multistart(course: Course, point: Floats) -> Iterator[Solution]:
    search = Multistart(course.problem, course.seed)
    search.offer(point)
    while not search.finished:
        course.landscape.check_clock()
        if best := search.run(starts=1, seconds=course.landscape.seconds_left):
            yield best


def _marquardt(course: Course, point: Floats) -> Iterator[Solution]:
    return descend(course.landscape, point)


def _batch(rule: str, deflection: str, course: Course, point: Floats) -> Iterator[Solution]:
    step: steps.StepRule = _STEP_RULES[rule][0](course)
    direction, here = _direction(deflection, course, point), course.position(point)
    while True:
        reached = step(here, direction(course.weights(here.point), here.gradient))
        if reached is here:
            if not direction.deflections:
                return
            direction.restart()
        yield Solution(reached.error, (here := reached).point)


def _direction(name: str, course: Course, point: Floats) -> directions.Direction:
    if name == "msd":
        return directions.SpaceDilation(np.ones(len(course.columns)))
    scaling = course.scaling(1.0 if name == "bfgs" else course.stable_scale(point))
    if name == "momentum":
        return directions.Momentum(scaling, course.settings.momentum)
    return _DIRECTIONS[name][0](scaling)


def _reads(*names: str) -> frozenset[str]:
    return frozenset({"time_limit", *names})


_FITTED = ("min_step", "max_step", "buffer", "window", "epsilon")
_STEP_RULES: dict[str, tuple[Callable[[Course], steps.StepRule], str, tuple[str, ...]]] = {
    "batch": (steps.ConstantStep, "a constant step", ("step",)),
    "bos": (steps.QuadraticSearch, "a quadratic line search", ()),
    "lmq": (steps.QuadraticFit, "the limited memory quadratic fit", _FITTED),
    "lmrq": (partial(steps.QuadraticFit, reduced=True), "the reduced quadratic fit", _FITTED),
}
_SCALED = ("consequent_scale",)
_DIRECTIONS: dict[str, tuple[Callable[..., directions.Direction], str, tuple[str, ...]]] = {
    "": (directions.Direction, "the gradient", _SCALED),
    "momentum": (directions.Momentum, "the gradient with momentum", (*_SCALED, "momentum")),
    "fr": (directions.FletcherReeves, "Fletcher-Reeves directions", _SCALED),
    "ads": (directions.AverageDirection, "average directions", _SCALED),
    "bfgs": (directions.MemorylessBfgs, "memoryless BFGS directions", _SCALED),
    "msd": (directions.SpaceDilation, "memoryless space dilation", ()),
    "msd2": (directions.SpaceDilation, "scaled memoryless space dilation", _SCALED),
}
_TRAINERS = {
    "multistart": Trainer("many descents, with moves between them", _reads("starts"), _multistart),
    "lm": Trainer("Levenberg-Marquardt, then BFGS along the kinks", _reads("epochs"), _marquardt),
    "pbp": Trainer(
        "pattern by pattern", _reads("epochs", "step", "units", *_SCALED), pattern_by_pattern
    ),
    "als": Trainer(
        "alternating least squares on the equation error",
        _reads("epochs"),
        alternating_least_squares,
    ),
    "anfis": Trainer("ANFIS hybrid learning", _reads("epochs", "step", "units"), anfis),
} | {
    f"{rule}-{deflection}".rstrip("-"): Trainer(
        f"{along} with {by}",
        _reads("epochs", "units", *of_rule, *of_direction),
        partial(_batch, rule, deflection),
    )
    for rule, (_, by, of_rule) in _STEP_RULES.items()
    for deflection, (_, along, of_direction) in _DIRECTIONS.items()
}


def trainer_named(name: str) -> Trainer:
    if not isinstance(name, str) or name not in _TRAINERS:
        plain = ", ".join(repr(each) for each in TRAINERS if "-" not in each)
        suffixes = ", ".join(f"-{each}" for each in _DIRECTIONS if each)
        raise OptionError(
            f"There is no trainer {name!r}; choose from {plain}, or add to any of "
            f"{', '.join(_STEP_RULES)} one of {suffixes}."
        )
    return _TRAINERS[name]


def run_trainer(
    problem: Problem, name: str, start: Floats, settings: Settings | None = None, seed: int = 0
) -> Run:
    """Run a trainer from a scaled vector, which is first repaired into the family."""
    course = Course(Starts(problem, Landscape.of(problem)), settings or Settings(), seed)
    return follow(trainer_named(name), course, start)


def follow(trainer: Trainer, course: Course, start: Floats) -> Run:
    """Run a trainer on a course, and keep the best point so far."""
    landscape, settings = course.landscape, course.settings
    best, history = Solution(np.inf, start), []
    count = settings.starts if "starts" in trainer.settings else settings.epochs
    landscape.allow(None)
    with suppress(OutOfTimeError), np.errstate(all="ignore"):  # a long step may overflow
        if (point := course.starts.repair(start)) is None:
            return Run(None, np.empty(0))
        best = Solution(landscape.error(point), point)
        history.append(best.objective)
        landscape.allow(settings.time_limit)
        for reached in islice(trainer.epochs(course, point), count if landscape.free.size else 0):
            history.append(reached.objective)
            if reached.objective < best.objective:
                best = reached
    return Run(course.problem.solution(best.point), np.array(history))
