"""The clock that time limits read. It stands still while kernels compile."""

import time

_paused_for = 0.0


def now() -> float:
    return time.perf_counter() - _paused_for


def discount(seconds: float) -> None:
    """Take time that has just passed off the clock."""
    global _paused_for
    _paused_for += seconds
