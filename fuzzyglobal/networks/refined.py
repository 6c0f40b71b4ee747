"""Jakubek and Keuth's algorithm with several candidates for each model, and a joint fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import chdtri

from fuzzyglobal.arrays import Bools, Floats
from fuzzyglobal.networks.growth import SPARE_ROWS, enclosing, placements, shape_of
from fuzzyglobal.networks.joint import Layout
from fuzzyglobal.networks.polish import JointFit, Priors, polish, whitened
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.validity import Ellipsoids

MOST_PARAMETERS = 2500  # the joint fit takes time in proportion to their square
_PLACES = 5
_OPEN_PRECISION = 10.0  # no prior is tighter when a model is added, so that it may use any input
_FRESH_PRECISION = 1.0  # the same after a model that gained too little
_OPTIMISM, _OPTIMISM_PER_MODEL = 0.36, 0.18
_PRICED_ROWS = 1000  # more rows would make gains significant that are too small to matter


class _Outline(NamedTuple):
    """One way to draw a candidate around the rows grown at a place."""

    part: int  # it takes the nearest of this many parts of the rows
    exponent: float  # its bell is exp(-exponent) at the farthest of them
    learnt: bool  # it is stretched along all inputs that have mattered little so far


_OUTLINES = (
    _Outline(1, 1.0, False),
    _Outline(1, 4.0, True),
    _Outline(1, 16.0, True),
    _Outline(4, 2.0, False),
    _Outline(16, 2.0, True),
)


@dataclass(frozen=True)
class Refined:
    confidence: float
    kappa: float = 1.0
    patience: ClassVar[int] = 2

    def networks(self, sample: Sample) -> Iterator[JointFit]:
        layout = self._layout(sample)
        fit = polish(layout, np.zeros(layout.regressors), Priors.vague(layout), sample)
        yield fit
        gained = True
        while layout.inputs and len(fit.root) + layout.per_model <= MOST_PARAMETERS:
            priors = fit.priors.loosened(_OPEN_PRECISION if gained else _FRESH_PRECISION)
            maps = list(self._candidates(layout, fit, priors, sample))
            if not maps:
                return
            candidates = Ellipsoids(np.array(maps), self.kappa)
            price = self.price(len(fit.validity) + 1, sample)
            needed = sample.mean_square(fit.held_out) * np.exp(-price)
            vector = _with_best_model(layout, fit, candidates, priors, sample)
            fit = polish(layout, vector, priors, sample)
            gained = sample.mean_square(fit.held_out) < needed
            yield fit

    def refit(self, fit: JointFit, kept: Bools, sample: Sample) -> JointFit:
        layout = self._layout(sample)
        vector = layout.pack(fit.validity.only(kept), fit.coefficients[kept])
        return polish(layout, vector, fit.priors, sample)

    def price(self, model: int, sample: Sample) -> float:
        """Ask for a gain that a useless model would miss at the confidence level.

        Such a model with q parameters lowers N log(error) by a χ² variable of q degrees of
        freedom. Leaving rows out takes off its mean, and the price is the rest of its quantile.
        It is scaled up with each model, as the choices made on the same rows accumulate.
        """
        count = self._layout(sample).per_model
        excess = max(chdtri(count, 1 - self.confidence) - count, 0.0)
        return (_OPTIMISM + _OPTIMISM_PER_MODEL * model) * excess / min(len(sample), _PRICED_ROWS)

    def _layout(self, sample: Sample) -> Layout:
        return Layout(sample.inputs.shape[1], len(sample.regressors), self.kappa)

    def _candidates(
        self, layout: Layout, fit: JointFit, loose: Priors, sample: Sample
    ) -> Iterator[Floats]:
        """Yield maps of several sizes and shapes around each of the worst points."""
        axes, columns = layout.entries
        diagonal = layout.entry_groups[axes == columns]
        for grown in placements(sample, fit.residuals, self.confidence, _PLACES):
            for part, exponent, learnt in _OUTLINES:
                points = grown[: max(len(grown) // part, layout.regressors + SPARE_ROWS)]
                precisions = (fit.priors if learnt else loose).precisions[diagonal]
                shape = shape_of(points) / np.sqrt(precisions)
                if layout.sparse:
                    shape = np.diag(np.diag(shape))
                yield enclosing(points, shape, exponent ** (1 / self.kappa))


def _with_best_model(
    layout: Layout, fit: JointFit, candidates: Ellipsoids, priors: Priors, sample: Sample
) -> Floats:
    """Return the parameters with that candidate added which leaves the least penalised error.

    Each is judged as if the present parameters had adapted to it, to first order: what they can
    explain is projected out of its regressors and of the residuals.
    """
    vector = layout.pack(fit.validity, fit.coefficients)
    present = whitened(fit.root, layout.jacobian(vector, sample, slice(None)))
    pull = fit.root @ (fit.priors.penalties(layout.groups(len(fit.validity))) * vector)
    above_first = sample.target - fit.residuals - fit.coefficients[0] @ sample.regressors
    roots = np.sqrt(sample.weights)
    ridge = np.diag(priors.penalties(layout.difference_groups))
    trials = []
    for bell in candidates.bells(sample.inputs):
        system = np.vstack([sample.regressors * bell, fit.residuals + bell * above_first]) * roots
        gram = system @ system.T
        gram[:-1, :-1] += ridge + 1e-10 * np.trace(gram) * np.eye(layout.regressors)
        explained = system @ present.T
        explained[-1] -= pull
        left = gram - explained @ explained.T
        error = left[-1, -1] - left[-1, :-1] @ np.linalg.solve(left[:-1, :-1], left[:-1, -1])
        trials.append((error, np.linalg.solve(gram[:-1, :-1], gram[:-1, -1])))
    best = int(np.argmin([error for error, _ in trials]))
    return np.concatenate([vector, trials[best][1], candidates.maps[best][layout.entries]])
