"""One pass of the dynamic programme, knot by knot and site by site, that can be paused."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.chain.envelope import STATE
from fuzzyglobal.chain.floors import Floors
from fuzzyglobal.chain.lines import (
    FLAT,
    LINE,
    Line,
    Records,
    join,
    line_of,
    load,
    record_type,
    store,
)
from fuzzyglobal.chain.transitions import outdone, visit
from fuzzyglobal.jit import kernel, subroutine

MAX_STATES = 2**22  # 400 MB
SLICE = 300_000  # lines extended between two pauses
DONE, PAUSED, FULL = range(3)

# The states of the previous level are first:end, and those before `waiting` have been admitted.
# `row` is the next row to join, and `due` says that the one before it awaits its visit.
CURSOR = record_type(
    "threshold tie",
    "levels flat_ends gaps stride thinning level row due first waiting end count live closers "
    "seeds_begin seeds_end checked effort",
)


class Sites(NamedTuple):
    """Where the segments may end: segment r at ``first[r] + i * stride``, up to ``last[r]``."""

    first: Ints
    last: Ints
    stride: int = 1
    gaps: bool = True  # the gap after each site is allowed too


class Path(NamedTuple):
    """The best fit: its cost, and its states from the first row to beyond the last."""

    cost: float
    states: Records


class Sweep:
    """The search for the best fit that costs less than ``threshold``."""

    def __init__(
        self, rows: Records, flat_ends: bool, sites: Sites, floors: Floors, threshold: float
    ) -> None:
        self.rows, self.sites, self.floors = rows, sites, floors
        self.tie = 4e-15 * threshold + 1e-15 * math.sqrt(threshold) + 1e-30
        head = (threshold, self.tie, len(sites.first), flat_ends, sites.gaps, sites.stride)
        self.cursor = np.array([(*head, floors.thinning, *[0] * 13)], CURSOR)
        self.complete = False

    @property
    def effort(self) -> int:
        return int(self.cursor[0].effort)

    def run(self) -> Generator[None, None, Path | None]:
        """Return the best fit or nothing. ``complete`` stays false if memory ran out."""
        size, sites = 4096, self.sites
        states, lines = np.empty(size, STATE), np.empty(size, LINE)
        queues = np.empty((2, size), np.int64)
        fixed = (self.cursor, self.rows, sites.first, sites.last, self.floors.table)
        while (status := _advance(*fixed, states, lines, queues)) != DONE:
            if status == PAUSED:
                yield
                continue
            if size >= MAX_STATES:
                return None
            size, cursor = 4 * size, self.cursor[0]
            states = _enlarged(states, size, cursor.count)
            lines = _enlarged(lines, size, cursor.end - cursor.first)
            live, queues = queues[0, : cursor.live], np.empty((2, size), np.int64)
            queues[0, : len(live)] = live
        self.complete = True
        if queues[0, 0] < 0:
            return None
        path = states[queues[0, : len(sites.first) + 1]]
        return Path(float(states[queues[0, len(sites.first)]].cost), path)


def _enlarged(records: Records, size: int, used: int) -> Records:
    larger = np.empty(size, records.dtype)
    kept = used * records.itemsize
    larger.view(np.uint8)[:kept] = records.view(np.uint8)[:kept]
    return larger


@subroutine
def _extend(
    cursor: Records, rows: Records, lines: Records, live: Ints, site: int, ceiling: float
) -> None:
    """Join the rows up to ``site`` to each live line, and drop those that reach the ceiling."""
    if cursor.live:
        run = line_of(rows[cursor.row])
        for row in range(cursor.row + 1, site + 1):
            run = join(run, line_of(rows[row]))
        kept = 0
        for position in range(cursor.live):
            index = live[position]
            line = join(load(lines[index - cursor.first]), run)
            store(lines[index - cursor.first], line)
            if line.cost < ceiling:
                live[kept] = index
                kept += 1
            else:
                lines[index - cursor.first].spread = 0.0  # so that it seeds no envelope
        cursor.effort += cursor.live + site - cursor.row
        cursor.live = kept
    cursor.row = site + 1


@subroutine
def _admit(cursor: Records, states: Records, lines: Records, live: Ints, ceiling: float) -> None:
    """Start a line from each state at the site reached, and drop the lines that those outdo."""
    begin = pieces = end = cursor.waiting
    while end < cursor.end and states[end].site == cursor.row - 1:
        pieces += states[end].in_gap
        end += 1
    cursor.checked += 1
    if cursor.checked % 4 == 0:
        kept = 0
        for position in range(cursor.live):
            index = live[position]
            line = lines[index - cursor.first]
            if outdone(states, pieces, end, states[index], line, ceiling, cursor.tie):
                line.spread = 0.0
            else:
                live[kept] = index
                kept += 1
        cursor.live = kept
    flat = cursor.flat_ends and (cursor.level == 1 or cursor.level == cursor.levels)
    for index in range(begin, end):
        state = states[index]
        if not state.in_gap:  # a fit within a tie of the best one ends this close to the piece
            reach = math.sqrt(100.0 * cursor.tie / state.weight)
            state.low = max(state.low, state.start - reach)
            state.high = min(state.high, state.stop + reach)
        line = Line(state.weight, 0.0, 0.0, state.vertex, FLAT if flat else 0.0, 0.0, state.cost)
        store(lines[index - cursor.first], line)
        live[cursor.live] = index
        cursor.live += 1
    cursor.waiting = end


@subroutine
def _begin(cursor: Records, row: Records, state: Records) -> None:
    """Make the state of level 0: the first row, with any value."""
    state.cost, state.weight, state.vertex = 0.0, row.weight, row.value
    state.start = state.low = -math.inf
    state.stop = state.high = math.inf
    state.anchor = state.gain = 0.0
    state.parent = state.site = state.in_gap = 0
    cursor.count = 1


@subroutine
def _trace(cursor: Records, states: Records, path: Ints) -> None:
    """Write the states of the best closed fit of the last level into ``path``, or -1."""
    best = -1
    for index in range(cursor.end, cursor.count):
        if states[index].in_gap and (best < 0 or states[index].cost < states[best].cost):
            best = index
    path[0] = -1
    for level in range(cursor.levels if best >= 0 else -1, -1, -1):
        path[level] = best
        best = states[best].parent


@kernel
def _advance(
    cursors: Records,
    rows: Records,
    first: Ints,
    last: Ints,
    floors: Floats,
    states: Records,
    lines: Records,
    queues: Ints,
) -> int:
    """Sweep on until the end, a pause or a lack of room.

    A state or a line is dropped when its cost, plus the floor under the remaining rows, reaches the
    threshold. So a sweep that finds nothing proves that no fit costs less than the threshold.
    """
    cursor, live, closers = cursors[0], queues[0], queues[1]
    pause = cursor.effort + SLICE
    if cursor.level == 0:
        _begin(cursor, rows[0], states[0])
    while cursor.effort < pause:
        level, left = cursor.level, cursor.levels - cursor.level
        if cursor.due:
            ceiling = cursor.threshold - floors[-(-cursor.row // cursor.thinning), left]
            if not visit(cursor, rows, states, lines, live, closers, ceiling):
                return FULL
            cursor.due = 0
        waiting = cursor.waiting < cursor.end
        if level == 0 or cursor.row > last[level - 1] or not (waiting or cursor.live):
            if left == 0 or cursor.count == cursor.end:
                _trace(cursor, states, live)
                return DONE
            cursor.first = cursor.waiting = cursor.end
            cursor.end, cursor.level = cursor.count, level + 1
            cursor.row = cursor.live = cursor.seeds_begin = cursor.seeds_end = 0
            continue
        upcoming = states[cursor.waiting].site if waiting else len(rows)
        target = max(cursor.row if cursor.live else upcoming, first[level - 1])
        target += (first[level - 1] - target) % cursor.stride
        site = min(upcoming, target)
        if site > last[level - 1]:
            cursor.row = site
            continue
        ceiling = cursor.threshold - floors[-(-(site + 1) // cursor.thinning), left + 1]
        _extend(cursor, rows, lines, live, site, ceiling)
        _admit(cursor, states, lines, live, ceiling)
        cursor.due = site == target
    return PAUSED
