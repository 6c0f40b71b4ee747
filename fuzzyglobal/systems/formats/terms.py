"""Fuzzy sets as other tools state them: by four corners, as a Gaussian or as a bell."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fuzzyglobal.systems.rulebase import FuzzySet, Variable

FAR = 1e300  # a plateau that reaches this far is a shoulder; not every tool reads infinity


class Term(NamedTuple):
    """A set or a consequent.

    The ``numbers`` of a "triangle" or "trapezoid" are its corners from left to right. A "ramp" has
    the place of degree 0, then that of degree 1. A "gaussian" has its center and σ, and a "bell"
    its center, half-width and exponent. A "linear" consequent has its slopes, then its constant.
    """

    name: str
    kind: str
    numbers: tuple[float, ...]
    line: int = 0


class Corners(NamedTuple):
    """Where a set's degree leaves 0, reaches 1, leaves 1 and is back at 0."""

    rise: float
    first: float
    last: float
    fall: float


SIZES = {"triangle": 3, "trapezoid": 4, "ramp": 2, "gaussian": 2, "bell": 3}
SMOOTH = ("gaussian", "bell")


def breakpoints(variable: Variable) -> list[float]:
    """Return a partition's centers, strictly rising.

    At a step the value comes from the right. Moving the left center down to the next number keeps
    that so in tools that would average the two sides.
    """
    centers = [each.center for each in variable.sets]
    for place in reversed(range(len(centers) - 1)):
        following = centers[place + 1]
        if centers[place] >= following:
            centers[place] = min(math.nextafter(following, -math.inf), following - 1 / FAR)
    return centers


def set_corners(variable: Variable) -> list[Corners | None]:
    """Return the corners of each set, or None for a smooth one."""
    if variable.sets[0].shape != "partition":
        return [None if each.shape in SMOOTH else _corners(each) for each in variable.sets]
    centers = breakpoints(variable)
    rises, falls = [-2 * FAR, *centers[:-1]], [*centers[1:], 2 * FAR]
    return list(map(Corners, rises, [-FAR, *centers[1:]], [*centers[:-1], FAR], falls))


def _corners(each: FuzzySet) -> Corners:
    center, *widths = each.parameters
    if each.shape == "triangle":
        widths = [widths[0] / 2] * 2
    plateau, left, right = [0.0, *widths][-3:]
    first, last = center - plateau / 2, center + plateau / 2
    return Corners(first - left, first, last, last + right)


def to_terms(variable: Variable) -> list[Term]:
    terms = []
    for each, corners in zip(variable.sets, set_corners(variable), strict=True):
        if corners is None:
            terms.append(Term(each.name, each.shape, each.parameters))
        elif corners.first == corners.last and each.shape != "trapezoid":
            terms.append(Term(each.name, "triangle", (*corners[:2], corners.fall)))
        else:
            terms.append(Term(each.name, "trapezoid", tuple(corners)))
    return terms


def term_corners(term: Term) -> Corners:
    """Return the corners of a term that is made of straight lines."""
    if term.kind == "ramp":
        foot, top = term.numbers
        return (
            Corners(foot, top, FAR, 2 * FAR) if foot < top else Corners(-2 * FAR, -FAR, top, foot)
        )
    rise, first, *_, fall = term.numbers
    first = -FAR if rise == -math.inf else first
    last = FAR if fall == math.inf else term.numbers[-2]
    return Corners(max(rise, -2 * FAR), first, last, min(fall, 2 * FAR))


def partition_order(sets: Sequence[Corners], low: float, high: float) -> list[int] | None:
    """Return the sets' order, if from ``low`` to ``high`` they are those of a partition."""
    order = sorted(range(len(sets)), key=lambda place: sets[place].first + sets[place].last)
    chain = [sets[place] for place in order]
    meet = all(
        left.last < right.first and _same(left[2:], right[:2]) for left, right in pairwise(chain)
    )
    peaked = all(each.first == each.last for each in chain[1:-1])
    return order if meet and peaked and chain[0].first <= low and chain[-1].last >= high else None


def partition_centers(chain: Sequence[Corners], low: float, high: float) -> list[float]:
    """Return the centers of a partition's sets, given in order. A lone set sits mid-range."""
    if len(chain) == 1:
        return [(low + high) / 2]
    return [chain[0].last, *(each.first for each in chain[1:])]


def _same(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """Whether the numbers differ by no more than a change between corners and widths can cause."""
    rounding = 4 * math.ulp(max(map(abs, ours)))
    return all(abs(a - b) <= rounding for a, b in zip(ours, theirs, strict=True))


def is_symmetric(corners: Corners) -> bool:
    middle = (corners.rise + corners.fall) / 2
    return _same(corners, (corners.rise, middle, middle, corners.fall))


def from_corners(name: str, shape: str, corners: Corners) -> FuzzySet:
    """Return the set of a shape that can have these corners."""
    rise, first, last, fall = corners
    if shape == "triangle":
        return FuzzySet(name, shape, (first, fall - rise))
    if shape == "skewed":
        return FuzzySet(name, shape, (first, first - rise, fall - last))
    center = (first + last) / 2
    plateau = 2 * max(center - first, last - center)  # rounding must not cut off a vertical edge
    return FuzzySet(name, shape, (center, plateau, first - rise, fall - last))
