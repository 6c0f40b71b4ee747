"""Bound boxes of knots by the lifted table, and shrink them."""

import math

from fuzzyglobal.arrays import Ints
from fuzzyglobal.boxes.batch import Batch, Box
from fuzzyglobal.boxes.lifted.rows import add_inside_row, add_rows, lay_grid
from fuzzyglobal.boxes.lifted.seams import relax_seams, weld_seams
from fuzzyglobal.boxes.lifted.table import Room, Table
from fuzzyglobal.boxes.pricing import fit, lower_bound
from fuzzyglobal.boxes.quadratic import contract, copy, minimiser
from fuzzyglobal.boxes.routine import outline, routine
from fuzzyglobal.jit import kernel


@kernel
def bound_boxes(table: Table, room: Room, batch: Batch, chosen: Ints, cutoff: float) -> None:
    """Raise the chosen boxes' bounds, and cut off their parts that cannot get below ``cutoff``.

    An estimate stays infinite where rows were left out of it.
    """
    goal = cutoff - table.offset if cutoff < math.inf else 10.0
    for place in chosen:
        box = Box(batch.low[place], batch.high[place], batch.guess[place], batch.blame[place])
        bound, estimate = _bound(table, room, box, goal, cutoff < math.inf)
        batch.bounds[place] = max(
            batch.bounds[place], cutoff if bound == math.inf else table.offset + bound
        )
        batch.estimates[place] = table.offset + estimate


@outline
def _bound(table: Table, room: Room, box: Box, goal: float, cuts: bool) -> tuple[float, float]:
    """Return a bound, which is infinite if nothing is left of the box, and an estimate."""
    q, typical = room.quadratic, math.sqrt(goal)
    lay_grid(table, room, box)
    inside, dropped = add_rows(table, room, box, typical)
    play = 0.0
    for knot in range(len(table.axes)):
        play = max(play, box.high[knot] - box.low[knot])
    cost = 1.5 * goal * play
    estimate = _fit_at_guess(table, room, box, goal, cost)
    _limit(table, room, box, 1.0)
    bound = -math.inf
    for with_seams in (True, False):
        if with_seams and estimate == -math.inf:
            continue
        copy(room.outside, q.matrix)
        if with_seams:
            for row in room.inside[:inside]:
                add_inside_row(table, room, box, row, typical, 15.0 * goal / len(table.y))
            relax_seams(table, room, box, 0.025)
        bound = max(bound, lower_bound(q, goal, cost if with_seams else 1e-3 * cost))
        shrinks = with_seams and -math.inf < bound < goal
        if shrinks and not _shrink(table, room, box, goal - bound if cuts else math.inf):
            return math.inf, estimate
        if bound >= 0.7 * min(estimate, goal):
            break
    _blame_widths(table, room, box, goal)
    return bound, math.inf if dropped or estimate == -math.inf else estimate


@outline
def _fit_at_guess(table: Table, room: Room, box: Box, goal: float, cost: float) -> float:
    """Fit the table with the knots at the guess, and return about its error."""
    q = room.quadratic
    for first in range(len(q.matrix)):
        for second in range(len(q.matrix)):
            q.matrix[first, second] += room.outside[first, second]
    weld_seams(table, room, box)
    _limit(table, room, box, 0.0)
    estimate = fit(q, goal, cost)
    copy(q.swept, room.fit)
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
            if table.variables[knot] >= 0:
                q.rows[row, table.variables[knot]] = play * weight * 0.5 * (high - low)
        q.rows[row, last] = play * value


@routine
def _shrink(table: Table, room: Room, box: Box, slack: float) -> bool:
    """Contract the knots' intervals and move the guess. Return whether any of the box is left."""
    for knot in range(len(table.axes)):
        variable = table.variables[knot]
        if variable >= 0:
            start, stop = box.low[knot], box.high[knot]
            middle, radius = 0.5 * (start + stop), 0.5 * (stop - start)
            low, high = contract(room.quadratic, variable, slack)
            if low > high:
                return False
            box.low[knot] = max(start, middle + radius * low - 4e-16)
            box.high[knot] = min(stop, middle + radius * high + 4e-16)
            best = middle + radius * minimiser(room.quadratic, variable)
            box.guess[knot] = min(max(best, box.low[knot]), box.high[knot])
    return True


@routine
def _blame_widths(table: Table, room: Room, box: Box, goal: float) -> None:
    """The seams lose about the square of an interval's width over the room beside it."""
    for knot in range(len(table.axes)):
        width = box.high[knot] - box.low[knot]
        crowding = max(room.kinks[knot, 0], room.kinks[knot, 3]) if room.tied[knot] else math.inf
        box.blame[knot] += 0.02 * goal * (width * min(crowding, 10.0)) ** 2
