"""An independent optimum for tiny cases: try every placing of the knots, in exact arithmetic."""

from fractions import Fraction
from itertools import combinations


def brute_force(x, y, weights, knots, free_ends):
    """Return the least weighted sum of squares of a broken line, as a float.

    Place 2i is abscissa i, and place 2i + 1 the gap after it. A knot in a gap is a pair of hinges
    at the gap's ends that turn the same way, so every placing is a linear least-squares problem.
    """
    x, y, weights = ([Fraction(float(v)) for v in column] for column in (x, y, weights))
    count = len(x)
    if knots >= count:
        return 0.0
    places = range(2 * count - 1) if free_ends else range(1, 2 * count - 2)
    best, solved = None, {}
    for placing in combinations(places, knots if free_ends else knots - 2):
        placing = placing if free_ends else (0, *placing, 2 * count - 2)
        hinges = [(place + side) // 2 for place in placing for side in range(1 + place % 2)]
        if len(set(hinges)) < len(hinges):
            continue  # another placing, with a knot on the shared abscissa, does as well
        if (key := tuple(hinges)) not in solved:
            solved[key] = _fit(x, y, weights, hinges)
        cost, turns = solved[key]
        gaps = (place // 2 for place in placing if place % 2)
        if (best is None or cost < best) and all(turns[i] * turns[i + 1] >= 0 for i in gaps):
            best = cost
    return float(best)


def _fit(x, y, weights, hinges):
    """Fit the values at the given abscissae; return the cost and the change of slope at each."""
    size = len(hinges)
    diagonal, beside, right = ([Fraction(0)] * (size + 1) for _ in range(3))
    for i, (value, weight) in enumerate(zip(y, weights, strict=True)):
        k = max(sum(hinge <= i for hinge in hinges) - 1, 0)
        inside = hinges[0] <= i < hinges[-1]
        share = (x[i] - x[hinges[k]]) / (x[hinges[k + 1]] - x[hinges[k]]) if inside else 0
        diagonal[k] += weight * (1 - share) ** 2
        diagonal[k + 1] += weight * share**2
        beside[k] += weight * share * (1 - share)
        right[k] += weight * (1 - share) * value
        right[k + 1] += weight * share * value
    cost = sum(weight * value**2 for value, weight in zip(y, weights, strict=True))
    for k in range(size):
        cost -= right[k] ** 2 / diagonal[k]
        diagonal[k + 1] -= beside[k] ** 2 / diagonal[k]
        right[k + 1] -= beside[k] * right[k] / diagonal[k]
    values = [Fraction(0)] * (size + 1)
    for k in reversed(range(size)):
        values[k] = (right[k] - beside[k] * values[k + 1]) / diagonal[k]
    inner = [
        (values[k + 1] - values[k]) / (x[hinges[k + 1]] - x[hinges[k]]) for k in range(size - 1)
    ]
    slopes = [0, *inner, 0]
    return cost, {hinge: slopes[k + 1] - slopes[k] for k, hinge in enumerate(hinges)}
