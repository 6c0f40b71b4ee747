"""How much a coarse bound may do."""

from typing import NamedTuple

from fuzzyglobal import clock
from fuzzyglobal.search.interrupts import interrupted


class Allowance(NamedTuple):
    seconds: float  # of work, counted without a clock so that runs repeat
    deadline: float  # on the clock

    @property
    def is_over(self) -> bool:
        return interrupted() or clock.now() >= self.deadline

    def share(self, part: float) -> "Allowance":
        return self._replace(seconds=part * self.seconds)
