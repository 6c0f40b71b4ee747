"""What solving for several counts of sets has found."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from fuzzyglobal.files import Document
from fuzzyglobal.problem.result import ResultFields


class Candidate(NamedTuple):
    sets: int  # of each input
    result: ResultFields  # on all rows
    cv_error: float  # mean squared error on held-out rows; infinite where a fold had no system
    cv_standard_error: float


@dataclass(frozen=True, eq=False, repr=False)
class SweepFields:
    """The optimal and the cross-validated error for each count of sets.

    Attributes:
        candidates: One for each count that was finished, in rising order.
        recommended: The fewest sets within one standard error of the least cross-validated error.
        folds: How many parts the rows were cut into.
        interrupted: Whether Ctrl-C left counts out.
    """

    candidates: tuple[Candidate, ...]
    recommended: int
    folds: int
    interrupted: bool = False

    @property
    def result(self) -> ResultFields:
        """The result of the recommended count."""
        return next(each.result for each in self.candidates if each.sets == self.recommended)

    def to_dict(self) -> Document:
        """Return the fields as strict JSON values, each candidate with its result's fields."""
        candidates = [
            {
                "sets": sets,
                "cv_error": error if math.isfinite(error) else None,
                "cv_standard_error": spread if math.isfinite(spread) else None,
                **result.to_dict(),
            }
            for sets, result, error, spread in self.candidates
        ]
        return vars(self) | {"candidates": candidates}
