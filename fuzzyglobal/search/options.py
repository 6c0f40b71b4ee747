"""The limits and resources of one search."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

from fuzzyglobal import clock
from fuzzyglobal.errors import OptionError
from fuzzyglobal.search.verdict import Tolerance

MAX_WORKERS = 1024


class Snapshot(NamedTuple):
    """The state of a search at one moment."""

    seconds: float
    nodes: int
    objective: float
    lower_bound: float


@dataclass(frozen=True)
class SearchOptions:
    tolerance: Tolerance = field(default_factory=Tolerance)
    time_limit: float | None = None
    node_limit: int | None = None
    workers: int = 1
    executor: Any = None
    memory_limit: float = 512.0  # megabytes of open nodes
    checkpoint: str | os.PathLike[str] | None = None
    checkpoint_interval: float = 10.0
    fingerprint: str = ""  # names the problem, so that a checkpoint of another one is refused
    progress: Callable[[Snapshot], None] | None = None
    started: float = field(default_factory=clock.now)  # when the time limit began to run

    def __post_init__(self) -> None:
        check_number("gap", self.tolerance.relative, below=1)
        check_number("abs_gap", self.tolerance.absolute, below=math.inf)
        check_number("memory_limit", self.memory_limit)
        check_number("checkpoint_interval", self.checkpoint_interval)
        check_count("workers", self.workers, most=MAX_WORKERS)
        if self.time_limit is not None:
            check_number("time_limit", self.time_limit)
        if self.node_limit is not None:
            check_count("node_limit", self.node_limit, least=0)
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise OptionError("executor must be a concurrent.futures.Executor or a Dask Client.")
        if not isinstance(self.checkpoint, str | os.PathLike | None):
            raise OptionError(f"checkpoint must be a path, not {self.checkpoint!r}.")

    @property
    def deadline(self) -> float:
        return self.started + (math.inf if self.time_limit is None else self.time_limit)


def check_number(name: str, value: Any, below: float | None = None) -> None:
    """Refuse anything but a number of at least 0."""
    valid = isinstance(value, Real) and not isinstance(value, bool) and float(value) >= 0
    if not valid or (below is not None and value >= below):
        limit = "" if below is None else f" and below {below}"
        raise OptionError(f"{name} must be a number of at least 0{limit}, not {value!r}.")


def check_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> None:
    """Refuse anything but a whole number within the limits."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or not least <= value <= most:
        limit = "" if most == math.inf else f" and at most {most}"
        raise OptionError(
            f"{name} must be a whole number of at least {least}{limit}, not {value!r}."
        )


def check_choice(name: str, value: Any, choices: Any) -> None:
    """Refuse anything but one of the named choices."""
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise OptionError(f"{name} must be one of {listed}, not {value!r}.")
