"""The least and the greatest of two quantities, by 0-1 switches."""

from typing import NamedTuple

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.builder import Builder, Index


class Names(NamedTuple):
    """What a model calls the result, and the switches that pick each argument."""

    result: str
    first: str
    second: str


def switched(
    builder: Builder, names: Names, index: Index, a: Quantity, b: Quantity, sign: int = 1
) -> Quantity:
    """Return min(a, b), or max(a, b) for a sign of -1, as the thesis does in (4.23).

    The result is I₁a + I₂b, where I₁ + I₂ = 1, I₁(a - b) ≤ 0 and I₂(a - b) ≥ 0.
    """
    excess = sign * (a - b)
    if excess.high <= 0 or excess.low >= 0:
        return a if excess.high <= 0 else b
    is_first = builder.start(excess) <= 0
    first = builder.binary(names.first, index, is_first)
    second = builder.binary(names.second, index, not is_first)
    builder.equal(f"{names.first}_or_{names.second}", index, first + second - 1)
    builder.at_least(f"{names.first}_only_if", index, -first * excess)
    builder.at_least(f"{names.second}_only_if", index, second * excess)
    pick = min if sign > 0 else max
    chosen = (first * a + second * b).within(pick(a.low, b.low), pick(a.high, b.high))
    return builder.named(names.result, index, chosen)


def linear_minimum(
    builder: Builder, names: Names, index: Index, a: Quantity, b: Quantity
) -> Quantity:
    """Return min(a, b) by one switch and linear rows: it is below both, and reaches one."""
    excess = a - b
    if excess.high <= 0 or excess.low >= 0:
        return a if excess.high <= 0 else b
    start = min(builder.start(a), builder.start(b))
    least = builder.variable(names.result, index, min(a.low, b.low), min(a.high, b.high), start)
    first = builder.binary(names.first, index, builder.start(excess) <= 0)
    for argument, slack in ((a, excess.high * (1 - first)), (b, -excess.low * first)):
        builder.at_least(f"{names.result}_below", None, argument - least)
        builder.at_least(f"{names.result}_reaches", None, least - argument + slack)
    return least
