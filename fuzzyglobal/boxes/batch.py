"""Boxes of parameters, many at a time."""

from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats


class Batch(NamedTuple):
    """Boxes that a kernel bounds and shrinks in place. One row is one box.

    Attributes:
        bounds: No system in the box has a smaller error.
        guess: Where the error is thought to be least. The bounds are tightest there.
        estimates: About the error at ``guess``.
        blame: How much of the bound's weakness each parameter's range accounts for.
    """

    bounds: Floats
    low: Floats
    high: Floats
    guess: Floats
    estimates: Floats
    blame: Floats

    @classmethod
    def unpack(cls, packed: Floats) -> Self:
        size = packed.shape[1] // 3
        low, high, guess = (packed[:, at : at + size].copy() for at in (1, 1 + size, 1 + 2 * size))
        estimates = np.full(len(packed), np.inf)
        return cls(packed[:, 0].copy(), low, high, guess, estimates, np.zeros_like(low))

    def pack(self) -> Floats:
        """Return what a search must keep of each box, its bound first."""
        return np.column_stack([self.bounds, self.low, self.high, self.guess])


class Box(NamedTuple):
    """One row of a batch."""

    low: Floats
    high: Floats
    guess: Floats
    blame: Floats
