"""Least-squares lines through runs of rows, joined without cancellation."""

from typing import Any, NamedTuple

import numpy as np

from fuzzyglobal.jit import leaf

Records = Any  # an array of records, or one of them

FLAT = 1e100  # the spread of a line whose slope is held at zero
TINY = 1e-300


class Line(NamedTuple):
    """The best line through a run of rows, and how the cost grows as a line departs from it.

    A line with value v at the run's weighted mean abscissa and with slope s costs
    cost + weight (v - mean)² + spread (s - slope)². The run knows only its own distances, so an
    offset of x loses nothing.
    """

    weight: float
    before: float  # from the abscissa where the run begins to its mean abscissa
    after: float  # from its mean abscissa to the one where it ends
    mean: float
    spread: float
    slope: float
    cost: float


def record_type(reals: str, integers: str = "") -> np.dtype[Any]:
    """Return a record type with the named fields, which read as attributes."""
    fields = [(name, "f8") for name in reals.split()] + [(name, "i8") for name in integers.split()]
    return np.dtype((np.record, fields))


EMPTY = Line(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
LINE = record_type(" ".join(Line._fields))
# The step leads from the previous abscissa to this one, and is shut if no float lies inside it.
ROW = record_type("step value weight", "shut")


@leaf
def join(left: Line, right: Line) -> Line:
    """Return the best line through two adjacent runs, of which one may be empty.

    Its slope averages three estimates: each run's own, and that between their means. The cost
    grows by their weighted scatter, a sum of squares.
    """
    weight = left.weight + right.weight
    share = 1.0 / weight
    left_share, right_share = left.weight * share, right.weight * share
    run, rise = left.after + right.before, right.mean - left.mean
    between = left.weight * right_share
    spread = left.spread + right.spread + between * run * run
    moment = left.spread * left.slope + right.spread * right.slope + between * run * rise
    slope = moment / (spread + TINY)
    left_turn, right_turn, miss = left.slope - slope, right.slope - slope, rise - slope * run
    scatter = left.spread * left_turn * left_turn + right.spread * right_turn * right_turn
    return Line(
        weight,
        left.before + right_share * run,
        right.after + left_share * run,
        left_share * left.mean + right_share * right.mean,
        spread,
        slope,
        left.cost + right.cost + (scatter + between * miss * miss),
    )


@leaf
def line_of(row: Records) -> Line:
    """Return the run of one row, which begins at the abscissa before it."""
    return Line(row.weight, row.step, 0.0, row.value, 0.0, 0.0, 0.0)


@leaf
def load(slot: Records) -> Line:
    return Line(slot.weight, slot.before, slot.after, slot.mean, slot.spread, slot.slope, slot.cost)


@leaf
def store(slot: Records, line: Line) -> None:
    slot.weight, slot.before, slot.after, slot.mean, slot.spread, slot.slope, slot.cost = line
