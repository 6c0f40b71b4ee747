"""Lower bounds on the cost of the rows that a sweep has yet to reach."""

from collections.abc import Generator

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.chain.lines import FLAT, LINE, Line, Records, join, line_of, load, store
from fuzzyglobal.jit import kernel

MAX_ENTRIES = 2**24  # a larger table keeps only some of its rows
SLICE = 2_000_000  # joins between two pauses


class Floors:
    """``table[i, m]`` is at most the cost of rows ``i * thinning`` onward with m segments."""

    def __init__(self, table: Floats, thinning: int) -> None:
        self.table, self.thinning = table, thinning

    @classmethod
    def zero(cls, count: int, segments: int) -> "Floors":
        return cls(np.zeros((2, segments + 1)), count)


def disjoint_floors(
    rows: Records, segments: int, flat_end: bool, block: int
) -> Generator[None, None, Floors]:
    """Bound each tail of the data by its best fit with segments that need not meet.

    That takes n² / 2 joins. With ``block`` rows to a block it takes n (n / block + block) / 2,
    because a segment may also break, for free, where it enters the block in which it ends.
    """
    count = len(rows) - 1
    thinning = 1 + count * segments // MAX_ENTRIES
    table = np.zeros((count // thinning + 2, segments + 1))
    slots = count // block + block + 3
    lines, tails = np.zeros(slots, LINE), np.full((slots, segments + 1), np.inf)
    lines[0].spread = FLAT if flat_end else 0.0
    tails[0, 1:] = 0.0
    batch = max(1, SLICE * 16 // (slots * (segments + 8)))
    for top in range(count, 0, -batch):
        if top < count:
            yield
        _fill(rows, lines, tails, table, thinning, block, top, max(top - batch, 0))
    return Floors(table, thinning)


@kernel
def _fill(
    rows: Records,
    lines: Records,
    tails: Floats,
    table: Floats,
    thinning: int,
    block: int,
    top: int,
    bottom: int,
) -> None:
    """Fill the table for the rows from ``top - 1`` down to ``bottom``.

    Each slot is a place where the first segment may end: ``lines`` holds that segment, and
    ``tails[slot, m]`` bounds what follows it when there are m segments with it. Slot 0 is the end
    of the data, then come whole blocks, then the rows of the current block.
    """
    count, segments = len(rows) - 1, tails.shape[1] - 1
    empty = Line(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    least = tails[-1]
    for row in range(top - 1, bottom - 1, -1):
        blocks, loose = divmod(count - 1 - row, block)
        used, single = 1 + blocks + loose, line_of(rows[row])
        for m in range(segments + 1):
            least[m] = np.inf
        for slot in range(used):
            line = join(single, load(lines[slot]))
            store(lines[slot], line)
            for m in range(segments + 1):
                total = line.cost + tails[slot, m]
                least[m] = total if total < least[m] else least[m]
        store(lines[used], empty)
        for m in range(segments):
            tails[used, m + 1] = least[m]
            if row % thinning == 0:
                table[row // thinning, m + 1] = least[m + 1]
        if loose == block - 1:
            for slot in range(1 + blocks, used + 1):
                for m in range(segments + 1):
                    total = lines[slot].cost + tails[slot, m]
                    if slot == 1 + blocks or total < tails[1 + blocks, m]:
                        tails[1 + blocks, m] = total
            store(lines[1 + blocks], empty)
