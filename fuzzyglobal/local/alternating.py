"""Trainers that alternate between least-squares consequents and a step in the sets."""

import math
from collections.abc import Iterator

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.course import HALVINGS, Course
from fuzzyglobal.local.landscape import Landscape, Part, model_gain
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution

FIRST_LENGTH = 0.01
LONGER, SHORTER = 1.1, 0.9
SETTLED = 1e-9  # the relative gain of an epoch at which alternation stops
MARGIN = 0.01  # a step aims so far above the firing floor, which is curved


def anfis(course: Course, point: Floats) -> Iterator[Solution]:
    """Jang's hybrid learning: solve the consequents, then move the sets a given length downhill.

    The length grows after four falls of the error, and shrinks after two rises and falls in turn.
    """
    length = FIRST_LENGTH if course.settings.step is None else course.settings.step
    last, falls = math.inf, list[bool]()
    while True:
        here = course.position(course.landscape.fit_consequents(point).point)
        yield Solution(here.error, here.point)
        falls += [here.error < last] * (last < math.inf)
        if falls[-4:] == [True] * 4:
            length, falls = length * LONGER, []
        elif falls[-4:] == [False, True, False, True]:
            length, falls = length * SHORTER, []
        gradient = np.where(course.in_consequents, 0.0, here.gradient)
        if not (steepness := math.sqrt(gradient.dot(gradient))) > 0:
            return
        point, last = course.moved(here, -length / steepness * gradient).point, here.error


def alternating_least_squares(course: Course, point: Floats) -> Iterator[Solution]:
    """Thesis 4.3.1.1: minimise the equation error in each input's sets, then in the consequents.

    Whatever it minimises, it yields the error of the course's own problem.
    """
    problem, starts = course.problem, course.starts
    if not (problem.equation or problem.sums_to_one):
        problem = Problem(problem.design, problem.data, "equation")
        starts = Starts(problem, Landscape.of(problem))
    landscape, repaired = starts.landscape, starts.repair(point)
    if repaired is None:
        return
    landscape.deadline = course.landscape.deadline
    parts = [landscape.part(np.intersect1d(each, course.columns)) for each in starts.columns]
    point, last = landscape.fit_consequents(repaired).point, math.inf
    while True:
        for part in parts:
            point = _fit_sets(landscape, point, part) if part.size else point
        error, point = landscape.fit_consequents(point)
        yield Solution(course.landscape.error(point), point)
        if error >= last * (1 - SETTLED) or error <= landscape.exact:
            return
        last = error


def _fit_sets(landscape: Landscape, point: Floats, part: Part) -> Floats:
    """Solve the least squares of the current linear pieces, and go as far as lowers the error."""
    model = landscape.model(point, part)
    limits = landscape.firing_limits(point, MARGIN) if landscape.min_firing else landscape.limits
    target = landscape.step(point, part, model, 1e-3 * model.error, limits)
    if target is None or not model_gain(model, (target - point)[part.columns]) > 0:
        return point
    for _ in range(HALVINGS):
        if landscape.error(target) < model.error:
            return target
        target = (point + target) / 2
    return point
