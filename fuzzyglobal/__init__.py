"""Train fuzzy logic systems to proven global optimality.

Public names are imported on first use, so that a call loads only the libraries it needs.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Design": "problem.design",
    "DesignError": "errors",
    "DataError": "errors",
    "FormatError": "errors",
    "FuzzyGlobalError": "errors",
    "FuzzyRegressor": "api.regressor",
    "FuzzySystem": "systems.system",
    "LocalModelNetwork": "api.networks",
    "Lolimot": "api.networks",
    "ModelError": "errors",
    "OptionError": "errors",
    "Result": "api.result",
    "Status": "search.verdict",
    "StoppedBy": "search.verdict",
    "audit": "api.audit",
    "compare": "api.compare",
    "from_pyomo": "api.pyomo_models",
    "load": "api.load",
    "load_result": "api.load",
    "solve": "api.solve",
    "sweep": "api.sweep",
    "to_pyomo": "api.pyomo_models",
    "train": "api.train",
}
__all__ = list(_HOMES)
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fuzzyglobal' has no attribute {name!r}")
    return getattr(import_module(f"fuzzyglobal.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
