"""Nelles's local linear model tree: halve the worst box along the axis that helps most."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fuzzyglobal.arrays import Bools
from fuzzyglobal.networks.local_models import Fit, fit_locally, weighted_fit
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.validity import Boxes, normalised

_NARROWEST = 1e-5  # standard deviations; a box is not halved below this


@dataclass(frozen=True)
class Tree:
    smoothness: float
    patience: ClassVar[int] = 10

    def networks(self, sample: Sample) -> Iterator[Fit[Boxes]]:
        corners = sample.inputs.min(axis=0)[None], sample.inputs.max(axis=0)[None]
        boxes: Boxes | None = Boxes(*corners, self.smoothness)
        while boxes is not None:
            fit = fit_locally(boxes, sample)
            yield fit
            if not sample.can_be_divided:
                return
            losses = boxes.weights(sample.inputs) @ (sample.weights * fit.residuals**2)
            splits = (_best_split(fit, box, sample) for box in np.argsort(-losses))
            boxes = next((split for split in splits if split is not None), None)

    def refit(self, fit: Fit[Boxes], kept: Bools, sample: Sample) -> Fit[Boxes]:
        return fit_locally(fit.validity.only(kept), sample)

    def price(self, model: int, sample: Sample) -> float:
        return 0.0


def _best_split(fit: Fit[Boxes], box: int, sample: Sample) -> Boxes | None:
    """Return the boxes after the best halving of one, judged with the other models held."""
    boxes = fit.validity
    kept = np.arange(len(boxes)) != box
    others = boxes.only(kept)
    logarithms, outputs = np.full((3, len(sample)), -np.inf), np.zeros((3, len(sample)))
    if len(others):  # the third row stands for all the other models together
        theirs = others.logarithms(sample.inputs)
        shares = normalised(theirs)
        logarithms[2] = theirs.max(axis=0) - np.log(shares.max(axis=0))
        outputs[2] = np.einsum("mn,mn->n", shares, fit.coefficients[kept] @ sample.regressors)
    best, lowest = None, np.inf
    for axis in np.flatnonzero(boxes.highs[box] - boxes.lows[box] > _NARROWEST).tolist():
        halves = boxes.halves(box, axis)
        logarithms[:2] = halves.logarithms(sample.inputs)
        shares = normalised(logarithms)
        for half in range(2):
            outputs[half] = weighted_fit(sample, shares[half])[0] @ sample.regressors
        error = sample.mean_square(sample.target - np.einsum("mn,mn->n", shares, outputs))
        if error < lowest:
            best, lowest = others.joined(halves), error
    return best
