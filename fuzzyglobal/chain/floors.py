"""Lower bounds on the cost of the rows that a sweep has yet to reach."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.chain.lines import FLAT, Line, Records, join, line_of
from fuzzyglobal.jit import kernel, leaf

MAX_ENTRIES = 2**24  # a larger table keeps only some of its rows
SLICE = 0.01  # seconds between two pauses
NEVER = 1e300


class Floors(NamedTuple):
    """``table[i, m]`` is at most the cost of rows ``i * thinning`` onward with m segments."""

    table: Floats
    thinning: int
    total: float = 0.0  # the bound on the whole fit

    @classmethod
    def zero(cls, count: int, segments: int) -> "Floors":
        return cls(np.zeros((2, segments + 1)), count)


def floor_seconds(count: int, segments: int, block: int) -> float:
    """Estimate how long ``disjoint_floors`` takes."""
    return count * (count / block + block) / 2 * (segments + 8) * 2.5e-10


def disjoint_floors(
    rows: Records, segments: int, flat_ends: bool, block: int
) -> Generator[float, None, Floors]:
    """Bound each tail of the data by its best fit with segments that need not meet.

    That takes n² / 2 joins. With ``block`` rows to a block it takes n (n / block + block) / 2,
    because a segment may also break, for free, where it enters the block in which it ends.
    """
    count = len(rows) - 1
    thinning, slots = 1 + count * segments // MAX_ENTRIES, count // block + block + 2
    table = np.zeros((count // thinning + 2, segments + 1))
    lines, tails = np.zeros((len(Line._fields), slots)), np.full((segments + 1, slots), NEVER)
    lines[Line._fields.index("spread"), 0] = FLAT if flat_ends else 0.0
    tails[1:, 0] = total = 0.0
    batch = 1 + int(count * SLICE / floor_seconds(count, segments, block))
    for top in range(count, 0, -batch):
        if top < count:
            yield SLICE
        total = _fill(rows, lines, tails, table, thinning, block, top, max(top - batch, 0))
    return Floors(table, thinning, float(total if flat_ends else table[0, segments]))


@leaf
def _clear(lines: Floats, slot: int) -> None:
    for field in range(len(lines)):
        lines[field, slot] = 0.0


@leaf
def _prepend(single: Line, lines: Floats, used: int) -> None:
    """Join a row to the left of each line. A row of ``lines`` per field lets the loop vectorise."""
    weight, before, mean = lines[0], lines[1], lines[3]
    spread, slope, cost = lines[4], lines[5], lines[6]
    for at in range(used):
        line = Line(weight[at], before[at], 0.0, mean[at], spread[at], slope[at], cost[at])
        weight[at], before[at], _, mean[at], spread[at], slope[at], cost[at] = join(single, line)


@leaf
def _least_sum(costs: Floats, tails: Floats, begin: int, end: int) -> float:
    """Positive floats are ordered as their bits are, and only an integer minimum vectorises."""
    least = np.float64(NEVER).view(np.int64)
    for slot in range(np.uint64(begin), np.uint64(end)):
        least = min(least, np.float64(costs[slot] + tails[slot]).view(np.int64))
    return np.int64(least).view(np.float64)


@kernel
def _fill(
    rows: Records,
    lines: Floats,
    tails: Floats,
    table: Floats,
    thinning: int,
    block: int,
    top: int,
    bottom: int,
) -> float:
    """Fill the table from row ``top - 1`` down to ``bottom``.

    Each slot is a place where the first segment may end: ``lines`` holds that segment, and
    ``tails[m, slot]`` bounds what follows it when there are m segments with it. Slot 0 is the end
    of the data, then come whole blocks, then the rows of the current block.

    Once row 0 is done, return the bound on a fit whose first segment is flat.
    """
    count, segments, costs = len(rows) - 1, len(tails) - 1, lines[-1]
    for row in range(top - 1, bottom - 1, -1):
        blocks, loose = (count - 1 - row) // block, (count - 1 - row) % block
        used = 1 + blocks + loose
        _prepend(line_of(rows[row]), lines, used)
        _clear(lines, used)
        for m in range(1, segments + 1):
            least = _least_sum(costs, tails[m], 0, used)
            if m < segments:
                tails[m + 1, used] = least
            if row % thinning == 0:
                table[row // thinning, m] = least
        if loose == block - 1 > 0:
            for m in range(1, segments + 1):
                tails[m, 1 + blocks] = _least_sum(costs, tails[m], 1 + blocks, used + 1)
            _clear(lines, 1 + blocks)
    flat, total = Line(0.0, 0.0, 0.0, 0.0, FLAT, 0.0, 0.0), NEVER
    for row in range(count if bottom == 0 else 0):
        flat = join(flat, line_of(rows[row]))
        total = min(total, flat.cost + table[row // thinning + 1, segments - 1])
    return total
