"""Read the values of a design's fields into immutable, checked forms."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

from fuzzyglobal.errors import DesignError

Reader = Callable[[str, Any], Any]


def is_list(value: Any) -> bool:
    listed = hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0
    return listed and not isinstance(value, str | bytes | Mapping | set)


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise DesignError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def at_least_zero(name: str, value: Any) -> float:
    if number(name, value) < 0:
        raise DesignError(f"{name} must be at least 0, not {value!r}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    if number(name, value) <= 0:
        raise DesignError(f"{name} must be above 0, not {value!r}.")
    return float(value)


def whole(least: int) -> Reader:
    def read(name: str, value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
            raise DesignError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        return int(value)

    return read


def choice(*choices: Any) -> Reader:
    def read(name: str, value: Any) -> Any:
        if is_list(value) or value not in choices:
            listed = ", ".join(map(repr, choices))
            raise DesignError(f"{name} must be one of {listed}, not {value!r}.")
        return choices[choices.index(value)]

    return read


def pair(side: Reader) -> Reader:
    def read(name: str, value: Any) -> tuple[Any, Any]:
        if not is_list(value) or len(value) != 2:
            raise DesignError(f"{name} must be a pair (low, high), not {value!r}.")
        low, high = (side(name, end) for end in value)
        if low is not None and high is not None and low > high:
            raise DesignError(f"{name} has its low bound {low:g} above its high bound {high:g}.")
        return low, high

    return read


def open_pair(name: str, value: Any) -> Any:
    """Read a pair whose sides may be absent, given as None or as infinite."""
    if is_list(value) and len(value) == 2 and not any(map(is_list, value)):
        low, high = value
        value = (None if low == -math.inf else low, None if high == math.inf else high)
    return pair(optional(number))(name, value)


def optional(inner: Reader) -> Reader:
    return lambda name, value: None if value is None else inner(name, value)


def listed(inner: Reader) -> Reader:
    def read(name: str, value: Any) -> tuple[Any, ...]:
        if not is_list(value) or len(value) == 0:
            raise DesignError(f"{name} must be a list that is not empty, not {value!r}.")
        return tuple(inner(f"{name}[{place}]", entry) for place, entry in enumerate(value))

    return read


def one_or_each(inner: Reader) -> Reader:
    """Read one number for all, or a list of what ``inner`` reads."""
    return lambda name, value: (listed(inner) if is_list(value) else inner)(name, value)


def pair_or_each(inner: Reader) -> Reader:
    """Read one pair for all, or a list of what ``inner`` reads."""
    return lambda name, value: (listed(inner) if holds_lists(value) else inner)(name, value)


def holds_lists(value: Any) -> bool:
    return is_list(value) and any(map(is_list, value))


def spread(name: str, value: Any, count: int, what: str, each: Callable[[Any], bool]) -> list[Any]:
    """Return ``count`` entries from a value that is one for all or, if ``each``, one for each."""
    if not each(value):
        return [value] * count
    if len(value) != count:
        raise DesignError(
            f"{name} has {len(value)} entries, but needs {count}: one for each {what}."
        )
    return list(value)
