"""Local model networks as scikit-learn estimators."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import Document, PathLike, write_document
from fuzzyglobal.networks.construction import Method, Stopping
from fuzzyglobal.networks.document import from_document, to_document
from fuzzyglobal.networks.lolimot import Tree
from fuzzyglobal.networks.network import Network
from fuzzyglobal.networks.options import check_confidence, check_within
from fuzzyglobal.networks.paper import Paper
from fuzzyglobal.networks.refined import Refined
from fuzzyglobal.networks.training import Record, Rows, train
from fuzzyglobal.networks.words import in_words
from fuzzyglobal.search.options import check_choice, check_count
from fuzzyglobal.tables.columns import default_names, names_of

MOST_MODELS = 1000
_ALGORITHMS: dict[str, type[Refined | Paper]] = {"refined": Refined, "paper": Paper}


class NetworkRegressor(RegressorMixin, BaseEstimator, ABC):
    """What the two estimators share: fitting, prediction, intervals and saving.

    Fitted attributes:
        n_models_: The number of local models.
        n_parameters_: Their coefficients and the numbers that were fitted to place them.
        effective_parameters_: The trace of the smoothing matrix.
        r2_, r2_pred_: R² on the training rows, and with each of them left out in turn.
        mse_: The mean squared error on the training rows.
        outliers_: The rows that were set aside as gross outliers, counting from 0.
        stopped_by_: Why no more models were added.
        history_: ``(models, r2, r2_pred)`` for each network that was tried.
        input_names_, target_name_: The names of the columns, or default ones.
        network_: The network itself, which the plots take.
    """

    _title: ClassVar[str]
    degree: int
    max_models: int
    target_r2: float | None
    target_r2_pred: float | None

    @abstractmethod
    def _method(self) -> Method:
        """Check the estimator's own options, and return the method that they describe."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Build the network. A weight counts like that many copies of its row."""
        check_count("degree", self.degree, most=2)
        method, stopping = self._method(), self._stopping()
        target_name = (names_of(y) or ("y",))[0]
        reader = clone(self)  # a refusal must leave an earlier fit as it was
        X, y = validate_data(reader, X, y, y_numeric=True, dtype=np.float64)
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        named = hasattr(reader, "feature_names_in_")
        names = tuple(reader.feature_names_in_) if named else default_names(X.shape[1])
        rows = Rows(X, y.astype(float), weights, names, target_name)
        return self._adopt(*train(rows, int(self.degree), method, stopping), named)

    def predict(self, X: Any) -> Floats:
        inputs = self._inputs(X)
        return self.network_.predict(inputs)

    def predict_interval(self, X: Any, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """Return the limits within which a new measurement falls with this probability."""
        inputs = self._inputs(X)
        return self.network_.interval(inputs, confidence)

    def local_intervals(self, X: Any, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """Return the prediction interval of each local model on its own, a column for each."""
        inputs = self._inputs(X)
        return self.network_.local_intervals(inputs, confidence)

    def validity(self, X: Any) -> Floats:
        """Return how much each local model counts in each row. A row sums to one."""
        inputs = self._inputs(X)
        return self.network_.shares(inputs)

    def summary(self) -> str:
        """Describe the fit and the local models."""
        check_is_fitted(self, "network_")
        return in_words(self._title, self.network_, self._record)

    def save(self, path: PathLike) -> None:
        """Write the fitted estimator as JSON, which ``fuzzyglobal.load`` reads."""
        check_is_fitted(self, "network_")
        if Path(path).suffix.lower() != ".json":
            raise FormatError(f"A network is saved as a .json file, not as {Path(path).name!r}.")
        header = {
            "estimator": type(self).__name__,
            "options": {key: np.asarray(value).item() for key, value in self.get_params().items()},
            "named_columns": hasattr(self, "feature_names_in_"),
        }
        write_document(path, "network", header | to_document(self.network_, self._record))

    def _stopping(self) -> Stopping:
        check_count("max_models", self.max_models, most=MOST_MODELS)
        targets = {"target_r2": self.target_r2, "target_r2_pred": self.target_r2_pred}
        for name, value in targets.items():
            if value is not None:
                check_within(name, value, 0, 1)
        return Stopping(int(self.max_models), *targets.values())

    def _inputs(self, X: Any) -> Floats:
        check_is_fitted(self, "network_")
        return validate_data(self, X, reset=False, dtype=np.float64)

    def _adopt(self, network: Network, record: Record, named: bool) -> Self:
        self.network_, self._record = network, record
        if named:
            self.feature_names_in_ = np.array(network.input_names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        self.n_features_in_ = len(network.input_names)
        self.input_names_, self.target_name_ = network.input_names, network.target_name
        self.n_models_ = len(network)
        self.n_parameters_ = network.coefficients.size + network.validity.parameters
        self.effective_parameters_ = float(network.statistics.effective.sum())
        self.r2_, self.r2_pred_, self.mse_ = record.r2, record.r2_pred, record.mse
        self.outliers_ = np.array(record.outliers, dtype=np.int64)
        self.stopped_by_, self.history_ = record.stopped_by, record.history
        return self


class LocalModelNetwork(NetworkRegressor):
    """Jakubek and Keuth's network: local polynomials under hierarchical ellipsoids.

    Args:
        confidence: The level of the test that grows each local model. Higher gives fewer and
            larger models.
        kappa: The flatness of the validity functions. Higher gives less overlap. The default is
            1 for the refined algorithm and 4 for the paper's.
        algorithm: ``"refined"`` tries several places for each model and then fits all models and
            validity functions together. ``"paper"`` is the algorithm as published.
        degree: 2 for quadratic local models, 1 for linear ones.
        max_models: The most local models to try.
        target_r2, target_r2_pred: Stop once R², and R² with each row left out, are this high.
    """

    _title = "Local model network"

    def __init__(
        self,
        confidence: float = 0.99,
        kappa: float | None = None,
        *,
        algorithm: str = "refined",
        degree: int = 2,
        max_models: int = 15,
        target_r2: float | None = None,
        target_r2_pred: float | None = None,
    ) -> None:
        self.confidence = confidence
        self.kappa = kappa
        self.algorithm = algorithm
        self.degree = degree
        self.max_models = max_models
        self.target_r2 = target_r2
        self.target_r2_pred = target_r2_pred

    def _method(self) -> Method:
        check_choice("algorithm", self.algorithm, _ALGORITHMS)
        algorithm = _ALGORITHMS[self.algorithm]
        kappa = (
            algorithm.kappa if self.kappa is None else check_within("kappa", self.kappa, 0.5, 20)
        )
        return algorithm(check_confidence(self.confidence), kappa)


class Lolimot(NetworkRegressor):
    """Nelles's local model tree: local polynomials on halved boxes, sized by leave-one-out error.

    Args:
        degree: 2 for quadratic local models, 1 for linear ones.
        smoothness: The standard deviation of a validity function, as a share of its box's side.
        max_models: The most local models to try.
        target_r2, target_r2_pred: Stop once R², and R² with each row left out, are this high.
    """

    _title = "LOLIMOT"

    def __init__(
        self,
        *,
        degree: int = 2,
        smoothness: float = 1 / 3,
        max_models: int = 50,
        target_r2: float | None = None,
        target_r2_pred: float | None = None,
    ) -> None:
        self.degree = degree
        self.smoothness = smoothness
        self.max_models = max_models
        self.target_r2 = target_r2
        self.target_r2_pred = target_r2_pred

    def _method(self) -> Method:
        return Tree(check_within("smoothness", self.smoothness, 0.01, 10))


def network_from_document(body: Document) -> NetworkRegressor:
    """Return the fitted estimator that ``save`` stored."""
    kinds = {kind.__name__: kind for kind in (LocalModelNetwork, Lolimot)}
    check_choice("estimator", body["estimator"], kinds)
    estimator = kinds[body["estimator"]](**body["options"])
    return estimator._adopt(*from_document(body), bool(body["named_columns"]))
