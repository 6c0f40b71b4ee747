"""exp and log to the last digit or two, written out so that loops over rows vectorise."""

import math

import numpy as np

from fuzzyglobal.jit import leaf

LOG2_HIGH, LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10
ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number, which is left in the low bits
EXP_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
LOG_SERIES = tuple(2 / power for power in range(21, 0, -2))


@leaf
def exp(x: float) -> float:
    """Below -700 this gives 0, and above 700 infinity."""
    shifted = x * (1 / math.log(2)) + ROUNDER
    twos = shifted - ROUNDER
    rest, series = x - twos * LOG2_HIGH - twos * LOG2_LOW, 0.0
    for coefficient in EXP_SERIES:
        series = series * rest + coefficient
    scale = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return 0.0 if x < -700.0 else math.inf if x > 700.0 else series * scale


@leaf
def log(x: float) -> float:
    """At 1e-305 and below this gives minus infinity."""
    bits = np.float64(x * math.sqrt(2.0)).view(np.int64) >> 52
    twos = np.int64(bits | (1075 << 52)).view(np.float64) - (2.0**52 + 1023)
    rest = x * np.int64((2046 - bits) << 52).view(np.float64)
    ratio, series = (rest - 1.0) / (rest + 1.0), 0.0
    for coefficient in LOG_SERIES:
        series = series * (ratio * ratio) + coefficient
    value = twos * LOG2_HIGH + (ratio * series + twos * LOG2_LOW)
    return -math.inf if x <= 1e-305 else math.inf if x > 1e305 else value
