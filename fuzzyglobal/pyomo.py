"""Importing this module registers ``SolverFactory("fuzzyglobal")`` in Pyomo's two interfaces."""

import io
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pyomo.common.collections import ComponentMap
from pyomo.common.config import ConfigValue
from pyomo.common.timing import HierarchicalTimer
from pyomo.contrib.solver.common.base import Availability, LegacySolverWrapper, SolverBase
from pyomo.contrib.solver.common.config import BranchAndBoundConfig
from pyomo.contrib.solver.common.factory import SolverFactory
from pyomo.contrib.solver.common.results import Results, SolutionStatus, TerminationCondition
from pyomo.contrib.solver.common.solution_loader import SolutionLoader
from pyomo.contrib.solver.common.util import (
    NoFeasibleSolutionError,
    NoOptimalSolutionError,
    NoSolutionError,
)
from pyomo.core.staleflag import StaleFlagManager

from fuzzyglobal import __version__, clock
from fuzzyglobal.errors import OptionError
from fuzzyglobal.rlt import size
from fuzzyglobal.rlt.log import Log
from fuzzyglobal.rlt.reader import Reading, read_model
from fuzzyglobal.rlt.solve import Answer, default_abs_gap, solve_program
from fuzzyglobal.search.options import SearchOptions, check_number
from fuzzyglobal.search.verdict import Status, StoppedBy, Tolerance

_OWN_OPTIONS = {
    "node_limit": (None, "Stop after this many nodes."),
    "products": ("j-sets", "The bound-factor products: 'j-sets' or 'full'."),
    "workers": (None, "Processes that search the tree. The default is threads, or 1."),
    "executor": (None, "A concurrent.futures.Executor or a Dask Client to search on."),
    "checkpoint": (None, "A file in which the search is saved, and from which it resumes."),
}
_OPTIONS = ("time_limit", "rel_gap", "abs_gap", "threads", *_OWN_OPTIONS)
_LIMITS = {
    StoppedBy.TIME: TerminationCondition.maxTimeLimit,
    StoppedBy.NODES: TerminationCondition.iterationLimit,
    StoppedBy.INTERRUPT: TerminationCondition.interrupted,
    StoppedBy.EXHAUSTED: TerminationCondition.minStepLength,
}


def size_report(model: Any) -> size.SizeReport:
    """Count the rows and columns that full RLT and J-sets need for a model, building neither."""
    return size.size_report(read_model(model).program)


class Config(BranchAndBoundConfig):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (default, description) in _OWN_OPTIONS.items():
            self.declare(name, ConfigValue(default=default, description=description))


class Loader(SolutionLoader):
    """Holds the best point. A global search has no duals or reduced costs."""

    def __init__(self, model: Any, values: Any | None) -> None:
        self._pyomo_model, self._values = model, values

    def get_number_of_solutions(self) -> int:
        return int(self._values is not None)

    def get_vars(self, vars_to_load: Sequence[Any] | None = None) -> Mapping[Any, float]:
        if self._values is None:
            raise NoSolutionError()
        wanted = self._values if vars_to_load is None else vars_to_load
        return ComponentMap((v, self._values.get(v, v.value)) for v in wanted)

    def get_duals(self, cons_to_load: Sequence[Any] | None = None) -> dict[Any, float]:
        return {}

    def get_reduced_costs(self, vars_to_load: Sequence[Any] | None = None) -> Mapping[Any, float]:
        return ComponentMap()


class FuzzyGlobalSolver(SolverBase):
    """Solves a bounded polynomial model, with exp, log and real powers, to global optimality."""

    CONFIG = Config()

    def available(self) -> Availability:
        return Availability.FullLicense

    def version(self) -> tuple[int, ...]:
        return tuple(map(int, __version__.split(".")[:3]))

    def solve(self, model: Any, **kwargs: Any) -> Results:
        began, started = datetime.now(UTC), clock.now()
        config = self.config(value=kwargs, preserve_implicit=True)
        _apply_solver_options(config)
        StaleFlagManager.mark_all_as_stale()
        timer = config.timer or HierarchicalTimer()
        reading = read_model(model)
        record = io.StringIO()
        log = Log([*config.tee, record], reading.sign)
        options = _search_options(config, reading, log, started)
        log.begin(reading.program)
        start = [variable.value for variable in reading.variables]
        timer.start("search")
        try:
            answer = solve_program(reading.program, options, config.products, start)
        finally:
            timer.stop("search")
        results = self._results(model, reading, answer)
        log.end(results.termination_condition.name)
        results.solver_config, results.solver_log = config, record.getvalue()
        results.timing_info.start_timestamp, results.timing_info.timer = began, timer
        results.timing_info.wall_time = (datetime.now(UTC) - began).total_seconds()
        self._deliver(results, config)
        return results

    def _results(self, model: Any, reading: Reading, answer: Answer) -> Results:
        results, values = Results(), None
        results.solver_name, results.solver_version = self.name, self.version()
        results.termination_condition = _termination(answer)
        results.objective_bound = reading.sign * answer.lower_bound + 0.0
        results.extra_info.nodes = answer.nodes
        if answer.solution is not None:
            proved = answer.status is Status.OPTIMAL
            results.solution_status = SolutionStatus.optimal if proved else SolutionStatus.feasible
            results.incumbent_objective = reading.sign * answer.solution.objective + 0.0
            point = answer.solution.point.tolist()
            values = ComponentMap(zip(reading.variables, point, strict=False))
        results.solution_loader = Loader(model, values)
        return results

    def _deliver(self, results: Results, config: Any) -> None:
        proved = results.solution_status is SolutionStatus.optimal
        if config.raise_exception_on_nonoptimal_result and not proved:
            raise NoOptimalSolutionError(
                f"The search ended with {results.termination_condition.name}; set "
                "raise_exception_on_nonoptimal_result=False to get its results."
            )
        if config.load_solutions and results.incumbent_objective is not None:
            results.solution_loader.load_solution()
        elif config.load_solutions and not isinstance(self, LegacySolverWrapper):
            raise NoFeasibleSolutionError()


class LegacyFuzzyGlobalSolver(LegacySolverWrapper, FuzzyGlobalSolver):
    """Unlike Pyomo's own wrapper, this keeps nothing of one call's arguments for the next."""

    def solve(self, model: Any, warmstart: bool = True, **kwargs: Any) -> Any:
        """The variables' values are always tried as a start, whatever ``warmstart`` says."""
        own = {name: kwargs.pop(name) for name in _OPTIONS if name in kwargs}
        kept = self.config
        self.__dict__["config"] = kept(value=own, preserve_implicit=True)  # assigning would merge
        try:
            return super().solve(model, **kwargs)
        finally:
            self.__dict__["config"] = kept

    def warm_start_capable(self) -> bool:
        return True


SolverFactory.register("fuzzyglobal", doc="Global solver for polynomial programs")(
    FuzzyGlobalSolver, LegacyFuzzyGlobalSolver
)


def _apply_solver_options(config: Any) -> None:
    for given, value in config.solver_options.items():
        name = "rel_gap" if given == "gap" else given
        if name not in _OPTIONS:
            raise OptionError(f"There is no option {given!r}; choose from {', '.join(_OPTIONS)}.")
        if name in ("time_limit", "rel_gap", "abs_gap") and value is not None:
            check_number(given, value)
        config[name] = value


def _search_options(config: Any, reading: Reading, log: Log, started: float) -> SearchOptions:
    relative = Tolerance().relative if config.rel_gap is None else config.rel_gap
    absolute = default_abs_gap(reading.program) if config.abs_gap is None else config.abs_gap
    named = config.checkpoint is not None
    return SearchOptions(
        tolerance=Tolerance(relative, absolute),
        time_limit=None if config.time_limit == math.inf else config.time_limit,
        node_limit=config.node_limit,
        workers=(config.threads or 1) if config.workers is None else config.workers,
        executor=config.executor,
        checkpoint=config.checkpoint,
        fingerprint=f"{config.products} {reading.program.fingerprint()}" if named else "",
        progress=log.progress,
        started=started,
    )


def _termination(answer: Answer) -> TerminationCondition:
    if answer.status is Status.OPTIMAL:
        return TerminationCondition.convergenceCriteriaSatisfied
    if answer.status is Status.INFEASIBLE:
        return TerminationCondition.provenInfeasible
    if answer.unbounded and answer.status is Status.FEASIBLE:
        return TerminationCondition.unbounded
    if answer.unbounded:
        return TerminationCondition.infeasibleOrUnbounded
    return _LIMITS[answer.stopped_by]
