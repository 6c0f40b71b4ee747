"""The solver as a scikit-learn estimator."""

import warnings
from dataclasses import fields
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from fuzzyglobal.api.sizing import MOST_RULES, Size, choose_size
from fuzzyglobal.api.solve import solve
from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError, DesignError
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.fields import choice, holds_lists, is_list, spread
from fuzzyglobal.tables.columns import default_names, names_of
from fuzzyglobal.tables.dataset import Columns

AUTO = "auto"
SECONDS, SECONDS_IF_AUTO = 10.0, 3.0
_FIELDS = tuple(field.name for field in fields(Design))
_PER_INPUT = dict.fromkeys(("min_spacing", "max_spacing", "monotone", "exponent"), is_list)
_PER_INPUT |= dict.fromkeys(("center_bounds", "width_bounds", "plateau_bounds"), holds_lists)


class FuzzyRegressor(RegressorMixin, BaseEstimator):
    """The best fuzzy system of a family, with a lower bound on the family's error.

    The parameters are the fields of ``Design`` and the options of ``solve``, but for these:

    Args:
        sets: As in ``Design``, or "auto", which picks the inputs and their counts of sets by
            leave-one-out error, with at most 64 rules. It warns where it leaves inputs out.
        order: 0, 1, or "auto", which is picked likewise if ``sets`` is, and is otherwise 0.
        time_limit: Seconds for the search of each fit. "auto" is 10, or 3 with ``sets="auto"``.
        random_state: The seed of ``solve``.

    Fitted attributes:
        result_: The ``Result``: status, error, bound, and the family that the bound holds for.
        system_: Its ``FuzzySystem``, which reads the used columns only.
        sets_: The count of sets of each column; 0 for one that is left out.
    """

    def __init__(
        self,
        sets: Any = AUTO,
        *,
        shape: str = Design.shape,
        ends: str = Design.ends,
        order: int | str = AUTO,
        tnorm: str = Design.tnorm,
        rules: Any = None,
        center_bounds: Any = None,
        width_bounds: Any = None,
        consequent_bounds: Any = Design.consequent_bounds,
        min_spacing: Any = None,
        max_spacing: Any = None,
        min_overlap: float = Design.min_overlap,
        min_firing: float = Design.min_firing,
        monotone: Any = None,
        plateau_bounds: Any = None,
        exponent: Any = None,
        ordered: bool = True,
        method: str = AUTO,
        formulation: str | None = None,
        error: str = "output",
        gap: float = 1e-4,
        abs_gap: float | None = None,
        time_limit: float | str | None = AUTO,
        node_limit: int | None = None,
        workers: int = 1,
        random_state: int | None = 0,
    ) -> None:
        for name, value in dict(locals()).items():
            if name != "self":
                setattr(self, name, value)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Search the family. A weight counts like that many copies of its row."""
        target_name = names_of(y) or ("y",)
        given, reader = X, type(self)()  # a refusal must leave an earlier fit as it was
        X, y = validate_data(reader, X, y, y_numeric=True, dtype=np.float64, ensure_min_samples=2)
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        X, y, weights = _merge_copies(X, y, weights)
        names = tuple(getattr(reader, "feature_names_in_", default_names(X.shape[1])))
        size, design = self._design(X, y, weights)
        if _is_auto(self.sets):
            _tell(size, names)
        inputs = Columns(tuple(names[axis] for axis in size.used), X[:, size.used])
        target = Columns(target_name, y[:, None])
        result = solve(design, inputs, target, weights=weights, progress=False, **self._options())
        if result.system is not None:
            validate_data(self, given, y, skip_check_array=True)
            self.result_, self.system_, self.sets_ = result, result.system, size.sets
        if result.stopped_by == "interrupt":  # it must end a whole grid search, not one fit
            raise KeyboardInterrupt
        if result.system is None:
            raise DesignError(
                f"No system was found (status {result.status}); relax the design's bounds or "
                "raise the limits."
            )
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self, "result_")
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return self.system_.predict(X if all(self.sets_) else X[:, np.flatnonzero(self.sets_)])

    def _design(self, X: Floats, y: Floats, weights: Floats) -> tuple[Size, Design]:
        family = {name: getattr(self, name) for name in _FIELDS}
        if _is_auto(self.sets):
            size = _choose(family, X, y, weights)
            return size, _design_of(size, family)
        if _is_auto(self.order):
            family["order"] = 0
        design = Design(**family)
        return Size(design.sets_for(X.shape[1]), design.order), design

    def _options(self) -> dict[str, Any]:
        options = {name: value for name, value in self.get_params().items() if name not in _FIELDS}
        if _is_auto(self.time_limit):
            options["time_limit"] = SECONDS_IF_AUTO if _is_auto(self.sets) else SECONDS
        options["seed"] = options.pop("random_state") or 0
        return options


def _is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == AUTO


def _merge_copies(X: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Turn copies of a row into its weight, so that either way of giving it leads to one fit."""
    present = weights > 0
    rows, copies = np.unique(np.column_stack([X, y])[present], axis=0, return_inverse=True)
    return rows[:, :-1], rows[:, -1], np.bincount(copies.ravel(), weights[present]).astype(float)


def _choose(family: dict[str, Any], X: Floats, y: Floats, weights: Floats) -> Size:
    if family["rules"] is not None:
        raise DesignError("rules needs the counts of sets that it refers to, not sets='auto'.")
    if not np.ptp(X, axis=0).any():
        raise DataError("Every input is constant, so no sets can be placed on any.")
    order = choice(0, 1, AUTO)("order", family["order"])
    may_be_linear = X.shape[1] > 1 and not np.any(family["monotone"])
    return choose_size(X, y, weights, [order] if order != AUTO else [0, 1][: 1 + may_be_linear])


def _design_of(size: Size, family: dict[str, Any]) -> Design:
    kept: dict[str, Any] = {"sets": tuple(filter(None, size.sets)), "order": size.order}
    if size.rules == 1:  # a design needs two sets somewhere, so two rules share the one plane
        others = (0,) * len(size.used)
        kept |= {"sets": (2, *kept["sets"][1:]), "rules": [(0, *others), (1, *others)]}
    for name, lists_inputs in _PER_INPUT.items():
        if lists_inputs(family[name]):
            entries = spread(name, family[name], len(size.sets), "input", lists_inputs)
            kept[name] = [entries[axis] for axis in size.used]
    return Design(**family | kept)


def _tell(size: Size, names: tuple[str, ...]) -> None:
    if min(size.sets) > 1:
        return
    used = ", ".join(f"{names[axis]}: {size.sets[axis]}" for axis in size.used)
    dropped = [name for name, count in zip(names, size.sets, strict=True) if not count]
    more = f" and {len(dropped) - 10} more" * (len(dropped) > 10)
    warnings.warn(
        f"sets='auto' keeps to {MOST_RULES} rules and uses fewer sets or inputs than a full grid: "
        f"{size.rules} rule(s) of order {size.order}, with the sets {used}"
        f"{'; left out: ' * bool(dropped)}{', '.join(dropped[:10])}{more}.",
        stacklevel=3,
    )
