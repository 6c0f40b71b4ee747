"""Weights that sum to one, and the mean of values under them.

Dividing before weighing gives a far tighter relaxation than multiplying the mean by the sum.
"""

import math
from collections.abc import Sequence

import numpy as np
import pyomo.environ as pyo

from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity, total
from fuzzyglobal.formulations.builder import Builder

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
        shares.append(builder.variable("share", None, least, most))
        builder.equal("share_is", None, (shares[-1] * divisor - each) * scale)
    builder.equal("shares_sum_to_one", None, total(shares) - 1)
    return shares


def softmax(builder: Builder, exponents: Sequence[Quantity]) -> list[Quantity]:
    """Return the shares of strengths that are given by their logarithms, however small."""
    surest = int(np.argmax([each.low for each in exponents]))
    excesses = [builder.named("excess", None, each - exponents[surest]) for each in exponents]
    lows, highs = np.array([(each.low, each.high) for each in excesses]).T
    least, most = _log_shares(lows, highs), _log_shares(highs, lows)
    log_share = builder.variable("log_share", None, least[surest], most[surest])
    shares = [
        exp(builder, (log_share + excess).within(low, high))
        for excess, low, high in zip(excesses, least, most, strict=True)
    ]
    builder.equal("shares_sum_to_one", None, total(shares) - 1)
    if highs.max() <= _WIDEST_RATIO:  # the same again, in a form that intervals can follow
        ratios = builder.named("total_ratio", None, total(exp(builder, each) for each in excesses))
        builder.equal("share_is", None, shares[surest] * ratios - 1)
    return shares


def _log_shares(own: np.ndarray, others: np.ndarray) -> list[float]:
    """Return the logarithm of each share, with its ``own`` exponent beside the ``others``."""
    exponents = np.where(np.eye(len(own), dtype=bool), own, others)
    return list((own - np.logaddexp.reduce(exponents, axis=1)).tolist())


def exp(builder: Builder, exponent: Quantity) -> Quantity:
    return builder.function("strength", None, pyo.exp, builder.named("exponent", None, exponent))


def mean(builder: Builder, shares: Sequence[Quantity], values: Sequence[Quantity]) -> Quantity:
    """Step from the value with the largest share towards each other one."""
    main = int(np.argmax([share.low + share.high for share in shares]))
    steps = (
        builder.product(share, "step", value - values[main])
        if k > main
        else -builder.product(share, "step", values[main] - value)
        for k, (share, value) in enumerate(zip(shares, values, strict=True))
    )
    return within_hull(values[main] + total(steps), shares, values)


def within_hull(
    result: Quantity, shares: Sequence[Quantity], values: Sequence[Quantity]
) -> Quantity:
    """A mean lies between the least and the greatest value that has a share in it."""
    used = [value for share, value in zip(shares, values, strict=True) if share.high > 0] or values
    return result.within(min(value.low for value in used), max(value.high for value in used))
