"""Split boxes in two, along the parameter that weakens their bound most."""

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.boxes.lifted.table import ratio_count
from fuzzyglobal.problem.problem import Problem

FINEST = 1e-12  # a narrower range is not split
STEP = 1e-4  # a knot this near a row is split off it, since the output may step there
SHRUNK = 0.5  # a range that contraction cut to this share needs no split yet


class Splitter:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        spans = np.append(problem.upper - problem.lower, np.full(ratio_count(problem), np.inf))
        self._spans = np.where(spans > 0, spans, 1.0)
        knots = problem.design.shape == "partition"
        self._abscissae = [np.unique(column) for column in problem.X.T] if knots else []

    def __call__(self, batch: Batch, before: Floats, alive: Bools) -> tuple[Floats, float]:
        """Return the packed parts of the ``alive`` boxes, whose widths were ``before``.

        Return also the least bound of those that are too small to split.
        """
        packed, size = batch.pack()[alive], batch.low.shape[1]
        widths = (batch.high - batch.low)[alive]
        open_to_split = (widths > FINEST) & (widths < np.inf)
        with np.errstate(invalid="ignore"):
            kept = np.where(open_to_split & (before[alive] < np.inf), widths / before[alive], 1.0)
            blame = np.nan_to_num(batch.blame[alive]) * kept + 1e-30 * np.nan_to_num(
                widths / self._spans
            )
        columns = np.where(open_to_split, blame, -1.0).argmax(axis=1)
        boxes = np.arange(len(packed))
        can_split = open_to_split[boxes, columns]
        split = can_split & (kept[boxes, columns] > SHRUNK)
        left, right, columns = packed[split], packed[split], columns[split]
        boxes = np.arange(len(left))
        cuts = self._cuts(columns, left[boxes, 1 + columns], left[boxes, 1 + size + columns])
        left[boxes, 1 + size + columns], right[boxes, 1 + columns] = (
            cuts,
            np.nextafter(cuts, np.inf),
        )
        parts = np.concatenate([packed[can_split & ~split], left, right])
        return parts, packed[~can_split, 0].min(initial=np.inf)

    def _cuts(self, columns: Ints, low: Floats, high: Floats) -> Floats:
        """Cut in the middle, or for a knot at a row near it, where the error has a kink."""
        cuts = 0.5 * (low + high)
        first = 0
        for sets, abscissae in zip(self.problem.design.sets, self._abscissae, strict=False):
            mine = np.flatnonzero((columns >= first) & (columns < first + sets))
            nearest = abscissae[np.searchsorted(0.5 * (abscissae[1:] + abscissae[:-1]), cuts[mine])]
            near = np.abs(nearest - cuts[mine]) < 0.45 * (high - low)[mine]
            near |= (nearest == low[mine]) & ((high - low)[mine] < STEP)
            cuts[mine[near]] = nearest[near]
            first += sets
        return cuts
