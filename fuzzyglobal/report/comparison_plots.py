"""How trainers converge and where they end, with the bound drawn in."""

import math
from itertools import cycle

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fuzzyglobal.arrays import Floats
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.report.comparison_runs import OtherFamily, Runs
from fuzzyglobal.report.figures import DATA, Picture, dress, plain

MOMENTS = 200


def plot_comparison(
    trainers: dict[str, Runs],
    others: dict[str, OtherFamily],
    result: ResultFields,
    proved: bool,
    floor: float,
) -> Figure:
    """The axes are logarithmic, so an error below ``floor`` is drawn at it."""
    floor = floor or np.finfo(float).eps ** 2
    figure = Picture(12.5, max(4.8, 1.8 + 0.28 * (len(trainers) + len(others))))
    progress, ends = figure.subplots(1, 2)
    palette = colormaps["tab20"](np.r_[0:20:2, 1:20:2]).tolist()
    for row, (runs, color) in enumerate(zip(trainers.values(), cycle(palette))):
        _draw_convergence(progress, runs, floor, color)
        _draw_errors(ends, row, runs, floor, color)
    marks = {"proven optimum" if proved else "lower bound": (result.lower_bound, "-")}
    if not proved:
        marks["best of the global search"] = (result.objective, ":")
    for name, (error, style) in marks.items():
        if math.isfinite(error):
            label = f"{name}: {error:.5g}" + f" (drawn at {floor:.2g})" * (error < floor)
            look = {"color": "black", "linestyle": style, "linewidth": 1.2, "zorder": 1.5}
            progress.axhline(max(error, floor), label=label, **look)
            ends.axvline(max(error, floor), len(others) / (len(trainers) + len(others)), **look)
    measure = "mean squared " + ("equation error" if result.error == "equation" else "error")
    dress(progress, "Convergence: the median of each run's best so far", "seconds", measure)
    dress(ends, "Where the runs end, with their median", measure, "")
    progress.set(xscale="log", yscale="log")
    _scale_errors(ends)
    _label_rows(ends, trainers, others)
    if progress.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _draw_convergence(axes: Axes, runs: Runs, floor: float, color: list[float]) -> None:
    """A run's epochs are taken to share its time evenly."""
    seconds = float(np.median(runs.seconds))
    curves = [np.fmin.accumulate(history) for history in runs.histories if len(history) > 1]
    if curves:
        shares = np.geomspace(1 / max(map(len, curves)), 1, MOMENTS)
        middle = np.median([_at_shares(curve, shares) for curve in curves], axis=0)
        axes.plot(seconds * shares, np.maximum(middle, floor), color=color, linewidth=1.4)
    axes.plot(seconds, max(float(np.median(runs.errors)), floor), "o", color=color, markersize=5)


def _at_shares(curve: Floats, shares: Floats) -> Floats:
    return curve[(shares * (len(curve) - 1)).astype(int)]


def _draw_errors(axes: Axes, row: int, runs: Runs, floor: float, color: list[float]) -> None:
    errors = np.maximum(runs.errors, floor)
    scatter = np.random.default_rng(0).uniform(-0.28, 0.28, len(errors))
    axes.plot(errors, row + scatter, "o", color=color, markersize=3.5, alpha=0.7, mew=0)
    axes.plot(np.median(errors), row, "|", color="black", markersize=13, markeredgewidth=2)


def _scale_errors(axes: Axes) -> None:
    """A logarithmic axis that spans less than a decade has too few labels."""
    low, high = axes.dataLim.intervalx
    if high > 10 * low > 0:
        axes.set_xscale("log")
    else:
        axes.locator_params("x", nbins=5)


def _label_rows(axes: Axes, trainers: dict[str, Runs], others: dict[str, OtherFamily]) -> None:
    """Other families get a row of text, since the axis and its bound are not theirs."""
    names = [*trainers, *others]
    axes.set_yticks(range(len(names)), list(map(plain, names)))
    axes.set_ylim(len(names) - 0.4, -0.6)
    for row, other in enumerate(others.values(), len(trainers)):
        text = f"another family, no gap claimed: {other.error:.4g}"
        edge = axes.get_yaxis_transform()
        axes.text(0.99, row, text, color=DATA, fontsize=9, transform=edge, ha="right", va="center")
