import math
import signal

import numpy as np
import pytest

from fuzzyglobal.errors import OptionError
from fuzzyglobal.search.contract import Node, Outcome, Solution
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.state import State
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Tolerance
from tests.search.toy import LEAST, TOLERANCE, Ripples, assert_proved


class Once(Ripples):
    def __init__(self, outcome):
        self.outcome = outcome

    def work(self, node, budget):
        return self.outcome


def test_proves_the_optimum_with_a_monotone_history():
    finding = search(Ripples(), SearchOptions())
    assert_proved(finding)
    _, _, objectives, bounds = np.array(finding.history).T
    assert (np.diff(objectives) <= 0).all() and (np.diff(bounds) >= 0).all()
    assert bounds[-1] == finding.lower_bound


@pytest.mark.parametrize("nodes", [0, 1, 7, 100])
def test_the_bound_holds_at_any_node_limit(nodes):
    finding = search(Ripples(), SearchOptions(node_limit=nodes))
    assert (finding.stopped_by, finding.nodes) == ("nodes", nodes)
    assert finding.status == ("feasible" if nodes else "unknown")
    assert finding.lower_bound <= LEAST


def test_the_time_limit_stops_it():
    finding = search(Ripples(pause=0.01), SearchOptions(time_limit=0.05))
    assert (finding.status, finding.stopped_by) == ("feasible", "time")


def test_ctrl_c_returns_what_is_known_and_restores_the_handler():
    class Interrupted(Ripples):
        def work(self, node, budget):
            if self.calls == 30:
                signal.raise_signal(signal.SIGINT)
            return super().work(node, budget)

    before = signal.getsignal(signal.SIGINT)
    finding = search(Interrupted(), SearchOptions())
    assert (finding.status, finding.stopped_by, finding.nodes) == ("feasible", "interrupt", 31)
    assert finding.lower_bound <= LEAST
    assert signal.getsignal(signal.SIGINT) is before
    assert_proved(search(Ripples(), SearchOptions()))


def test_an_empty_space_is_infeasible():
    assert search(Once(Outcome([])), SearchOptions()).status == "infeasible"


def test_a_part_that_is_given_up_is_not_a_proof():
    finding = search(Once(Outcome([], [Solution(2.0, np.zeros(1))], 1.0)), SearchOptions())
    assert (finding.status, finding.stopped_by) == ("feasible", "exhausted")
    assert finding.lower_bound == 1.0


def test_a_nan_bound_closes_nothing():
    outcome = Outcome([Node(math.nan, np.zeros(2))], [Solution(2.0, np.zeros(1))], math.nan)
    finding = search(Once(outcome), SearchOptions(node_limit=3))
    assert (finding.status, finding.lower_bound) == ("feasible", 0.0)


def test_near_its_memory_budget_it_dives_and_drops_nothing():
    def peak(megabytes):
        state, ripples, most = State(TOLERANCE, None, megabytes), Ripples(), 0
        state.frontier.add([ripples.root()])
        while not state.finished:
            state.step(ripples, state.budget(1, math.inf))
            most = max(most, state.frontier.bytes)
            assert state.lower_bound <= LEAST
        assert state.objective <= LEAST * 1.0001
        return most

    assert peak(0.05) <= 50_000 < peak(math.inf) / 4


def test_a_small_error_is_not_optimal_for_being_small():
    assert Tolerance(1e-4, 1e-20).status(1e-9, 0.0) == "feasible"
    assert Tolerance(1e-4, 1e-20).gap(1e-21, 0.0) == 0


@pytest.mark.parametrize(
    "option",
    [
        {"time_limit": -1},
        {"time_limit": math.nan},
        {"workers": 0},
        {"node_limit": 1.5},
        {"executor": 3},
    ],
)
def test_impossible_options_are_named(option):
    with pytest.raises(OptionError, match=next(iter(option))):
        SearchOptions(**option)
