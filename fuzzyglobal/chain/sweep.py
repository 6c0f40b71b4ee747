"""One pass of the dynamic programme, knot by knot and site by site, that can be paused."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.chain.envelope import STATE
from fuzzyglobal.chain.floors import Floors
from fuzzyglobal.chain.lines import FLAT, Records, record_type
from fuzzyglobal.chain.rays import RAY, STOP, block_lines, launch, open_site, step_all, travel
from fuzzyglobal.chain.transitions import outdone, visit
from fuzzyglobal.jit import kernel, leaf

MAX_STATES = 2**22  # 400 MB
SLICE = 200_000  # steps between two pauses
STEP_SECONDS = 5e-8
CHECK_EVERY = 8  # sites; between them the rays that are awake stay so
DONE, PAUSED, FULL = range(3)

# The states of the previous level are first:end, and ray i belongs to state first + i. Those
# before `waiting` have been launched, and rivals:waiting are their envelope at this site. The
# envelope of this level at the previous site is seeds_begin:seeds_end.
PROGRESS = "level flat last site first rivals waiting end count seeds_begin seeds_end effort"
CURSOR = record_type("threshold tie", "levels flat_ends gaps stride thinning " + PROGRESS)


class Sites(NamedTuple):
    """Where the segments may end: segment r at ``first[r] + i * stride``, up to ``last[r]``."""

    first: Ints
    last: Ints
    stride: int = 1
    gaps: bool = True  # the gap after each site is allowed too

    @classmethod
    def everywhere(cls, count: int, segments: int, flat_ends: bool) -> "Sites":
        """Each sloping segment spans a gap at least, which leaves only these sites for its end."""
        first = np.arange(segments) + (not flat_ends)
        last = first + (count - (segments - 1 if flat_ends else segments + 1))
        first[-1] = last[-1] = count - 1
        return cls(first, last)


class Report(NamedTuple):
    """What a sweep learnt: no fit on its sites costs less than ``bound``."""

    bound: float
    effort: int
    states: int = 0  # how many it left in the sweeper
    rounding: float = 0.0  # how far above the best fit a state may be
    cost: float = math.inf
    path: Records = None  # the best fit's states, from the first row to beyond the last


class Sweeper:
    """The rows and the memory that the sweeps of one problem share."""

    def __init__(self, rows: Records, flat_ends: bool) -> None:
        self.rows, self.blocks, self.flat_ends = rows, block_lines(rows), flat_ends
        self.stops = np.empty(len(rows), STOP)
        self.release()

    def release(self) -> None:
        self.states, self.rays = np.empty(1024, STATE), np.empty(1024, RAY)

    def sweep(
        self, sites: Sites, floors: Floors, threshold: float, seconds: float = math.inf
    ) -> Generator[float, None, Report]:
        """Look for the best fit under ``threshold``. Out of time or memory, it bounds nothing."""
        levels, tie = len(sites.first), 4e-15 * threshold + 1e-15 * math.sqrt(threshold) + 1e-30
        plan = (threshold, tie, levels, self.flat_ends, sites.gaps, sites.stride, floors.thinning)
        cursors = np.array([plan + (0,) * len(PROGRESS.split())], CURSOR)
        path = np.empty(levels + 1, np.int64)
        fixed = (cursors, self.rows, self.blocks, self.stops, *sites[:2], floors.table, path)
        while (status := _advance(*fixed, self.states, self.rays)) != DONE:
            if status == PAUSED and (seconds := seconds - SLICE * STEP_SECONDS) > 0:
                yield SLICE * STEP_SECONDS
            elif status == FULL and len(self.states) < MAX_STATES:
                self.states = _enlarged(self.states, cursors[0].count)
                self.rays = _enlarged(self.rays, cursors[0].waiting - cursors[0].first)
            else:
                return Report(-math.inf, int(cursors["effort"][0]))
        effort, count, rounding = int(cursors["effort"][0]), int(cursors["count"][0]), levels * tie
        if path[0] < 0:
            return Report(threshold - rounding, effort, count, rounding)
        states = self.states.take(path)
        cost = float(states["cost"][-1])
        return Report(cost - rounding, effort, count, rounding, cost, states)


def _enlarged(records: Records, used: int) -> Records:
    larger = np.empty(4 * len(records), records.dtype)
    kept = used * records.itemsize
    larger.view(np.uint8)[:kept] = records.view(np.uint8)[:kept]
    return larger


@leaf
def _begin(cursor: Records, row: Records, state: Records) -> None:
    """Make the state of level 0: the first row, with any value."""
    state.cost, state.weight, state.vertex = 0.0, row.weight, row.value
    state.start = state.low = -math.inf
    state.stop = state.high = math.inf
    state.anchor = state.gain = 0.0
    state.parent = state.site = state.in_gap = 0
    cursor.count = 1


@leaf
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


@leaf
def _ceiling(cursor: Records, floors: Floats, site: int, level: int) -> float:
    """Return the cost that a fit must stay under if its segment ``level`` ends at ``site``."""
    return cursor.threshold - floors[site // cursor.thinning + 1, cursor.levels - level]


@leaf
def _next_level(
    cursor: Records,
    rows: Records,
    blocks: Records,
    stops: Records,
    states: Records,
    floors: Floats,
    first: int,
    last: int,
) -> None:
    """Make the newest states the sources, and open the sites that the cheapest could reach."""
    cursor.first = cursor.rivals = cursor.waiting = cursor.end
    cursor.end, cursor.level, cursor.last = cursor.count, cursor.level + 1, last
    cursor.flat = cursor.flat_ends and (cursor.level == 1 or cursor.level == cursor.levels)
    cursor.site = begin = states[cursor.first].site
    cursor.seeds_begin = cursor.seeds_end = 0
    cheapest = math.inf
    for index in range(cursor.first, cursor.end):
        cheapest = min(cheapest, states[index].cost)
    for row in range(begin, last + 1):
        stops[row].ceiling, stops[row].headroom, stops[row].ray = -math.inf, -math.inf, -1
    for site in range(first, last + 1, cursor.stride):
        ceiling = _ceiling(cursor, floors, site, cursor.level)
        if site >= begin and ceiling > cheapest:
            open_site(rows, blocks, stops, site, ceiling, begin, last)


@leaf
def _launch_sources(
    cursor: Records,
    rows: Records,
    blocks: Records,
    stops: Records,
    states: Records,
    rays: Records,
) -> None:
    """Start a ray from each state at the cursor's site, and note where their envelope begins."""
    stop = stops[cursor.site]
    while cursor.waiting < cursor.end and states[cursor.waiting].site == cursor.site:
        state, index = states[cursor.waiting], cursor.waiting - cursor.first
        launch(rays[index], state, FLAT if cursor.flat else 0.0, cursor.tie)
        if cursor.flat and state.cost < stop.ceiling:  # a flat segment may have no length
            rays[index].following, stop.ray = stop.ray, index
        else:
            cursor.effort += travel(rows, blocks, stops, rays, index, cursor.last)
        cursor.rivals += state.in_gap
        cursor.waiting += 1


@leaf
def _move_on(
    cursor: Records,
    rows: Records,
    blocks: Records,
    stops: Records,
    states: Records,
    rays: Records,
    floors: Floats,
) -> None:
    """Send on the site's rays that are not outdone, and move to the next site that has work."""
    site, last, waiting = cursor.site, cursor.last, cursor.waiting
    stop, ceiling = stops[site], _ceiling(cursor, floors, site, cursor.level - 1)
    if site % CHECK_EVERY and site < last and stops[site + 1].ceiling > 0.0:
        step_all(rows[site + 1], rays, stop, stops[site + 1])
    while stop.ray >= 0:
        index, stop.ray = stop.ray, rays[stop.ray].following
        ray = rays[index]
        if cursor.flat or not outdone(states, cursor.rivals, waiting, ray, ceiling, cursor.tie):
            cursor.effort += travel(rows, blocks, stops, rays, index, last)
    upcoming, site = states[waiting].site if waiting < cursor.end else -1, site + 1
    while site <= last and site != upcoming and stops[site].ray < 0:
        site += 1
    cursor.site, cursor.rivals = site, waiting


@kernel
def _advance(
    cursors: Records,
    rows: Records,
    blocks: Records,
    stops: Records,
    first: Ints,
    last: Ints,
    floors: Floats,
    path: Ints,
    states: Records,
    rays: Records,
) -> int:
    """Sweep on until the end, a pause or a lack of room.

    A fit is dropped when its cost, plus the floor under the remaining rows, reaches the threshold.
    So a sweep that finds nothing proves that no fit costs less than the threshold.
    """
    cursor = cursors[0]
    pause = cursor.effort + SLICE
    if cursor.level == 0:
        _begin(cursor, rows[0], states[0])
    while cursor.effort < pause:
        level = cursor.level
        if level > 0 and cursor.site <= cursor.last:
            _launch_sources(cursor, rows, blocks, stops, states, rays)
            stop = stops[cursor.site]
            if stop.ray >= 0 and not visit(cursor, rows, states, rays, stop):
                return FULL
            _move_on(cursor, rows, blocks, stops, states, rays, floors)
        elif level < cursor.levels and cursor.count > cursor.end:
            _next_level(cursor, rows, blocks, stops, states, floors, first[level], last[level])
            pause -= max(cursor.last - cursor.site, 0) // min(cursor.stride, 16)
        else:
            _trace(cursor, states, path)
            return DONE
    return PAUSED
