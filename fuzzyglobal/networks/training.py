"""From the user's rows to a fitted network and the record of how it came about."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.networks.construction import Method, Step, Stop, Stopping, construct
from fuzzyglobal.networks.network import Network
from fuzzyglobal.networks.outliers import gross_outliers
from fuzzyglobal.networks.sample import Sample, count_regressors
from fuzzyglobal.networks.scaling import Scaling
from fuzzyglobal.networks.statistics import Statistics
from fuzzyglobal.problem.data import LARGEST

MOST_REGRESSORS = 1000


@dataclass(frozen=True, eq=False)
class Rows:
    """Checked training data in the user's units."""

    X: Floats
    y: Floats
    weights: Floats
    input_names: tuple[str, ...]
    target_name: str


@dataclass(frozen=True)
class Record:
    """The two R² leave out the outliers, and the mean squared error counts them."""

    r2: float
    r2_pred: float
    mse: float
    outliers: tuple[int, ...]  # rows that were set aside, counting from 0
    stopped_by: Stop
    history: tuple[Step, ...]


def train(rows: Rows, degree: int, method: Method, stopping: Stopping) -> tuple[Network, Record]:
    """Fit a network. Repeated rows act as one of greater weight, and their order is immaterial."""
    _check_limits(rows, degree)
    present = np.flatnonzero(rows.weights > 0)
    table = np.column_stack([rows.X, rows.y])[present]
    table, places = np.unique(table, axis=0, return_inverse=True)
    places = places.ravel()
    weights = np.bincount(places, rows.weights[present]).astype(float)
    with threadpool_limits(1):  # the matrices are small, and threads only contend for them
        outlying = gross_outliers(table[:, :-1], table[:, -1], degree)
        X, y, weights = table[~outlying, :-1], table[~outlying, -1:], weights[~outlying]
        inputs, target = Scaling.of(X, weights), Scaling.of(y, weights)
        values = target.standardise(y).sum(axis=1)  # zeros for a constant target
        sample = Sample(inputs.standardise(X), values, weights / weights.mean(), degree)
        fit, history, stopped_by = construct(method, sample, stopping)
        shares = fit.validity.weights(sample.inputs)
        statistics = Statistics.of(fit, shares, sample)
    centers = inputs.mean + (shares * weights) @ (X - inputs.mean) / (shares @ weights)[:, None]
    network = Network(
        *(rows.input_names, rows.target_name, inputs, target, degree),
        *(fit.validity, fit.coefficients, statistics, centers),
    )
    mse = float(np.average((rows.y - network.predict(rows.X)) ** 2, weights=rows.weights))
    outliers = tuple(present[outlying[places]].tolist())
    final = Step.of(fit, sample)
    return network, Record(final.r2, final.r2_pred, mse, outliers, stopped_by, history)


def _check_limits(rows: Rows, degree: int) -> None:
    for name, column in zip(
        (*rows.input_names, rows.target_name), (*rows.X.T, rows.y), strict=True
    ):
        if np.abs(column).max() > LARGEST:
            raise DataError(f"Column {name!r} must stay within ±{LARGEST:g}; change its units.")
    inputs = len(rows.input_names)
    count = count_regressors(inputs, degree)
    if count > MOST_REGRESSORS:
        remedy = "use degree=1 or fewer inputs" if degree == 2 else "use fewer inputs"
        raise DataError(
            f"With {inputs} inputs a local model has {count} coefficients and the limit is "
            f"{MOST_REGRESSORS}; {remedy}."
        )
