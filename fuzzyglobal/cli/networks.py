"""The part of ``fuzzyglobal train`` that fits a local model network."""

import math
from argparse import Namespace
from functools import partial
from typing import Any

import pandas as pd

from fuzzyglobal.api.problem_file import ProblemFile
from fuzzyglobal.cli import outputs
from fuzzyglobal.cli.console import print_json
from fuzzyglobal.cli.job import sources
from fuzzyglobal.files import Document
from fuzzyglobal.report.suffixes import check_suffix
from fuzzyglobal.tables.dataset import Dataset

_FIELDS = ("n_models", "n_parameters", "effective_parameters", "mse", "r2", "r2_pred", "stopped_by")


def train_network(network: Any, problem: ProblemFile, args: Namespace) -> int:
    for path in args.save:
        check_suffix("--save with a network", path, [".json"])
    outputs.check_paths(args, sources(problem))
    X, y, weights = dataset = problem.dataset()
    target = pd.Series(y.values[:, 0], name=y.columns[0])
    network.fit(pd.DataFrame(X.values, columns=X.columns), target, sample_weight=weights)
    steps: list[Any] = [partial(network.save, path) for path in args.save]
    steps += [lambda: print_json(_fields(network)) if args.json else print(network.summary())]
    steps += [partial(_draw, network, dataset, args)] if args.plot or args.report else []
    outputs.do_all(steps)
    return 0


def _fields(network: Any) -> Document:
    return {
        "estimator": type(network).__name__,
        "inputs": list(network.input_names_),
        "target": network.target_name_,
        **{name: _finite(getattr(network, f"{name}_")) for name in _FIELDS},
        "outliers": network.outliers_.tolist(),
    }


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _draw(network: Any, dataset: Dataset, args: Namespace) -> None:
    from fuzzyglobal.report.figures import save_figure
    from fuzzyglobal.report.markup import preformatted
    from fuzzyglobal.report.network_plots import plot_network
    from fuzzyglobal.report.page import write_page

    figure = plot_network(network.network_, dataset.X.values, dataset.y.values[:, 0])
    if args.plot:
        save_figure(figure, args.plot)
    if args.report:
        title = f"{network.target_name_} from {', '.join(network.input_names_)}"
        pictures = [("Slices with their intervals, and the validity functions", figure)]
        write_page(args.report, title, preformatted(network.summary()), pictures)
