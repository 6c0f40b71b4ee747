"""What a search knows and why it stopped. All gap arithmetic lives here."""

import math
from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    """What is known."""

    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    UNKNOWN = "unknown"


class StoppedBy(StrEnum):
    """Why the search ended."""

    GAP = "gap"
    TIME = "time"
    NODES = "nodes"
    INTERRUPT = "interrupt"
    EXHAUSTED = "exhausted"  # nothing is left to split, yet the gap is open


class Tolerance(NamedTuple):
    """How close a bound must come to an objective to prove it."""

    relative: float = 1e-4
    absolute: float = 0.0

    def gap(self, objective: float, bound: float) -> float:
        """Return (objective - bound) / |objective|, or 0 within the absolute tolerance."""
        if objective == bound or objective - bound <= self.absolute:
            return 0.0
        if objective == 0 or math.isinf(objective):
            return math.inf
        return (objective - bound) / abs(objective)

    def cutoff(self, objective: float) -> float:
        """Return a bound that proves ``objective``, with a little room for rounding."""
        if math.isinf(objective):
            return objective
        return objective - 0.99 * max(self.relative * abs(objective), self.absolute)

    def status(self, objective: float, bound: float) -> Status:
        """Return the verdict. An infinite objective means that no solution is known."""
        if math.isinf(objective):
            return Status.INFEASIBLE if bound == math.inf else Status.UNKNOWN
        return Status.OPTIMAL if self.gap(objective, bound) <= self.relative else Status.FEASIBLE
