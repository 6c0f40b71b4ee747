"""Two knots that close in on one value x of an input from both sides.

However near they come, the output at x is (1 - s) times the left piece plus s times the right, with
the same s in [0, 1] on every line of the grid. The knots' intervals then say nothing about s, so it
has a range of its own: a box has one such *ratio* for each knot, after its parameters.
"""

import math

from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.lifted.rows import APART
from fuzzyglobal.boxes.lifted.stencils import append
from fuzzyglobal.boxes.lifted.table import Room, Stencil, Table
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.jit import leaf

CROWDED = 4.0  # intervals within so many widths of each other are better bridged than tied


@routine
def find_bridges(table: Table, room: Room, box: Box) -> bool:
    """Mark the pairs that are bridged, and narrow their ratios. Return whether the box has a point.

    A ratio has a meaning once a single value of the input can lie between the pair, and does. That
    stays so in every part of the box. A bridge moves the grid's two points between its knots to x.
    """
    for knot in range(len(table.axes)):
        room.bridged[knot], ratio = 0, table.parameters + knot
        is_pair = knot + 1 < table.knots[table.axes[knot] + 1]
        if (
            ratio >= len(box.low)
            or not is_pair
            or min(table.variables[knot], table.variables[knot + 1]) < 0
        ):
            continue
        a_low, a_high, b_low, b_high = (
            box.low[knot],
            box.high[knot],
            box.low[knot + 1],
            box.high[knot + 1],
        )
        x = _only_value(table, table.axes[knot], a_low, a_high, b_low, b_high)
        if not a_high <= x <= b_low:
            continue
        if b_high > a_high:
            box.low[ratio] = max(box.low[ratio], (x - a_high) / (b_high - a_high) - 1e-15)
        if b_low > a_low and b_low > x:
            box.high[ratio] = min(box.high[ratio], (x - a_low) / (b_low - a_low) + 1e-15)
        if box.low[ratio] > box.high[ratio]:
            return False
        box.guess[ratio] = min(max(box.guess[ratio], box.low[ratio]), box.high[ratio])
        before, after = room.kinks[knot, 0], room.kinks[knot + 1, 3]
        is_close = b_low - a_high <= APART + CROWDED * max(a_high - a_low, b_high - b_low)
        is_clear = min(before, after) >= 0.0 and max(before, after) < 1.0 / APART
        if is_close and is_clear and not (knot > 0 and room.bridged[knot - 1]):
            room.bridged[knot], room.tied[knot], room.tied[knot + 1] = 1, 0, 0
            points = room.points[table.axes[knot]]
            points[table.upper[knot]] = points[table.lower[knot + 1]] = x
    return True


@leaf
def _only_value(
    table: Table, axis: int, a_low: float, a_high: float, b_low: float, b_high: float
) -> float:
    """Return the input's one value inside the pair's reach or between its intervals, or NaN."""
    found = math.nan
    for row in range(len(table.y)):
        x = table.X[row, axis]
        if a_low < x < b_high or a_high <= x <= b_low:
            if found < x or found > x:
                return math.nan
            found = x
    return found


@routine
def fill_bridge(
    table: Table,
    room: Room,
    box: Box,
    seam: int,
    parts: tuple[float, float, float, float, float],
    form: Stencil,
) -> int:
    """Write a sum of five ``parts``, and return its length.

    They are the output at x, the left and the right piece at the outer ends of the intervals, and
    what each piece changes by from there to the middle of its interval.
    """
    knot, place = table.seams[seam, 0], table.seams[seam, 1]
    stride = table.strides[table.axes[knot]]
    middle, left, right, left_change, right_change = parts
    left_change *= 0.5 * (box.high[knot] - box.low[knot]) * room.kinks[knot, 0]
    right_change *= 0.5 * (box.high[knot + 1] - box.low[knot + 1]) * room.kinks[knot + 1, 3]
    weights = (-left_change, left + left_change, 0.0, middle, right + right_change, -right_change)
    count = 0
    for step in range(6):
        if weights[step] != 0.0:
            count = append(form, count, place + (step - 1) * stride, weights[step])
    return count
