"""The settings of the trainers."""

import math
from dataclasses import dataclass

from fuzzyglobal.errors import OptionError
from fuzzyglobal.search.options import check_choice, check_count, check_number

UNITS = ("standard", "data")


@dataclass(frozen=True)
class Settings:
    """Each trainer reads some of these.

    Attributes:
        epochs: The most passes over the data. A trainer stops sooner if it cannot move.
        starts: How many descents the multistart makes.
        time_limit: Seconds after which the best system so far is returned.
        step: The constant step of "pbp" (default 0.01) and "batch" (0.5), or the first step's
            length in "anfis" (0.01).
        consequent_scale: Multiplies the gradient by the consequents. By default 10 for "pbp", 1
            for the BFGS direction, and otherwise the most, up to 10, that keeps a step of 2 stable.
        momentum: The share of the last direction that the momentum direction keeps.
        min_step: The least step of LMQ and LMRQ, also taken where the fit has no minimum.
        max_step: Their greatest step.
        buffer: How many past points they fit; by default five for each free parameter.
        window: How many of their steps are averaged.
        epsilon: The least curvature at which they trust the fit.
        units: The units in which steps are taken: "standard", where each input spans 2 and the
            target 1, or the "data"'s own.
    """

    epochs: int = 400
    starts: int = 100
    time_limit: float | None = None
    step: float | None = None
    consequent_scale: float | None = None
    momentum: float = 0.9
    min_step: float = 0.1
    max_step: float = 2.0
    buffer: int | None = None
    window: int = 3
    epsilon: float = 1e-4
    units: str = "standard"

    def __post_init__(self) -> None:
        check_count("epochs", self.epochs, least=0, most=10**9)
        check_count("starts", self.starts, most=10**9)
        check_count("window", self.window, most=10**9)
        check_choice("units", self.units, UNITS)
        check_number("momentum", self.momentum, below=1)
        if self.buffer is not None:
            check_count("buffer", self.buffer)
        if self.time_limit is not None:
            check_number("time_limit", self.time_limit)
        for name in ("min_step", "max_step", "epsilon"):
            check_number(name, getattr(self, name), below=math.inf)
        for name in ("step", "consequent_scale"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), below=math.inf)
        if self.min_step > self.max_step:
            raise OptionError(f"min_step {self.min_step:g} is above max_step {self.max_step:g}.")
