"""Bound and shrink boxes of any design."""

import math

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.batch import Batch, Box
from fuzzyglobal.boxes.general.blame import blame_sets
from fuzzyglobal.boxes.general.degrees import enclose_degrees
from fuzzyglobal.boxes.general.minorant import add_block, fill
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.general.shares import enclose_strengths, normalise
from fuzzyglobal.boxes.pricing import lower_bound
from fuzzyglobal.boxes.quadratic import clear, contract, minimiser
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.jit import kernel


@kernel
def bound_boxes(model: Model, room: Room, batch: Batch, chosen: Ints, cutoff: float) -> None:
    """Raise the chosen boxes' bounds, and cut off their parts that cannot get below ``cutoff``."""
    for place in chosen:
        box = Box(batch.low[place], batch.high[place], batch.guess[place], batch.blame[place])
        bound, batch.estimates[place] = _bound(model, room, box, cutoff)
        batch.bounds[place] = max(batch.bounds[place], bound)


@routine
def _bound(model: Model, room: Room, box: Box, cutoff: float) -> tuple[float, float]:
    """Return a bound and about the error at the guess."""
    goal = cutoff - model.offset if cutoff < math.inf else 10.0
    _start(model, room, box)
    estimate, room_to_fire = model.offset, math.inf
    for block in range(len(model.y)):
        X, scratch = model.X[block], room.scratch
        enclose_degrees(model.terms, model.axes, model.free, box, X, room.degrees, scratch)
        enclose_strengths(
            model.rules, model.minimum, room.degrees, room.strengths, room.total, scratch
        )
        if model.min_firing > 0.0:
            room_to_fire = _limit_firing(model, room, room_to_fire)
            if room_to_fire == -math.inf:
                return math.inf, math.inf
        if model.normalised:
            normalise(room.strengths, room.total, scratch)
        estimate += add_block(model, room, box, block, math.sqrt(goal))
        blame_sets(model, room, box)
    _finish(room)
    bound = model.offset + lower_bound(room.quadratic, goal, 1e-06 * goal)
    if -math.inf < bound < cutoff and not _shrink(model, room, box, cutoff - bound):
        return cutoff, estimate
    return bound, estimate


@routine
def _start(model: Model, room: Room, box: Box) -> None:
    """Write the box and the linear constraints in the quadratic's variables."""
    q, linear, last = room.quadratic, len(room.sags), len(room.reach)
    clear(q.matrix)
    fill(room.sags, 0.0)
    fill(box.blame, 0.0)
    fill(q.rows[len(model.floors)], 0.0)
    for variable in range(last):
        column, origin, unit = _place(model, box, variable, linear)
        low, high, guess = box.low[column], box.high[column], box.guess[column]
        if variable < linear:
            q.low[variable], q.high[variable] = low - origin, high - origin
            room.reach[variable] = min(0.25 * (high - low), 0.5 * max(1.0, abs(guess)))
        else:
            q.low[variable], q.high[variable] = (-1.0, 1.0) if unit > 0.0 else (0.0, 0.0)
            room.reach[variable] = (guess - origin) / unit if unit > 0.0 else 0.0
        for row in range(len(model.floors)):
            q.rows[row, variable] = unit * model.limits[row, column]
    for row in range(len(model.floors)):
        value = 1e-14 - model.floors[row]
        for column in range(len(box.low)):
            middle = 0.5 * (box.low[column] + box.high[column])
            value += model.limits[row, column] * (
                middle if column < model.antecedents else box.guess[column]
            )
        q.rows[row, last] = value


@routine
def _place(model: Model, box: Box, variable: int, linear: int) -> tuple[int, float, float]:
    """Return a variable's parameter, which is origin + unit · variable, with those two."""
    if variable < linear:
        return model.antecedents + variable, box.guess[model.antecedents + variable], 1.0
    column = model.free[variable - linear]
    low, high = box.low[column], box.high[column]
    return column, 0.5 * (low + high), 0.5 * (high - low)


@routine
def _limit_firing(model: Model, room: Room, least: float) -> float:
    """Make a constraint of the row whose total is nearest its floor at the guess.

    Return by how much it clears it, or minus infinity if some row cannot reach it in the box.
    """
    total, linear, last = room.total, len(room.sags), len(room.reach)
    limit = room.quadratic.rows[len(model.floors)]
    for row in range(total.level.shape[1]):
        if total.high[0, row] < model.min_firing:
            return -math.inf
        if total.low[0, row] < model.min_firing:
            value = constant = total.level[0, row] + total.error[0, row] - model.min_firing
            for variable in range(linear, last):
                value += total.slopes[0, variable - linear, row] * room.reach[variable]
            if value < least:
                least, limit[last] = value, constant + 1e-14
                for variable in range(linear, last):
                    limit[variable] = total.slopes[0, variable - linear, row]
    return least


@routine
def _finish(room: Room) -> None:
    matrix: Floats = room.quadratic.matrix
    for parameter in range(len(room.sags)):
        matrix[parameter, parameter] -= room.sags[parameter]
    for first in range(len(matrix)):
        for second in range(first):
            matrix[first, second] = matrix[second, first]


@routine
def _shrink(model: Model, room: Room, box: Box, slack: float) -> bool:
    """Contract the box and move its guess. Return whether any of it is left."""
    q, linear = room.quadratic, len(room.sags)
    for variable in range(len(room.reach)):
        column, origin, unit = _place(model, box, variable, linear)
        low, high = contract(q, variable, slack)
        if low > high:
            return False
        pad = 4e-16 * (abs(origin) + unit)
        box.low[column] = max(box.low[column], origin + unit * low - pad)
        box.high[column] = min(box.high[column], origin + unit * high + pad)
        best = origin + unit * minimiser(q, variable)
        box.guess[column] = min(max(best, box.low[column]), box.high[column])
        if variable < linear and high - low < math.inf:
            paid = min(room.sags[variable], q.prices[variable]) + 0.01 * q.prices[variable]
            box.blame[column] = 1.0 * paid * 0.25 * (high - low) ** 2
    return True
