"""Continuity: on each line of the grid, the two pieces beside a tied knot meet at the knot.

With the knot at v in [-1, 1] of its interval, that is J + v D = 0. The jump J at the interval's
middle and the turn D are both linear in the grid's values.
"""

from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.lifted.stencils import add_square, append, value_in, variance_in
from fuzzyglobal.boxes.lifted.table import Room, Stencil, Table
from fuzzyglobal.boxes.routine import routine

UNDETERMINED = 1e9  # the variance of a turn that neither data nor bounds hold
STIFF = 100.0  # the weight of continuity in the fit at the guess; the data's weights sum to one


@routine
def _fill(
    table: Table, room: Room, box: Box, seam: int, jump: float, v: float, form: Stencil
) -> int:
    """Write jump · J + v · D, and return its length."""
    knot, place = table.seams[seam, 0], table.seams[seam, 1]
    stride, radius = table.strides[table.axes[knot]], 0.5 * (box.high[knot] - box.low[knot])
    left = radius * (jump + v) * room.kinks[knot, 0]
    right = radius * (jump - v) * room.kinks[knot, 3]
    count = append(form, 0, place, jump + left)
    count = append(form, count, place + stride, -jump - right)
    if left != 0.0:
        count = append(form, count, place - stride, -left)
    if right != 0.0:
        count = append(form, count, place + 2 * stride, right)
    return count


@routine
def _guess(box: Box, knot: int) -> float:
    low, high = box.low[knot], box.high[knot]
    return (2.0 * box.guess[knot] - low - high) / (high - low) if high > low else 0.0


@routine
def weld_seams(table: Table, room: Room, box: Box) -> None:
    """Add a stiff penalty on breaks at the guessed knots. This bounds nothing."""
    for seam in range(len(table.seams)):
        knot = table.seams[seam, 0]
        if room.tied[knot]:
            count = _fill(table, room, box, seam, 1.0, _guess(box, knot), room.first)
            add_square(room.quadratic.matrix, room.first, count, STIFF)


@routine
def relax_seams(table: Table, room: Room, box: Box, boldness: float) -> None:
    """Add terms that are at most 0 for every continuous output, tight at the welded fit.

    They are 2λ (J + v D), which is 0, and ρ ((J + v D*)² - (D - D*)²) for any D* and ρ ≥ 0.
    """
    matrix, form = room.quadratic.matrix, room.first
    last = len(matrix) - 1
    for seam in range(len(table.seams)):
        knot = table.seams[seam, 0]
        if not room.tied[knot]:
            continue
        variable = table.variables[knot]
        count = _fill(table, room, box, seam, 1.0, _guess(box, knot), form)
        multiplier = STIFF * value_in(room.fit, form, count)
        count = _fill(table, room, box, seam, 0.0, 1.0, form)
        turn, variance = value_in(room.fit, form, count), variance_in(room.fit, form, count)
        stiffness = boldness / (variance + boldness / STIFF)
        if not variance < UNDETERMINED:
            continue
        _add_product(room, form, count, variable, multiplier)
        add_square(matrix, form, append(form, count, last, -turn), -stiffness)
        count = _fill(table, room, box, seam, 1.0, 0.0, form)
        _add_product(room, form, count, last, multiplier)
        add_square(matrix, form, append(form, count, variable, turn), stiffness)


@routine
def _add_product(room: Room, form: Stencil, count: int, variable: int, weight: float) -> None:
    """Add 2 · weight · form · variable."""
    for term in range(count):
        room.quadratic.matrix[form.places[term], variable] += weight * form.weights[term]
        room.quadratic.matrix[variable, form.places[term]] += weight * form.weights[term]
