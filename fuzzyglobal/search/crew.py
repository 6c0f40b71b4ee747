"""Lend subtrees to workers and take back what is left of them. No failure loses a node."""

import pickle
import secrets
import warnings
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from fuzzyglobal import clock
from fuzzyglobal.search.contract import Node, Outcome, Relaxation
from fuzzyglobal.search.errand import Errand, Report, run_errand
from fuzzyglobal.search.pool import Pool
from fuzzyglobal.search.state import SLICE, State

QUEUED = 2  # errands for each worker, so that it never waits for its next
MAX_FAILURES = 3  # in a row, after which the search goes on without workers
MAX_BATCH = 4096
LONGEST_ERRAND = 1.0  # seconds


class _Loan(NamedTuple):
    nodes: list[Node]  # none for a trial, whose outcome is not used
    node_budget: int
    seconds: float


class Crew:
    """The workers of one search.

    Workers first do a trial on a copy of a node, in which they load their kernels, and are lent
    real work once one has answered. Should all fall silent, their nodes are taken back.
    """

    def __init__(self, pool: Pool, relaxation: Relaxation, state: State) -> None:
        self._pool, self._state = pool, state
        self._key, self._relaxation = secrets.token_hex(8), pickle.dumps(relaxation)
        self._loans: dict[Future[Report | None], _Loan] = {}
        self._copies_to_send = self._failures = 0
        self._batch, self._patience, self._heard = 1, 10.0, clock.now()
        self._began, self.ready = clock.now(), False

    @property
    def nodes_promised(self) -> int:
        return sum(loan.node_budget for loan in self._loans.values())

    def exchange(self, nodes_left: int, seconds_left: float, keep: int) -> None:
        """Settle finished errands, and fill the queue with all but ``keep`` of the open nodes."""
        self._collect()
        if self._failures >= MAX_FAILURES:
            return
        state, places = self._state, QUEUED * self._pool.size
        if not self.ready:
            if not self._loans and state.frontier:
                self._copies_to_send = places
                for _ in range(self._pool.size):
                    self._send(_Loan([], 0, SLICE), [next(iter(state.frontier))], 1, seconds_left)
            return
        # Errands lengthen with the search, so that their overhead falls and the last ends soon.
        seconds = min(SLICE + (clock.now() - self._began) / 25, LONGEST_ERRAND)
        while self.ready and len(self._loans) < places and len(state.frontier) > keep:
            share = (nodes_left - self.nodes_promised) // (places + 1)
            nodes = state.lend(
                min(self._batch, len(state.frontier) // places + 1) if share > 0 else 0
            )
            if not nodes:
                return
            self._send(_Loan(nodes, share, seconds), nodes, share, seconds_left)

    def wait(self, seconds: float) -> None:
        wait(self._loans, seconds, FIRST_COMPLETED)

    def dismiss(self) -> None:
        """Take back every lent node as it was."""
        for future, loan in self._loans.items():
            future.cancel()
            self._take_back(loan)
        self._loans, self.ready = {}, False

    def _send(self, loan: _Loan, nodes: list[Node], most: int, seconds_left: float) -> None:
        relaxation = self._relaxation if self._copies_to_send > 0 else None
        self._copies_to_send -= 1
        budget = self._state.budget(most, seconds_left, loan.seconds)
        errand = Errand(self._key, relaxation, nodes, budget)
        if not self._loans:
            self._heard = clock.now()
        try:
            self._loans[self._pool.executor.submit(run_errand, errand)] = loan
        except Exception as error:  # a broken or closed executor raises errors of its own kinds
            self._fail(loan, error)

    def _collect(self) -> None:
        for future in [future for future in self._loans if future.done()]:
            loan, self._heard = self._loans.pop(future), clock.now()
            try:
                report = future.result()
            except Exception as error:
                self._fail(loan, error)
            else:
                self._accept(loan, report)
        if self.ready and self._loans and clock.now() - self._heard > self._patience:
            self._patience *= 2
            self.dismiss()

    def _accept(self, loan: _Loan, report: Report | None) -> None:
        if report is None:
            self._copies_to_send = QUEUED * self._pool.size
            self._take_back(loan)
            return
        self.ready = self._failures < MAX_FAILURES
        if loan.nodes:
            self._failures = 0
            self._state.settle(loan.nodes, report.outcome)
            ran_dry = report.seconds < loan.seconds
            self._batch = (
                min(2 * len(loan.nodes), MAX_BATCH) if ran_dry else max(len(loan.nodes) * 3 // 4, 1)
            )

    def _fail(self, loan: _Loan, error: Exception) -> None:
        self._take_back(loan)
        self._failures += 1
        self.ready = False
        if self._failures == MAX_FAILURES:
            warnings.warn(
                f"The workers fail ({error!r}), so the search goes on without them.",
                RuntimeWarning,
                stacklevel=2,
            )

    def _take_back(self, loan: _Loan) -> None:
        self._state.settle(loan.nodes, Outcome(loan.nodes, nodes=0))
