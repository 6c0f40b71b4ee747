"""The work that a worker does on the nodes it is lent."""

import pickle
import threading
from typing import NamedTuple

from fuzzyglobal import clock
from fuzzyglobal.search.contract import Budget, Node, Outcome, Relaxation
from fuzzyglobal.search.state import State


class Errand(NamedTuple):
    key: str  # names the search
    relaxation: bytes | None  # pickled; left out once the workers hold it
    nodes: list[Node]
    budget: Budget


class Report(NamedTuple):
    outcome: Outcome
    seconds: float


class _Held(threading.local):
    """Each thread has its own copy of the relaxation, and with it its own workspace."""

    key = ""
    relaxation: Relaxation


_held = _Held()


def run_errand(errand: Errand) -> Report | None:
    """Search below the nodes for one slice of time. None asks for the relaxation."""
    if _held.key != errand.key:
        if errand.relaxation is None:
            return None
        _held.key, _held.relaxation = errand.key, pickle.loads(errand.relaxation)
    budget, started = errand.budget, clock.now()
    state = State(budget.tolerance, budget.incumbent, 0 if budget.dive else float("inf"))
    state.frontier.add([Node(node.bound, node.state, node.hint) for node in errand.nodes])
    spent = 0.0
    while not state.finished and state.nodes < budget.nodes and spent < budget.seconds:
        left = budget.seconds_left - spent
        state.step(_held.relaxation, state.budget(budget.nodes - state.nodes, left))
        spent = clock.now() - started
    return Report(state.remainder(), spent)
