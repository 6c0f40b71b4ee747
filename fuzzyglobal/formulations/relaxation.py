"""A problem's model under the RLT engine, as the tree search sees it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyomo.environ as pyo

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import OptionError
from fuzzyglobal.formulations.bends import BrokenLineModel, has_only_bends, peak_range
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.model import SystemModel
from fuzzyglobal.formulations.residuals import mean_squared_error
from fuzzyglobal.formulations.shapes import FORMULATIONS
from fuzzyglobal.formulations.size import MOST_TO_SOLVE, check_size
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.problem.membership import TOUCHING
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.rlt.descent import OutOfTime
from fuzzyglobal.rlt.reader import read_model
from fuzzyglobal.rlt.relaxation import RltRelaxation
from fuzzyglobal.search.contract import Budget, Node, Outcome, Relaxation, Solution
from fuzzyglobal.search.interrupts import interrupted
from fuzzyglobal.search.options import check_choice
from fuzzyglobal.search.verdict import Tolerance

_ROUNDING = 1e-6  # a bound this near the cutoff would not rise in a larger model
_UNBUILT = np.zeros((2, 0))  # the state of the root, which stands for the whole of a model to come


def check_solvable(problem: Problem, formulation: str) -> None:
    """Refuse what has no model that the engine could bound."""
    check_choice("formulation", formulation, FORMULATIONS)
    check_size(problem, MOST_TO_SOLVE)
    widths, first = problem.upper - problem.lower, problem.structure.antecedents
    if np.isinf(widths).any() and widths[:first].any() and not has_only_bends(problem):
        raise OptionError(
            "method='rlt' needs finite consequent_bounds for this design, since it multiplies "
            "the consequents by the degrees; give bounds, or use method='boxes'."
        )


def rlt_relaxation(
    problem: Problem, formulation: str, incumbent: Solution | None, refiner: str = "lm"
) -> Relaxation:
    """Return the relaxation of a problem, whose solutions are scaled parameter vectors.

    Its big-Ms follow from the incumbent's error, so its nodes suit only a relaxation that was
    made with the same incumbent. The model is built by the first call to ``work``.
    """
    check_solvable(problem, formulation)
    plan = Plan.of(problem, formulation, math.inf if incumbent is None else incumbent.objective)
    polish = Refiner(problem, refiner)
    if formulation == "degrees":
        return _DegreesRelaxation(plan, polish)
    whole = _ModelRelaxation(plan, polish)
    if formulation == "compact" and _bends_may_do(plan, incumbent):
        return _BendsFirst(_ModelRelaxation(plan._replace(only_bends=True), polish), whole)
    return whole


class Plan(NamedTuple):
    """Which model to build."""

    problem: Problem
    formulation: str
    cap: float
    consequent_range: tuple[float, float]
    only_bends: bool = False

    @classmethod
    def of(cls, problem: Problem, formulation: str, cap: float) -> "Plan":
        if not has_only_bends(problem):
            return cls(problem, formulation, cap, (-math.inf, math.inf))
        level = min(max(0.0, problem.lower[-1]), problem.upper[-1])  # of the best constant output
        cap = min(cap, problem.offset + float(problem.weights @ (problem.y - level) ** 2))
        return cls(problem, formulation, cap, peak_range(problem, cap))


def _bends_may_do(plan: Plan, incumbent: Solution | None) -> bool:
    """The bends leave out the bounds on a peak inside a gap. Tell whether those look slack."""
    problem = plan.problem
    if not has_only_bends(problem):
        return False
    low, high = plan.consequent_range
    if incumbent is not None:
        levels = incumbent.point[problem.structure.antecedents :]
        low, high = max(low, levels.min() - TOUCHING), min(high, levels.max() + TOUCHING)
    return bool(problem.lower[-1] <= low and high <= problem.upper[-1])


@dataclass(frozen=True)
class _Polisher:
    """Turns a point of the program into a member of the family."""

    decode: Callable[[Floats], Floats]
    places: Ints  # of each of the model's variables in a point, or -1 if nothing depends on it
    idle: Floats  # the values of those
    refiner: Refiner

    def __call__(self, point: Floats, best: float) -> Solution | None:
        values = np.where(self.places < 0, self.idle, point[self.places])
        return self.refiner(self.decode(values), rival=best)


class _ModelRelaxation:
    def __init__(self, plan: Plan, refiner: Refiner) -> None:
        self.plan, self.refiner = plan, refiner
        self.built: tuple[RltRelaxation, _Polisher] | None = None

    def root(self) -> Node:
        return Node(self.plan.problem.offset, _UNBUILT)

    def work(self, node: Node, budget: Budget) -> Outcome:
        deadline = clock.now() + budget.seconds_left
        try:
            self.built = engine, polisher = self.built or self._build(deadline)
        except OutOfTime:
            return Outcome([node], nodes=0)
        if not node.state.size:
            root = engine.root()
            node = Node(max(node.bound, root.bound), root.state)
        budget = budget._replace(seconds_left=max(deadline - clock.now(), 0.0))
        outcome = self._search(engine, polisher, node, budget)
        return outcome._replace(discarded=min(outcome.discarded, self.plan.cap))

    def _search(
        self, engine: RltRelaxation, polisher: _Polisher, node: Node, budget: Budget
    ) -> Outcome:
        return engine.work(node, budget)

    def _build(self, deadline: float) -> tuple[RltRelaxation, _Polisher]:
        def pause(ahead: float = 0.0) -> None:
            if clock.now() + ahead > deadline or interrupted():
                raise OutOfTime

        problem, formulation, cap, consequent_range, only_bends = self.plan
        started, builder = clock.now(), Builder(pyo.ConcreteModel(), pause)
        model = (
            BrokenLineModel(builder, problem, cap)
            if only_bends
            else SystemModel(builder, problem, formulation, None, cap, consequent_range)
        )
        builder.block.mean_squared_error = mean_squared_error(builder, problem, model.residuals)
        writing = clock.now() - started  # the next two steps take about as long, and cannot pause
        pause(writing)
        reading = read_model(builder.block)
        pause(writing)
        places = np.array([-1 if (j := reading.index(v)) is None else j for v in builder.variables])
        polisher = _Polisher(model.decoder(), places, np.array(builder.starts), self.refiner)
        priorities = {j: 1 for j in places[sorted(builder.structural)].tolist() if j >= 0}
        hook = None if formulation == "degrees" else polisher
        engine = RltRelaxation(
            reading.program, incumbents=hook, priorities=priorities, cutoff=cap, deadline=deadline
        )
        return engine, polisher


class _BendsFirst:
    """Searches the bends, and the whole model in place of any part that they cannot settle.

    The state of a node of the whole model has an extra first axis. Its root holds every system,
    so it also stands for each node of the bends whose bound is as high. Only the relaxation that
    gave the tree its root relies on that, since a worker's answer may never arrive.
    """

    def __init__(self, bends: _ModelRelaxation, whole: _ModelRelaxation) -> None:
        self.bends, self.whole = bends, whole
        self.covered: float | None = None  # the least bound of a whole model that the tree holds

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"covered": None}

    def root(self) -> Node:
        self.covered = math.inf
        return self.bends.root()

    def work(self, node: Node, budget: Budget) -> Outcome:
        if node.state.ndim > 2:
            outcome = self.whole.work(Node(node.bound, node.state[0], node.hint), budget)
            return outcome._replace(
                open=[Node(n.bound, n.state[None], n.hint) for n in outcome.open]
            )
        if self.covered is not None and node.bound >= self.covered:
            return Outcome([], nodes=0)
        outcome = self.bends.work(node, budget)
        best = min([budget.objective, *(each.objective for each in outcome.solutions)])
        cutoff = min(budget.tolerance.cutoff(best), self.bends.plan.cap)
        if outcome.discarded >= cutoff * (1 - _ROUNDING):
            return outcome
        if self.covered is not None:
            self.covered = node.bound
        return outcome._replace(open=[Node(node.bound, _UNBUILT[None])], discarded=cutoff)


class _DegreesRelaxation(_ModelRelaxation):
    """The free degrees fit better than any system, so their own optimum is the bound.

    The engine therefore searches against the best free degrees seen. Sets are fitted to each of
    those, and the system that results is a solution of the problem.
    """

    relaxed: Solution | None = None

    def _search(
        self, engine: RltRelaxation, polisher: _Polisher, node: Node, budget: Budget
    ) -> Outcome:
        relative, absolute = budget.tolerance
        if budget.incumbent is not None:
            absolute = max(absolute, relative * budget.objective)
        rivals = filter(None, (self.relaxed, budget.incumbent))
        rival = min(rivals, key=lambda solution: solution.objective, default=None)
        inner = budget._replace(incumbent=rival, tolerance=Tolerance(relative, absolute))
        if node.bound >= inner.cutoff:
            return Outcome([], discarded=node.bound, nodes=0)
        outcome, systems = engine.work(node, inner), []
        for self.relaxed in outcome.solutions:
            systems.append(polisher(self.relaxed.point, budget.objective))
        floor = max(outcome.discarded, node.bound)
        return outcome._replace(solutions=list(filter(None, systems)), discarded=floor)
