"""One live line on the terminal while a long search runs."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from fuzzyglobal import clock
from fuzzyglobal.errors import OptionError
from fuzzyglobal.search.options import Snapshot
from fuzzyglobal.search.verdict import Tolerance

QUIET_FOR = 0.7  # seconds, so that a short search shows nothing and does not load Rich

Show = Callable[[Snapshot], None]


@contextmanager
def showing_progress(progress: bool | Show | None) -> Iterator[Show | None]:
    """Yield the function that the search is to call, if any."""
    with ExitStack() as cleanup:
        if _wanted(progress):
            line = _Line(cleanup)
            yield lambda moment: line.show(moment.seconds, progress_line(moment))
        else:
            yield progress if callable(progress) else None


@contextmanager
def showing_count(
    progress: bool | Show | None, total: int, things: str
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with how many of ``total`` things are done."""
    with ExitStack() as cleanup:
        line, wanted, started = _Line(cleanup), _wanted(progress), clock.now()
        shown = 0.0

        def show(done: int) -> None:
            nonlocal shown
            if wanted and (seconds := clock.now() - started) > shown + 0.1:
                line.show(shown := seconds, f"{seconds:.0f} s  {done:,} of {total:,} {things}")

        yield show


def _wanted(progress: bool | Show | None) -> bool:
    """Whether to draw the line."""
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise OptionError(f"progress must be True, False or a function, not {progress!r}.")
    return progress is True or (progress is None and sys.stderr is not None and sys.stderr.isatty())


class _Line:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._live: Any = None

    def show(self, seconds: float, text: str) -> None:
        if seconds < QUIET_FOR:
            return
        if self._live is None:
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, highlight=False)
            live = Live(
                console=console,
                auto_refresh=False,
                transient=console.is_terminal,
                redirect_stdout=False,
            )
            self._live = self._cleanup.enter_context(live)
        self._live.update(text, refresh=True)


def progress_line(moment: Snapshot) -> str:
    seconds, nodes, objective, bound = moment
    found = "no system yet" if math.isinf(objective) else f"error {objective:.6g}"
    gap = "" if math.isinf(objective) else f"  gap {Tolerance().gap(objective, bound):.2%}"
    return f"{seconds:.0f} s  {nodes:,} nodes  {found}  bound {bound:.6g}{gap}  (Ctrl-C stops)"
