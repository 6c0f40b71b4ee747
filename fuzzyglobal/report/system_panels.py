"""Panels that show a fuzzy system, alone or against data."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.report.figures import DATA, FIT, dress, plain
from fuzzyglobal.systems.rulebase import Variable
from fuzzyglobal.systems.system import FuzzySystem
from fuzzyglobal.tables.columns import as_columns, columns_named

MOST_POINTS = 5000
MOST_NAMED_SETS = 7


class Points(NamedTuple):
    """The rows that are drawn."""

    X: Floats
    y: Floats
    outputs: Floats
    label: str

    @classmethod
    def of(cls, system: FuzzySystem, X: Any, y: Any) -> "Points":
        inputs, target = columns_named(X, system.input_names), as_columns(y, "y").ravel()
        if len(inputs) != len(target):
            raise DataError(f"X has {len(inputs)} rows but y has {len(target)} values.")
        label = "data"
        if len(target) > MOST_POINTS:
            label = f"{MOST_POINTS:,} of {len(target):,} rows"
            shown = np.random.default_rng(0).choice(len(target), MOST_POINTS, replace=False)
            inputs, target = inputs[shown], target[shown]
        return cls(inputs, target, system.infer(inputs).outputs, label)

    def scatter(self, axes: Axes, *coordinates: Floats) -> None:
        many = len(self.y) > 500
        style: dict[str, Any] = {"s": 5, "alpha": 0.4} if many else {"s": 16, "alpha": 0.75}
        axes.scatter(*coordinates, color=DATA, lw=0, label=self.label, rasterized=many, **style)


def draw_curve(axes: Axes, system: FuzzySystem, points: Points | None) -> None:
    x, centers = _samples(system.inputs[0], 600), system.centers[0]
    if points:
        points.scatter(axes, points.X[:, 0], points.y)
    axes.plot(x, system.infer(x).outputs, color=FIT, lw=2, label="system")
    axes.plot(centers, system.infer(centers).outputs, "o", color=FIT, mfc="white", label="centers")
    dress(axes, "Fit", system.inputs[0].name, system.output.name)
    axes.legend(fontsize=9, framealpha=0.7, edgecolor="none")


def draw_surface(axes: Any, system: FuzzySystem, points: Points | None) -> None:
    first, second = np.meshgrid(*(_samples(variable, 36) for variable in system.inputs))
    heights = system.infer(np.column_stack([first.ravel(), second.ravel()])).outputs
    heights = heights.reshape(first.shape)
    style = {"cmap": "viridis", "alpha": 0.8, "lw": 0, "rcount": 100, "ccount": 100}
    axes.plot_surface(first, second, heights, rasterized=True, **style)
    if points:
        axes.computed_zorder = False
        points.scatter(axes, *points.X.T, points.y)
    names = [plain(variable.name) for variable in (*system.inputs, system.output)]
    axes.set(xlabel=names[0], ylabel=names[1], zlabel=names[2])
    axes.set_title("Surface", loc="left", fontsize=11)
    axes.set_box_aspect((4, 4, 3), zoom=0.95)
    axes.view_init(elev=26, azim=_facing(np.nan_to_num(heights, nan=system.output.low)))
    axes.tick_params(labelsize=8, pad=-2)
    for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
        axis.set_major_locator(MaxNLocator(4))
        axis.labelpad = 0
        axis.label.set_fontsize(9)


def _facing(heights: Floats) -> float:
    """Return the bearing of the lower corner. Seen from there, a slope hides least of itself."""
    rises = [np.diff(heights, axis=axis).sum() >= 0 for axis in (1, 0)]
    return math.degrees(math.atan2(-1 if rises[1] else 1, -1 if rises[0] else 1)) + 10


def draw_agreement(axes: Axes, system: FuzzySystem, points: Points) -> None:
    points.scatter(axes, points.outputs, points.y)
    ends = [points.y.min(), points.y.max()]
    axes.plot(ends, ends, color=FIT, label="exact fit")
    dress(axes, "Fit", f"predicted {system.output.name}", system.output.name)
    axes.legend(fontsize=9, frameon=False)


def draw_residuals(axes: Axes, system: FuzzySystem, points: Points) -> None:
    single = len(system.inputs) == 1
    points.scatter(axes, points.X[:, 0] if single else points.outputs, points.y - points.outputs)
    axes.axhline(0, color=FIT, lw=1)
    across = system.inputs[0].name if single else f"predicted {system.output.name}"
    dress(axes, "Residuals", across, "measured − predicted")


def draw_sets(axes: Axes, variable: Variable) -> None:
    x = _samples(variable, 600)
    for each, degrees in zip(variable.sets, _degrees(variable, x).T, strict=True):
        (line,) = axes.plot(x, np.where(_near_support(degrees), degrees, np.nan), lw=1.6)
        axes.fill_between(x, degrees, color=line.get_color(), alpha=0.08, lw=0)
        if len(variable.sets) <= MOST_NAMED_SETS:
            line.set_label(f" {plain(each.name)}")  # a leading underscore would hide it
    dress(axes, "Sets", variable.name, "degree")
    axes.set(ylim=(0, 1.04), yticks=(0, 0.5, 1))
    if len(variable.sets) <= MOST_NAMED_SETS:
        axes.set_ylim(0, 1.18)
        spacing = {"handlelength": 0.7, "handletextpad": 0.1, "columnspacing": 0.7, "borderpad": 0}
        axes.legend(
            loc="upper center", ncols=MOST_NAMED_SETS, fontsize=7.5, frameon=False, **spacing
        )


def _near_support(degrees: Floats) -> Any:
    return np.convolve(degrees > 0, np.ones(3), "same") > 0


def _samples(variable: Variable, count: int) -> Floats:
    """Return even steps over the range and the sets' centers, at which a curve may have kinks."""
    centers = [each.center for each in variable.sets]
    ends = min(variable.low, *centers), max(variable.high, *centers)
    return np.union1d(np.linspace(*ends, count), centers)


def _degrees(variable: Variable, x: Floats) -> Floats:
    """A system with this input alone and a rule for each set fires each rule to that degree."""
    each = np.arange(len(variable.sets))
    zeros = np.zeros((len(each), 1))
    alone = FuzzySystem((variable,), variable, np.column_stack([each, each]), zeros, zeros)
    inference = alone.infer(x, shares=True)
    return np.nan_to_num(inference.shares * inference.totals[:, None])
