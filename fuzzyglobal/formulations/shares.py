"""Weights that sum to one, and the mean of values under them.

Dividing before weighing gives a far tighter relaxation than multiplying the mean by the sum.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyomo.environ as pyo

from fuzzyglobal.arrays import Floats
from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity, total
from fuzzyglobal.formulations.builder import Builder

Cell = tuple[int, ...]
_WIDEST_RATIO = math.log(1e6)  # of two strengths in one row, beyond which solvers lose the smaller


def normalised(builder: Builder, strengths: Sequence[Quantity], floor: float) -> list[Quantity]:
    """Return each strength's share of their sum, which is known to be at least ``floor``."""
    summed = total(strengths)
    if summed.is_constant:
        return [each * (1 / summed.constant if summed.constant else 0.0) for each in strengths]
    if sum(each.high > 0 for each in strengths) == 1:
        return [ONE if each.high > 0 else ZERO for each in strengths]
    divisor = builder.named("total_strength", None, summed.within(low=floor))
    scale, shares = 1 / min(summed.high, 1.0), []
    for each in strengths:
        least = each.low and each.low / (each.low + max(summed.high - each.high, 0.0))
        most = each.high and each.high / max(each.high + summed.low - each.low, floor, each.high)
        start = builder.start(each) / (builder.start(summed) or 1.0)
        shares.append(builder.variable("share", None, least, most, start))
        builder.equal("share_is", None, (shares[-1] * divisor - each) * scale)
    builder.equal("shares_sum_to_one", None, total(shares) - 1)
    return shares


def softmax(builder: Builder, exponents: Sequence[Quantity]) -> list[Quantity]:
    """Return the shares of strengths that are given by their logarithms, however small."""
    surest = int(np.argmax([each.low for each in exponents]))
    excesses = [builder.named("excess", None, each - exponents[surest]) for each in exponents]
    lows, highs = np.array([(each.low, each.high) for each in excesses]).T
    least, most = _log_shares(lows, highs), _log_shares(highs, lows)
    start = -float(np.logaddexp.reduce([builder.start(each) for each in excesses]))
    log_share = builder.variable("log_share", None, least[surest], most[surest], start)
    shares = [
        exp(builder, (log_share + excess).within(low, high))
        for excess, low, high in zip(excesses, least, most, strict=True)
    ]
    builder.equal("shares_sum_to_one", None, total(shares) - 1)
    if highs.max() <= _WIDEST_RATIO:  # the same again, in a form that intervals can follow
        ratios = builder.named("total_ratio", None, total(exp(builder, each) for each in excesses))
        builder.equal("share_is", None, shares[surest] * ratios - 1)
    return shares


def _log_shares(own: Floats, others: Floats) -> list[float]:
    """Return the logarithm of each share, with its ``own`` exponent beside the ``others``."""
    exponents = np.where(np.eye(len(own), dtype=bool), own, others)
    return list((own - np.logaddexp.reduce(exponents, axis=1)).tolist())


def exp(builder: Builder, exponent: Quantity) -> Quantity:
    return builder.function("strength", None, pyo.exp, builder.named("exponent", None, exponent))


class Step(NamedTuple):
    share: Quantity
    lower: int
    upper: int


class Climb(NamedTuple):
    """A mean of values, as ``values[start] + Σ share · (values[upper] - values[lower])``."""

    start: int
    steps: list[Step]


def from_largest(shares: Sequence[Quantity]) -> Climb:
    """Start at the value with the largest share, and step towards each other one."""
    start = int(np.argmax([share.low + share.high for share in shares]))
    steps = [
        Step(share, start, k) if k > start else Step(-share, k, start)
        for k, share in enumerate(shares)
        if k != start and share.high > 0
    ]
    return Climb(start, steps)


def mean(builder: Builder, climbs: Sequence[Climb], grid: Mapping[Cell, Quantity]) -> Quantity:
    """Return the mean of a grid of values, with one climb along each of its axes.

    Each term is a product of shares times a difference of values. The differences are the same
    variables for every point, so that splitting one tightens all rows at once.
    """

    def difference(ends: list[Cell]) -> Quantity:
        axis = next((j for j, pair in enumerate(ends) if pair[1:]), None)
        if axis is None:
            return grid[tuple(end for (end,) in ends)]
        lower, upper = (difference([*ends[:axis], (k,), *ends[axis + 1 :]]) for k in ends[axis])
        return builder.mark_structural(builder.named("step", None, upper - lower))

    def terms(weights: list[Quantity], ends: list[Cell]) -> Iterator[Quantity]:
        if len(ends) < len(climbs):
            start, steps = climbs[len(ends)]
            yield from terms(weights, [*ends, (start,)])
            for share, lower, upper in steps:
                yield from terms([*weights, share], [*ends, (lower, upper)])
        elif (value := difference(ends)).terms:
            yield builder.product(reduce(builder.product, weights, ONE), value)

    values = grid.values()
    return total(terms([], [])).within(min(v.low for v in values), max(v.high for v in values))
