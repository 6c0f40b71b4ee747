"""Panels that show errors: over a search, over epochs, and over counts of sets."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from fuzzyglobal.arrays import Floats
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.problem.sweep import SweepFields
from fuzzyglobal.report.figures import BOUND, DATA, FIT, dress

ERROR = "mean squared error"


def draw_search(axes: Axes, result: ResultFields) -> None:
    moments = [(0.0, np.inf, 0.0)]
    moments += [(each.seconds, each.objective, each.lower_bound) for each in result.history]
    moments.append((result.seconds, result.objective, result.lower_bound))
    seconds, best, bound = np.where(np.isfinite(moments), moments, np.nan).T
    style: dict[str, Any] = {"drawstyle": "steps-post", "marker": "o", "markevery": [-1], "ms": 5}
    axes.plot(seconds, best, color=FIT, lw=2.5, label="best system", **style)
    axes.plot(seconds, bound, color=BOUND, label="lower bound", **style)
    dress(axes, "Search", "seconds", ERROR)
    axes.set_xlim(0, 1.04 * result.seconds or 1)
    axes.set_ylim(bottom=0)
    if 0 < result.objective < np.inf:  # a poor first system must not flatten the end
        axes.set_ylim(top=1.15 * min(np.nanmax(best), 3 * result.objective))
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.legend(fontsize=9, frameon=False)


def draw_training(axes: Axes, history: Sequence[float]) -> None:
    errors = np.where(np.isfinite(history), history, np.nan)
    axes.plot(errors, color=FIT, marker="o", markevery=[-1], ms=4)
    dress(axes, "Training", "epochs or starts", ERROR)
    _scale(axes, errors)


def draw_sweep(axes: Axes, sweep: SweepFields) -> None:
    sets = [each.sets for each in sweep.candidates]
    errors = [(each.result.objective, each.result.lower_bound) for each in sweep.candidates]
    held_out = [(each.cv_error, each.cv_standard_error) for each in sweep.candidates]
    table = np.hstack([errors, held_out])
    best, bound, cv, spread = np.where(np.isfinite(table), table, np.nan).T
    axes.errorbar(
        sets, cv, spread, color=DATA, marker="s", ms=4, capsize=3, label="cross-validated"
    )
    axes.plot(sets, best, "o-", color=FIT, label="best system")
    axes.plot(
        sets, np.where(bound > 0, bound, np.nan), "_", color=BOUND, ms=14, label="lower bound"
    )
    axes.axvline(sweep.recommended, color=DATA, ls=":", label="recommended")
    dress(axes, "How many sets?", "sets per input", ERROR)
    _scale(axes, np.concatenate([best, cv]))
    axes.legend(fontsize=9, frameon=False)


def _scale(axes: Axes, errors: Floats) -> None:
    known = errors[np.isfinite(errors)]
    if known.size and 0 < 5 * known.min() < known.max():
        axes.set_yscale("log")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
