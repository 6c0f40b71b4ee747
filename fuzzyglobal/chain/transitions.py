"""From the rays of one knot to the states of the next, at one site."""

import math

from fuzzyglobal.chain.envelope import height, insert, locate, undercuts
from fuzzyglobal.chain.lines import Records
from fuzzyglobal.jit import leaf

SLACK = 1e-12  # widens the values for which a fit exists, so that rounding opens no hole
NO_GAIN = -1e-100


@leaf
def _propose(draft: Records, ray: Records, ceiling: float) -> bool:
    """Write the fits that end a ray here; tell whether any is under the ceiling.

    The line's value at its start falls as its value φ here rises, and so does its value one gap
    earlier. So its interval, or the crossing in its gap, is an interval of φ. A flat line gains
    instead, but is either first, with no interval to obey, or last, where only its vertex counts.
    """
    spare, moment = ceiling - ray.cost, ray.weight * ray.after
    if spare <= 0.0:
        return False
    # The variance of φ and its covariance with the value at the start, both times `scale`.
    scale, variance = ray.weight * ray.spread, ray.spread + moment * ray.after
    covariance = ray.spread - moment * ray.before
    anchor = ray.mean - ray.slope * ray.before
    pull = variance / min(covariance, NO_GAIN * variance)
    far_pull = variance / min(covariance - moment * ray.step, NO_GAIN * variance)
    near, far = ray.high - anchor, ray.low - (anchor - ray.slope * ray.step)
    low = min((near + SLACK) * pull, (far + SLACK) * far_pull)
    high = max((near - SLACK) * pull, (far - SLACK) * far_pull)
    outside, weight = max(max(low, -high), 0.0), scale / variance
    if weight * outside * outside >= spare:
        return False
    vertex, radius = ray.mean + ray.slope * ray.after, math.sqrt(spare / weight)
    draft.cost, draft.weight, draft.vertex = ray.cost, weight, vertex
    draft.low, draft.high = vertex + low, vertex + high
    draft.start, draft.stop = vertex + max(low, -radius), vertex + min(high, radius)
    draft.anchor, draft.gain = anchor, covariance / variance
    return True


@leaf
def outdone(
    states: Records, begin: int, end: int, ray: Records, ceiling: float, tie: float
) -> bool:
    """Tell whether no later knot can use ``ray``, given the envelope of its own level here.

    A line of the ray costs at least a parabola in its value here. Where that is above the
    envelope, the same line is cheaper with the knot moved here. If the ray's interval excludes
    the best line, convexity lets the parabola start from the best line that it allows.
    """
    inverse, tilt = 1.0 / ray.weight, ray.before / ray.spread
    cost, vertex = ray.cost, ray.mean + ray.slope * ray.after
    if ray.step == 0.0:
        anchor = ray.mean - ray.slope * ray.before
        miss = min(max(anchor, ray.low - SLACK), ray.high + SLACK) - anchor
        force = miss / (inverse + ray.before * tilt)
        cost, vertex = cost + force * miss, vertex + force * (inverse - ray.after * tilt)
    if cost >= ceiling:
        return True
    variance = inverse + ray.after * ray.after / ray.spread
    draft, radius = states[-1], math.sqrt((ceiling - cost) * variance)
    draft.cost, draft.weight, draft.vertex = cost, 1.0 / variance, vertex
    draft.start, draft.stop = vertex - radius, vertex + radius
    return not undercuts(states, locate(states, begin, end, draft.start), end, draft, -4.0 * tie)


@leaf
def _beaten_in_gap(piece: Records, ray: Records, closed: Records, step: float, tie: float) -> bool:
    """Tell whether the fits of ``piece`` reach each point of ``closed`` in the gap more cheaply.

    They do if one meets it at the left end and one at the right, as the cost between is convex.
    """
    gain = 1.0 + step * piece.weight * ray.after / ray.spread
    value = piece.vertex + (closed.high - piece.vertex - ray.slope * step) / gain
    worst = max(height(piece, closed.low), height(piece, value))
    exists = piece.start <= closed.low and piece.low <= value <= piece.high
    return exists and worst < closed.cost - tie


@leaf
def _close_gaps(
    cursor: Records, row: Records, states: Records, rays: Records, index: int, end: int
) -> int:
    """Add the states in the next gap after the envelope, which ends at ``end``; return the top.

    Each is the best line of a ray in the list of closing rays from ``index``.
    """
    begin, top = cursor.count, end
    while index >= 0:
        ray, closed = rays[index], states[top]
        parent, index = index + cursor.first, ray.closing
        closed.cost, closed.low = ray.cost, ray.mean + ray.slope * ray.after
        closed.high = closed.low + ray.slope * row.step
        found = locate(states, begin, end, closed.low)
        needed = found == end or not _beaten_in_gap(
            states[found], rays[states[found].parent - cursor.first], closed, row.step, cursor.tie
        )
        for other in range(end, top if needed else end):
            twin = states[other]
            apart = abs(twin.low - closed.low) + abs(twin.high - closed.high)
            needed = needed and (apart > SLACK or closed.cost < twin.cost - cursor.tie)
        if needed:
            closed.weight, closed.vertex, closed.start = row.weight, row.value, row.step
            closed.anchor, closed.gain = ray.mean - ray.slope * ray.before, 0.0
            closed.parent, closed.site, closed.in_gap = parent, cursor.site + 1, 1
            top += 1
    return top


@leaf
def visit(cursor: Records, rows: Records, states: Records, rays: Records, stop: Records) -> bool:
    """Add the states on the cursor's abscissa and in the next gap, unless room runs out.

    The rays that won at the previous site go first, which leaves the others little to gain.
    """
    begin = end = cursor.count
    draft, tie, seeds = states[-1], cursor.tie, cursor.seeds_end - cursor.seeds_begin
    draft.site, draft.in_gap = cursor.site, 0
    listed, closing, turn = stop.ray, -1, -seeds - 1
    while listed >= 0:
        turn += 1
        index = states[cursor.seeds_end + turn].parent - cursor.first if turn < 0 else listed
        ray = rays[index]
        listed = listed if turn < 0 else ray.following
        if ray.site != cursor.site or not _propose(draft, ray, stop.ceiling):
            continue
        ray.closing = closing
        closing = index if (turn >= 0) & (draft.low <= draft.vertex <= draft.high) else closing
        first = locate(states, begin, end, draft.start)
        if undercuts(states, first, end, draft, tie):
            if end + 10 * (end - begin) + 4 > len(states):
                return False
            draft.parent, cursor.effort = (
                index + cursor.first,
                cursor.effort + (end - first >> 3) + 2,
            )
            end = insert(states, first, end, draft, tie)
    if end + turn + 4 > len(states):
        return False
    if rows[cursor.site + 1].shut or not (cursor.gaps or cursor.level == cursor.levels):
        closing = -1
    cursor.effort += turn + 1
    cursor.count = _close_gaps(cursor, rows[cursor.site + 1], states, rays, closing, end)
    cursor.seeds_begin, cursor.seeds_end = begin, end
    return True
