"""The outer loop that all three methods share: add models, stop, and remove idle ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from fuzzyglobal.arrays import Bools
from fuzzyglobal.networks.local_models import Fit
from fuzzyglobal.networks.sample import Sample

_SEARCH_ROWS = 2000  # the structure is chosen on this many rows, or on more for a large network
_ROWS_PER_COEFFICIENT = 5
_EXACT = 1e-12  # share of the variance left by a fit that is exact but for rounding
_IDLE = 1 - 1e-3  # fewer effective parameters than one, allowing for the ridge


class Method(Protocol):
    """A way to build networks of one model, two models and so on."""

    patience: ClassVar[int]  # models to try beyond the best network

    def networks(self, sample: Sample) -> Iterator[Fit]: ...

    def refit(self, fit: Any, kept: Bools, sample: Sample) -> Fit:
        """Fit the models ``kept`` of one of its own networks to ``sample``."""

    def price(self, model: int, sample: Sample) -> float:
        """Return by how much the model of this number must lower log(leave-one-out error)."""


class Stop(StrEnum):
    TARGET = "target reached"
    NO_GAIN = "no further gain"
    MAX_MODELS = "max_models"
    NO_ROOM = "no room for another model"


class Step(NamedTuple):
    """One of the networks that were tried."""

    models: int
    r2: float
    r2_pred: float  # by leaving each row out in turn

    @classmethod
    def of(cls, fit: Fit, sample: Sample) -> "Step":
        errors = sample.mean_square(fit.residuals), sample.mean_square(fit.held_out)
        return cls(len(fit.validity), 1 - errors[0], 1 - errors[1])


@dataclass(frozen=True)
class Stopping:
    max_models: int
    r2: float | None = None
    r2_pred: float | None = None

    def reached(self, step: Step) -> bool:
        """Say whether some target is set, and all that are set are met."""
        pairs = (self.r2, step.r2), (self.r2_pred, step.r2_pred)
        met = [value >= target for target, value in pairs if target is not None]
        return bool(met) and all(met)


class Construction(NamedTuple):
    fit: Fit
    history: tuple[Step, ...]
    stopped_by: Stop


def construct(method: Method, sample: Sample, stopping: Stopping) -> Construction:
    coefficients = stopping.max_models * len(sample.regressors)
    searched = sample.thinned(max(_SEARCH_ROWS, _ROWS_PER_COEFFICIENT * coefficients))
    fit, history, stopped_by = _search(method, searched, stopping)
    if searched is not sample:
        fit = method.refit(fit, np.ones(len(fit.validity), dtype=bool), sample)
    return Construction(without_idle_models(method, fit, sample), history, stopped_by)


def _search(method: Method, sample: Sample, stopping: Stopping) -> Construction:
    """Add models until a target is met, or keep the network of the best priced error."""
    history: list[Step] = []
    price, lowest, stopped_by = 0.0, math.inf, Stop.NO_ROOM
    for fit in method.networks(sample):
        history.append(step := Step.of(fit, sample))
        price += method.price(step.models, sample)
        score = math.log(max(1 - step.r2_pred, _EXACT)) + price
        if stopping.reached(step):
            return Construction(fit, tuple(history), Stop.TARGET)
        if score < lowest:
            best, lowest = fit, score
        if step.models >= len(best.validity) + method.patience or 1 - step.r2_pred <= _EXACT:
            stopped_by = Stop.NO_GAIN
            break
        if step.models >= stopping.max_models:
            stopped_by = Stop.MAX_MODELS
            break
    return Construction(best, tuple(history), stopped_by)


def without_idle_models(method: Method, fit: Fit, sample: Sample) -> Fit:
    """Remove, weakest first, the models that have less than one effective parameter."""
    while len(fit.validity) > 1 and fit.effective.min() < _IDLE:
        fit = method.refit(fit, np.arange(len(fit.validity)) != fit.effective.argmin(), sample)
    return fit
