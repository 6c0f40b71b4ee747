"""Rows in pieces. Where sets have finite support, a patch of near rows needs only a few rules."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.systems.shapes import SHAPES
from fuzzyglobal.systems.structure import UNREAD, Structure

TABLE_ENTRIES = 1 << 17  # derivatives held at once
LEAST_ROWS, MOST_PATCHES = 512, 64
WORTHWHILE = 24_000  # rows times rules of a patch, from which leaving out rules pays
MARGIN = 1e-9

Piece = tuple[Floats, Floats, Floats]  # X, y and scales of some rows


class Excerpt(NamedTuple):
    """The part of a system that some rows reach."""

    structure: Structure
    parameters: Floats
    columns: Ints  # the wanted parameters that it has, then its residual
    places: Ints  # where those are among the wanted ones


class Patches:
    """The pieces of some rows, and whether they are ``local``, so that ``excerpts`` applies."""

    def __init__(self, structure: Structure, X: Floats, y: Floats, scales: Floats) -> None:
        self.structure, self.shape = structure, list(SHAPES.values())[structure.kinds[0]]
        rules, size = len(structure.rules), max(LEAST_ROWS, min(len(y) // MOST_PATCHES, 4096))
        uniform = self.shape.finite_support and (structure.kinds == structure.kinds[0]).all()
        self.local = bool(uniform and len(y) > size and rules * size >= WORTHWHILE)
        if self.local:
            groups = _halved(X * np.bincount(structure.axes), np.arange(len(y)), size)
            self.pieces: list[Piece] = [(X[rows], y[rows], scales[rows]) for rows in groups]
            ends = [(each.min(axis=0), each.max(axis=0)) for each, _, _ in self.pieces]
            self._lows, self._highs = np.array(ends).swapaxes(0, 1)[..., structure.axes]
        else:
            size = max(
                LEAST_ROWS, TABLE_ENTRIES // (structure.antecedents + rules * structure.terms)
            )
            spans = (slice(start, start + size) for start in range(0, len(y), size))
            self.pieces = [(X[span], y[span], scales[span]) for span in spans]

    def excerpts(self, point: Floats, columns: Ints) -> Iterator[Excerpt]:
        """Yield each patch's rules. ``columns`` are the wanted parameters, then the residual."""
        starts, ends = self._supports(point)
        for reached in (starts <= self._highs + MARGIN) & (ends >= self._lows - MARGIN):
            own, kept = _restricted(self.structure, reached)
            places = kept[columns].nonzero()[0]
            yield Excerpt(own, point[kept[:-1]], kept.cumsum()[columns[places]] - 1, places)

    def _supports(self, point: Floats) -> tuple[Floats, Floats]:
        """Return the interval outside which each set is 0."""
        reads = self.structure.reads
        numbers = point[reads]
        if self.shape.reach is None:
            starts = np.where(reads[:, 0] == UNREAD, -np.inf, numbers[:, 0])
            return starts, np.where(reads[:, 2] == UNREAD, np.inf, numbers[:, 2])
        (left, right), widths = self.shape.reach(0.0, 0.0), numbers[:, 1 : self.shape.size]
        return numbers[:, 0] - widths @ left, numbers[:, 0] + widths @ right


def _restricted(structure: Structure, reached: Bools) -> tuple[Structure, Bools]:
    """Return the system of some sets alone, and which parameters it keeps, then True."""
    firing, reads = reached[structure.rules].all(axis=1), structure.reads[reached]
    outputs, used = structure.outputs[firing], np.zeros(len(structure.anchors), dtype=bool)
    used[outputs] = True
    read = np.zeros(structure.antecedents + 1, dtype=bool)
    read[reads] = True  # UNREAD falls on the spare last entry
    renumbered = read.cumsum() - 1
    renumbered[UNREAD] = UNREAD
    own = structure._replace(
        kinds=structure.kinds[reached],
        axes=structure.axes[reached],
        reads=renumbered[reads],
        rules=reached.cumsum()[structure.rules[firing]] - 1,
        outputs=used.cumsum()[outputs] - 1,
        anchors=structure.anchors[used],
        antecedents=int(renumbered[-2]) + 1,
    )
    return own, np.concatenate((read[:-1], used.repeat(structure.terms), [True]))


def _halved(X: Floats, rows: Ints, size: int) -> list[Ints]:
    """Split rows at the median of their widest column, until no group has more than ``size``."""
    if len(rows) <= size:
        return [rows]
    some, half = X[rows], len(rows) // 2
    order = rows[some[:, np.ptp(some[:: 1 + half // 64], axis=0).argmax()].argpartition(half)]
    return _halved(X, order[:half], size) + _halved(X, order[half:], size)
