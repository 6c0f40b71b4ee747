"""A fuzzy system as flat arrays, for compiled code.

All of a system's numbers are one vector: each set's parameters, input by input and set by set,
then each consequent's value at its anchor, followed by its slopes if it has any.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.systems.shapes import KINDS, SHAPES

ANY_SET = -1  # in a rule's row: the rule does not test this input
UNREAD = -1


class Structure(NamedTuple):
    """All of a system but its parameters. Sets are numbered across the inputs."""

    kinds: Ints  # (sets,) each set's shape
    axes: Ints  # (sets,) each set's input
    reads: Ints  # (sets, 4) where the set's four numbers are in the vector, or UNREAD
    rules: Ints  # (rules, inputs) each rule's sets; the count of sets stands for "any"
    outputs: Ints  # (rules,) each rule's consequent
    anchors: Floats  # (consequents, inputs) the points about which the consequents are written
    antecedents: int  # how many parameters the sets have: the consequents start here
    terms: int  # parameters of each consequent: 1, or 1 + inputs
    minimum: bool  # whether the t-norm is min


def build_structure(
    shapes: Sequence[Sequence[str]], rules: Ints, anchors: Floats, order: int, tnorm: str
) -> Structure:
    """Lay out a system whose sets have the ``shapes[input][set]``."""
    kinds, axes, reads, at = [], [], [], 0
    for axis, names in enumerate(shapes):
        for place, name in enumerate(names):
            own = list(range(at, at + SHAPES[name].size))
            if name == "partition":
                own = [
                    at - 1 if place else UNREAD,
                    at,
                    at + 1 if place + 1 < len(names) else UNREAD,
                ]
            kinds.append(KINDS[name])
            axes.append(axis)
            reads.append(own + [UNREAD] * (4 - len(own)))
            at += SHAPES[name].size
    firsts = np.searchsorted(axes, range(len(shapes)))
    tested = rules[:, :-1]
    return Structure(
        np.array(kinds, dtype=np.int64),
        np.array(axes, dtype=np.int64),
        np.array(reads, dtype=np.int64),
        np.ascontiguousarray(np.where(tested == ANY_SET, len(kinds), tested + firsts), np.int64),
        np.array(rules[:, -1], dtype=np.int64),
        np.array(anchors, dtype=np.float64, order="C"),
        at,
        1 + order * len(shapes),
        tnorm == "min" and len(shapes) > 1,
    )
