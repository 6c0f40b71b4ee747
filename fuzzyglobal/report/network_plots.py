"""Slices through a local model network with their intervals, and its validity functions."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import DataError, OptionError
from fuzzyglobal.networks.network import Network
from fuzzyglobal.report.figures import DATA, FIT, Picture, dress
from fuzzyglobal.report.plots import Panel, arrange
from fuzzyglobal.tables.columns import as_columns, columns_named

MOST_SLICES = 8
MOST_POINTS = 2000
_NEAR_SHARE, _NEAR_ROWS = 0.25, 50  # of the rows, those nearest to a slice are drawn
_LEVELS = (0.5, 0.9)
_TINT = 0.55


class _View(NamedTuple):
    """A network, the point that its slices pass through, and the rows to draw."""

    network: Network
    point: Floats
    X: Floats | None
    y: Floats | None

    @classmethod
    def of(cls, network: Network, X: Any, y: Any, at: Any) -> "_View":
        inputs = None if X is None else columns_named(X, network.input_names)
        target = None if y is None else as_columns(y, "y").ravel()
        if target is not None and (inputs is None or len(inputs) != len(target)):
            raise DataError("To draw y, pass X with as many rows.")
        point = network.inputs.mean if at is None else as_columns(at, "at").ravel()
        if len(point) != len(network.input_names):
            raise OptionError(f"at needs a value for each of {', '.join(network.input_names)}.")
        return cls(network, point, inputs, target)

    def span(self, axis: int, count: int) -> Floats:
        return np.linspace(self.network.inputs.low[axis], self.network.inputs.high[axis], count)

    def moved(self, axes: Sequence[int], values: Floats) -> Floats:
        """Return copies of the point with some inputs set to the given columns."""
        rows = np.tile(self.point, (len(values), 1))
        rows[:, axes] = values.reshape(len(values), -1)
        return rows

    def nearest(self, X: Floats, axes: Sequence[int]) -> Ints:
        """Return the rows nearest to the slice along ``axes``: all, if it holds all."""
        scaling = self.network.inputs
        offsets = scaling.standardise(X) - scaling.standardise(self.moved(axes, X[:, axes]))
        distances = (offsets**2).sum(axis=1)
        count = max(_NEAR_SHARE * len(X), _NEAR_ROWS) if distances.any() else len(X)
        order = np.lexsort((np.random.default_rng(0).random(len(X)), distances))
        return order[: min(int(count), MOST_POINTS)]

    def ranked(self, response: Any) -> list[int]:
        """Return the inputs that vary, by how much ``response`` changes along their slices."""
        axes = np.flatnonzero(self.network.inputs.varies).tolist() or [0]
        lines = {axis: response(self.moved([axis], self.span(axis, 50))) for axis in axes}
        return sorted(axes, key=lambda axis: -np.ptp(lines[axis], axis=0).sum())


def plot_slices(
    network: Network, X: Any = None, y: Any = None, *, at: Any = None, confidence: float = 0.95
) -> Picture:
    """Draw the output and its interval along each input, with the others held ``at`` a point.

    The default point is the mean of the training inputs. Of more than eight inputs, those with
    the most effect are drawn.
    """
    view = _View.of(network, X, y, at)
    return arrange(_slice_panels(view, confidence), _title(view, at))


def plot_validity(
    network: Network, X: Any = None, *, at: Any = None, inputs: Sequence[str] | None = None
) -> Picture:
    """Draw the validity functions over one or two named inputs: by default, the most telling."""
    view = _View.of(network, X, None, at)
    return arrange([_validity_panel(view, inputs)])


def plot_network(
    network: Network, X: Any = None, y: Any = None, *, at: Any = None, confidence: float = 0.95
) -> Picture:
    """Draw the slices and the validity functions in one figure."""
    view = _View.of(network, X, y, at)
    panels = [*_slice_panels(view, confidence), _validity_panel(view, None)]
    return arrange(panels, _title(view, at))


def _title(view: _View, at: Any) -> str:
    if view.network.inputs.varies.sum() < 2:
        return ""
    return f"The other inputs are held at {'their means' if at is None else 'the given point'}"


def _slice_panels(view: _View, confidence: float) -> list[Panel]:
    axes = sorted(view.ranked(view.network.predict)[:MOST_SLICES])
    draw = partial(_draw_slice, view=view, confidence=confidence)
    return [Panel("A slice", partial(draw, axis=axis, legend=axis == axes[0])) for axis in axes]


def _validity_panel(view: _View, inputs: Sequence[str] | None) -> Panel:
    names = view.network.input_names
    varying = view.ranked(view.network.shares)
    if inputs is None:
        axes = sorted(varying[:2])
    else:
        axes = [names.index(name) for name in inputs if name in names]
        if not (1 <= len(inputs) == len(set(axes) & set(varying)) <= 2):
            listed = ", ".join(names[axis] for axis in sorted(varying))
            raise OptionError(f"inputs must list one or two of {listed}, not {inputs!r}.")
    draw = _draw_curves if len(axes) == 1 else _draw_contours
    return Panel("The validity functions", partial(draw, view=view, along=axes))


def _draw_slice(axes: Axes, view: _View, axis: int, confidence: float, legend: bool) -> None:
    network, values = view.network, view.span(axis, 400)
    line = view.moved([axis], values)
    low, high = network.interval(line, confidence)
    label = f"{100 * confidence:g}% interval"
    axes.fill_between(values, low, high, color=FIT, alpha=0.15, lw=0, label=label)
    if view.X is not None and view.y is not None:
        near = view.nearest(view.X, [axis])
        rows = view.X[near]
        onto = view.moved([axis], rows[:, axis])
        heights = view.y[near] + network.predict(onto) - network.predict(rows)
        label = "data" if np.array_equal(rows, onto) else "near rows, moved onto the slice"
        axes.scatter(rows[:, axis], heights, s=9, color=DATA, alpha=0.6, lw=0, label=label)
    axes.plot(values, network.predict(line), color=FIT, lw=2, label="network")
    dress(axes, "Slice", network.input_names[axis], network.target_name)
    if legend:
        axes.legend(fontsize=9, framealpha=0.7, edgecolor="none")


def _colours(count: int) -> Floats:
    order = np.arange(count) % 20
    return colormaps["tab20"](2 * (order % 10) + order // 10)[:, :3]


def _number(axes: Axes, model: int, across: float, up: float) -> None:
    box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none", "alpha": 0.85}
    axes.text(across, up, str(model + 1), ha="center", va="center", fontsize=9, bbox=box)


def _draw_curves(axes: Axes, view: _View, along: list[int]) -> None:
    values = view.span(along[0], 600)
    shares = view.network.shares(view.moved(along, values)).T
    for model, (share, colour) in enumerate(zip(shares, _colours(len(shares)), strict=True)):
        axes.plot(values, share, color=colour, lw=1.6)
        if share.max() > 0.05:
            top = np.flatnonzero(share >= 0.98 * share.max())
            _number(axes, model, values[top[len(top) // 2]], share.max() + 0.05)
    axes.set_ylim(0, 1.12)
    dress(axes, "Validity functions", view.network.input_names[along[0]], "validity")


def _draw_contours(axes: Axes, view: _View, along: list[int]) -> None:
    """Mix the models' colours by their validities, and number each where it is strongest."""
    across, up = np.meshgrid(*(view.span(axis, 150) for axis in along))
    plane = np.column_stack([across.ravel(), up.ravel()])
    shares = view.network.shares(view.moved(along, plane))
    colours = _colours(shares.shape[1])
    image = (1 - _TINT + _TINT * shares @ colours).clip(0, 1).reshape(*across.shape, 3)
    extent = (across.min(), across.max(), up.min(), up.max())
    axes.imshow(image, origin="lower", extent=extent, aspect="auto", interpolation="bilinear")
    if view.X is not None:
        rows = view.X[view.nearest(view.X, along)]
        axes.scatter(rows[:, along[0]], rows[:, along[1]], s=5, color="black", alpha=0.35, lw=0)
    for model, (share, colour) in enumerate(zip(shares.T, colours, strict=True)):
        for level, style in zip(_LEVELS, ("solid", "dotted"), strict=True):
            if share.min() < level < share.max():
                lines: dict[str, Any] = {"colors": [0.7 * colour], "linestyles": style}
                axes.contour(across, up, share.reshape(up.shape), [level], linewidths=1.2, **lines)
        if share.max() > 0.2:
            top = plane[share >= 0.9 * share.max()]
            _number(axes, model, *top[(((top - top.mean(0)) / plane.std(0)) ** 2).sum(1).argmin()])
    axes.set(xlim=extent[:2], ylim=extent[2:])
    names = (view.network.input_names[axis] for axis in along)
    dress(axes, "Validity functions: 0.5 solid, 0.9 dotted", *names)
    axes.grid(False)
