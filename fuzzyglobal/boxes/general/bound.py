"""Bound and shrink boxes of any design."""

import math

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.batch import Batch, Box
from fuzzyglobal.boxes.general.blame import blame_sets
from fuzzyglobal.boxes.general.degrees import enclose_degrees
from fuzzyglobal.boxes.general.forms import fill
from fuzzyglobal.boxes.general.logarithms import exponentiate, share_out
from fuzzyglobal.boxes.general.minorant import add_minorant, add_squares
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.general.profiles import RAMP
from fuzzyglobal.boxes.general.residuals import fill_bases, linearise, weigh_mean
from fuzzyglobal.boxes.general.shares import add_up, enclose_strengths, normalise
from fuzzyglobal.boxes.pricing import fit, goal_of, lower_bound
from fuzzyglobal.boxes.quadratic import clear, contract, minimiser
from fuzzyglobal.boxes.routine import entry, outline, routine
from fuzzyglobal.jit import leaf

FIT_COST, BOUND_COST = 1e-3, 1e-6  # of the goal: the first price of each side of the box
PLAY = 0.7  # of a residual: how far outputs are expected to stray from the fit
CONSEQUENT_BLAME = 2.5e-4  # splitting a consequent's range is a last resort
FARTHEST = 1e4  # expanding about larger consequents would lose the residuals' digits


@entry
def bound_boxes(model: Model, room: Room, batch: Batch, chosen: Ints, cutoff: float) -> None:
    """Raise the chosen boxes' bounds, and cut off their parts that cannot get below ``cutoff``."""
    for place in chosen:
        box = Box(batch.low[place], batch.high[place], batch.guess[place], batch.blame[place])
        bound, batch.estimates[place] = _bound(model, room, box, cutoff)
        batch.bounds[place] = max(batch.bounds[place], bound)


@outline
def _bound(model: Model, room: Room, box: Box, cutoff: float) -> tuple[float, float]:
    """Move the guess by a Gauss-Newton step, and bound there. Return that and about the error."""
    goal, blocks = goal_of(cutoff, model.offset), len(model.y)
    _start(model, room, box)
    fill(room.quadratic.rows[len(model.floors)], 0.0)
    room_to_fire = estimate = math.inf
    for turn in range(2 * blocks):
        block = turn % blocks
        if turn == blocks:
            estimate = _move_guess(model, room, box, goal)
        if turn != 1 or blocks > 1:
            _enclose(model, room, box, block)
        linearise(model, room, box.guess[model.antecedents :], block)
        if turn >= blocks:
            worst = max(estimate, goal) if estimate < math.inf else goal
            add_minorant(model, room, block, math.sqrt(goal), PLAY * math.sqrt(worst))
            blame_sets(model, room, box)
            continue
        add_squares(room.lines, model.weights[block], room.quadratic.matrix, room.scratch[0])
        if model.min_firing > 0.0:
            room_to_fire = _limit_firing(model, room, room_to_fire)
            if room_to_fire == -math.inf:
                return math.inf, math.inf
    _mirror(room.quadratic.matrix)
    bound = model.offset + lower_bound(room.quadratic, goal, BOUND_COST * goal)
    if -math.inf < bound < cutoff and not _shrink(model, room, box, cutoff - bound):
        return cutoff, math.inf
    return bound, model.offset + estimate


@outline
def _enclose(model: Model, room: Room, box: Box, block: int) -> None:
    """Leave in ``room.strengths`` what the residuals of a block weigh the consequents by."""
    scratch = room.scratch
    enclose_degrees(model.terms, model.axes, model.free, box, model.X[block], room.logs, scratch)
    if model.separable:
        share_out(model.firsts, room.logs, room.powers, room.degrees, scratch)
    elif model.terms.profile != RAMP:
        exponentiate(room.logs, room.degrees, scratch)
    enclose_strengths(model.rules, model.minimum, room.degrees, room.strengths, scratch)
    if model.normalised or model.min_firing > 0.0:
        add_up(room.strengths, room.total)
    if model.normalised:
        normalise(room.strengths, room.total, scratch)
    fill_bases(model.anchors, model.X[block], room.bases)
    weigh_mean(model, room)


@outline
def _move_guess(model: Model, room: Room, box: Box, goal: float) -> float:
    """Move the guess to the best point of the linear fit, and return its error."""
    q = room.quadratic
    _mirror(q.matrix)
    estimate = fit(q, goal, FIT_COST * goal)
    for variable in range(len(q.low) if estimate > -math.inf else 0):
        column, origin, unit = _place(model, box, variable, len(room.mean))
        best = origin + unit * minimiser(q, variable)
        if variable < len(room.mean):
            best = min(max(best, -FARTHEST), FARTHEST)
        box.guess[column] = min(max(best, box.low[column]), box.high[column])
    _start(model, room, box)
    return estimate if estimate > -math.inf else math.inf


@routine
def _start(model: Model, room: Room, box: Box) -> None:
    """Write the box and the linear constraints in the quadratic's variables."""
    q, linear, last = room.quadratic, len(room.mean), len(room.quadratic.low)
    clear(q.matrix)
    fill(box.blame, 0.0)
    for variable in range(last):
        column, origin, unit = _place(model, box, variable, linear)
        low, high, guess = box.low[column], box.high[column], box.guess[column]
        if variable < linear:
            q.low[variable], q.high[variable] = low - origin, high - origin
        else:
            q.low[variable], q.high[variable] = (-1.0, 1.0) if unit > 0.0 else (0.0, 0.0)
            room.guess[variable - linear] = (guess - origin) / unit if unit > 0.0 else 0.0
        for row in range(len(model.floors)):
            q.rows[row, variable] = unit * model.limits[row, column]
    for row in range(len(model.floors)):
        value = 1e-14 - model.floors[row]
        for column in range(model.limits.shape[1]):
            middle = 0.5 * (box.low[column] + box.high[column])
            value += model.limits[row, column] * (
                middle if column < model.antecedents else box.guess[column]
            )
        q.rows[row, last] = value


@leaf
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
    total, linear, last = room.total, len(room.mean), len(room.quadratic.low)
    limit = room.quadratic.rows[len(model.floors)]
    for row in range(total.level.shape[1]):
        if total.high[0, row] < model.min_firing:
            return -math.inf
        if total.low[0, row] < model.min_firing:
            value = constant = total.level[0, row] + total.error[0, row] - model.min_firing
            for variable in range(linear, last):
                value += total.slopes[0, variable - linear, row] * room.guess[variable - linear]
            if value < least:
                least, limit[last] = value, constant + 1e-14
                for variable in range(linear, last):
                    limit[variable] = total.slopes[0, variable - linear, row]
    return least


@routine
def _mirror(matrix: Floats) -> None:
    for first in range(len(matrix)):
        for second in range(first):
            matrix[first, second] = matrix[second, first]


@routine
def _shrink(model: Model, room: Room, box: Box, slack: float) -> bool:
    """Contract the box and move its guess. Return whether any of it is left."""
    q, linear = room.quadratic, len(room.mean)
    for variable in range(len(room.quadratic.low)):
        column, origin, unit = _place(model, box, variable, linear)
        low, high = contract(q, variable, slack)
        if low > high:
            return False
        pad = 4e-16 * (abs(origin) + unit)
        box.low[column] = max(box.low[column], origin + unit * low - pad)
        box.high[column] = min(box.high[column], origin + unit * high + pad)
        box.guess[column] = min(max(box.guess[column], box.low[column]), box.high[column])
        if variable < linear and high - low < math.inf:
            box.blame[column] = CONSEQUENT_BLAME * q.prices[variable] * (high - low) ** 2
    return True
