"""Every feature through every interface, on a small input and on ten times the usual one.

Also the command's start-up, the first run's compiling, and a million rows.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import fuzzyglobal as fg
from benchmarks.harness import print_table, run, timed
from fuzzyglobal.cli.flags import option
from fuzzyglobal.tables.dataset import choose
from fuzzyglobal.tables.read import read_table

LIMIT = 3  # seconds for each search
ROOT = Path(__file__).resolve().parents[1]


class Feature(NamedTuple):
    """The calls take X and y. The command's line reads them from data.csv."""

    name: str
    inputs: int
    library: Callable | None
    line: str | None
    estimator: Callable | None = None
    pyomo: Callable | None = None
    rows: tuple[int, int] = (100, 10_000)


def sample(rows, inputs):
    """A damped wave along the first input, scaled and tilted by the next two."""
    generator = np.random.default_rng(rows + inputs)
    X = generator.uniform(0, 1, (rows, inputs))
    y = np.exp(-2 * X[:, 0]) * np.cos(7 * X[:, 0]) * (1 + X[:, 1:2].sum(axis=1))
    return X, y + X[:, 2:3].sum(axis=1) + 0.05 * generator.standard_normal(rows)


def write_sample(rows, inputs):
    X, y = sample(rows, inputs)
    pd.DataFrame(np.column_stack([X, y])).add_prefix("c").to_csv("data.csv", index=False)
    return X, y


def command(line, **environment):
    """Return what the command prints. It runs in the current folder."""
    environment = os.environ | {"PYTHONPATH": str(ROOT), **environment}
    words = [sys.executable, "-m", "fuzzyglobal", *line.split()]
    return subprocess.run(words, env=environment, capture_output=True, text=True, check=True).stdout


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory() as folder, chdir(folder), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def solving(name, inputs, family, options=None, **more):
    options = {"time_limit": LIMIT, **(options or {})}
    flags = " ".join(f"{option(key)} {value}" for key, value in (family | options).items())
    return Feature(
        name,
        inputs,
        partial(fg.solve, fg.Design(**family), **options),
        f"solve data.csv {flags}",
        lambda X, y: fg.FuzzyRegressor(**family, **options).fit(X, y).result_,
        **more,
    )


def training(trainer):
    library = partial(fg.train, fg.Design(4), trainer=trainer)
    return Feature(
        f"train 4x4, {trainer}", 2, library, f"train data.csv --sets 4 --trainer {trainer}"
    )


def network(kind, trainer):
    line = f"train data.csv --trainer {trainer} --max-models 6"
    return Feature(f"{trainer}, 4 inputs", 4, None, line, kind(max_models=6).fit)


def through_pyomo(X, y):
    from pyomo.environ import SolverFactory

    import fuzzyglobal.pyomo  # noqa: F401

    model = fg.to_pyomo(fg.Design(3), X, y)
    ending = SolverFactory("fuzzyglobal").solve(model, timelimit=LIMIT, load_solutions=False)
    return f"Status: {ending.solver.termination_condition}"


def with_files(X, y):
    result = fg.solve(fg.Design(4), X, y)
    result.save("result.json")
    result.system.save("system.fis")
    result.plot(X, y, "fit.png")
    result.report("fit.html", X, y)


def all_features():
    even = fg.train(fg.Design(4), *sample(100, 1), trainer="als", epochs=0).system
    even.save("even.json")
    limit = f"--time-limit {LIMIT}"
    return [
        solving("solve, 6 sets", 1, {"sets": 6}),
        solving("solve, 4 sets, monotone", 1, {"sets": 4, "monotone": -1}),
        solving("solve, 3 Gaussians", 1, {"sets": 3, "shape": "gaussian"}),
        solving("solve, 3x3", 2, {"sets": 3}),
        solving(
            "solve by RLT, 3 sets",
            1,
            {"sets": 3},
            {"method": "rlt"},
            pyomo=through_pyomo,
            rows=(10, 200),
        ),
        Feature(
            "sets 2..6",
            1,
            partial(fg.sweep, fg.Design(6), time_limit=2 * LIMIT),
            f"solve data.csv --sets 2..6 --time-limit {2 * LIMIT}",
        ),
        Feature(
            "automatic size, 10 inputs",
            10,
            None,
            None,
            lambda X, y: fg.FuzzyRegressor().fit(X, y).result_,
        ),
        training("multistart"),
        training("lmq-bfgs"),
        network(fg.LocalModelNetwork, "network"),
        network(fg.Lolimot, "lolimot"),
        Feature(
            "compare, 4 sets, 3 runs",
            1,
            partial(fg.compare, fg.Design(4), runs=3, epochs=50),
            "compare data.csv --sets 4 --runs 3 --epochs 50",
        ),
        Feature(
            "audit, 4 sets",
            1,
            partial(fg.audit, even, time_limit=LIMIT),
            f"audit even.json data.csv {limit}",
        ),
        Feature(
            "export, 4 sets",
            1,
            None,
            "export data.csv --sets 4 -o model.nl",
            pyomo=lambda X, y: fg.to_pyomo(fg.Design(4), X, y).write("model.nl"),
            rows=(100, 2000),
        ),
        Feature(
            "solve, save, plot and report",
            1,
            with_files,
            "solve data.csv --sets 4 -o a.fis --save-result a.json --plot a.png --report a.html",
        ),
        Feature(
            "load and predict",
            1,
            lambda X, _: fg.load("even.json").predict(X),
            "predict even.json data.csv --inputs 1",
        ),
    ]


def cell(call, *data):
    """Time a call, and mark a search that ended without a proof."""
    if call is None:
        return ""
    answer, seconds = timed(lambda: call(*data))
    unproved = "Status:" in str(answer) and "Status: optimal" not in str(answer)
    return f"{seconds:.3g}{' (open)' * unproved}"


def feature_rows(feature):
    calls = (feature.library, feature.estimator, feature.pyomo)
    next(filter(None, calls))(*sample(feature.rows[0], feature.inputs))  # compiles
    for rows in feature.rows:
        data = write_sample(rows, feature.inputs)
        library, estimator, pyomo = (cell(call, *data) for call in calls)
        by_command = cell(feature.line and partial(command, feature.line))
        yield feature.name, f"{rows:,}", library, by_command, estimator, pyomo


def features():
    print(f"Seconds. 'open' marks a search that stopped without a proof, most at {LIMIT} s.\n")
    with scratch_folder():
        rows = (row for feature in all_features() for row in feature_rows(feature))
        print_table(("Feature", "Rows", "Library", "Command", "Estimator", "Pyomo"), rows)


def start_up():
    line = "solve data.csv --sets 6"
    with scratch_folder():
        write_sample(50, 1)
        cache = {"NUMBA_CACHE_DIR": str(Path("kernels").resolve())}
        _, first = timed(lambda: command(line, **cache))
        _, later = timed(lambda: command(line, **cache), 5)
        rows = [
            ("--help", timed(lambda: command("--help"), 5)[1], 0.3),
            ("solve --help", timed(lambda: command("solve --help"), 5)[1], 0.3),
            ("solve, 50 rows, 6 sets", later, 1.5),
            ("compiling, on the first such run", first - later, 15),
        ]
    print_table(("Command", "Seconds", "Target"), rows)


def million_rows():
    with scratch_folder():
        X, _ = write_sample(10**6, 2)
        rows = []
        for shape in ("partition", "gaussian"):
            system = fg.train(fg.Design(5, shape), *sample(500, 2), trainer="als", epochs=1).system
            rows.append((f"predict, 5x5 {shape}", timed(partial(system.predict, X), 3)[1], 0.2))
        system.save("map.json")
        line = "predict map.json data.csv --inputs 1,2 -o out.csv"
        rows += [
            ("read 3 columns of CSV", timed(lambda: choose(read_table("data.csv")))[1], ""),
            ("the same by pandas", timed(lambda: pd.read_csv("data.csv"))[1], ""),
            ("fuzzyglobal predict, CSV to CSV", timed(lambda: command(line))[1], ""),
        ]
    print_table(("A million rows", "Seconds", "Target"), rows)


if __name__ == "__main__":
    run(start_up, million_rows, features)
