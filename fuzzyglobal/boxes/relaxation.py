"""The box method as the tree search sees it. A node is a pack of boxes with like bounds."""

import math
import secrets
from functools import cached_property
from typing import Any

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.boxes.bounder import Bounder
from fuzzyglobal.boxes.dominance import keep_edges
from fuzzyglobal.boxes.floor import Floor
from fuzzyglobal.boxes.lifted.table import ratio_count
from fuzzyglobal.boxes.scout import Scout
from fuzzyglobal.boxes.splitting import Splitter
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Budget, Node, Outcome, Solution

PACK = 512  # boxes in a node
ROUND, ROUND_SECONDS = 256, 0.01  # the most boxes, and about the most work, in one batch
ROUND_OVERHEAD = 2e-4
TIE_BREAK = 1e-12
FAR = 0.9  # a bound below this share of the cutoff is far from a proof


class BoxRelaxation:
    """Branch on the parameters of any design. ``bound`` is a known bound on its scaled error."""

    def __init__(
        self, problem: Problem, seed: int = 0, bound: float = 0.0, refiner: str = "lm"
    ) -> None:
        self.problem, self.seed, self.bound = problem, seed, max(bound, problem.offset)
        self.refiner, self.is_copy = refiner, False

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = (self.problem, self.seed, self.bound, self.refiner)
        return BoxRelaxation, arguments, {"is_copy": True}

    @cached_property
    def _bounder(self) -> Bounder:
        return Bounder(self.problem)

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.problem)

    @cached_property
    def _scout(self) -> Scout:
        """A worker's copy must not repeat the original's random starts."""
        seed = secrets.randbits(32) if self.is_copy else self.seed + 1
        return Scout(self.problem, seed, self.refiner)

    @cached_property
    def _floor(self) -> Floor:
        return Floor(self.problem, self.bound)

    def root(self) -> Node:
        low, high, sets = self.problem.lower, self.problem.upper, self.problem.structure.antecedents
        guess = np.clip(0.0, low, high)
        guess[:sets] = 0.5 * (low[:sets] + high[:sets])
        ratios = np.ones(ratio_count(self.problem))
        parts = [
            np.array([self.problem.offset]),
            low,
            0 * ratios,
            high,
            ratios,
            guess,
            0.5 * ratios,
        ]
        return self._node(np.concatenate(parts)[None])

    def _node(self, pack: Floats) -> Node:
        """Packs that the known bound lifts keep their order, by a margin too small to matter."""
        least = float(pack[:, 0].min())
        return Node(max(least, self.bound + TIE_BREAK * (least - self.bound)), pack)

    def work(self, node: Node, budget: Budget) -> Outcome:
        bounder, deadline = self._bounder, clock.now() + budget.seconds_left
        reached = float(node.state[:, 0].min())
        self.bound = self._floor.update(bounder.effort, reached, budget.cutoff, budget.seconds_left)
        if node.bound < self.bound * (1 - 2 * TIE_BREAK):
            return Outcome([self._node(node.state)], nodes=0)
        if bounder.box_cost > max(budget.seconds_left, 1.0):
            return self._without_boxes(node, budget)
        enough = bounder.effort + budget.seconds
        most = max(min(ROUND, int(ROUND_SECONDS / bounder.box_cost)), 1)
        pool, best, nodes, discarded = node.state, budget.incumbent, 0, math.inf
        while len(pool):
            count = max(min(most, len(pool), budget.nodes - nodes), 1)
            order = np.argsort(-pool[:, 0] if budget.dive else pool[:, 0], kind="stable")
            batch, pool = Batch.unpack(pool[order[:count]]), pool[order[count:]]
            keep_edges(self.problem, batch)
            cutoff, widths = budget._replace(incumbent=best).cutoff, batch.high - batch.low
            bounder(batch, cutoff)
            bounder.effort += ROUND_OVERHEAD
            parts, stuck = self._splitter(batch, widths, batch.bounds < cutoff)
            pool, nodes = np.concatenate([pool, parts]), nodes + count
            discarded = min(discarded, cutoff, stuck)
            best = _better(best, self._refine(batch, best, cutoff, deadline))
            if nodes >= budget.nodes or bounder.effort >= enough or clock.now() >= deadline:
                break
        if len(pool) and clock.now() < deadline:
            eager, seconds = node.bound < FAR * cutoff and not self.is_copy, deadline - clock.now()
            best = _better(best, self._scout.explore(bounder.effort, eager, seconds))
        found = [] if best is None or best is budget.incumbent else [best]
        return Outcome(self._packs(pool), found, max(discarded, self.bound), nodes)

    def _without_boxes(self, node: Node, budget: Budget) -> Outcome:
        """One box would outlast the time limit, so look for systems instead."""
        self._bounder.effort += budget.seconds
        found = self._scout.start(budget.seconds_left)
        return Outcome([node], [] if found is None else [found], nodes=0)

    def _refine(
        self, batch: Batch, best: Solution | None, cutoff: float, deadline: float
    ) -> Solution | None:
        """Descend from the guess that promises most, if it promises a gain."""
        estimates = np.where(
            batch.bounds < cutoff, np.nan_to_num(batch.estimates, nan=np.inf), np.inf
        )
        box, rival = estimates.argmin(), math.inf if best is None else best.objective
        if not estimates[box] < 0.5 * (rival + cutoff):
            return None
        seconds = max(deadline - clock.now(), 0.0)
        point = batch.guess[box, : len(self.problem.lower)]
        return self._scout.refine(point, rival, self._bounder.effort, seconds)

    def _packs(self, pool: Floats) -> list[Node]:
        order = np.argsort(pool[:, 0], kind="stable")
        return [self._node(pool[order[at : at + PACK]]) for at in range(0, len(pool), PACK)]


def _better(first: Solution | None, second: Solution | None) -> Solution | None:
    if first is None or (second is not None and second.objective < first.objective):
        return second
    return first
