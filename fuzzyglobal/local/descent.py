"""Descend to a local optimum: Levenberg-Marquardt while it pays, then BFGS along the kinks."""

import math
from collections.abc import Iterator

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.landscape import Landscape, Model, model_gain
from fuzzyglobal.search.contract import Solution

ROUGH, FINE = 1e-5, 1e-12  # relative gains at which the two methods stop
MOST_STEPS = 300
FORESIGHT = 30  # a descent gives up if so many more steps like its last would not reach its rival
FIRST_DAMPING = 1.0  # times the error
ARMIJO, WOLFE, BISECTIONS = 1e-4, 0.7, 30


def marquardt(landscape: Landscape, point: Floats, rival: float = math.inf) -> Iterator[Solution]:
    """Yield ever better points, from one in the family, each with its best consequents.

    The step is damped in the sets alone, and the consequents are solved again after it: variable
    projection, in a form that keeps bounds and constraints on the consequents.
    """
    part = landscape.free
    point = landscape.fit_consequents(point).point
    model = landscape.model(point, part)
    if model.error == math.inf:
        return
    yield Solution(model.error, point)
    damping, growth = FIRST_DAMPING * len(landscape.structure.kinds), 4.0
    limits, floor_binds, last_gain = landscape.limits, False, math.inf
    for _ in range(MOST_STEPS if part.size else 0):
        excess = model.error - landscape.rows.offset
        moved = landscape.step(point, part, model, damping * excess, limits)
        if moved is None or model.error <= landscape.exact:
            return
        promised = model_gain(model, (moved - point)[part.columns])
        if not promised > FINE * model.error:
            return
        trial = landscape.fit_consequents(moved)
        if trial.objective == math.inf and landscape.min_firing:
            floor_binds, lifted = True, landscape.lift(moved)
            trial = trial if lifted is None else landscape.fit_consequents(lifted)
        after = landscape.model(trial.point, part) if trial.objective < model.error else model
        gain = model.error - after.error
        if gain > 0:
            point, model = trial.point, after
            yield Solution(model.error, point)
            damping, growth = damping * max(0.2, 1 - (2 * min(gain / promised, 1) - 1) ** 3), 4.0
            pace, last_gain = max(gain, last_gain), gain
        else:
            damping, growth, pace = damping * growth, 2 * growth, promised
        if pace < ROUGH * excess or model.error - FORESIGHT * pace > rival:
            return
        if floor_binds:
            limits = landscape.firing_limits(point)


def polish(landscape: Landscape, point: Floats, rival: float = math.inf) -> Iterator[Solution]:
    """Yield ever better points by BFGS, starting from the Gauss-Newton curvature.

    Gauss-Newton steps stall where the optimum lies on a kink, such as a center on a data row. With
    a weak Wolfe search, BFGS learns a steep curvature across each kink and slides along it (Lewis
    and Overton). It also learns the curvature that large residuals add.
    """
    part = landscape.free
    model = landscape.model(point, part)
    if not (landscape.sets.size and landscape.exact < model.error < math.inf):
        return
    model = model._replace(curvature=model.curvature + np.diag(0.1 * model.error * part.in_sets))
    errors, window = [model.error], 8
    for _ in range(MOST_STEPS + 10 * landscape.sets.size):
        target = landscape.step(point, part, model, 0.0, landscape.limits_at(point))
        found = None if target is None else _wolfe_search(landscape, point, model, target - point)
        if found is None:
            return
        moved, error, gradient = found
        curvature = _updated(model, (moved - point)[part.columns], gradient - model.gradient)
        point, model = moved, Model(error, gradient, curvature)
        yield Solution(error, point)
        errors.append(error)
        gain = errors[-window] - error if len(errors) >= window else math.inf
        if gain < FINE * error or error - FORESIGHT * gain > rival or error <= landscape.exact:
            return


def _wolfe_search(
    landscape: Landscape, point: Floats, model: Model, direction: Floats
) -> tuple[Floats, float, Floats] | None:
    """Return a point up to the full step with enough descent and, if possible, a flatter slope."""
    part = landscape.free
    along = direction[part.columns]
    slope = float(model.gradient.dot(along))
    if not -slope > 1e-15 * model.error:
        return None
    short, long, share, found = 0.0, 1.0, 1.0, None
    for _ in range(BISECTIONS):
        moved = point + share * direction
        error, gradient = landscape.slope(moved, part)
        if error == math.inf and (lifted := landscape.lift(moved)) is not None:
            moved, (error, gradient) = lifted, landscape.slope(lifted, part)
        if error < model.error + 2 * ARMIJO * share * slope:
            found, short = (moved, error, gradient), share
            if share == 1 or gradient.dot(along) > WOLFE * slope:
                break
        else:
            long = share
        share = (short + long) / 2 if short else long / 4
    return found


def _updated(model: Model, step: Floats, change: Floats) -> Floats:
    """Return the BFGS update, with Powell's damping to keep it positive definite."""
    expected = model.curvature.dot(step)
    bend, seen = float(step.dot(expected)), float(step.dot(change))
    if not 0 < bend < math.inf:
        return model.curvature
    if seen < 0.2 * bend:
        trust = 0.8 * bend / (bend - seen)
        change, seen = trust * change + (1 - trust) * expected, 0.2 * bend
    gained, lost = change / math.sqrt(seen), expected / math.sqrt(bend)
    return model.curvature + gained[:, None] * gained - lost[:, None] * lost


def descend(landscape: Landscape, point: Floats, rival: float = math.inf) -> Iterator[Solution]:
    """Yield ever better points, down to a local optimum unless ``rival`` is out of reach."""
    error = math.inf
    for error, reached in marquardt(landscape, point, rival):
        yield Solution(error, point := reached)
    if error < 1.02 * rival:
        yield from polish(landscape, point, rival)
