"""All that a search knows, and the one step that advances it."""

import math
from collections.abc import Sequence

from fuzzyglobal.search.contract import Budget, Node, Outcome, Relaxation, Solution
from fuzzyglobal.search.frontier import Frontier
from fuzzyglobal.search.verdict import Tolerance

SLICE = 0.2  # seconds of work between two looks at the limits


class State:
    """Each feasible point lies in an open or a lent node, or is no better than ``discarded``."""

    def __init__(
        self, tolerance: Tolerance, incumbent: Solution | None, megabytes: float = math.inf
    ) -> None:
        self.tolerance, self.incumbent = tolerance, incumbent
        self.frontier = Frontier(megabytes)
        self.lent: set[Node] = set()  # being worked on, here or elsewhere
        self.discarded = math.inf
        self.nodes = 0

    @property
    def objective(self) -> float:
        return math.inf if self.incumbent is None else self.incumbent.objective

    @property
    def open_bound(self) -> float:
        return min([self.frontier.bound, *(node.bound for node in self.lent)])

    @property
    def lower_bound(self) -> float:
        return min(self.open_bound, self.discarded, self.objective)

    @property
    def finished(self) -> bool:
        return self.open_bound >= self.tolerance.cutoff(self.objective)

    def budget(self, nodes: int, seconds_left: float, seconds: float = SLICE) -> Budget:
        seconds = min(seconds, seconds_left)
        dive = self.frontier.crowded
        return Budget(self.incumbent, self.tolerance, nodes, seconds, seconds_left, dive)

    def lend(self, most: int) -> list[Node]:
        """Take the next nodes that still need work. They count as open until they are settled."""
        nodes: list[Node] = []
        cutoff = self.tolerance.cutoff(self.objective)
        while len(nodes) < most and self.frontier:
            node = self.frontier.pop()
            if node.bound < cutoff:
                nodes.append(node)
            else:
                self.discarded = min(self.discarded, node.bound)
        self.lent.update(nodes)
        return nodes

    def settle(self, lent: Sequence[Node], outcome: Outcome) -> None:
        """Replace lent nodes by what is left of them. Their bound holds for their parts."""
        inherited = min((node.bound for node in lent), default=-math.inf)
        for solution in outcome.solutions:
            self.offer(solution)
        for node in outcome.open:
            node.bound = max(inherited, node.bound)  # in this order a NaN is passed over
        self.discarded = min(self.discarded, max(inherited, outcome.discarded))
        self.frontier.add(outcome.open)
        self.lent.difference_update(lent)
        self.nodes += outcome.nodes

    def offer(self, solution: Solution | None) -> None:
        if solution is not None and solution.objective < self.objective:
            self.incumbent = solution

    def step(self, relaxation: Relaxation, budget: Budget) -> None:
        """Work on the next node in this process."""
        if lent := self.lend(1):
            self.settle(lent, relaxation.work(lent[0], budget))

    def remainder(self) -> Outcome:
        """Return all that is known, as the outcome of work on the whole space."""
        solutions = [] if self.incumbent is None else [self.incumbent]
        return Outcome([*self.frontier, *self.lent], solutions, self.discarded, self.nodes)
