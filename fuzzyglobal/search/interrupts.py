"""Turn Ctrl-C and SIGTERM into a request to stop, which searches honour at their next step."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Watch(threading.local):
    watching = False
    asked = False


_watch = _Watch()


def interrupted() -> bool:
    return _watch.asked


def _ask_to_stop(number: int, _: Any) -> None:
    if _watch.asked and number == signal.SIGINT:
        raise KeyboardInterrupt
    _watch.asked = True


@contextmanager
def deferring_interrupts(terminate: bool = False) -> Iterator[None]:
    """Note the first Ctrl-C, and SIGTERM if ``terminate``. A second Ctrl-C raises as usual."""
    if _watch.watching or threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = (signal.SIGINT, signal.SIGTERM) if terminate else (signal.SIGINT,)
    previous = {
        n: signal.signal(n, _ask_to_stop) for n in numbers if signal.getsignal(n) is not None
    }
    _watch.watching = True
    try:
        yield
    finally:
        _watch.watching = _watch.asked = False
        for number, handler in previous.items():
            signal.signal(number, handler)
