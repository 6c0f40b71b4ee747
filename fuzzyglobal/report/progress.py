"""One live line on the terminal while a long search runs."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from fuzzyglobal.errors import OptionError
from fuzzyglobal.search.options import Snapshot
from fuzzyglobal.search.verdict import Tolerance

QUIET_FOR = 0.7  # seconds, so that a short search shows nothing and does not load Rich

Show = Callable[[Snapshot], None]


@contextmanager
def showing_progress(progress: bool | Show | None) -> Iterator[Show | None]:
    """Yield the function that the search is to call, if any."""
    if progress is None:
        progress = sys.stderr is not None and sys.stderr.isatty()
    if callable(progress):
        yield progress
    elif not isinstance(progress, bool):
        raise OptionError(f"progress must be True, False or a function, not {progress!r}.")
    else:
        with ExitStack() as cleanup:
            yield _Line(cleanup).show if progress else None


class _Line:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._live: Any = None

    def show(self, moment: Snapshot) -> None:
        if moment.seconds < QUIET_FOR:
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
        self._live.update(progress_line(moment), refresh=True)


def progress_line(moment: Snapshot) -> str:
    seconds, nodes, objective, bound = moment
    found = "no system yet" if math.isinf(objective) else f"error {objective:.6g}"
    gap = "" if math.isinf(objective) else f"  gap {Tolerance().gap(objective, bound):.2%}"
    return f"{seconds:.0f} s  {nodes:,} nodes  {found}  bound {bound:.6g}{gap}  (Ctrl-C stops)"
