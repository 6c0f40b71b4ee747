"""The RLT relaxation of a program, as the tree search sees it."""

import math
import threading
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.rlt.branching import Brancher
from fuzzyglobal.rlt.incumbents import Hook, Scout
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
    program's variables, and then auxiliary ones. Variables with higher ``priorities`` are split
    first. ``cutoff`` is an attainable objective, from which bounds on the variables may follow.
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
                Brancher(ready.terms.integer, self.priorities, ready.box),
                Scout(LocalSolver(ready.terms, ready.factors, ready.given), self.hook),
                _objective_steps(ready.program),
            )
        return self._thread.solver

    def solution_near(self, values: Sequence[float | None], deadline: float) -> Solution | None:
        """Return the best point found from values of the first variables, if any are given."""
        ready, start = self.presolved, np.full(len(self.priorities), math.nan)
        start[: len(values)] = np.array(values, dtype=float)
        if ready.floor == math.inf or not np.isfinite(start).any():
            return ready.solution
        scout = Scout(LocalSolver(ready.terms, ready.factors, ready.given), None)
        start = np.clip(np.nan_to_num(start, posinf=0.0, neginf=0.0), *ready.given)
        complete(ready.terms, ready.factors, start)
        scout.offer(ready.solution)
        scout.visit(np.nan_to_num(start), integral=True, close=False, deadline=deadline)
        return next(iter(scout.found), None)

    def root(self) -> Node:
        self._thread = threading.local()
        return Node(min(self.presolved.floor, self.presolved.ceiling), self.presolved.box)

    def work(self, node: Node, budget: Budget) -> Outcome:
        """Dive from the node for as long as the bound stays near its own."""
        ready, start = self.presolved, clock.now()
        if ready.floor == math.inf:
            return Outcome([], discarded=ready.ceiling)
        solver = self.solver
        solver.tolerance, solver.discarded = budget.tolerance, ready.ceiling
        solver.lp.deadline = start + budget.seconds_left
        solver.scout.best, solver.scout.found = budget.objective, []
        is_root = node.hint is None and np.array_equal(node.state, ready.box)
        if is_root and self.hook is None:
            solver.scout.offer(ready.solution)
        limit = solver.lp.effort + budget.seconds
        left, count = solver.process(node, is_root), 1
        first = left[-1].bound if left else node.bound
        diving = bool(left)
        while (
            diving
            and count < budget.nodes
            and solver.lp.effort < limit
            and clock.now() < solver.lp.deadline
        ):
            if left[-1].bound - first > _PLUNGE * (solver.cutoff - first) and not budget.dive:
                break
            children = solver.process(left.pop(), is_root=False)
            left, count, diving = (
                left + children,
                count + 1,
                bool(left if budget.dive else children),
            )
        return Outcome(left, solver.scout.found, min(solver.discarded, solver.cutoff), count)


def _objective_steps(program: Program) -> tuple[float, float]:
    """Return (base, step) if the objective only takes values base + k * step, or a step of 0."""
    terms = {monomial: c for monomial, c in program.objective.items() if monomial}
    if not terms or not all(program.variables[v].integer for m in terms for v, _ in m):
        return 0.0, 0.0
    fractions = [Fraction(c).limit_denominator(1000) for c in set(terms.values())]
    if set(map(float, fractions)) != set(terms.values()):
        return 0.0, 0.0
    denominator = math.lcm(*(fraction.denominator for fraction in fractions))
    numerator = math.gcd(*(int(fraction * denominator) for fraction in fractions))
    return program.objective.get((), 0.0), numerator / denominator
