"""Pattern-by-pattern training (thesis 3.2): a small gradient step after each row."""

from collections.abc import Iterator

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.jit import kernel
from fuzzyglobal.local.course import THESIS_SCALE, Course
from fuzzyglobal.local.landscape import SLACK, rows_by_weight
from fuzzyglobal.local.quadratic import Limits, clip, minimise
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.systems.derivatives import differentiate, new_derivatives
from fuzzyglobal.systems.inference import infer, new_block
from fuzzyglobal.systems.structure import Structure

STEP = 0.01
WORK_PER_CALL = 1 << 20  # rows times parameters between looks at the clock


def pattern_by_pattern(course: Course, point: Floats) -> Iterator[Solution]:
    """Yield the point after each epoch, which shuffles the rows and shows each as it weighs."""
    landscape, problem, settings = course.landscape, course.problem, course.settings
    step = STEP if settings.step is None else settings.step
    rates = step * course.scaling(THESIS_SCALE) * 2 * course.unit / course.metric**2
    columns, identity = course.columns, np.eye(len(rates))
    fixed = (landscape.quantity, rates, columns, landscape.limits, identity)
    count, width = len(problem.data.y), max(WORK_PER_CALL // len(point), 1)
    while True:
        order, moved = rows_by_weight(problem.weights, count, course.generator), point.copy()
        course.generator.shuffle(order)
        for start in range(0, count, width):
            landscape.check_clock()
            rows = order[start : start + width]
            _present(problem.structure, moved, problem.X[rows], problem.y[rows], *fixed)
        error = landscape.error(moved)
        if error == np.inf:
            repaired = course.starts.repair(moved)
            moved = point if repaired is None else repaired
            error = landscape.error(moved)
        yield Solution(error, point := moved)


@kernel
def _present(
    structure: Structure,
    point: Floats,
    X: Floats,
    y: Floats,
    quantity: int,
    rates: Floats,
    columns: Ints,
    limits: Limits,
    identity: Floats,
) -> None:
    """Step against each row's gradient, projected within the limits. A silent row is skipped."""
    size, last, one = len(rates), len(point), int(np.int64(1))
    block, room = new_block(structure, one), new_derivatives(structure, last, one)
    slopes, gradient, moved, unit = room.by_parameter, np.empty(size), np.empty(last), np.empty(1)
    unit[0] = 1.0
    for column in range(last):
        moved[column] = point[column]
    for row in range(len(y)):
        infer(structure, point, X, row, one, block)
        differentiate(structure, point, y[row : row + 1], unit, quantity, columns[0], block, room)
        for place in range(size):
            gradient[place] = rates[place] * slopes[last, 0] * slopes[columns[place], 0]
            moved[columns[place]] = point[columns[place]] - gradient[place]
        miss = clip(limits, moved)
        if SLACK < miss < np.inf:
            miss = minimise(identity, gradient, columns, limits, point, moved)
        if miss <= SLACK:
            for place in range(size):
                point[columns[place]] = moved[columns[place]]
