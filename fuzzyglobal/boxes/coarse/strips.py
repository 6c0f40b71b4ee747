"""The ways in which a partition's knots can cut one input's levels into strips.

The cuts are grouped into bins. Between a knot in one bin and the next knot in another lie, for
certain, the levels of a strip; those inside the two bins are left out.
"""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.problem.limits import TOLERANCE
from fuzzyglobal.problem.problem import Problem


class _Bins(NamedTuple):
    """Where one knot can be. A cut is the number of levels to the left of the knot."""

    least_cut: Ints
    greatest_cut: Ints
    low: Floats
    high: Floats

    @classmethod
    def within(cls, edges: Ints, levels: Floats, low: float, high: float) -> Self:
        first, last = edges[:-1], edges[1:] - 1
        around = np.concatenate([[-np.inf], levels, [np.inf]])
        lows, highs = np.maximum(around[first], low), np.minimum(around[last + 1], high)
        cuts, kept = (levels.searchsorted(low), levels.searchsorted(high, "right")), lows <= highs
        return cls(np.clip(first[kept], *cuts), np.clip(last[kept], *cuts), lows[kept], highs[kept])


class Strips(NamedTuple):
    """The strips of one input, and how they can follow each other in a row that spans it.

    Attributes:
        spans: (strips, 2) each strip's first level and the one after its last. Strips that start
            together follow each other by length; so do those that reach the end, which come last.
        choices: For each place in the row, the strip between each pair of bins of its two knots,
            or -1 where the design allows no such pair. The row's ends have one bin each.
    """

    spans: Ints
    choices: list[Ints]

    @classmethod
    def of(cls, problem: Problem, axis: int, levels: Floats, counts: Ints, bins: int) -> Self:
        """``levels`` are the scaled values of the input, and ``counts`` their rows."""
        size = len(levels)
        lows, highs, spacing = _knot_ranges(problem, axis)
        edges = _bin_edges(counts, bins)
        knots = [
            _Bins(*np.zeros((2, 1), np.int64), *np.full((2, 1), -np.inf)),
            *(_Bins.within(edges, levels, *each) for each in zip(lows, highs, strict=True)),
            _Bins(*np.full((2, 1), size), *np.full((2, 1), np.inf)),
        ]
        keys = [_keys(left, right, spacing, size) for left, right in pairwise(knots)]
        used = np.unique(np.concatenate([key[key >= 0] for key in keys]))
        begins, ends = np.divmod(used, size + 1)
        spans = np.where(begins > size, [size - ends, np.full(len(used), size)], [begins, ends])
        choices = [np.where(key >= 0, used.searchsorted(key), -1) for key in keys]
        return cls(np.ascontiguousarray(spans.T), choices)

    @property
    def pairs(self) -> int:
        return sum(choice.size for choice in self.choices)

    @property
    def row_count(self) -> float:
        ways = np.ones(1)
        for choice in self.choices:
            ways = ways @ (choice >= 0)
        return float(ways[0])

    def rows(self) -> Ints:
        """Return every allowed row of strips."""
        rows, bins = np.zeros((1, 0), np.int64), np.zeros(1, np.int64)
        for choice in self.choices:
            earlier, following = np.nonzero(choice[bins] >= 0)
            rows = np.column_stack([rows[earlier], choice[bins[earlier], following]])
            bins = following
        return rows

    def cheapest(self, costs: Floats) -> Floats:
        """Return the least sum over a row of strips, along the first axis of ``costs``."""
        best = np.zeros((1, *costs.shape[1:]))
        for choice in self.choices:
            reached = np.full((choice.shape[1], *costs.shape[1:]), np.inf)
            for following, strips in enumerate(choice.T):
                if (allowed := strips >= 0).any():
                    reached[following] = (best[allowed] + costs[strips[allowed]]).min(axis=0)
            best = reached
        return best[0]


def _bin_edges(counts: Ints, bins: int) -> Ints:
    """Return the first cut of each bin, then the number of cuts. Bins hold about as many rows."""
    if bins > len(counts):
        return np.arange(len(counts) + 2)
    inner = np.cumsum(counts).searchsorted(np.linspace(0, counts.sum(), bins + 1)[1:-1]) + 1
    return np.unique(np.concatenate([[0], inner, [len(counts) + 1]]))


def _keys(left: _Bins, right: _Bins, spacing: float, size: int) -> Ints:
    """Number the strip between each pair of bins, in the order of ``Strips.spans``; 0 is empty."""
    begin, end = left.greatest_cut[:, None], right.least_cut
    keys = np.where(end == size, (size + 1) ** 2 + size - begin, begin * (size + 1) + end)
    in_order = left.least_cut[:, None] <= right.greatest_cut
    allowed = in_order & (right.high - left.low[:, None] >= spacing)
    return np.where(allowed, np.where(begin < end, keys, 0), -1)


def _knot_ranges(problem: Problem, axis: int) -> tuple[Floats, Floats, float]:
    """Return where each center that can cut the rows may be, and their least spacing."""
    columns = problem.set_columns(axis)[:, 0]
    lows, highs = problem.lower[columns], problem.upper[columns]
    cuts = np.ones(len(columns), bool) if len(columns) > 1 else np.zeros(1, bool)
    cuts[0] &= highs[0] > 0
    cuts[-1] &= lows[-1] < 1
    spacing = problem.design.min_spacing[axis] - 2 * TOLERANCE
    ramp = spacing * np.arange(len(columns))
    lows = np.maximum.accumulate(lows - ramp) + ramp - TOLERANCE
    highs = np.minimum.accumulate((highs - ramp)[::-1])[::-1] + ramp + TOLERANCE
    return lows[cuts], highs[cuts], spacing
