"""Checks of the networks' numeric options."""

from numbers import Real
from typing import Any

from fuzzyglobal.errors import OptionError


def check_within(name: str, value: Any, low: float, high: float) -> float:
    if not (_is_number(value) and low <= value <= high):
        raise OptionError(f"{name} must be a number from {low} to {high}, not {value!r}.")
    return float(value)


def check_confidence(value: Any) -> float:
    if not (_is_number(value) and 0 < value < 1):
        raise OptionError(f"confidence must lie between 0 and 1, such as 0.95, not {value!r}.")
    return float(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
