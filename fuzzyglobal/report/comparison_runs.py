"""What the runs of a comparison leave behind."""

from typing import NamedTuple

from fuzzyglobal.arrays import Floats
from fuzzyglobal.systems.system import FuzzySystem


class Runs(NamedTuple):
    """One trainer's runs. The errors are mean squared errors in the user's units."""

    errors: Floats  # of each run; infinite where it ended outside the family
    seconds: Floats
    histories: tuple[Floats, ...]  # of the first runs: the error at the start and after each epoch
    system: FuzzySystem | None  # from the best run
    fault: str  # why the first run that ended outside the family did so

    @property
    def best(self) -> float:
        return float(self.errors.min())


class OtherFamily(NamedTuple):
    """A model that the design does not contain, fitted once."""

    family: str
    error: float  # the mean squared output error
    seconds: float
