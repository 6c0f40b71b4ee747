"""The RLT relaxation of a program, as the tree search sees it."""

import math
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.rlt.branching import Brancher
from fuzzyglobal.rlt.incumbents import Hook, Scout, Steps
from fuzzyglobal.rlt.local import LocalSolver
from fuzzyglobal.rlt.lp import NodeLp
from fuzzyglobal.rlt.nodes import NodeSolver
from fuzzyglobal.rlt.pool import lay_out
from fuzzyglobal.rlt.presolve import presolve
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.rlt.terms import complete
from fuzzyglobal.search.contract import Budget, Node, Outcome, Solution
from fuzzyglobal.search.options import check_choice

PRODUCTS = ("j-sets", "full")
_PLUNGE = 0.25  # a dive goes on until it has used this share of the gap that it began with


class RltRelaxation:
    """Bounds a program by products of its bound factors. A node's state is its box.

    ``incumbents``, if given, alone supplies solutions. Otherwise a solution's point holds the
    program's variables, and then auxiliary ones. Fractional integers with higher ``priorities``
    are split first, and other such variables are favoured. ``cutoff`` is an attainable objective,
    from which bounds on the variables may follow, and ``deadline`` ends the search for those.
    """

    def __init__(
        self,
        program: Program,
        products: str = "j-sets",
        incumbents: Hook | None = None,
        priorities: Mapping[int, int] | None = None,
        cutoff: float = math.inf,
        deadline: float = math.inf,
    ) -> None:
        check_choice("products", products, PRODUCTS)
        self.presolved = presolve(program, products == "full", cutoff, deadline)
        self.layout = lay_out(self.presolved.program, products == "full")
        self.hook = incumbents
        self.priorities = np.zeros(len(self.presolved.program.variables), dtype=np.int64)
        for variable, priority in (priorities or {}).items():
            self.priorities[variable] = priority
        self._thread = threading.local()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_thread"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _thread=threading.local())

    @property
    def solver(self) -> NodeSolver:
        """This thread's HiGHS instance, with what it has learnt about branching."""
        if not hasattr(self._thread, "solver"):
            ready = self.presolved
            self._thread.solver = NodeSolver(
                NodeLp(ready.terms, ready.factors, self.layout),
                Brancher(
                    ready.terms.integer, self.layout.columns.nonlinear, self.priorities, ready.box
                ),
                self._scout(self.hook),
            )
        return self._thread.solver

    def solution_near(self, values: Sequence[float | None], deadline: float) -> Solution | None:
        """Return the best point found from values of the first variables, if any are given."""
        ready, start = self.presolved, np.full(len(self.priorities), math.nan)
        start[: len(values)] = np.array(values, dtype=float)
        if ready.floor == math.inf or not np.isfinite(start).any():
            return ready.solution
        scout = self._scout(None)
        start = np.clip(np.nan_to_num(start, posinf=0.0, neginf=0.0), *ready.given)
        complete(ready.terms, ready.factors, start)
        scout.offer(ready.solution)
        scout.visit(np.nan_to_num(start), True, False, 0.0, deadline)
        return scout.found

    def _scout(self, hook: Hook | None) -> Scout:
        ready = self.presolved
        local = LocalSolver(ready.terms, ready.factors, ready.given)
        return Scout(local, hook, Steps.of(ready.program))

    def root(self) -> Node:
        self._thread = threading.local()
        return Node(min(self.presolved.floor, self.presolved.ceiling), self.presolved.box)

    def work(self, node: Node, budget: Budget) -> Outcome:
        """Dive from the node for as long as the bound stays near its own."""
        ready = self.presolved
        if ready.floor == math.inf:
            return Outcome([], discarded=ready.ceiling)
        solver = self.solver
        lp, scout = solver.lp, solver.scout
        solver.discarded, lp.deadline = ready.ceiling, clock.now() + budget.seconds_left
        scout.begin(budget.objective, budget.tolerance)
        is_root = node.hint is None and np.array_equal(node.state, ready.box)
        if is_root and self.hook is None:
            scout.offer(ready.solution)
        limit = lp.effort + budget.seconds
        left, count = solver.process(node, is_root), 1
        children, first = left, left[-1].bound if left else node.bound
        while left and count < budget.nodes and lp.effort < limit and not lp.out_of_time():
            strayed = not children or left[-1].bound - first > _PLUNGE * (scout.cutoff - first)
            if strayed and not budget.dive:
                break
            children = solver.process(left[-1], is_root=False)
            left, count = left[:-1] + children, count + 1
        found = [] if scout.found is None else [scout.found]
        return Outcome(left, found, min(solver.discarded, scout.cutoff), count)
