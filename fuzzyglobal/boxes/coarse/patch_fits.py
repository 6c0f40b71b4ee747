"""The least-squares error of a polynomial on each of many patches."""

from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.jit import kernel, leaf


class Rows(NamedTuple):
    """The rows in the order of the last input, and the polynomial."""

    X: Floats
    places: Ints  # the number of each input's level
    y: Floats
    weights: Floats
    powers: Ints  # (terms, inputs)


def fit_patches(rows: Rows, outer: Ints, spans: Ints, costs: Floats) -> None:
    """Set ``costs[i, j]`` for the rows within ``outer[i]``, and ``spans[j]`` on the last input."""
    terms = len(rows.powers)
    room = np.empty(len(rows.y), np.int64), np.empty((terms, terms + 1)), np.empty(terms + 1)
    _fit_patches(rows, outer, spans, costs, *room)


@leaf
def _select(places: Ints, spans: Ints, members: Ints) -> int:
    count = 0
    for row in range(len(places)):
        inside = True
        for axis in range(places.shape[1] - 1):
            inside &= (spans[axis, 0] <= places[row, axis]) & (places[row, axis] < spans[axis, 1])
        members[count] = row
        count += inside
    return count


@leaf
def _expand(rows: Rows, row: int, origin: int, terms: Floats) -> None:
    """Write the row's terms, then its target. An origin in the patch keeps clusters apart."""
    for term in range(len(rows.powers)):
        value = 1.0
        for axis in range(rows.X.shape[1]):
            offset, power = rows.X[row, axis] - rows.X[origin, axis], rows.powers[term, axis]
            value *= (offset if power > 0 else 1.0) * (offset if power > 1 else 1.0)
        terms[term] = value
    terms[-1] = rows.y[row]


@leaf
def _rotate_in(factor: Floats, terms: Floats, weight: float) -> float:
    """Add a row by Givens rotations without square roots; return what the error grows by.

    No pivot is ever dropped as too small. Where the terms are dependent, rounding makes up a new
    direction that absorbs a row, so the error comes out too low and the bound holds.
    """
    for pivot in range(len(factor)):
        lead, upper = terms[pivot], factor[pivot]
        grown = upper[pivot] + weight * lead * lead
        if grown > 0.0:
            inverse = 1.0 / grown
            keep, take = upper[pivot] * inverse, weight * lead * inverse
            upper[pivot], weight = grown, weight * keep
            if not weight > 0.0:
                for term in range(pivot + 1, len(terms)):
                    upper[term] = take * terms[term]
                return 0.0
            for term in range(np.uint64(pivot + 1), np.uint64(len(terms))):
                value = terms[term]
                terms[term] = value - lead * upper[term]
                upper[term] = keep * upper[term] + take * value
    return weight * terms[-1] * terms[-1]


@kernel
def _fit_patches(
    rows: Rows,
    outer: Ints,
    spans: Ints,
    costs: Floats,
    members: Ints,
    factor: Floats,
    terms: Floats,
) -> None:
    """A span that extends the one before adds only its new rows: leftward, if it is the last."""
    levels = rows.places[-1, -1] + 1
    for strip in range(len(outer)):
        count = _select(rows.places, outer[strip], members)
        anchor, origin, at, cost = -2, -1, 0, 0.0
        for span in range(len(spans) if count > len(factor) else 0):
            begin, end = spans[span, 0], spans[span, 1]
            leftward = end == levels
            if anchor != (-1 if leftward else begin):
                anchor, origin, cost = -1 if leftward else begin, -1, 0.0
                at = count - 1 if leftward else 0
                while not leftward and at < count and rows.places[members[at], -1] < begin:
                    at += 1
                for pivot in range(len(factor)):
                    for term in range(len(terms)):
                        factor[pivot, term] = 0.0
            while 0 <= at < count and begin <= rows.places[members[at], -1] < end:
                origin = members[at] if origin < 0 else origin
                _expand(rows, members[at], origin, terms)
                cost += _rotate_in(factor, terms, rows.weights[members[at]])
                at += -1 if leftward else 1
            costs[strip, span] = cost if cost > 1e-20 else 0.0
