"""The one branch-and-bound tree."""

import math
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from fuzzyglobal import clock
from fuzzyglobal.search.checkpoint import Keeper
from fuzzyglobal.search.contract import Relaxation, Solution
from fuzzyglobal.search.history import History
from fuzzyglobal.search.interrupts import deferring_interrupts, interrupted
from fuzzyglobal.search.options import SearchOptions, Snapshot
from fuzzyglobal.search.state import SLICE, State
from fuzzyglobal.search.verdict import Status, StoppedBy

if TYPE_CHECKING:
    from fuzzyglobal.search.crew import Crew

ALONE_FOR = 0.3  # seconds before workers are called in, so that small problems pay nothing
NO_NODE_LIMIT = 2**60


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
    with deferring_interrupts(terminate=options.checkpoint is not None):
        return _Tree(relaxation, options, incumbent).run()


class _Tree:
    def __init__(
        self, relaxation: Relaxation, options: SearchOptions, incumbent: Solution | None
    ) -> None:
        self.relaxation, self.options = relaxation, options
        self.state = State(options.tolerance, incumbent, options.memory_limit)
        self.keeper = Keeper(options, self.state, relaxation.root())
        self.history = History(options.progress)
        self.crew: Crew | None = None
        self.shares_work = options.workers > 1 or options.executor is not None
        limit = NO_NODE_LIMIT if options.node_limit is None else options.node_limit
        self.last_node = self.state.nodes + limit

    def run(self) -> Finding:
        state = self.state
        with ExitStack() as cleanup:
            cleanup.callback(self.keeper.save)
            stopped_by = self._grow(cleanup)
        status = self.options.tolerance.status(state.objective, state.lower_bound)
        if status in (Status.OPTIMAL, Status.INFEASIBLE):
            stopped_by = StoppedBy.GAP
        end = self._snapshot()
        self.history.note(end, final=True)
        moments = tuple(self.history.moments)
        return Finding(
            status, stopped_by, state.incumbent, end.lower_bound, end.nodes, end.seconds, moments
        )

    def _grow(self, cleanup: ExitStack) -> StoppedBy:
        alone_until = math.inf
        if self.state.incumbent is not None:
            self.history.note(self._snapshot())
        while (stopped_by := self._reason_to_stop()) is None:
            if self.crew is None and clock.now() > alone_until:
                self._call_in_workers(cleanup)
            self._advance()
            self.history.note(self._snapshot())
            self.keeper.save_if_due()
            if alone_until == math.inf and self.shares_work:
                alone_until = clock.now() + ALONE_FOR  # the first step may have loaded kernels
        return stopped_by

    def _reason_to_stop(self) -> StoppedBy | None:
        if self.state.finished:
            return StoppedBy.EXHAUSTED
        if interrupted():
            return StoppedBy.INTERRUPT
        if self.state.nodes >= self.last_node:
            return StoppedBy.NODES
        has_begun = self.state.nodes > 0 or self.state.incumbent is not None
        return StoppedBy.TIME if has_begun and clock.now() >= self.options.deadline else None

    def _call_in_workers(self, cleanup: ExitStack) -> None:
        """This process is one of ``workers``. Beside the caller's executor it only directs."""
        from fuzzyglobal.search.crew import Crew
        from fuzzyglobal.search.pool import open_pool

        workers, executor = self.options.workers, self.options.executor
        pool = cleanup.enter_context(open_pool(workers - (executor is None), executor))
        self.crew = Crew(pool, self.relaxation, self.state)
        cleanup.callback(self.crew.dismiss)

    def _advance(self) -> None:
        state, crew = self.state, self.crew
        seconds_left, promised = max(self.options.deadline - clock.now(), 0.0), 0
        if crew is not None:
            joins_in = self.options.executor is None
            crew.exchange(self.last_node - state.nodes, seconds_left, keep=int(joins_in))
            promised = crew.nodes_promised
            directs = crew.ready and not joins_in
            if promised and (directs or not state.frontier):
                crew.wait(min(SLICE, seconds_left))
                return
        if (nodes_left := self.last_node - state.nodes - promised) > 0:
            seconds = SLICE / 4 if self.shares_work else SLICE  # so as to answer workers soon
            state.step(self.relaxation, state.budget(nodes_left, seconds_left, seconds))

    def _snapshot(self) -> Snapshot:
        state = self.state
        return Snapshot(
            clock.now() - self.options.started, state.nodes, state.objective, state.lower_bound
        )
