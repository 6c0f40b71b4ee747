"""Rays: the line that leaves a state, grown from site to site and over whole blocks at once.

A ray is the best line through its state's parabola, taken as one row, and the rows since. It must
start within [low, high], or, if ``step`` is positive, cross the line with those values at the ends
of a gap that long. It waits in the list of the next site where it can be under the ceiling.

The block of 2^k rows after row t, a multiple of 2^k, has the number t + 2^(k-1).
"""

import math

import numpy as np

from fuzzyglobal.chain.lines import (
    EMPTY,
    LINE,
    TINY,
    Line,
    Records,
    join,
    line_of,
    load,
    record_type,
    store,
)
from fuzzyglobal.jit import kernel, leaf

RAY = record_type("low high step " + " ".join(Line._fields), "site following closing")

# What one level knows of each row: the cost that a fit must stay under if its segment ends there,
# the same for the inside of the block of that number, and the first ray that waits there.
STOP = record_type("ceiling headroom", "ray")


def block_lines(rows: Records) -> Records:
    """Return the best line through each block."""
    blocks = np.zeros(len(rows), LINE)
    _join_blocks(rows, blocks)
    return blocks


@leaf
def _block(rows: Records, blocks: Records, row: int, size: int) -> Line:
    return line_of(rows[row + 1]) if size == 1 else load(blocks[row + (size >> 1)])


@kernel
def _join_blocks(rows: Records, blocks: Records) -> None:
    half = 1
    while 2 * half < len(rows):
        for row in range(0, len(rows) - 2 * half, 2 * half):
            line = join(_block(rows, blocks, row, half), _block(rows, blocks, row + half, half))
            store(blocks[row + half], line)
        half *= 2


@leaf
def open_site(
    rows: Records, blocks: Records, stops: Records, site: int, ceiling: float, begin: int, last: int
) -> None:
    """Set a site's ceiling, and the headroom of the blocks around it that start from ``begin`` on.

    A ray gains at least the cost of the best line through the rows that it joins.
    """
    stops[site].ceiling = ceiling
    run, row = EMPTY, site
    while row:
        size = row & -row
        row -= size
        if row < begin:
            return
        run = join(_block(rows, blocks, row, size), run)
        while row + size <= last and not row & size:
            stop = stops[row + size]
            stop.headroom = max(stop.headroom, ceiling - run.cost)
            size *= 2


@leaf
def _least_cost(line: Line, ray: Records) -> float:
    """Return the cost of the best line that starts as ``ray`` must."""
    anchor = line.mean - line.slope * line.before
    high_miss, low_miss = ray.high - anchor, ray.low - (anchor - line.slope * ray.step)
    if (high_miss > 0.0) != (low_miss > 0.0):
        return line.cost
    far = line.before + ray.step
    to_high = high_miss * high_miss / (line.spread + line.weight * line.before * line.before + TINY)
    to_low = low_miss * low_miss / (line.spread + line.weight * far * far + TINY)
    return line.cost + line.weight * line.spread * (to_high if to_high < to_low else to_low)


@leaf
def travel(
    rows: Records, blocks: Records, stops: Records, rays: Records, index: int, last: int
) -> int:
    """Move a ray on to the next site where it is under the ceiling, if any; return the joins."""
    ray = rays[index]
    line, row, joins = load(ray), ray.site, 0
    cost = line.cost
    while True:
        size = 1
        while not row & size and row + size <= last and cost >= stops[row + size].headroom:
            size *= 2
        if row + size > last:
            return joins
        line = join(line, _block(rows, blocks, row, size))
        row, joins, cost = row + size, joins + 1, _least_cost(line, ray)
        if cost < stops[row].ceiling:
            store(ray, line)
            ray.site, ray.following, stops[row].ray = row, stops[row].ray, index
            return joins


@leaf
def step_all(row: Records, rays: Records, stop: Records, following: Records) -> None:
    """Move the rays of one stop to the next, untested and in their order, which is faster."""
    single, index = line_of(row), stop.ray
    while index >= 0:
        ray = rays[index]
        store(ray, join(load(ray), single))
        ray.site, index = ray.site + 1, ray.following
        if index < 0:
            ray.following, following.ray, stop.ray = following.ray, stop.ray, -1


@leaf
def launch(ray: Records, state: Records, spread: float, tie: float) -> None:
    """Start a ray at a state, whose interval is widened to hold each fit within a tie of it."""
    store(ray, Line(state.weight, 0.0, 0.0, state.vertex, spread, 0.0, state.cost))
    ray.site, ray.following = state.site, -1
    if state.in_gap:
        ray.low, ray.high, ray.step = state.low, state.high, state.start
    else:
        reach = math.sqrt(100.0 * tie / state.weight)
        ray.low, ray.high = max(state.low, state.start - reach), min(state.high, state.stop + reach)
        ray.step = 0.0
