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
from fuzzyglobal.formulations.model import SystemModel
from fuzzyglobal.formulations.residuals import mean_squared_error
from fuzzyglobal.formulations.shapes import FORMULATIONS
from fuzzyglobal.formulations.size import check_size
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.rlt.local import OutOfTime
from fuzzyglobal.rlt.reader import read_model
from fuzzyglobal.rlt.relaxation import RltRelaxation
from fuzzyglobal.search.contract import Budget, Node, Outcome, Relaxation, Solution
from fuzzyglobal.search.interrupts import interrupted
from fuzzyglobal.search.options import check_choice
from fuzzyglobal.search.verdict import Tolerance

import os

_UNBUILT = np.zeros(0)  # the state of the root, which stands for the whole of a model to come


def rlt_relaxation(
    problem: Problem, formulation: str, incumbent: Solution | None, refiner: str = "lm"
) -> Relaxation:
    """Return the relaxation of a problem, whose solutions are scaled parameter vectors.

    Its big-Ms follow from the incumbent's error, so its nodes suit only a relaxation that was
    made with the same incumbent. The model is built by the first call to ``work``.
    """
    check_choice("formulation", formulation, FORMULATIONS)
    check_size(problem)
    cap = math.inf if incumbent is None else incumbent.objective
    plan = Plan.of(problem, formulation, cap)
    kind = _DegreesRelaxation if formulation == "degrees" else _ModelRelaxation
    return kind(plan, Refiner(problem, refiner))


class Plan(NamedTuple):
    """Which model to build."""

    problem: Problem
    formulation: str
    cap: float
    consequent_range: tuple[float, float]
    only_bends: bool

    @classmethod
    def of(cls, problem: Problem, formulation: str, cap: float) -> "Plan":
        first = problem.structure.antecedents
        lower, upper = problem.lower[first:], problem.upper[first:]
        low, high, only_bends = -math.inf, math.inf, False
        if has_only_bends(problem):
            level = min(max(0.0, lower[0]), upper[0])
            cap = min(cap, problem.offset + float(problem.weights @ (problem.y - level) ** 2))
            low, high = peak_range(problem, cap)
            only_bends = formulation == "compact" and lower[0] <= low and high <= upper[0]
            if os.environ.get("LEAN"):
                only_bends = os.environ["LEAN"] == "1"
        elif np.isinf(upper - lower).any() and (problem.lower < problem.upper)[:first].any():
            raise OptionError(
                "method='rlt' needs finite consequent_bounds for this design, since it multiplies "
                "the consequents by the degrees; give bounds, or use method='boxes'."
            )
        return cls(problem, formulation, cap, (low, high), only_bends)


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
        def pause() -> None:
            if clock.now() > deadline or interrupted():
                raise OutOfTime

        problem, formulation, cap, consequent_range, only_bends = self.plan
        block = pyo.ConcreteModel()
        model = (
            BrokenLineModel(block, problem, cap)
            if only_bends
            else SystemModel(block, problem, formulation, cap, consequent_range, pause)
        )
        builder = model.builder
        block.mean_squared_error = mean_squared_error(builder, problem, model.residuals)
        pause()
        reading = read_model(block)
        pause()
        places = np.array([-1 if (j := reading.index(v)) is None else j for v in builder.variables])
        polisher = _Polisher(model.decoder(), places, builder.idle_values(), self.refiner)
        priorities = {j: 1 for j in places[builder.structural].tolist() if j >= 0}
        if os.environ.get("NOPRI"):
            priorities = {}
        hook = None if formulation == "degrees" else polisher
        engine = RltRelaxation(
            reading.program, incumbents=hook, priorities=priorities, cutoff=cap, deadline=deadline
        )
        return engine, polisher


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
