"""Descend to a local optimum: Levenberg-Marquardt while it pays, then BFGS along the kinks."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.landscape import Landscape, Model, model_gain
from fuzzyglobal.search.contract import Solution

ROUGH, FINE = 1e-5, 1e-12  # relative gains at which the two methods stop
MOST_STEPS = 300
FORESIGHT = 10  # a descent gives up if so many more steps like its last would not reach its rival
FIRST_DAMPING = 1.0  # times the error
WINDOW = 8  # BFGS steps over which progress is judged
STIFF_STEPS = 40  # curvature that the firing floor has added is forgotten after so many steps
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
    model, stiffened = _first_model(landscape, point), 0
    if not (landscape.sets.size and landscape.exact < model.error < math.inf):
        return
    errors = [model.error]
    for _ in range(MOST_STEPS + 10 * landscape.sets.size):
        target = landscape.step(point, part, model, 0.0, landscape.limits_at(point))
        found = None if target is None else _wolfe_search(landscape, point, model, target - point)
        if found is None:
            return
        moved, error, gradient, stiffening = found
        step = (moved - point)[part.columns]
        change = gradient - model.gradient + stiffening * model.curvature.dot(step)
        curvature = _updated(model, step, change)
        point, model = moved, Model(error, gradient, curvature)
        yield Solution(error, point)
        stiffened += stiffening > 0 or stiffened > 0
        if stiffened > STIFF_STEPS:
            model, stiffened = _first_model(landscape, point), 0
        errors.append(error)
        gain = errors[-WINDOW] - error if len(errors) >= WINDOW else math.inf
        if gain < FINE * error or error - FORESIGHT * gain > rival or error <= landscape.exact:
            return


def _first_model(landscape: Landscape, point: Floats) -> Model:
    error, gradient, curvature = landscape.model(point, landscape.free)
    damping = 0.1 * error if error < math.inf else 0.0
    return Model(error, gradient, curvature + np.diag(damping * landscape.free.in_sets))


class _Landing(NamedTuple):
    point: Floats
    error: float
    gradient: Floats
    stiffening: float  # curvature along the step that the gradient does not show, as a share


def _wolfe_search(
    landscape: Landscape, point: Floats, model: Model, direction: Floats
) -> _Landing | None:
    """Return a point up to the full step with enough descent and, if possible, a flatter slope.

    A step that had to be lifted has met the curved firing floor, which is then what cut it short.
    """
    part = landscape.free
    along = direction[part.columns]
    slope = float(model.gradient.dot(along))
    if not -slope > 1e-15 * model.error:
        return None
    short, long, share, found, walled = 0.0, 1.0, 1.0, None, False
    for _ in range(BISECTIONS):
        moved = point + share * direction
        error, gradient = landscape.slope(moved, part)
        lifted = landscape.lift(moved) if error == math.inf else None
        if lifted is not None:
            moved, (error, gradient) = lifted, landscape.slope(lifted, part)
        if error < model.error + 2 * ARMIJO * share * slope:
            if lifted is not None or walled:
                return _Landing(moved, error, gradient, 1 / share - 1)
            found, short = _Landing(moved, error, gradient, 0.0), share
            if share == 1 or gradient.dot(along) > WOLFE * slope:
                break
        else:
            long, walled = share, lifted is not None or error == math.inf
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
