"""A network and its record as the body of a JSON document."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.files import Document
from fuzzyglobal.networks.construction import Step, Stop
from fuzzyglobal.networks.network import Network
from fuzzyglobal.networks.sample import count_regressors
from fuzzyglobal.networks.scaling import Scaling
from fuzzyglobal.networks.statistics import Statistics
from fuzzyglobal.networks.training import Record
from fuzzyglobal.networks.validity import Boxes, Ellipsoids, Validity


def to_document(network: Network, record: Record) -> Document:
    return {
        "inputs": {"names": list(network.input_names), **_listed(network.inputs)},
        "target": {"name": network.target_name, **_listed(network.target)},
        "degree": network.degree,
        "record": {**asdict(record), "history": [step._asdict() for step in record.history]},
        "centers": network.centers.tolist(),
        "validity": {"kind": type(network.validity).__name__.lower(), **_listed(network.validity)},
        "coefficients": network.coefficients.tolist(),
        "statistics": _listed(network.statistics),
    }


def _listed(part: Any) -> Document:
    return {field.name: np.asarray(getattr(part, field.name)).tolist() for field in fields(part)}


def from_document(body: Document) -> tuple[Network, Record]:
    """Raise KeyError, TypeError or ValueError where the body is damaged."""
    names = tuple(map(str, body["inputs"]["names"]))
    inputs, target = _scaling(body["inputs"], len(names)), _scaling(body["target"], 1)
    models, varying, degree = len(body["coefficients"]), int(inputs.varies.sum()), body["degree"]
    if degree not in (1, 2) or not models:
        raise ValueError("a network has at least one local model, of degree 1 or 2.")
    regressors = count_regressors(varying, degree)
    stored = body["statistics"]
    statistics = Statistics(
        _numbers(stored, "covariances", models, regressors, regressors),
        *(_numbers(stored, name, models, least=0) for name in ("noise", "rows", "effective")),
    )
    network = Network(
        *(names, str(body["target"]["name"]), inputs, target, degree),
        _validity(body["validity"], models, varying),
        _numbers(body, "coefficients", models, regressors),
        statistics,
        _numbers(body, "centers", models, len(names)),
    )
    return network, _record(body["record"])


def _numbers(body: Document, name: str, *shape: int, least: float = -np.inf) -> Floats:
    values = np.array(body[name], dtype=float)
    if values.size == 0 and 0 in shape:  # JSON forgets the shape of an empty array
        return values.reshape(shape)
    if values.shape != shape or not np.isfinite(values).all() or (values < least).any():
        limit = f" of at least {least:g}" if least > -np.inf else ""
        raise ValueError(f"{name!r} must hold finite numbers{limit} in the shape {shape}.")
    return values


def _scaling(body: Document, columns: int) -> Scaling:
    return Scaling(*(_numbers(body, field.name, columns) for field in fields(Scaling)))


def _validity(body: Document, models: int, inputs: int) -> Validity:
    if body["kind"] == "ellipsoids":
        maps = _numbers(body, "maps", models, inputs, inputs + 1)
        return Ellipsoids(maps, float(_numbers(body, "kappa", least=1e-3)))
    if body["kind"] == "boxes":
        lows, highs = (_numbers(body, name, models, inputs) for name in ("lows", "highs"))
        if (lows >= highs).any():
            raise ValueError("each of 'lows' must lie below its place in 'highs'.")
        return Boxes(lows, highs, float(_numbers(body, "smoothness", least=1e-3)))
    raise ValueError(f"the kind of validity function {body['kind']!r} is unknown.")


def _record(body: Document) -> Record:
    history = tuple(
        Step(int(step["models"]), float(step["r2"]), float(step["r2_pred"]))
        for step in body["history"]
    )
    figures = (float(body["r2"]), float(body["r2_pred"]), float(body["mse"]))
    return Record(*figures, tuple(map(int, body["outliers"])), Stop(body["stopped_by"]), history)
