"""Each shape as terms profile(distance / width), where both are affine in the set's parameters.

A set's degree is the sum of its terms, less one for each after the first.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.general.profiles import BELL, GAUSSIAN, RAMP, bell_of
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.structure import UNREAD

Coefficients = tuple[float, float, float, float]  # of the four numbers that a set reads


class _Term(NamedTuple):
    profile: int
    sign: float  # of the input in the distance
    distance: Coefficients
    width: Coefficients


def _flanks(plateau: float, left: Coefficients, right: Coefficients) -> tuple[_Term, ...]:
    return (
        _Term(RAMP, -1, (1, -plateau, 0, 0), left),
        _Term(RAMP, 1, (-1, -plateau, 0, 0), right),
    )


TERMS: dict[str, tuple[_Term, ...]] = {
    "partition": (
        _Term(RAMP, -1, (0, 1, 0, 0), (-1, 1, 0, 0)),
        _Term(RAMP, 1, (0, -1, 0, 0), (0, -1, 1, 0)),
    ),
    "triangle": _flanks(0, (0, 0.5, 0, 0), (0, 0.5, 0, 0)),
    "skewed": _flanks(0, (0, 1, 0, 0), (0, 0, 1, 0)),
    "trapezoid": _flanks(0.5, (0, 0, 1, 0), (0, 0, 0, 1)),
    "gaussian": (_Term(GAUSSIAN, 1, (-1, 0, 0, 0), (0, 1, 0, 0)),),
    "bell": (_Term(BELL, 1, (-1, 0, 0, 0), (0, 1, 0, 0)),),
}


class Terms(NamedTuple):
    """The terms of all sets.

    Attributes:
        distances, widths: (terms, antecedents) coefficients of the parameters.
        bells: Each term's ``Bell``, if it is one.
    """

    profile: int
    sets: Ints
    signs: Floats
    distances: Floats
    widths: Floats
    bells: Floats


def terms_of(problem: Problem) -> Terms:
    structure, table = problem.structure, TERMS[problem.design.shape]
    found = [
        (fuzzy_set, reads, term)
        for fuzzy_set, reads in enumerate(structure.reads)
        for term in table
        if not np.any(np.array(term.width)[reads == UNREAD])  # an outer set has one flank
    ]

    def spread(pick: Callable[[_Term], Coefficients]) -> Floats:
        rows = np.zeros((len(found), structure.antecedents))
        for row, (_, reads, term) in zip(rows, found, strict=True):
            row[reads[reads != UNREAD]] = np.array(pick(term))[reads != UNREAD]
        return rows

    profile = table[0].profile
    powers = [2 * problem.lower[reads[2]] if profile == BELL else 2 for _, reads, _ in found]
    return Terms(
        profile,
        np.array([fuzzy_set for fuzzy_set, _, _ in found], dtype=np.int64),
        np.array([term.sign for _, _, term in found], dtype=np.float64),
        spread(lambda term: term.distance),
        spread(lambda term: term.width),
        np.array([bell_of(float(power)) for power in powers]),
    )
