"""``fuzzyglobal audit``: a given system against the best of its structure."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import fuzzyglobal as fg
from fuzzyglobal.cli import flags, outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("system", type=Path, metavar="SYSTEM", help="a .fis, .fll or .json file")
    flags.add_problem(parser)
    flags.add_search(parser, *(flag.name for flag in flags.SEARCH if flag.name != "start"))
    outputs.add_outputs(parser)


def run(args: Namespace) -> int:
    from fuzzyglobal.api.problem_file import COLUMN_KEYS, DESIGN_KEYS
    from fuzzyglobal.cli.job import library_options, read_problem, sources
    from fuzzyglobal.tables.dataset import Columns, choose

    system, problem = fg.load(args.system), read_problem(args)
    if not isinstance(system, fg.FuzzySystem):
        raise fg.DesignError(f"{args.system} holds a network, and only a fuzzy system has a bound.")
    settings = problem.settings
    outputs.check_paths(args, [args.system, *sources(problem)], settings.get("checkpoint"))
    columns = {name: settings[name] for name in COLUMN_KEYS if name in settings}
    dataset = choose(problem.table(), **columns, expected=system.input_names)
    X = dataset.X
    if len(X.columns) != len(system.inputs):
        raise fg.DataError(
            f"The system has {len(system.inputs)} input(s) ({', '.join(system.input_names)}), but "
            f"the table gives {len(X.columns)}; list a column for each with --inputs."
        )
    if "inputs" in columns:
        X = Columns(system.input_names, X.values)
    family = {name: settings[name] for name in DESIGN_KEYS if name in settings}
    family = {"design": problem.design} if "sets" in family else family
    with library_options(problem) as options:
        result = fg.audit(system, X, dataset.y, weights=dataset.weights, **family, **options)
    return outputs.deliver(result, dataset._replace(X=X), args)
