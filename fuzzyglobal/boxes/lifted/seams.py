"""Continuity: on each line of the grid, the two pieces beside a tied knot meet at the knot.

With the knot at v in [-1, 1] of its interval, that is J + v D = 0. The jump J at the interval's
middle and the turn D are both linear in the grid's values. A bridge has the form
J + v D + w F = 0, with v for its ratio and w for its second knot, but for two remainders E: where
its first knot is, and the product of v and w.
"""

import math

from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.lifted.bridges import fill_bridge
from fuzzyglobal.boxes.lifted.stencils import add_square, append, value_in, variance_in
from fuzzyglobal.boxes.lifted.table import Room, Stencil, Table
from fuzzyglobal.boxes.routine import outline, routine
from fuzzyglobal.jit import leaf

STIFF = 100.0  # the weight of continuity in the fit at the guess; the data's weights sum to one
SEAM_BLAME = 0.02  # of the goal, for a seam that is too loose to be of use
FIRM = 1.0  # its greatest weight in a bound, where more would only cost digits
BOLDNESS = 0.025  # the share of the fit's curvature that one seam may take away


@leaf
def column_of(table: Table, room: Room, knot: int) -> int:
    """Return the column of the box that a knot's variable stands for."""
    return table.parameters + knot if room.bridged[knot] else knot


@routine
def _fill(
    table: Table, room: Room, box: Box, seam: int, jump: float, v: float, w: float, form: Stencil
) -> int:
    """Write jump · J + v · D + w · F, and return its length."""
    knot, place = table.seams[seam, 0], table.seams[seam, 1]
    column, stride = column_of(table, room, knot), table.strides[table.axes[knot]]
    radius = 0.5 * (box.high[column] - box.low[column])
    if column != knot:
        ratio = jump * (box.low[column] + radius) + v * radius
        parts = (jump, ratio - jump, -ratio, ratio - jump, w * (box.low[column] + radius) - ratio)
        return fill_bridge(table, room, box, seam, parts, form)
    left = radius * (jump + v) * room.kinks[knot, 0]
    right = radius * (jump - v) * room.kinks[knot, 3]
    count = append(form, 0, place, jump + left)
    count = append(form, count, place + stride, -jump - right)
    if left != 0.0:
        count = append(form, count, place - stride, -left)
    if right != 0.0:
        count = append(form, count, place + 2 * stride, right)
    return count


@leaf
def _guess(box: Box, column: int) -> float:
    low, high = box.low[column], box.high[column]
    return (2.0 * box.guess[column] - low - high) / (high - low) if high > low else 0.0


@routine
def weld_seams(table: Table, room: Room, box: Box) -> None:
    """Add a stiff penalty on breaks at the guessed knots. This bounds nothing."""
    for seam in range(len(table.seams)):
        knot = table.seams[seam, 0]
        column = column_of(table, room, knot)
        if room.tied[knot] or column != knot:
            w = _guess(box, knot + room.bridged[knot])
            count = _fill(table, room, box, seam, 1.0, _guess(box, column), w, room.first)
            add_square(room.quadratic.matrix, room.first, count, STIFF)


@routine
def relax_seams(table: Table, room: Room, box: Box, goal: float, scale: float) -> None:
    """Add terms that are at most 0 for every continuous output, tight at the welded fit.

    They are 2λ (J + v D), which is 0, and ρ ((J + v D*)² - (D - D*)²) for any D* and ρ ≥ 0.
    ``scale`` is the size of the errors in the box.
    """
    matrix, form = room.quadratic.matrix, room.first
    last = len(matrix) - 1
    for seam in range(len(table.seams)):
        knot = table.seams[seam, 0]
        column, variable = column_of(table, room, knot), table.variables[knot]
        if not room.tied[knot] and column == knot:
            continue
        w = _guess(box, knot + room.bridged[knot])
        count = _fill(table, room, box, seam, 1.0, _guess(box, column), w, form)
        multiplier = STIFF * value_in(room.fit, form, count)
        count = _fill(table, room, box, seam, 0.0, 1.0, 0.0, form)
        turn, variance = value_in(room.fit, form, count), variance_in(room.fit, form, count)
        if not variance < math.inf:
            continue
        stiffness = loosened = BOLDNESS / (variance + BOLDNESS / FIRM)
        if column != knot:
            loosened = _allow_remainders(table, room, box, seam, multiplier, stiffness, goal, scale)
            stiffness = 0.25 * loosened
            if loosened == 0.0:
                continue
        _add_product(room, form, count, variable, multiplier)
        add_square(matrix, form, append(form, count, last, -turn), -loosened)
        count = _fill(table, room, box, seam, 1.0, 0.0, 0.0, form)
        _add_product(room, form, count, last, multiplier)
        if column != knot:
            other, length = room.second, _fill(table, room, box, seam, 0.0, 0.0, 1.0, room.second)
            slide = value_in(room.fit, other, length)
            _add_product(room, other, length, variable + 1, multiplier)
            add_square(matrix, other, append(other, length, last, -slide), -loosened)
            count = append(form, count, variable + 1, slide)
        add_square(matrix, form, append(form, count, variable, turn), stiffness)


@outline
def _allow_remainders(
    table: Table,
    room: Room,
    box: Box,
    seam: int,
    multiplier: float,
    stiffness: float,
    goal: float,
    scale: float,
) -> float:
    """Take off what a bridge's remainders can add to its terms. Return 4ρ, at most ``stiffness``.

    For any size c > 0, 2|λ E| ≤ |λ| (c + E² / c). The square of a sum of four terms is at most
    four times the sum of their squares.
    If a remainder is undetermined, nothing is taken off and 0 says that the seam is of no use.
    """
    knot, matrix, form = table.seams[seam, 0], room.quadratic.matrix, room.second
    low, high = box.low[table.parameters + knot], box.high[table.parameters + knot]
    radius = 0.5 * (high - low)
    for turn in range(4):
        side = turn % 2
        parts = (
            (0.0, 0.0, 0.0, 0.0, high if turn < 2 else radius)
            if side
            else (0.0, 0.0, 0.0, 1.0 - low, 0.0)
        )
        count = fill_bridge(table, room, box, seam, parts, form)
        value, variance = value_in(room.fit, form, count), variance_in(room.fit, form, count)
        if not variance < math.inf:
            return 0.0
        if turn < 2:
            value *= radius if side else 1.0
            stiffness /= max(stiffness * (2.0 * variance + 10.0 * value**2 / scale) / BOLDNESS, 1.0)
        elif count:
            size = math.sqrt(value * value + 0.01 * scale * variance) + 1e-150
            add_square(matrix, form, count, -abs(multiplier) / size - stiffness)
            matrix[len(matrix) - 1, len(matrix) - 1] -= abs(multiplier) * size
            box.blame[knot + side] += (
                SEAM_BLAME * goal * min(2.0 * abs(multiplier) * size / scale, 0.3) ** 2
            )
    return stiffness


@leaf
def _add_product(room: Room, form: Stencil, count: int, variable: int, weight: float) -> None:
    """Add 2 · weight · form · variable."""
    for term in range(count):
        room.quadratic.matrix[form.places[term], variable] += weight * form.weights[term]
        room.quadratic.matrix[variable, form.places[term]] += weight * form.weights[term]
