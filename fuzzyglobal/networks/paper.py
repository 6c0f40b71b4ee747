"""Jakubek and Keuth's algorithm as published."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from fuzzyglobal.arrays import Bools
from fuzzyglobal.networks.growth import ellipsoid_of, placements
from fuzzyglobal.networks.local_models import Fit, fit_locally
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.validity import Ellipsoids

_PULL = 0.1  # prior precision of a local coefficient about the trend's


@dataclass(frozen=True)
class Paper:
    """Start from one model of all the data, and put each next one at the worst point."""

    confidence: float
    kappa: float = 4.0
    patience: ClassVar[int] = 3

    def networks(self, sample: Sample) -> Iterator[Fit[Ellipsoids]]:
        validity = Ellipsoids(ellipsoid_of(sample.inputs, sample, self.kappa)[None], self.kappa)
        while True:
            fit = _fit(validity, sample)
            yield fit
            points = next(placements(sample, fit.residuals, self.confidence, count=1), None)
            if points is None or not sample.can_be_divided:
                return
            validity = validity.with_map(ellipsoid_of(points, sample, self.kappa))

    def refit(self, fit: Fit[Ellipsoids], kept: Bools, sample: Sample) -> Fit[Ellipsoids]:
        return _fit(fit.validity.only(kept), sample)

    def price(self, model: int, sample: Sample) -> float:
        return 1e-6  # a copy of the network before is no gain


def _fit(validity: Ellipsoids, sample: Sample) -> Fit[Ellipsoids]:
    """Where a model's own rows leave a coefficient open, as on one level, the trend decides."""
    noise = sample.mean_square(sample.target - sample.trend @ sample.regressors)
    return fit_locally(validity, sample, _PULL * noise)
