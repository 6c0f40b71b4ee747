"""What the tree asks of a relaxation. Every problem is a minimisation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from fuzzyglobal.arrays import Floats
from fuzzyglobal.search.verdict import Tolerance


class Solution(NamedTuple):
    """A feasible point, in the relaxation's own encoding, with its true objective."""

    objective: float
    point: Floats


@dataclass(slots=True, eq=False)
class Node:
    """A part of the search space in which no objective is below ``bound``.

    ``state``, an array of any shape, defines the part in full. ``hint`` only saves work, as a warm
    basis does: it pickles to go to a worker, and is dropped in checkpoints and to save memory.
    A large hint tells its size by an attribute ``nbytes``.
    """

    bound: float
    state: Floats
    hint: Any = None


class Budget(NamedTuple):
    """The limits of one call. A call always makes some progress, however small its budget."""

    incumbent: Solution | None
    tolerance: Tolerance
    nodes: int  # process no more than these
    seconds: float  # do about this much work, counted without a clock so that runs repeat
    seconds_left: float  # on the clock, to the time limit: give up by then
    dive: bool = False  # memory is short: go depth first, and leave few nodes open

    @property
    def objective(self) -> float:
        return math.inf if self.incumbent is None else self.incumbent.objective

    @property
    def cutoff(self) -> float:
        """A part whose bound reaches this need not be searched."""
        return self.tolerance.cutoff(self.objective)


class Outcome(NamedTuple):
    """What is left of a node after some work on it.

    Each feasible point of the node lies in one of ``open``, or has an objective of at least
    ``discarded``. So a call that prunes or contracts by a cutoff reports that cutoff or a better
    bound there, and one that gives up on a part too small to split reports that part's bound.
    """

    open: Sequence[Node]
    solutions: Sequence[Solution] = ()
    discarded: float = math.inf
    nodes: int = 1


class Relaxation(Protocol):
    """A way to bound and split. It pickles, so that other processes can work on its nodes.

    Given the same calls it gives the same answers, unless the time limit cuts one short.
    """

    def root(self) -> Node:
        """Return the whole space, with a bound that costs next to nothing."""

    def work(self, node: Node, budget: Budget) -> Outcome:
        """Work on ``node`` within ``budget``, and leave ``node.state`` unchanged."""
