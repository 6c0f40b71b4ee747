"""Choose the prices and multipliers that give a quadratic its best lower bound.

Any choice is valid, so nothing here needs to converge: ``certify`` has the last word.
"""

import math

from fuzzyglobal.boxes.quadratic import Quadratic, add_square, certify, copy, minimiser, sweep
from fuzzyglobal.boxes.routine import outline, routine
from fuzzyglobal.jit import leaf

LEAST_PRICE = 1e-8  # of the goal: what each side of the box may cost where it does not bind
BARRIER = 0.3
ROUNDS, FIT_ROUNDS, INTERIOR_STEPS = 24, 6, 24


@leaf
def goal_of(cutoff: float, offset: float) -> float:
    """Return what a quadratic must reach. With no cutoff, that is far above a constant's error."""
    return cutoff - offset if cutoff < math.inf else 10.0


@routine
def reset_prices(q: Quadratic, cost: float) -> None:
    """Price each side so that it takes at most ``cost`` / 4 from the bound."""
    for variable in range(len(q.low)):
        width = q.high[variable] - q.low[variable]
        q.prices[variable] = cost / (width * width) if width > 0.0 else 0.0


@outline
def lower_bound(q: Quadratic, goal: float, cost: float) -> float:
    """Return a bound on q, working until it reaches a positive ``goal`` or stalls.

    Multiples of the rows may be subtracted from ``matrix``, which stays at or below q within them.
    """
    reset_prices(q, cost)
    value = _price_sides(q, goal)
    if -math.inf < value < goal and _breaks_a_row(q):
        _price_rows(q, goal, LEAST_PRICE * goal)
        value = _price_sides(q, goal)
    return value


@outline
def fit(q: Quadratic, goal: float, cost: float) -> float:
    """Sweep a convex q, priced so that its minimiser is about within the limits.

    Return q there. No side's price is less than that of ``cost``, which keeps variances in check.
    """
    reset_prices(q, cost)
    if certify(q) == -math.inf:
        return -math.inf
    if _breaks_a_row(q):
        _price_rows(q, goal, cost)
        certify(q)
    last = len(q.low)
    for _ in range(FIT_ROUNDS):
        moved = 0
        for variable in range(last):
            width = q.high[variable] - q.low[variable]
            least = cost / (width * width)
            inside = q.low[variable] < minimiser(q, variable) < q.high[variable]
            if not inside or q.prices[variable] > 1.01 * least:
                moved += _reprice(q, variable, 1e-3 * cost, least)
        if moved == 0:
            break
    value = q.swept[last, last]
    for variable in range(last):
        if q.prices[variable] > 0.0:
            at = minimiser(q, variable)
            value += q.prices[variable] * (at - q.low[variable]) * (q.high[variable] - at)
    return value


@leaf
def _least_price(q: Quadratic, variable: int, goal: float) -> float:
    width = q.high[variable] - q.low[variable]
    return LEAST_PRICE * goal / (width * width) if width > 0.0 else 0.0


@routine
def _price_sides(q: Quadratic, goal: float) -> float:
    """Raise the bound by coordinate ascent, with a barrier that keeps the curvature positive."""
    value, last, moves = certify(q), len(q.low), 0
    if not -math.inf < value < goal:
        return value
    for _ in range(ROUNDS):
        before = q.swept[last, last]
        barrier = BARRIER * min(goal - before, goal) / (last + 5)
        moved = 0
        for variable in range(last):
            moved += _reprice(q, variable, barrier, _least_price(q, variable, goal))
        moves += moved
        short = goal - q.swept[last, last]
        if moved == 0 or short <= 0.0 or abs(q.swept[last, last] - before) < 0.02 * short:
            break
    return certify(q) if moves else value


@routine
def _reprice(q: Quadratic, variable: int, barrier: float, least: float) -> int:
    """Maximise bound + barrier · log det over one price, by a rank-one update. Count the move."""
    swept, last = q.swept, len(q.low)
    radius, variance = 0.5 * (q.high[variable] - q.low[variable]), -swept[variable, variable]
    if not (0.0 < radius < math.inf and variance > 0.0):
        return 0
    offset = minimiser(q, variable) - (q.low[variable] + radius)
    spread, distance = barrier * variance / (radius * radius), offset / radius
    growth = 0.5 * (spread + math.sqrt(spread * spread + 4.0 * distance * distance))
    change = max((max(growth, 0.02) - 1.0) / variance, least - q.prices[variable])
    if abs(change) * radius * radius < 0.02 * barrier and abs(change) * variance < 0.01:
        return 0
    for other in range(last):
        q.column[other] = -swept[variable, other]
    q.column[last] = offset
    add_square(swept, q.column, change / (1.0 + change * variance))
    swept[last, last] -= change * radius * radius
    q.prices[variable] += change
    return 1


@leaf
def _row_value(q: Quadratic, row: int) -> float:
    last = len(q.low)
    value = q.rows[row, last]
    for variable in range(last):
        value -= q.rows[row, variable] * q.swept[last, variable]
    return value


@routine
def _breaks_a_row(q: Quadratic) -> bool:
    """Whether the minimiser breaks a row by more than it strays from the box."""
    last = len(q.low)
    for row in range(len(q.rows) - 2 * last):
        value = q.rows[row, last]
        for variable in range(last):
            inside = min(max(minimiser(q, variable), q.low[variable]), q.high[variable])
            value += q.rows[row, variable] * inside
        if value < -1e-9:
            return True
    return False


@routine
def _price_rows(q: Quadratic, goal: float, cost: float) -> None:
    """Find the multipliers ν ≥ 0 by an interior-point method, and subtract 2 ν · row from q."""
    last, limits = len(q.low), len(q.rows) - 2 * len(q.low)
    count = _start_inside(q, goal)
    reset_prices(q, cost)
    for _ in range(INTERIOR_STEPS):
        gap = 0.0
        for row in range(len(q.rows)):
            gap += q.slacks[row] * q.multipliers[row]
        stride, value = _interior_step(q, 0.05 * gap / count)
        if stride == 0.0 or (stride > 0.8 and gap < 0.05 * max(abs(goal - value), 1e-6 * goal)):
            break
    for row in range(limits):
        for variable in range(last + 1):
            q.matrix[variable, last] -= q.multipliers[row] * q.rows[row, variable]
            q.matrix[last, variable] -= q.multipliers[row] * q.rows[row, variable]
    for variable in range(last):
        side, width = limits + 2 * variable, q.high[variable] - q.low[variable]
        if 0.0 < width < math.inf:
            q.prices[variable] += 2.0 * (q.multipliers[side] + q.multipliers[side + 1]) / width


@routine
def _start_inside(q: Quadratic, goal: float) -> int:
    """Write the box's sides as rows, start those that can bind, and return their count."""
    last, limits, count = len(q.low), len(q.rows) - 2 * len(q.low), 0
    for variable in range(last):
        side, low, high = limits + 2 * variable, q.low[variable], q.high[variable]
        sign = 1.0 if 0.0 < high - low < math.inf else 0.0
        q.rows[side, variable], q.rows[side, last] = sign, -low if sign else 0.0
        q.rows[side + 1, variable], q.rows[side + 1, last] = -sign, high if sign else 0.0
    for row in range(len(q.rows)):
        reach = 0.0
        for variable in range(last):
            reach += abs(q.rows[row, variable]) * min(q.high[variable] - q.low[variable], 4.0)
        q.slacks[row] = 0.25 * reach
        q.multipliers[row] = 0.1 * goal / reach if reach > 0.0 else 0.0
        count += reach > 0.0
    return count


@routine
def _interior_step(q: Quadratic, target: float) -> tuple[float, float]:
    """Move each slack · multiplier towards ``target``. Return the stride and about the minimum."""
    last, slacks, multipliers = len(q.low), q.slacks, q.multipliers
    copy(q.matrix, q.swept)
    for row in range(len(q.rows)):
        if multipliers[row] > 0.0:
            for variable in range(last + 1):
                q.column[variable] = q.rows[row, variable]
            q.column[last] -= slacks[row] + target / multipliers[row]
            add_square(q.swept, q.column, multipliers[row] / slacks[row])
    value = sweep(q)
    if not abs(value) < math.inf:
        return 0.0, value
    fall = 0.0
    for row in range(len(q.rows)):
        if multipliers[row] > 0.0:
            ratio = _row_value(q, row) / slacks[row]
            fall = max(fall, max(1.0 - ratio, ratio - target / (multipliers[row] * slacks[row])))
    stride = min(1.0, 0.99 / fall)
    for row in range(len(q.rows)):
        if multipliers[row] > 0.0:
            reached = _row_value(q, row)
            multipliers[row] += stride * (target - multipliers[row] * reached) / slacks[row]
            slacks[row] += stride * (reached - slacks[row])
    return stride, value
