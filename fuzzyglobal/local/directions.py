"""The directions of thesis 5.5. Each is called with a point and its gradient, once an epoch."""

import math

from fuzzyglobal.arrays import Floats

ENOUGH_DESCENT = 0.8
DILATION = 1 / 3
VANISHING = 1e-24  # a squared length below this share of the gradient's is rounding


class Direction:
    """The negative gradient, times a diagonal ``scaling``.

    The others deflect it by what they remember of the last epoch.
    """

    def __init__(self, scaling: Floats) -> None:
        self.scaling = scaling
        self.deflections = -1  # since the last restart

    def restart(self) -> None:
        self.deflections = -1

    def __call__(self, weights: Floats, gradient: Floats) -> Floats:
        direction = None if self.deflections < 0 else self.deflected(weights, gradient)
        if direction is None:
            direction, self.deflections = -self.scaling * gradient, -1
        self.deflections += 1
        self.weights, self.gradient, self.last = weights, gradient, direction
        return direction

    def deflected(self, weights: Floats, gradient: Floats) -> Floats | None:
        """Return the new direction, or None to restart."""
        return None


class Momentum(Direction):
    """The generalised delta rule (5.31), which never restarts."""

    def __init__(self, scaling: Floats, momentum: float) -> None:
        super().__init__(scaling)
        self.momentum = momentum

    def deflected(self, weights: Floats, gradient: Floats) -> Floats | None:
        return self.momentum * self.last - self.scaling * gradient


class FletcherReeves(Direction):
    """(5.33). It restarts after an epoch for each parameter, or on too little descent."""

    def share(self, square: float) -> float:
        """Return how much of the last direction is kept, given the gradient's squared length."""
        return square / (float(self.gradient.dot(self.gradient)) or math.inf)

    def deflected(self, weights: Floats, gradient: Floats) -> Floats | None:
        if self.deflections + 1 >= len(gradient):
            return None
        square = float(gradient.dot(gradient))
        direction = self.share(square) * self.last - self.scaling * gradient
        return direction if direction.dot(gradient) <= -ENOUGH_DESCENT * square else None


class AverageDirection(FletcherReeves):
    """ADS (5.34), which bisects the negative gradient and the last direction."""

    def share(self, square: float) -> float:
        return math.sqrt(square / (float(self.last.dot(self.last)) or math.inf))


class MemorylessBfgs(Direction):
    """(5.36). It restarts where the last step saw no positive curvature."""

    def deflected(self, weights: Floats, gradient: Floats) -> Floats | None:
        p, q = weights - self.weights, gradient - self.gradient
        pq, scaled_q = float(p.dot(q)), self.scaling * q
        if not pq > 1e-12 * math.sqrt(p.dot(p) * q.dot(q)):
            return None
        along = float(p.dot(gradient)) / pq
        of_p = scaled_q.dot(gradient) / pq - along * (1 + scaled_q.dot(q) / pq)
        return of_p * p + along * scaled_q - self.scaling * gradient


class SpaceDilation(Direction):
    """MSD (5.38), with the scaling in place of the identity."""

    def deflected(self, weights: Floats, gradient: Floats) -> Floats | None:
        q, least = gradient - self.gradient, VANISHING * gradient.dot(gradient)
        if not (square := q.dot(q)) > least:
            return None
        direction = (1 - DILATION**2) * q.dot(gradient) / square * q - self.scaling * gradient
        return direction if direction.dot(gradient) < -least else None
