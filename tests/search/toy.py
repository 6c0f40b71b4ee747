"""A relaxation whose optimum is known: a Lipschitz bound on a rippled parabola."""

import os
import time

import numpy as np

from fuzzyglobal.search.contract import Node, Outcome, Solution
from fuzzyglobal.search.verdict import Tolerance

STEEPEST = 25.0
TOLERANCE = Tolerance(1e-4)


def height(x):
    return 2 + (x - 0.3) ** 2 + 0.5 * np.sin(40 * x)


LEAST = float(height(np.linspace(-1, 1, 2_000_001)).min())


class Ripples:
    def __init__(self, pause=0.0, fails_elsewhere=None):
        self.pause, self.fails_elsewhere, self.home = pause, fails_elsewhere, os.getpid()
        self.calls = 0

    def root(self):
        return Node(0.0, np.array([-1.0, 1.0]))

    def work(self, node, budget):
        self.calls += 1
        time.sleep(self.pause)
        if self.fails_elsewhere and os.getpid() != self.home and self.calls % 20 == 0:
            if self.fails_elsewhere == "dies":
                os._exit(1)
            raise RuntimeError("a worker's fault")
        low, high = node.state
        middle = (low + high) / 2
        bound = height(middle) - STEEPEST * (high - low) / 2
        halves = [Node(bound, np.array(ends)) for ends in ((low, middle), (middle, high))]
        return Outcome(halves, [Solution(height(middle), np.array([middle]))])


def assert_proved(finding):
    assert finding.status == "optimal"
    assert finding.stopped_by == "gap"
    assert finding.lower_bound <= LEAST <= finding.incumbent.objective + 1e-9
    assert finding.incumbent.objective <= LEAST * 1.0001
