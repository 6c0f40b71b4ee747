"""From the states of one knot to those of the next, at one site.

A live state has a line: the best fit of its parabola, taken as one row, and of the rows since.
"""

import math

from fuzzyglobal.arrays import Ints
from fuzzyglobal.chain.envelope import height, insert, locate, undercuts
from fuzzyglobal.chain.lines import TINY, Records
from fuzzyglobal.jit import subroutine

SLACK = 1e-12  # widens the values for which a fit exists, so that rounding opens no hole
NO_GAIN = -1e-100


@subroutine
def _propose(draft: Records, source: Records, line: Records, ceiling: float) -> bool:
    """Write the fits that follow ``source`` with ``line``; tell whether any is under the ceiling.

    The line's value at the source's site falls as its value φ at the new site rises, and so does
    its value one gap earlier. So the source's interval, or the crossing in its gap, is an interval
    of φ. A flat line has a positive gain, but is either first, with no interval to obey, or last,
    where only its vertex counts.
    """
    inverse, lever = 1.0 / line.weight, line.after / line.spread
    variance = inverse + line.after * lever
    covariance = inverse - line.before * lever
    anchor = line.mean - line.slope * line.before
    pull = variance / min(covariance, NO_GAIN * variance)
    low, high = (source.high + SLACK - anchor) * pull, (source.low - SLACK - anchor) * pull
    if source.in_gap:
        step = source.start
        far_pull = variance / min(covariance - step * lever, NO_GAIN * variance)
        far_miss = source.low - (anchor - line.slope * step)
        low = min(low, (far_miss + SLACK) * far_pull)
        high = max((source.high - SLACK - anchor) * pull, (far_miss - SLACK) * far_pull)
    room = (ceiling - line.cost) * variance
    outside = max(low, -high)
    if not (outside * abs(outside) < room > 0.0):
        return False
    vertex, radius = line.mean + line.slope * line.after, math.sqrt(room)
    draft.cost, draft.weight, draft.vertex = line.cost, 1.0 / variance, vertex
    draft.low, draft.high = vertex + low, vertex + high
    draft.start, draft.stop = vertex + max(low, -radius), vertex + min(high, radius)
    draft.anchor, draft.gain = anchor, covariance * draft.weight
    return draft.start < draft.stop or draft.low <= vertex <= draft.high


@subroutine
def outdone(
    states: Records,
    begin: int,
    end: int,
    source: Records,
    line: Records,
    ceiling: float,
    tie: float,
) -> bool:
    """Tell whether no later knot can use ``source``, given the envelope of its own level here.

    A line of the source costs at least a parabola in its value here. Where that is above the
    envelope, the same line is cheaper with the knot moved here. If the source's interval excludes
    the best line, convexity lets the parabola start from the best line that it allows.
    """
    inverse, tilt = 1.0 / line.weight, line.before / line.spread
    cost, vertex = line.cost, line.mean + line.slope * line.after
    if not source.in_gap:
        anchor = line.mean - line.slope * line.before
        miss = min(max(anchor, source.low - SLACK), source.high + SLACK) - anchor
        force = miss / (inverse + line.before * tilt)
        cost, vertex = cost + force * miss, vertex + force * (inverse - line.after * tilt)
    if cost >= ceiling:
        return True
    variance = inverse + line.after * line.after / line.spread
    draft, radius = states[-1], math.sqrt((ceiling - cost) * variance)
    draft.cost, draft.weight, draft.vertex = cost, 1.0 / variance, vertex
    draft.start, draft.stop = vertex - radius, vertex + radius
    return not undercuts(states, locate(states, begin, end, draft.start), end, draft, -4.0 * tie)


@subroutine
def _beaten_in_gap(piece: Records, line: Records, closed: Records, step: float, tie: float) -> bool:
    """Tell whether the fits of ``piece`` reach each point of ``closed`` in the gap more cheaply.

    They do if one meets it at the left end and one at the right, as the cost between is convex.
    """
    gain = 1.0 + step * piece.weight * line.after / line.spread
    value = piece.vertex + (closed.high - piece.vertex - line.slope * step) / gain
    worst = max(height(piece, closed.low), height(piece, value))
    exists = piece.start <= closed.low and piece.low <= value <= piece.high
    return exists and worst < closed.cost - tie


@subroutine
def _close_gaps(
    cursor: Records, rows: Records, states: Records, lines: Records, closers: Ints, end: int
) -> int:
    """Add the states in the next gap, after the envelope that ends at ``end``."""
    begin, top, row = cursor.count, end, rows[cursor.row]
    for position in range(cursor.closers):
        index = closers[position]
        closed, line = states[top], lines[index - cursor.first]
        closed.cost, closed.low = line.cost, line.mean + line.slope * line.after
        closed.high = closed.low + line.slope * row.step
        found = locate(states, begin, end, closed.low)
        needed = found == end or not _beaten_in_gap(
            states[found], lines[states[found].parent - cursor.first], closed, row.step, cursor.tie
        )
        for other in range(end, top if needed else end):
            twin = states[other]
            apart = abs(twin.low - closed.low) + abs(twin.high - closed.high)
            needed = needed and (apart > SLACK or closed.cost < twin.cost - cursor.tie)
        if needed:
            closed.weight, closed.vertex, closed.start = row.weight, row.value, row.step
            closed.anchor, closed.gain = line.mean - line.slope * line.before, 0.0
            closed.parent, closed.site, closed.in_gap = index, cursor.row, 1
            top += 1
    return top


@subroutine
def visit(
    cursor: Records,
    rows: Records,
    states: Records,
    lines: Records,
    live: Ints,
    closers: Ints,
    ceiling: float,
) -> bool:
    """Add the states on the last abscissa reached and in the next gap, unless room runs out.

    The sources that won at the previous site go first, which leaves the others little to gain.
    """
    begin = end = cursor.count
    draft, tie, seeds = states[-1], cursor.tie, cursor.seeds_end - cursor.seeds_begin
    draft.site, draft.in_gap, cursor.closers = cursor.row - 1, 0, 0
    for turn in range(-seeds, cursor.live):
        index = states[cursor.seeds_end + turn].parent if turn < 0 else live[turn]
        line = lines[index - cursor.first]
        if line.spread < TINY or not _propose(draft, states[index], line, ceiling):
            continue
        if turn >= 0 and draft.low <= draft.vertex <= draft.high:
            closers[cursor.closers] = index
            cursor.closers += 1
        first = locate(states, begin, end, draft.start)
        if undercuts(states, first, end, draft, tie):
            if end + 3 * (end - begin) + cursor.live + 4 > len(states):
                return False
            draft.parent = index
            end = insert(states, first, end, draft, tie)
    if end + cursor.live + 4 > len(states):
        return False
    if not cursor.gaps and cursor.level < cursor.levels:
        cursor.closers = 0
    cursor.count = _close_gaps(cursor, rows, states, lines, closers, end)
    cursor.seeds_begin, cursor.seeds_end = begin, end
    return True
