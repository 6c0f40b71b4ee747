"""Trainers measured against a bound: the figures, and the ways to show them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.files import Document, PathLike, write_document
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.report.columns import aligned
from fuzzyglobal.report.comparison_runs import OtherFamily, Runs
from fuzzyglobal.report.suffixes import check_suffix
from fuzzyglobal.report.text import family
from fuzzyglobal.search.verdict import Status
from fuzzyglobal.tables.write import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".csv", ".json")
PROOF_GAP = 1e-3  # a looser proof cannot tell what is within one per cent of the optimum


class Standing(NamedTuple):
    """One row of the table. What does not apply, or is not known, is None."""

    trainer: str
    family: str
    runs: int
    outside: int | None  # the runs that ended outside the family, and were not scored
    best: float | None
    median: float | None
    share: float | None  # of runs near the optimum if that is proved, else near the lower bound
    share_of_best: float | None  # of runs near the best error known
    seconds: float  # the median time of a run


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Seeded runs of several trainers from the same starts, beside the result of a global search.

    Attributes:
        result: The global search. Its ``lower_bound`` holds for every run that is scored.
        trainers: Each trainer's runs, by its name.
        others: Models of other families, to which the bound does not apply.
        tolerance, floor: A run is near an error if it exceeds it by at most this share of it, or
            by at most the floor.
    """

    result: ResultFields
    trainers: dict[str, Runs]
    others: dict[str, OtherFamily]
    tolerance: float
    floor: float

    @property
    def proved(self) -> bool:
        """Whether the runs are measured against a proven optimum, and not only a bound."""
        result = self.result
        slack = max(PROOF_GAP * result.objective, self.floor)
        return result.status == Status.OPTIMAL and result.objective - result.lower_bound <= slack

    @property
    def best_known(self) -> float:
        """The least error that the search or any run has reached."""
        return min([self.result.objective, *(runs.best for runs in self.trainers.values())])

    @property
    def table(self) -> list[Standing]:
        """A row for each trainer, the most successful first, then one for each other family."""
        rows = [self._standing(name, runs) for name, runs in self.trainers.items()]
        rows.sort(key=lambda row: (-(row.share_of_best or 0), _or_infinite(row.median)))
        return rows + [
            Standing(
                name, other.family, 1, None, other.error, other.error, None, None, other.seconds
            )
            for name, other in self.others.items()
        ]

    def _standing(self, name: str, runs: Runs) -> Standing:
        reference = self.best_known if self.proved else self.result.lower_bound
        return Standing(
            name,
            "design",
            len(runs.errors),
            int(np.isinf(runs.errors).sum()),
            _finite(runs.best),
            _finite(float(np.median(runs.errors))),
            self._share(runs.errors, reference),
            self._share(runs.errors, self.best_known),
            float(np.median(runs.seconds)),
        )

    def _share(self, errors: Floats, reference: float) -> float:
        near = errors <= reference + max(self.tolerance * reference, self.floor)
        return float(np.mean(near & np.isfinite(errors)))

    def to_dict(self) -> Document:
        """Return the table, each run's error and the search's result as strict JSON values."""
        return {
            "proved": self.proved,
            "best_known": _finite(self.best_known),
            "tolerance": self.tolerance,
            "floor": self.floor,
            "table": [row._asdict() for row in self.table],
            "errors": {n: list(map(_finite, r.errors.tolist())) for n, r in self.trainers.items()},
            "result": self.result.to_dict(),
        }

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Draw the convergence and the errors with the bound; with ``path``, save the figure."""
        from fuzzyglobal.report.comparison_plots import plot_comparison
        from fuzzyglobal.report.figures import save_figure

        ranked = [row.trainer for row in self.table if row.trainer in self.trainers]
        trainers = {name: self.trainers[name] for name in ranked}
        figure = plot_comparison(trainers, self.others, self.result, self.proved, self.floor)
        if path is not None:
            save_figure(figure, path)
        return figure

    def save(self, path: PathLike) -> None:
        """Write the table as .csv, or all the figures as .json."""
        check_suffix("save", path, SUFFIXES)
        if Path(path).suffix.lower() == ".json":
            write_document(path, "comparison", self.to_dict())
            return
        against = ("optimum" if self.proved else "bound", self.result.lower_bound)
        rows = [(*row, *((None, None) if row.share is None else against)) for row in self.table]
        write_csv(path, [*Standing._fields, "measured_against", "lower_bound"], rows)

    def __str__(self) -> str:
        lines = [*self._verdict(), "", "Family", *(f"  {line}" for line in family(self.result))]
        if self.trainers:
            lines += ["", *self._trainer_lines()]
        if self.others:
            rows = [
                (name, f"{other.error:.6g}", _duration(other.seconds), other.family)
                for name, other in self.others.items()
            ]
            lines += ["", "Other families: the bound does not apply, so no gap is claimed."]
            lines += aligned([("model", "output error", "time", "family"), *rows], left=(0, 3))
        return "\n".join(lines)

    __repr__ = __str__

    def _verdict(self) -> list[str]:
        error = "equation error" if self.result.error == "equation" else "mean squared error"
        if self.proved:
            return [
                f"Measured against the proven optimum: the least {error} is {self.best_known:.7g}."
            ]
        return [
            f"Measured against a bound only: the least {error} is not proved.",
            f"It lies between the lower bound, {self.result.lower_bound:.7g}, and the best known, "
            f"{self.best_known:.7g}.",
        ]

    def _trainer_lines(self) -> list[str]:
        marks = ["optimum"] if self.proved else ["bound", "best known"]
        rows: list[Sequence[str]] = [
            ("trainer", "best", "median", *(f"near {m}" for m in marks), "time")
        ]
        standings = self.table[: len(self.trainers)]
        for row in standings:
            errors = ("-" if error is None else f"{error:.6g}" for error in (row.best, row.median))
            shares = [f"{100 * (share or 0):.3g}%" for share in (row.share, row.share_of_best)]
            rows.append((row.trainer, *errors, *shares[: len(marks)], _duration(row.seconds)))
        lines = [
            *aligned(rows),
            "",
            f"{standings[0].runs} run(s) each, from the same starts; the time is a run's median. "
            f"Near: within {100 * self.tolerance:g}% or {self.floor:.2g}.",
        ]
        return lines + [
            f"{row.trainer}: {row.outside} run(s) ended outside the family and count as misses. "
            f"The first: {self.trainers[row.trainer].fault}"
            for row in standings
            if row.outside
        ]


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _or_infinite(value: Any) -> float:
    return math.inf if value is None else value


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
