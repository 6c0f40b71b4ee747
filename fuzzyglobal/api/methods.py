"""Run one of the global methods on a problem."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import OptionError
from fuzzyglobal.problem.membership import broken_limits
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.checkpoint import read_checkpoint, resumable
from fuzzyglobal.search.contract import Relaxation, Solution
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import Finding, search
from fuzzyglobal.systems.system import FuzzySystem

METHODS = ("auto", "rlt", "chain", "boxes")
FIRST_STARTS = 8  # local searches before the tree begins


class Answer(NamedTuple):
    method: str
    finding: Finding
    system: FuzzySystem | None


@dataclass(frozen=True)
class Job:
    problem: Problem
    options: SearchOptions
    start: Floats | None  # scaled parameters, within the family or not
    formulation: str
    refiner: str
    seed: int

    def run(self, method: str) -> Answer:
        if method == "rlt":
            return self._by_rlt()
        if method == "chain" and not self.problem.is_broken_line:
            raise OptionError(
                "method='chain' needs one input, shape='partition', order=0 and a rule for each "
                "set; method='boxes' takes any design."
            )
        if method == "chain":
            return self._by_chain(self.options)
        if method == "auto" and self.problem.is_broken_line and not self._resumes("boxes"):
            return self._by_chain_then_boxes()
        return self._by_boxes()

    def _by_chain(self, options: SearchOptions) -> Answer:
        """Solve without the design's further constraints. That bounds the design from below."""
        from fuzzyglobal.chain.relaxation import ChainRelaxation

        problem = self.problem
        knots = problem.design.sets[0]
        fixed = (
            problem.upper[0] == problem.lower[0] == 0
            and problem.lower[knots - 1] == problem.upper[knots - 1] == 1
        )
        chain = ChainRelaxation(
            problem.unscaled_X[:, 0], problem.y, problem.weights, knots, not fixed, problem.offset
        )
        finding = search(chain, replace(self._staged("chain", options), workers=1, executor=None))
        best, system = self._from_chain(finding.incumbent) if finding.incumbent else (None, None)
        rivals = self._local_optima(multistart=best is None)
        if rivals and (best is None or rivals[0].objective < best.objective):
            best, system = rivals[0], problem.system(rivals[0].point)
        objective = math.inf if best is None else best.objective
        status = options.tolerance.status(objective, finding.lower_bound)
        # The chain's incumbents may break the constraints, and are then no systems of the family.
        history = tuple(
            m if m.objective >= objective else m._replace(objective=objective)
            for m in finding.history
        )
        finding = finding._replace(status=status, incumbent=best, history=history)
        return Answer("chain", finding, system)

    def _from_chain(self, line: Solution) -> tuple[Solution | None, FuzzySystem | None]:
        """Return the chain's broken line if it is in the family, and else a member near it."""
        problem, scaling = self.problem, self.problem.scaling
        centers, levels = np.split(line.point, 2)
        consequents = np.empty(len(problem.structure.anchors))
        consequents[problem.rules[:, 1]] = levels[problem.rules[:, 0]]
        parameters = np.concatenate([scaling.scale_inputs(centers), consequents])
        if len(consequents) == len(levels) and not broken_limits(problem, parameters):
            values = scaling.unscale(parameters)
            values[: len(centers)] = centers
            return Solution(line.objective, parameters), problem.system_in_units(values)
        repaired = self._refine(parameters)
        return repaired, repaired and problem.system(repaired.point)

    def _by_chain_then_boxes(self) -> Answer:
        options, design = self.options, self.problem.design
        constrained = design.is_monotone or design.min_spacing[0] or design.max_spacing
        if constrained and options.time_limit is not None:
            options = replace(options, time_limit=options.time_limit / 2)
        first = self._by_chain(options)
        finding = first.finding
        out_of_time = finding.stopped_by == "time" and not constrained
        if (
            finding.status == "optimal"
            or out_of_time
            or finding.stopped_by in ("interrupt", "nodes")
        ):
            return first
        if options.checkpoint is not None:
            Path(options.checkpoint).unlink()  # the chain's own, which has served its purpose
        limit = self.options.node_limit
        rest = replace(self.options, node_limit=limit and max(limit - finding.nodes, 0))
        second = replace(self, options=rest)._by_boxes(finding.lower_bound, finding.incumbent)
        joined = second.finding._replace(
            nodes=finding.nodes + second.finding.nodes,
            history=finding.history + second.finding.history,
        )
        return second._replace(finding=joined)

    def _by_boxes(self, bound: float = 0.0, known: Solution | None = None) -> Answer:
        from fuzzyglobal.boxes.relaxation import BoxRelaxation

        options = self._staged("boxes", self.options)
        boxes = BoxRelaxation(self.problem, seed=self.seed, bound=bound, refiner=self.refiner)
        return self._search("boxes", boxes, options, self._first_incumbent(options, known))

    def _by_rlt(self) -> Answer:
        from fuzzyglobal.formulations.relaxation import check_solvable, rlt_relaxation

        check_solvable(self.problem, self.formulation)
        options = self._staged(f"rlt {self.formulation}", self.options)
        incumbent = self._first_incumbent(options)
        rlt = rlt_relaxation(self.problem, self.formulation, incumbent, refiner=self.refiner)
        return self._search("rlt", rlt, options, incumbent)

    def _search(
        self, method: str, relaxation: Relaxation, options: SearchOptions, first: Solution | None
    ) -> Answer:
        from fuzzyglobal.local.neighbours import follow_neighbours

        finding = search(relaxation, options, first)
        if finding.incumbent is None:
            return Answer(method, finding, None)
        best = follow_neighbours(self.problem, finding.incumbent)
        return Answer(method, finding._replace(incumbent=best), self.problem.system(best.point))

    def _first_incumbent(
        self, options: SearchOptions, known: Solution | None = None
    ) -> Solution | None:
        """A relaxation may be derived from this, so a resumed search gets the same one."""
        if stored := resumable(options):
            return stored.origin
        found = [*self._local_optima(multistart=True), *filter(None, [known])]
        return min(found, key=attrgetter("objective"), default=None)

    def _local_optima(self, multistart: bool) -> list[Solution]:
        """Return the start, the local optimum near it and the best of a multistart, best first."""
        found = []
        if self.start is not None:
            found += [self.problem.solution(self.start), self._refine(self.start)]
        if multistart:
            from fuzzyglobal.local.multistart import Multistart

            starts = Multistart(self.problem, self.seed)
            found.append(starts.run(starts=FIRST_STARTS, seconds=self._seconds_left / 2))
        return sorted(filter(None, found), key=attrgetter("objective"))

    def _refine(self, parameters: Floats) -> Solution | None:
        from fuzzyglobal.local.refine import refine

        return refine(self.problem, parameters, self.refiner, self._seconds_left / 2)

    @property
    def _seconds_left(self) -> float:
        return max(self.options.deadline - clock.now(), 0.0)

    def _staged(self, stage: str, options: SearchOptions) -> SearchOptions:
        """Name the problem and the method, since each method has nodes of its own kind."""
        if options.checkpoint is None:
            return options
        return replace(options, fingerprint=f"{self.problem.fingerprint} {stage}")

    def _resumes(self, stage: str) -> bool:
        stored = read_checkpoint(self.options.checkpoint)
        return (
            stored is not None
            and stored.fingerprint == self._staged(stage, self.options).fingerprint
        )
