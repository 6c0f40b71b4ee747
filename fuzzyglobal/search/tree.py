"""The one branch-and-bound tree."""

import heapq
import math
import time
from itertools import count
from typing import NamedTuple

from fuzzyglobal.search.contract import Budget, Relaxation, Solution
from fuzzyglobal.search.options import SearchOptions, Snapshot
from fuzzyglobal.search.verdict import Status, StoppedBy


class Finding(NamedTuple):
    """The end of a search."""

    status: Status
    stopped_by: StoppedBy
    incumbent: Solution | None
    lower_bound: float
    nodes: int
    seconds: float
    history: tuple[Snapshot, ...]


def search(
    relaxation: Relaxation, options: SearchOptions, incumbent: Solution | None = None
) -> Finding:
    """Search best bound first, until the gap closes or a limit is reached."""
    start, order, root = time.perf_counter(), count(), relaxation.root()
    heap, floor, nodes = [(root.bound, 0, root)], math.inf, 0
    while True:
        spent = time.perf_counter() - start
        best = math.inf if incumbent is None else incumbent.objective
        bound = min(floor, best, heap[0][0] if heap else math.inf)
        left = (math.inf if options.time_limit is None else options.time_limit) - spent
        room = (2**62 if options.node_limit is None else options.node_limit) - nodes
        status = options.tolerance.status(best, bound)
        done = not heap or heap[0][0] >= options.tolerance.cutoff(best)
        if done or left <= 0 or room <= 0:
            why = StoppedBy.GAP if done else StoppedBy.TIME if left <= 0 else StoppedBy.NODES
            return Finding(status, why, incumbent, bound, nodes, spent, ())
        budget = Budget(incumbent, options.tolerance, room, min(left, 0.25), left)
        outcome = relaxation.work(heapq.heappop(heap)[2], budget)
        nodes, floor = nodes + outcome.nodes, min(floor, outcome.discarded)
        for node in outcome.open:
            heapq.heappush(heap, (node.bound, -next(order) - 1, node))
        for solution in outcome.solutions:
            if solution.objective < best:
                incumbent, best = solution, solution.objective
