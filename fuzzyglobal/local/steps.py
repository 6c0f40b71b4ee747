"""The step rules of thesis 5.1 and 5.2. Each moves from a position along a direction."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import OptionError
from fuzzyglobal.jit import kernel
from fuzzyglobal.local.course import Course, Position
from fuzzyglobal.local.quadratic import solve

StepRule = Callable[[Position, Floats], Position]

BATCH_STEP = 0.5
BRACKETINGS, PARABOLAS = 40, 3
BUFFER_PER_PARAMETER = 5
MOST_BUFFERED = 25_000_000  # numbers


class ConstantStep:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.step = BATCH_STEP if course.settings.step is None else course.settings.step

    def __call__(self, origin: Position, direction: Floats) -> Position:
        return self.course.moved(origin, self.step * direction)


class QuadraticSearch:
    """BOS: find three steps of which the middle is best, then try the vertices of parabolas.

    Where no step lowers the error, as at a kink, it returns the origin itself.
    """

    def __init__(self, course: Course) -> None:
        self.course, self.step = course, 1.0

    def __call__(self, origin: Position, direction: Floats) -> Position:
        tried, step = {0.0: origin}, self.step
        parabolas = 0
        for _ in range(BRACKETINGS):
            tried[step] = self.course.moved(origin, step * direction)
            steps = sorted(tried)
            errors = [tried[each].error for each in steps]
            best = errors.index(min(errors))
            if best == 0:
                step = steps[1] / 3
            elif best == len(steps) - 1:
                step = 2 * steps[best]
            else:
                step = _vertex(steps[best - 1 : best + 2], errors[best - 1 : best + 2])
                parabolas += 1
                if parabolas > PARABOLAS or abs(step / steps[best] - 1) < 0.01:
                    break
        self.step = steps[best] or 1.0
        return tried[steps[best]]


def _vertex(steps: list[float], errors: list[float]) -> float:
    (a, b, c), (at_a, at_b, at_c) = steps, errors
    left, right = (b - a) * (at_c - at_b), (c - b) * (at_a - at_b)
    return b + 0.5 * ((c - b) * right - (b - a) * left) / (left + right or math.inf)


def fitted_vertex(points: Floats, errors: Floats, reduced: bool, epsilon: float) -> Floats:
    """Fit a paraboloid without cross terms (5.1), or one with round contours (5.6).

    Return its vertex, with NaN along each axis where the curvature is below ``epsilon``: a concave
    fit's vertex is a maximum. ``points`` has a row for each point.
    """
    count, size = points.shape
    middle, terms = np.empty(size), np.empty((count, size + (1 if reduced else size)))
    _fill_terms(points, middle, terms)
    betas = solve(terms.T.dot(terms), (errors - errors[0]).dot(terms), 1e-60)
    curvatures = betas[size:]
    return middle - betas[:size] / np.where(curvatures > epsilon, 2 * curvatures, math.nan)


@kernel
def _fill_terms(points: Floats, middle: Floats, terms: Floats) -> None:
    """Fill in the points' offsets from their middle, then the squares, each with a mean of 0."""
    count, size = points.shape
    spread, reduced = np.empty(size), terms.shape[1] < 2 * size
    for axis in range(size):
        middle[axis], spread[axis] = 0.0, 0.0
    for point in range(count):
        for axis in range(size):
            middle[axis] += (points[point, axis] - points[0, axis]) * (1 / count)
    for axis in range(size):
        middle[axis] += points[0, axis]
    for point in range(count):
        for axis in range(size):
            terms[point, axis] = points[point, axis] - middle[axis]
            spread[axis] += terms[point, axis] ** 2 * (1 / count)
    for point in range(count):
        squares, total = terms[point, size:], 0.0
        if reduced:
            for axis in range(size):
                total += terms[point, axis] ** 2 - spread[axis]
            squares[0] = total
        else:
            for axis in range(size):
                squares[axis] = terms[point, axis] ** 2 - spread[axis]


class QuadraticFit:
    """LMQ, or LMRQ if ``reduced``: step to the point nearest a fitted paraboloid's vertex (5.5).

    The buffer starts as random members of the family, which the run's own points then replace.
    """

    def __init__(self, course: Course, reduced: bool = False) -> None:
        self.course, self.reduced, self.epoch = course, reduced, 0
        self.steps: deque[float] = deque(maxlen=course.settings.window)
        size = len(course.columns)
        least = size + 2 if reduced else 2 * size + 1
        count = course.settings.buffer or BUFFER_PER_PARAMETER * size
        if count < least:
            raise OptionError(f"buffer must be at least {least} to fit {size} free parameters.")
        if count * size > MOST_BUFFERED:
            raise OptionError(
                f"A buffer of {count:,} points of {size:,} free parameters is past the limit of "
                f"{MOST_BUFFERED:,} numbers; use a smaller buffer, or the trainer 'lm'."
            )
        self.points, self.errors = np.empty((count, size)), np.empty(count)

    def _fill(self, origin: Position) -> None:
        course = self.course
        for place, drawn in enumerate(course.starts.draws(course.generator, len(self.errors))):
            point = course.landscape.project(drawn)
            error = math.inf if point is None else course.landscape.error(point)
            if point is None or error == math.inf:
                repaired = course.starts.repair(drawn)
                point = origin.point if repaired is None else repaired
                error = course.landscape.error(point)
            self.points[place], self.errors[place] = course.weights(point), course.unit * error

    def __call__(self, origin: Position, direction: Floats) -> Position:
        if not self.epoch:
            self._fill(origin)
        settings, weights = self.course.settings, self.course.weights(origin.point)
        to_vertex = (
            fitted_vertex(self.points, self.errors, self.reduced, settings.epsilon) - weights
        )
        to_vertex[np.isnan(to_vertex)] = 0.0
        step = float(direction.dot(to_vertex)) / (float(direction.dot(direction)) or math.inf)
        self.steps.append(max(settings.min_step, min(step, settings.max_step)))
        oldest, self.epoch = self.epoch % len(self.errors), self.epoch + 1
        self.points[oldest], self.errors[oldest] = weights, self.course.unit * origin.error
        return self.course.moved(origin, sum(self.steps) / len(self.steps) * direction)
