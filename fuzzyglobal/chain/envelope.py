"""The lower envelope of parabolas, kept as a sorted run of pieces that may have holes.

A state is a family of fits to the rows up to its ``site``, where they have a knot. The fit with
value φ there costs ``cost + weight (φ - vertex)²``, and has the value
``anchor + gain (φ - vertex)`` at the site of its ``parent``.

- With the knot on the abscissa, the fits exist for φ in [low, high], and are the best known for
  φ in [start, stop].
- With the knot in the gap before the abscissa (``in_gap``), the fit up to the gap is one fit, whose
  last line has the values ``low`` and ``high`` at the gap's left and right ends. The next line
  must cross it in the gap. The parabola adds the cost of the row at the site.
"""

import math

from fuzzyglobal.chain.lines import Records, record_type
from fuzzyglobal.jit import leaf

STATE = record_type("cost weight vertex start stop low high anchor gain", "parent site in_gap")


@leaf
def height(state: Records, value: float) -> float:
    offset = value - state.vertex
    return state.cost + state.weight * offset * offset


@leaf
def _copy(source: Records, target: Records) -> None:
    """Numba assigns a whole record byte by byte, which is slow to compile and to run."""
    target.cost, target.weight, target.vertex = source.cost, source.weight, source.vertex
    target.start, target.stop = source.start, source.stop
    target.low, target.high = source.low, source.high
    target.anchor, target.gain = source.anchor, source.gain
    target.parent, target.site, target.in_gap = source.parent, source.site, source.in_gap


@leaf
def locate(states: Records, begin: int, end: int, value: float) -> int:
    """Return the first piece that stops after ``value``, or ``end``."""
    count = end - begin
    while count > 1:  # without a branch that depends on the data
        half = count >> 1
        begin += half * (states[begin + half - 1].stop <= value)
        count -= half
    return begin + (count > 0 and states[begin].stop <= value)


@leaf
def undercuts(states: Records, first: int, end: int, draft: Records, margin: float) -> bool:
    """Tell whether ``draft`` fills a hole, or is below a piece by more than ``margin``.

    ``first`` is the piece located at the draft's start.
    """
    reached = draft.start
    for index in range(first, end):
        piece = states[index]
        if piece.start > reached:
            return True
        stop = piece.stop if piece.stop < draft.stop else draft.stop
        closest = reached if height(draft, reached) - height(piece, reached) < -margin else stop
        bend = draft.weight - piece.weight
        if bend > 0.0:  # the difference is convex, so it is least at its own vertex
            closest = draft.vertex + piece.weight * (draft.vertex - piece.vertex) / bend
            closest = reached if closest < reached else stop if closest > stop else closest
        if height(draft, closest) - height(piece, closest) < -margin:
            return True
        if stop == draft.stop:
            return False
        reached = stop
    return True


@leaf
def _crossings(draft: Records, piece: Records, margin: float) -> tuple[float, float, bool]:
    """Return an interval, and whether ``draft`` undercuts ``piece`` inside it or outside it."""
    square = draft.weight - piece.weight
    half_linear = piece.weight * (piece.vertex - draft.vertex)
    constant = draft.cost + margin - height(piece, draft.vertex)
    discriminant = half_linear * half_linear - square * constant
    if discriminant <= 0.0:
        return -math.inf, math.inf, square < 0.0 or constant < 0.0
    root = -half_linear - math.copysign(math.sqrt(discriminant), half_linear)
    one, other = draft.vertex + root / square, draft.vertex + constant / root
    return (one, other, square >= 0.0) if one < other else (other, one, square >= 0.0)


@leaf
def _append(states: Records, base: int, top: int, owner: Records, start: float, stop: float) -> int:
    """Add a piece to the run ``base:top``, and return its new top."""
    if not start < stop:
        return top
    if top == base or states[top - 1].parent != owner.parent or states[top - 1].stop != start:
        _copy(owner, states[top])
        states[top].start = start
        top += 1
    states[top - 1].stop = stop
    return top


@leaf
def insert(states: Records, first: int, end: int, draft: Records, margin: float) -> int:
    """Lower the envelope to ``draft`` where that gains more than ``margin``; return its new end.

    It needs room for 10 (end - first) + 2 more pieces.
    """
    top, reached, past = end, draft.start, first
    while past < end and states[past].start < draft.stop:
        piece, past = states[past], past + 1
        top = _append(states, end, top, draft, reached, piece.start)
        start, stop = max(piece.start, draft.start), min(piece.stop, draft.stop)
        reached, kept = max(reached, piece.stop), piece.start
        if start < stop:
            left, right, inside = _crossings(draft, piece, margin)
            left, right = min(max(left, start), stop), min(max(right, start), stop)
            for side in range(1 if inside else 2):
                won_from = left if inside else right if side else start
                won_to = right if inside else stop if side else left
                if won_from < won_to:
                    top = _append(states, end, top, piece, kept, won_from)
                    top = _append(states, end, top, draft, won_from, won_to)
                    kept = won_to
        top = _append(states, end, top, piece, kept, piece.stop)
    top = _append(states, end, top, draft, reached, draft.stop)
    return _splice(states, first, past, end, top)


@leaf
def _splice(states: Records, first: int, past: int, end: int, top: int) -> int:
    """Put the pieces ``end:top`` in the place of ``first:past``, and return the new end."""
    shift = (top - end) - (past - first)
    if shift > 0:
        for index in range(top - 1, past - 1, -1):
            _copy(states[index], states[index + shift])
    for index in range(top - end):
        _copy(states[end + max(shift, 0) + index], states[first + index])
    if shift < 0:
        for index in range(past, end):
            _copy(states[index], states[index + shift])
    return end + shift
