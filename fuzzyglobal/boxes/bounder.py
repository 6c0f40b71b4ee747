"""Apply to a batch of boxes the bounds that suit a problem."""

from functools import cached_property

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.boxes.gauge import twin_bounds
from fuzzyglobal.boxes.general import bound as general_bound
from fuzzyglobal.boxes.general import model as general
from fuzzyglobal.boxes.lifted import bound as lifted_bound
from fuzzyglobal.boxes.lifted import table as lifted
from fuzzyglobal.boxes.propagation import propagate
from fuzzyglobal.problem.problem import Problem

NARROW = 1e-5  # in so small a box of knots, the lifted table's rounding may be all that is left


class Bounder:
    """Holds the kernels' inputs and scratch, so one thread uses it at a time.

    Attributes:
        box_cost: The nominal seconds that one box takes.
        effort: The work so far, in nominal seconds. No clock is read, so that runs repeat.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, general.Model.of(problem)
        self.table = lifted.Table.of(problem) if lifted.can_lift(problem) else None
        self._twin_bounds = twin_bounds(problem)
        self.effort = 0.0
        model, rows = self.model, len(problem.y)
        free, rules = len(model.free), len(model.rules)
        size = free + len(model.anchors) * model.width
        enclosing = rules * (free + 8) * (2 + len(model.X[0])) + 40 * len(model.axes)
        self._general_cost = 1e-5 + 7e-10 * (rows * (size**2 + enclosing) + 2 * size**3)
        self.box_cost = self._general_cost
        if self.table is not None:
            size = free + self.table.values
            self.box_cost = 2e-5 + 1.5e-9 * (rows * (40 + 3 * 4 ** len(model.X[0])) + size**3)

    @cached_property
    def _general_room(self) -> general.Room:
        return general.Room.of(self.model)

    @cached_property
    def _lifted_room(self) -> lifted.Room:
        assert self.table is not None
        return lifted.Room.of(self.table, self.problem.design.monotone or ())

    def __call__(self, batch: Batch, cutoff: float) -> None:
        """Raise the boxes' bounds, and cut off their parts that cannot get below ``cutoff``."""
        propagate(self.problem.constraints.matrix, self.problem.constraints.floors, batch)
        chosen = np.flatnonzero(batch.bounds < cutoff)
        if self.table is not None:
            lifted_bound.bound_boxes(self.table, self._lifted_room, batch, chosen, cutoff)
            self.effort += self.box_cost * len(chosen)
            chosen = self._beyond_relaxing(batch, cutoff)
        elif self._twin_bounds is not None:
            self._bound_twins(batch, chosen, cutoff, *self._twin_bounds)
            chosen = self._beyond_relaxing(batch, cutoff)
        self._bound_generally(batch, chosen, cutoff)

    def _bound_generally(self, batch: Batch, chosen: Ints, cutoff: float) -> None:
        if len(chosen):
            general_bound.bound_boxes(self.model, self._general_room, batch, chosen, cutoff)
            self.effort += self._general_cost * len(chosen)

    def _bound_twins(
        self, batch: Batch, chosen: Ints, cutoff: float, low: Floats, high: Floats
    ) -> None:
        """What this learns about the twins' consequents says nothing about the boxes' own."""
        consequents = np.s_[:, self.model.antecedents :]
        own_low, own_high = batch.low[consequents].copy(), batch.high[consequents].copy()
        batch.low[consequents], batch.high[consequents] = low, high
        np.clip(batch.guess, batch.low, batch.high, out=batch.guess)
        self._bound_generally(batch, chosen, cutoff)
        batch.low[consequents], batch.high[consequents] = own_low, own_high
        batch.blame[consequents] = 0.0
        np.clip(batch.guess, batch.low, batch.high, out=batch.guess)

    def _beyond_relaxing(self, batch: Batch, cutoff: float) -> Ints:
        """Return the boxes where the lifted table or a twin fits too well to be split away.

        Neither knows the exact bounds on the consequents, nor that rules may share them.
        """
        widths = (batch.high - batch.low)[:, self.model.free].max(axis=1, initial=0.0)
        stuck = 2 * batch.estimates - cutoff < batch.bounds if cutoff < np.inf else True
        return np.flatnonzero((batch.bounds < cutoff) & (stuck | (widths < NARROW)))
