"""What the data say about the lifted table.

Along one input, at x in the interval [l, u] of a tied knot, the output is the chord from l to u
less ω g K. Here K is the change of slope, g = (x - l)(u - x) / (u - l), and ω is in [0, 1].
"""

import math

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.lifted.stencils import add_square, append, value_in, variance_in
from fuzzyglobal.boxes.lifted.table import Room, Stencil, Table
from fuzzyglobal.boxes.quadratic import clear
from fuzzyglobal.boxes.routine import routine

APART = 1e-6  # intervals that come closer give no usable slope between them
NOISE = 0.3  # of a typical squared residual: the least that a row is weighed for
WARMTH = 15.0  # of one row's error: how far the values are expected to stray from the fit
NONE = -1
MOST_HOLDERS = 2


@routine
def lay_grid(table: Table, room: Room, box: Box) -> None:
    """Place the grid's points. Where several coincide, the last has the value from the right."""
    _put_in_order(table, box)
    for knot in range(len(table.axes)):
        axis, low, high = table.axes[knot], box.low[knot], box.high[knot]
        before = low - box.high[knot - 1] if knot > table.knots[axis] else math.inf
        after = box.low[knot + 1] - high if knot + 1 < table.knots[axis + 1] else math.inf
        room.points[axis, table.lower[knot]] = low
        room.points[axis, table.upper[knot]] = high if after >= 0.0 else box.low[knot + 1]
        room.tied[knot] = min(before, after) > APART
        room.kinks[knot, 0], room.kinks[knot, 1] = 1.0 / before, -1.0 / before
        room.kinks[knot, 2], room.kinks[knot, 3] = -1.0 / after, 1.0 / after


@routine
def _put_in_order(table: Table, box: Box) -> None:
    """Propagation leaves the intervals in order only to rounding."""
    for axis in range(len(table.sizes)):
        first, last = table.knots[axis], table.knots[axis + 1] - 1
        for knot in range(last - 1, first - 1, -1):
            box.high[knot] = min(box.high[knot], box.high[knot + 1])
        for knot in range(first, last + 1):
            floor = box.low[knot - 1] if knot > first else -math.inf
            box.low[knot] = min(max(box.low[knot], floor), box.high[knot])


@routine
def _locate(table: Table, room: Room, row: int) -> tuple[int, bool]:
    """Find a row's cell. Return how many intervals hold it, and whether all are tied."""
    holders, tied = 0, True
    for axis in range(len(table.sizes)):
        x, points, cell = table.X[row, axis], room.points[axis], -1
        for place in range(table.sizes[axis]):
            cell += points[place] <= x
        room.cells[axis], room.holders[axis] = cell, NONE
        for knot in range(table.knots[axis], table.knots[axis + 1]):
            if table.lower[knot] == cell and table.upper[knot] > cell and points[cell] < x:
                room.holders[axis] = knot
                holders, tied = holders + 1, tied and room.tied[knot] == 1
    return holders, tied


@routine
def _fill(table: Table, room: Room, row: int, sag: float, remainders: int, form: Stencil) -> int:
    """Write the product over the inputs of chord - sag · g K, and return its length.

    For the inputs in the bit set ``remainders``, the factor is sag · g K alone.
    """
    places, weights = form
    places[0], weights[0], count = 0, 1.0, 1
    for axis in range(len(table.sizes)):
        x, cell, knot = table.X[row, axis], room.cells[axis], room.holders[axis]
        stride, size = table.strides[axis], table.sizes[axis]
        if cell < 0 or cell == size - 1:
            for term in range(count):
                places[term] += stride * max(cell, 0)
            continue
        start, stop = room.points[axis, cell], room.points[axis, cell + 1]
        share = (x - start) / (stop - start)
        left, right, before, after = 1.0 - share, share, 0.0, 0.0
        if knot != NONE and sag > 0.0:
            bulge, kinks = -sag * share * (stop - x), room.kinks[knot]
            chord = 0.0 if remainders >> axis & 1 else 1.0
            left, right = chord * left + bulge * kinks[1], chord * right + bulge * kinks[2]
            before, after = bulge * kinks[0], bulge * kinks[3]
        count = _extend(form, count, cell * stride, stride, (before, left, right, after))
    return count


@routine
def _extend(
    form: Stencil, count: int, at: int, stride: int, factors: tuple[float, float, float, float]
) -> int:
    """Multiply a form by one on the four values from ``at - stride``."""
    places, weights = form
    before, left, right, after = factors
    length = count
    for term in range(count):
        place, weight = places[term] + at, weights[term]
        places[term], weights[term] = place, weight * left
        length = append(form, length, place + stride, weight * right)
        if before != 0.0:
            length = append(form, length, place - stride, weight * before)
        if after != 0.0:
            length = append(form, length, place + 2 * stride, weight * after)
    return length


@routine
def add_rows(table: Table, room: Room, box: Box, typical: float) -> tuple[int, int]:
    """Sum the rows outside all intervals, and apart from them the chords of those inside.

    Return the count of the latter, and of the rows that are left out.
    """
    matrix, form, inside, dropped = room.quadratic.matrix, room.first, 0, 0
    clear(room.outside)
    clear(matrix)
    for row in range(len(table.y)):
        holders, tied = _locate(table, room, row)
        if holders > MOST_HOLDERS or not tied:
            _blame(room, box, table.weights[row] * typical * typical / holders)
            dropped += 1
            continue
        count = append(form, _fill(table, room, row, 0.0, 0, form), len(matrix) - 1, -table.y[row])
        add_square(matrix if holders else room.outside, form, count, table.weights[row])
        room.inside[inside] = row
        inside += holders > 0
    return inside, dropped


@routine
def _blame(room: Room, box: Box, loss: float) -> None:
    for knot in room.holders:
        if knot != NONE:
            box.blame[knot] += loss


@routine
def add_inside_row(table: Table, room: Room, box: Box, row: int, typical: float) -> None:
    """Add a quadratic below the error of a row in one interval or two.

    Its residual is t ± Σ|eₖ|, where t and each eₖ are linear in the values. For λ in [0, 1) and
    any sizes sₖ > 0 with sum s, its square is at least λ t² - λ / (1 - λ) · s Σ eₖ² / sₖ.
    """
    matrix, form, weight = room.quadratic.matrix, room.first, table.weights[row]
    holders, _ = _locate(table, room, row)
    held, warmth = 0, WARMTH * typical * typical / len(table.y)
    for axis in range(len(room.holders)):
        held |= (room.holders[axis] != NONE) << axis
    count = append(form, _fill(table, room, row, 0.5, 0, form), len(matrix) - 1, -table.y[row])
    residual = math.sqrt(value_in(room.fit, form, count) ** 2 + NOISE * typical * typical)
    error, subset = 0.0, held
    while subset:
        length = _fill(table, room, row, 0.5, subset, room.second)
        error += _size(room.fit, room.second, length, warmth)
        subset = (subset - 1) & held
    _blame(
        room,
        box,
        weight * residual * (2.0 * error if 2.0 * error < residual else residual) / holders,
    )
    if not error < residual:
        return
    weight *= 1.0 - error / residual
    add_square(matrix, form, count, weight)
    subset = held
    while subset:
        if holders > 1:
            length = _fill(table, room, row, 0.5, subset, room.second)
        size = _size(room.fit, room.second, length, warmth) if holders > 1 else error
        add_square(matrix, room.second, length, -weight * residual / size)
        subset = (subset - 1) & held


@routine
def _size(fit: Floats, form: Stencil, count: int, warmth: float) -> float:
    """How large a remainder is likely to be: larger where the data do not pin it down."""
    value = value_in(fit, form, count)
    return math.sqrt(value * value + warmth * variance_in(fit, form, count)) + 1e-150
