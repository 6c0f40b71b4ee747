"""A one-input partition with constant consequents, seen through its values at the data.

Those values bend only at the two ends of a gap that holds a center, and both the same way. With
a switch for each gap and way this is linear, and the error is convex in the values.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyomo.environ as pyo

from fuzzyglobal.arrays import Floats
from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity, total
from fuzzyglobal.formulations.builder import Builder, Known
from fuzzyglobal.formulations.knots import Knot
from fuzzyglobal.formulations.residuals import allowance, residual
from fuzzyglobal.problem.problem import Problem


class Bends(NamedTuple):
    """The switches of each gap."""

    up: list[Quantity]
    down: list[Quantity]


def limit_bends_at_centers(
    builder: Builder,
    problem: Problem,
    residuals: list[Quantity],
    cap: float,
    knots: list[Knot],
    start: Floats,
) -> None:
    """Add the bends to a model that has centers, whose switches count them in each gap."""
    xs = problem.X[:, 0].tolist()
    past = [[knot.past(x, point) for knot in knots] for point, x in enumerate(xs)]
    counts = [total(after) - total(before) for before, after in pairwise(past)]
    bends = _switches(builder, _ways(problem, start), [count.high > 0 for count in counts])
    for gap, count in enumerate(counts):
        builder.at_least("bends_need_centers", (gap,), count - bends.up[gap] - bends.down[gap])
    _limit_turns(builder, problem, residuals, cap, bends, past[0][0], 1 - past[-1][-1])


class BrokenLineModel:
    """The bends alone: a convex program with integers, for centers that may lie anywhere."""

    def __init__(self, builder: Builder, problem: Problem, cap: float) -> None:
        self.problem, self.builder = problem, builder
        (low, high), gaps = _consequent_bounds(problem), len(problem.y) - 1
        self.residuals = [
            residual(builder, problem, row, cap, Known(low - y, high - y, 0.0))
            for row, y in enumerate(problem.y.tolist())
        ]
        self.bends = _switches(builder, [set()] * gaps, [True] * gaps)
        ends = ONE if _has_fixed_ends(problem) else ZERO
        _limit_turns(builder, problem, self.residuals, cap, self.bends, ends, ends)
        spare, before = min(problem.design.sets[0] - 2 * int(ends.high), 2 * gaps), ZERO
        for gap, (up, down) in enumerate(zip(*self.bends, strict=True)):
            least = spare if gap == gaps - 1 else 0
            so_far = builder.variable("bends_so_far", (gap,), least, spare, 0, pyo.Integers)
            builder.equal("bends_so_far_is", (gap,), so_far - before - up - down)
            before = builder.mark_structural(so_far)
        if problem.design.is_monotone:
            for gap, (left, right) in enumerate(pairwise(_fitted(problem, self.residuals))):
                builder.at_least("monotone", (gap,), problem.design.monotone[0] * (right - left))

    def decoder(self) -> "BendDecoder":
        return BendDecoder(self.problem, self.residuals, self.bends)


@dataclass(frozen=True)
class BendDecoder:
    problem: Problem
    residuals: list[Quantity]
    bends: Bends

    def __call__(self, values: Floats) -> Floats:
        """Put a center where the lines on the two sides of each bending gap cross."""
        problem, fixed = self.problem, _has_fixed_ends(self.problem)
        x, sets = problem.X[:, 0], problem.design.sets[0]
        fitted = problem.y + [each.at(values) for each in self.residuals]
        slopes = np.diff(fitted) / np.diff(x)
        turns = np.diff(slopes, prepend=0, append=0)
        chosen = np.zeros((2, len(slopes)), dtype=bool)
        levels = np.array([[each.at(values) for each in way] for way in self.bends])
        chosen.flat[np.argsort(-levels.ravel())[: sets - 2 * fixed]] = True
        both = chosen.all(axis=0)
        on_point = np.convolve(both, [1, 1]) > 0
        on_point[[0, -1]] |= fixed
        knots = [(x[i], fitted[i]) for i in np.flatnonzero(on_point)]
        for sign, gaps in zip((1, -1), chosen & ~both, strict=True):
            shares = np.maximum(sign * turns, 0) * ~on_point / np.convolve(gaps, [1, 1]).clip(1)
            for gap in np.flatnonzero(gaps):
                left, right = shares[gap : gap + 2]
                run = (x[gap + 1] - x[gap]) * (right and right / (left + right))
                knots.append((x[gap] + run, fitted[gap] + (slopes[gap] - sign * left) * run))
        knots += knots[-1:] * (sets - len(knots))
        return np.array(sorted(knots)).T.ravel()


def has_only_bends(problem: Problem) -> bool:
    """Whether nothing limits the centers, and all consequents have the same bounds."""
    design, sets = problem.design, problem.design.sets[0]
    if not problem.is_broken_line or design.min_spacing[0]:
        return False
    inner = slice(1, sets - 1) if _has_fixed_ends(problem) else slice(sets)
    return bool(
        (problem.rules[:, 1] == range(sets)).all()
        and (problem.rules[:, 0] == range(sets)).all()
        and design.max_spacing in (None, (None,))
        and (problem.lower[inner] == 0).all()
        and (problem.upper[inner] == 1).all()
        and len({*zip(problem.lower[sets:], problem.upper[sets:], strict=True)}) == 1
    )


def peak_range(problem: Problem, cap: float) -> tuple[float, float]:
    """Return bounds that the consequents of some optimum obey, if ``has_only_bends``.

    A center inside a gap of width h, whose ends turn by a and b, lies hab / (a + b) off the chord.
    Two centers in one gap can move to its ends. No end need turn by more than the values do there.
    """
    spread = allowance(problem, cap)
    radii = np.sqrt(spread / problem.weights)
    low, high = _consequent_bounds(problem)
    least, most = np.maximum(problem.y - radii, low), np.minimum(problem.y + radii, high)
    middle, reach = np.array([_turn_range(problem, spread, t) for t in _turns(problem)]).T
    ends = []
    for sign, extremes in ((-1, -least), (1, most)):
        turns = np.maximum(reach - sign * middle, 1e-300)
        if _has_fixed_ends(problem):
            turns[[0, -1]] = 1e-300
        heights = np.diff(problem.X[:, 0]) / (1 / turns[:-1] + 1 / turns[1:])
        ends.append(sign * float((np.maximum(extremes[:-1], extremes[1:]) + heights).max()))
    return ends[0], ends[1]


def _ways(problem: Problem, parameters: Floats) -> list[set[int]]:
    """Return the ways in which a system bends in each gap. Two centers allow both."""
    sets, x = problem.design.sets[0], problem.X[:, 0]
    levels = parameters[sets:][problem.rules[problem.rules[:, 0].argsort(), 1]]
    rises = np.pad(np.diff(levels), 1)
    runs = np.pad(np.diff(parameters[:sets]), 1, constant_values=1)
    ways: list[set[int]] = [set() for _ in x[1:]]
    for center, turn in zip(
        parameters, rises[1:] * runs[:-1] - rises[:-1] * runs[1:], strict=False
    ):
        if 0 <= (gap := np.searchsorted(x, center) - 1) < len(ways):
            ways[gap] = {1, -1} if ways[gap] else {1 if turn > 0 else -1}
    return ways


def _switches(builder: Builder, starts: Sequence[set[int]], may_bend: Sequence[bool]) -> Bends:
    up, down = (
        [
            builder.binary(name, (gap,), way in starts[gap]) if may else ZERO
            for gap, may in enumerate(may_bend)
        ]
        for name, way in (("bends_up", 1), ("bends_down", -1))
    )
    return Bends(up, down)


def _limit_turns(
    builder: Builder,
    problem: Problem,
    residuals: list[Quantity],
    cap: float,
    bends: Bends,
    first_is_free: Quantity,
    last_is_free: Quantity,
) -> None:
    """The output is flat beyond the data, unless a center there frees the turn at that end."""
    fitted, spread = _fitted(problem, residuals), allowance(problem, cap)
    ups, downs = ([first_is_free, *way, last_is_free] for way in bends)
    for row, coefficients in enumerate(_turns(problem)):
        middle, reach = _turn_range(problem, spread, coefficients)
        turn = total(c * fitted[j] for j, c in coefficients.items())
        turn = turn.within(middle - reach, middle + reach)
        scale = 1 / math.hypot(*coefficients.values())
        for name, way, signed in (("turns_up", ups, turn), ("turns_down", downs, -turn)):
            switches = way[row] + way[row + 1]
            if signed.high < math.inf and switches.low < 1:
                builder.at_least(name, (row,), (max(signed.high, 0) * switches - signed) * scale)


def _turns(problem: Problem) -> Iterator[dict[int, float]]:
    """Yield the change of slope at each row, as coefficients of the rows' values."""
    steepness = (1 / np.diff(problem.X[:, 0])).tolist()
    for row, (before, after) in enumerate(pairwise([0.0, *steepness, 0.0])):
        coefficients = {row - 1: before, row: -before - after, row + 1: after}
        yield {j: c for j, c in coefficients.items() if c}


def _turn_range(problem: Problem, spread: float, turn: dict[int, float]) -> tuple[float, float]:
    """Return the data's own turn, and by Cauchy-Schwarz how far the fit's can be from it."""
    middle = sum(c * problem.y[j] for j, c in turn.items())
    reach = math.sqrt(spread * sum(c * c / problem.weights[j] for j, c in turn.items()))
    return float(middle), reach


def _fitted(problem: Problem, residuals: list[Quantity]) -> list[Quantity]:
    return [each + y for each, y in zip(residuals, problem.y.tolist(), strict=True)]


def _consequent_bounds(problem: Problem) -> tuple[float, float]:
    return float(problem.lower[-1]), float(problem.upper[-1])


def _has_fixed_ends(problem: Problem) -> bool:
    last = problem.design.sets[0] - 1
    lower, upper = problem.lower, problem.upper
    return bool(lower[0] == upper[0] == 0 and lower[last] == upper[last] == 1)
