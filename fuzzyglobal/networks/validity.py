"""Validity functions: how much each local model counts at a point. They sum to one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fuzzyglobal.arrays import Bools, Floats

_FAINTEST = -100.0  # logarithm below which a weight is as good as 0; avoids slow subnormals


def normalised(logarithms: Floats) -> Floats:
    """Scale weights to sum to one. Working on logarithms keeps this exact where all underflow."""
    weights = np.exp(np.maximum(logarithms - logarithms.max(axis=0), _FAINTEST))
    return weights / weights.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Ellipsoids:
    """Jakubek and Keuth's hierarchy, equation (2): each function clips all earlier ones.

    Model i has the bell exp(-s^κ) with s = |L u + b|², and ``maps[i]`` is [L b]. In the paper's
    terms A = LᵀL and b = -L z. A map of zeros is valid wherever no later model is.
    """

    maps: Floats  # (models, inputs, inputs + 1)
    kappa: float

    def __len__(self) -> int:
        return len(self.maps)

    @property
    def parameters(self) -> int:
        return int(np.count_nonzero(self.maps))

    def coordinates(self, inputs: Floats) -> Floats:
        """Return L u + b, indexed by model, axis and row."""
        return self.maps[:, :, :-1] @ inputs.T + self.maps[:, :, -1:]

    def exponents(self, coordinates: Floats) -> Floats:
        """Return s^κ, kept within the range in which its functions are finite."""
        squares = np.einsum("man,man->mn", coordinates, coordinates)
        return np.clip(squares, 1e-200 ** (1 / max(self.kappa, 1)), 1e15) ** self.kappa

    def bells(self, inputs: Floats) -> Floats:
        """Return the functions before they are clipped and normalised."""
        return np.exp(np.maximum(-self.exponents(self.coordinates(inputs)), _FAINTEST))

    def weights(self, inputs: Floats) -> Floats:
        logarithms = -self.exponents(self.coordinates(inputs))
        clipping = np.log(-np.expm1(logarithms[:0:-1]))
        logarithms[:-1] += np.cumsum(clipping, axis=0)[::-1]
        return normalised(logarithms)

    def with_map(self, added: Floats) -> Self:
        return type(self)(np.concatenate([self.maps, added[None]]), self.kappa)

    def only(self, kept: Bools) -> Self:
        return type(self)(self.maps[kept], self.kappa)


@dataclass(frozen=True, eq=False)
class Boxes:
    """LOLIMOT's Gaussians: one at the middle of each box, as wide as a share of its sides."""

    lows: Floats  # (models, inputs)
    highs: Floats
    smoothness: float

    def __len__(self) -> int:
        return len(self.lows)

    @property
    def parameters(self) -> int:
        return len(self) - 1  # the cuts

    def logarithms(self, inputs: Floats) -> Floats:
        centers = (self.lows + self.highs) / 2
        precisions = (self.smoothness * (self.highs - self.lows)) ** -2.0
        constant = (precisions * centers**2).sum(axis=1, keepdims=True)
        return (precisions * centers) @ inputs.T - (precisions @ inputs.T**2 + constant) / 2

    def weights(self, inputs: Floats) -> Floats:
        return normalised(self.logarithms(inputs))

    def halves(self, box: int, axis: int) -> Self:
        lows, highs = self.lows[[box, box]], self.highs[[box, box]]
        highs[0, axis] = lows[1, axis] = (lows[0, axis] + highs[0, axis]) / 2
        return type(self)(lows, highs, self.smoothness)

    def joined(self, other: Self) -> Self:
        lows, highs = np.vstack([self.lows, other.lows]), np.vstack([self.highs, other.highs])
        return type(self)(lows, highs, self.smoothness)

    def only(self, kept: Bools) -> Self:
        return type(self)(self.lows[kept], self.highs[kept], self.smoothness)


Validity = Ellipsoids | Boxes
