"""The record of a search's progress."""

import math
from collections.abc import Callable

from fuzzyglobal.search.options import Snapshot

REPORT_EVERY = 0.1  # seconds


class History:
    """Keeps every new incumbent, and the bound at times that grow by a twentieth."""

    def __init__(self, progress: Callable[[Snapshot], None] | None) -> None:
        self.moments: list[Snapshot] = []
        self._progress, self._reported = progress, -math.inf

    def note(self, now: Snapshot, final: bool = False) -> None:
        last = self.moments[-1] if self.moments else None
        if (
            final
            or last is None
            or now.objective < last.objective
            or (now.lower_bound > last.lower_bound and now.seconds > 1.05 * last.seconds)
        ):
            self.moments.append(now)
        if self._progress is not None and (final or now.seconds >= self._reported + REPORT_EVERY):
            self._reported = now.seconds
            self._progress(now)
