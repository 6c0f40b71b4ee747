"""The map between the user's units and standardised ones, and the limits of extrapolation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fuzzyglobal.arrays import Bools, Floats

INPUT_MARGIN = 0.2  # share of an input's range over which the local models extrapolate
OUTPUT_MARGIN = 0.5  # share of the target's range by which a prediction may leave it
_FARTHEST = 1e6  # standard deviations; keeps squares finite


@dataclass(frozen=True, eq=False)
class Scaling:
    """The mean, standard deviation and range of some columns. A constant one has deviation 0."""

    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, columns: Floats, weights: Floats) -> Self:
        low, high = columns.min(axis=0), columns.max(axis=0)
        varies = high - low > 4 * np.spacing(np.maximum(-low, high))
        shares = weights / weights.sum()
        mean = low + shares @ (columns - low)
        span = np.where(varies, high - low, 1.0)
        deviation = span * np.sqrt(shares @ ((columns - mean) / span) ** 2)
        return cls(mean, np.where(varies, deviation, 0.0), low, high)

    @property
    def varies(self) -> Bools:
        return self.deviation > 0

    def clip(self, columns: Floats, margin: float) -> Floats:
        """Hold values within the range, widened on each side by a share of its length."""
        reach = margin * (self.high - self.low)
        return np.clip(columns, self.low - reach, self.high + reach)

    def standardise(self, columns: Floats) -> Floats:
        """Return the columns that vary, in standard deviations from their means."""
        return (columns - self.mean)[:, self.varies] / self.deviation[self.varies]

    def excess(self, columns: Floats) -> Floats:
        """Return each row's squared distance from the box of the data, in standard deviations."""
        beyond = self.standardise(self.clip(columns, _FARTHEST))
        beyond -= self.standardise(self.clip(columns, 0.0))
        return (beyond**2).sum(axis=1)
