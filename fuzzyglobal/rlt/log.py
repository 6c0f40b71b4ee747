"""The solver's log: the model's size, a line now and then, and the outcome."""

import math
from collections.abc import Sequence
from typing import TextIO

from fuzzyglobal import __version__
from fuzzyglobal.rlt.polynomials import degree
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.search.options import Snapshot
from fuzzyglobal.search.verdict import Tolerance


class Log:
    """``sign`` turns the program's objective into the model's."""

    def __init__(self, streams: Sequence[TextIO], sign: float) -> None:
        self.streams, self.sign = streams, sign
        self._shown: Snapshot | None = None
        self._latest: Snapshot | None = None

    def begin(self, program: Program) -> None:
        integers = sum(variable.integer for variable in program.variables)
        top = max(map(degree, program.products()), default=1)
        self._write(
            f"fuzzyglobal {__version__}: {len(program.variables)} variables ({integers} integer), "
            f"{len(program.rows)} rows, {len(program.factors)} factors, degree {top}"
        )
        self._write(f"{'seconds':>9} {'nodes':>9} {'objective':>16} {'bound':>16} {'gap':>10}")

    def progress(self, now: Snapshot) -> None:
        """Show each better objective, and otherwise fewer lines as time goes on."""
        last, self._latest = self._shown, now
        if last is None or now.objective < last.objective or now.seconds > 1.2 * last.seconds + 1:
            self._show(now)

    def end(self, outcome: str) -> None:
        if self._latest and self._shown and self._latest[1:] != self._shown[1:]:
            self._show(self._latest)
        self._write(f"Termination: {outcome}")

    def _show(self, now: Snapshot) -> None:
        self._shown = now
        known = math.isfinite(now.objective)
        objective = f"{self.sign * now.objective:.9g}" if known else "-"
        gap = f"{Tolerance().gap(now.objective, now.lower_bound):.2e}" if known else "-"
        bound = self.sign * now.lower_bound
        self._write(f"{now.seconds:9.2f} {now.nodes:9d} {objective:>16} {bound:16.9g} {gap:>10}")

    def _write(self, line: str) -> None:
        for stream in self.streams:
            print(line, file=stream, flush=True)
