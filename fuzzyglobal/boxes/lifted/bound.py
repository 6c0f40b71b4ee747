"""Bound boxes of knots by the lifted table, and shrink them."""

import math

from fuzzyglobal.arrays import Ints
from fuzzyglobal.boxes.batch import Batch, Box
from fuzzyglobal.boxes.lifted.bridges import find_bridges
from fuzzyglobal.boxes.lifted.rows import add_inside_row, add_rows, lay_grid
from fuzzyglobal.boxes.lifted.seams import SEAM_BLAME, column_of, relax_seams, weld_seams
from fuzzyglobal.boxes.lifted.table import Room, Table
from fuzzyglobal.boxes.pricing import fit, goal_of, lower_bound
from fuzzyglobal.boxes.quadratic import contract, copy, minimiser
from fuzzyglobal.boxes.routine import entry, outline, routine

SIDE_COST = 1.5  # of the goal times the widest interval: what holding a value without data may cost
WEAK = 0.7  # a bound below this share of the estimate may be beaten by the patches' own fits
UNDETERMINED = 1e9  # the variance of a value that neither data nor bounds hold


@entry
def bound_boxes(table: Table, room: Room, batch: Batch, chosen: Ints, cutoff: float) -> None:
    """Raise the chosen boxes' bounds, and cut off their parts that cannot get below ``cutoff``.

    An estimate stays infinite where rows were left out of it.
    """
    for place in chosen:
        box = Box(batch.low[place], batch.high[place], batch.guess[place], batch.blame[place])
        bound, batch.estimates[place] = _bound(table, room, box, cutoff)
        batch.bounds[place] = max(batch.bounds[place], bound)


@outline
def _bound(table: Table, room: Room, box: Box, cutoff: float) -> tuple[float, float]:
    """Return a bound, and about the error at the guess."""
    q, goal, widest = room.quadratic, goal_of(cutoff, table.offset), 0.0
    lay_grid(table, room, box)
    if not find_bridges(table, room, box):
        return math.inf, math.inf
    for knot in range(len(table.axes)):
        widest = max(widest, box.high[knot] - box.low[knot])
    typical, cost = math.sqrt(goal), SIDE_COST * goal * widest
    inside, dropped = add_rows(table, room, box, typical)
    estimate, bound = _fit_at_guess(table, room, box, goal, cost), -math.inf
    _limit(table, room, box, 1.0)
    for with_seams in (True, False):
        if with_seams and estimate == -math.inf:
            continue
        copy(room.outside, q.matrix)
        if with_seams:
            for row in room.inside[:inside]:
                add_inside_row(table, room, box, row, typical)
            relax_seams(table, room, box, goal, max(goal, estimate))
        bound = max(bound, lower_bound(q, goal, cost if with_seams else 1e-3 * cost))
        slack = cutoff - table.offset - bound
        if (
            with_seams
            and bound > -math.inf
            and slack > 0.0
            and not _shrink(table, room, box, slack)
        ):
            return cutoff, math.inf
        if bound >= WEAK * min(estimate, goal):
            break
    _blame_widths(table, room, box, goal)
    known = not dropped and estimate > -math.inf
    return table.offset + bound, table.offset + estimate if known else math.inf


@outline
def _fit_at_guess(table: Table, room: Room, box: Box, goal: float, cost: float) -> float:
    """Fit the table with the knots at the guess, and return about its error.

    An undetermined value gets an infinite variance, so that no term takes curvature from it.
    """
    q = room.quadratic
    for first in range(len(q.matrix)):
        for second in range(len(q.matrix)):
            q.matrix[first, second] += room.outside[first, second]
    weld_seams(table, room, box)
    _limit(table, room, box, 0.0)
    estimate = fit(q, goal, cost)
    copy(q.swept, room.fit)
    for value in range(table.values if table.most - table.least == math.inf else 0):
        if room.fit[value, value] < -UNDETERMINED:
            room.fit[value, value] = -math.inf
    return estimate


@routine
def _limit(table: Table, room: Room, box: Box, play: float) -> None:
    """Write the box and the knots' constraints. Without ``play`` the knots are left out."""
    q, last = room.quadratic, len(room.quadratic.low)
    for variable in range(last):
        is_value = variable < table.values
        q.low[variable], q.high[variable] = (table.least, table.most) if is_value else (-play, play)
    for row in range(len(table.floors)):
        value = 1e-14 - table.floors[row]
        for knot in range(len(table.axes)):
            low, high, weight = box.low[knot], box.high[knot], table.limits[row, knot]
            value += weight * 0.5 * (low + high)
            slope = weight * 0.5 * (high - low)
            if column_of(table, room, knot) != knot:
                value, slope = value + abs(slope), 0.0
            if table.variables[knot] >= 0:
                q.rows[row, table.variables[knot]] = play * slope
        q.rows[row, last] = play * value


@routine
def _shrink(table: Table, room: Room, box: Box, slack: float) -> bool:
    """Contract the knots' intervals and move the guess. Return whether any of the box is left."""
    for knot in range(len(table.axes)):
        variable, column = table.variables[knot], column_of(table, room, knot)
        if variable >= 0:
            start, stop = box.low[column], box.high[column]
            middle, radius = 0.5 * (start + stop), 0.5 * (stop - start)
            low, high = contract(room.quadratic, variable, slack)
            if low > high:
                return False
            box.low[column] = max(start, middle + radius * low - 4e-16)
            box.high[column] = min(stop, middle + radius * high + 4e-16)
            best = middle + radius * minimiser(room.quadratic, variable)
            box.guess[column] = min(max(best, box.low[column]), box.high[column])
    return True


@routine
def _blame_widths(table: Table, room: Room, box: Box, goal: float) -> None:
    """The seams lose about the square of an interval's width over the room beside it."""
    for knot in range(len(table.axes)):
        width, column = box.high[knot] - box.low[knot], column_of(table, room, knot)
        crowding = max(room.kinks[knot, 0], room.kinks[knot, 3]) if room.tied[knot] else 10.0
        if column != knot:
            crowding = max(room.kinks[knot, 0], 0.1)  # beyond a flat end, only the ratio matters
        elif knot > 0 and room.bridged[knot - 1]:
            crowding = max(room.kinks[knot, 3], 2.0)
        box.blame[knot] += SEAM_BLAME * goal * min(width * crowding, max(10.0 * width, 1.0)) ** 2
        if column != knot:
            box.blame[column] += SEAM_BLAME * goal * (box.high[column] - box.low[column]) ** 2
