"""Jakubek and Keuth's algorithm as published."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from fuzzyglobal.arrays import Bools
from fuzzyglobal.networks.growth import ellipsoid_of, placements
from fuzzyglobal.networks.local_models import Fit, fit_locally
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.validity import Ellipsoids


@dataclass(frozen=True)
class Paper:
    """Start from one model of all the data, and put each next one at the worst point."""

    confidence: float
    kappa: float = 4.0
    patience: ClassVar[int] = 3

    def networks(self, sample: Sample) -> Iterator[Fit[Ellipsoids]]:
        validity = Ellipsoids(ellipsoid_of(sample.inputs, self.kappa)[None], self.kappa)
        while True:
            fit = fit_locally(validity, sample)
            yield fit
            points = next(placements(sample, fit.residuals, self.confidence, count=1), None)
            if points is None:
                return
            validity = validity.with_map(ellipsoid_of(points, self.kappa))

    def refit(self, fit: Fit[Ellipsoids], kept: Bools, sample: Sample) -> Fit[Ellipsoids]:
        return fit_locally(fit.validity.only(kept), sample)

    def price(self, sample: Sample) -> float:
        return 1e-6  # a copy of the network before is no gain
