"""Pick rows from the pool and pack them for HiGHS."""

import math

import numpy as np
from numpy.typing import NDArray

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.jit import inline, kernel
from fuzzyglobal.rlt.frame import Frame
from fuzzyglobal.rlt.pool import Pool

Indices = NDArray[np.int32]

_VIOLATED = 1e-7
_SLACK = 1e-6
_NEGLIGIBLE = 1e-10  # HiGHS sees no entry or slop below this; certificates count both in full


@kernel
def pack(pool: Pool, frame: Frame, rows: Ints) -> tuple[Floats, Floats, Indices, Indices, Floats]:
    """Return the rows' lower and upper sides, and their matrix as starts, columns and values."""
    size = 0
    for row in rows:
        size += pool.start[row + 1] - pool.start[row]
    lower, upper, start = np.empty(len(rows)), np.empty(len(rows)), np.empty(len(rows), np.int32)
    column, value, size = np.empty(size, np.int32), np.empty(size), 0
    for place, row in enumerate(rows):
        start[place], side = size, 0.0
        for entry in range(pool.start[row], pool.start[row + 1]):
            if pool.column[entry] < 0:
                side = -frame.values[entry]
            elif abs(frame.values[entry]) > _NEGLIGIBLE:
                column[size], value[size] = pool.column[entry], frame.values[entry]
                size += 1
        slop = frame.slop[row] if frame.slop[row] > _NEGLIGIBLE else 0.0
        lower[place], upper[place] = side - slop, side + slop if pool.equality[row] else math.inf
    return lower, upper, start, column[:size], value[:size]


@inline
def activity(pool: Pool, frame: Frame, row: int, point: Floats) -> float:
    total = 0.0
    for entry in range(pool.start[row], pool.start[row + 1]):
        total += frame.values[entry] * point[pool.column[entry]]
    return total


@kernel
def violated(pool: Pool, frame: Frame, rows: Ints, point: Floats) -> tuple[Ints, Floats]:
    """Return the products, other than ``rows``, that cut off the point, and how deeply.

    The point ends in a 1, for the constant.
    """
    count, total = 0, len(pool.equality)
    found, depth, used = np.empty(total, np.int64), np.empty(total), np.zeros(total, np.bool_)
    for row in rows:
        used[row] = True
    for row in range(pool.first_product, total):
        if used[row]:
            continue
        value = activity(pool, frame, row, point)
        missed = (abs(value) if pool.equality[row] else -value) - frame.slop[row]
        if missed > _VIOLATED:
            norm = 1e-12
            for entry in range(pool.start[row], pool.start[row + 1]):
                norm += frame.values[entry] ** 2 if pool.column[entry] >= 0 else 0.0
            found[count], depth[count] = row, missed / math.sqrt(norm)
            count += 1
    return found[:count], depth[:count]


@kernel
def split_off_slack(
    pool: Pool, frame: Frame, rows: Ints, point: Floats, touch: Floats
) -> tuple[Ints, Indices]:
    """Return the rows to keep, and the places of those with slack. Free the latter's tangents."""
    kept, slack = np.empty(len(rows), np.int64), np.empty(len(rows), np.int32)
    keeps = drops = 0
    for place, row in enumerate(rows):
        lazy = row >= pool.first_tangent and not pool.equality[row]
        if lazy and activity(pool, frame, row, point) > _SLACK:
            slack[drops] = place
            drops += 1
            if pool.first_tangent <= row < pool.first_product:
                slot, curve = divmod(row - pool.first_tangent, touch.shape[1])
                touch[slot, curve] = math.nan
        else:
            kept[keeps] = row
            keeps += 1
    return kept[:keeps], slack[:drops]
