"""``fuzzyglobal solve``: the best system of a family, with a bound."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import fuzzyglobal as fg
from fuzzyglobal.cli import flags, outputs
from fuzzyglobal.cli.console import INTERRUPTED
from fuzzyglobal.errors import OptionError


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_problem(parser)
    flags.add_search(parser)
    flags.add_flags(parser, "with a range of counts, such as --sets 2..10", flags.SWEEP)
    outputs.add_outputs(parser)


def run(args: Namespace) -> int:
    from fuzzyglobal.cli.job import library_options, read_problem, sources

    problem = read_problem(args)
    outputs.check_paths(args, sources(problem), problem.settings.get("checkpoint"))
    counts = problem.settings.get("sets")
    if isinstance(counts, range):
        problem = replace(problem, settings=problem.settings | {"sets": counts.start})
    elif "folds" in problem.settings:
        raise OptionError("--folds needs a range of counts, such as --sets 2..10.")
    design, dataset = problem.design, problem.dataset()
    outputs.check_formats(args, design, dataset)
    X, y, weights = dataset
    with library_options(problem) as options:
        if not isinstance(counts, range):
            return outputs.deliver(
                fg.solve(design, X, y, weights=weights, **options), dataset, args
            )
        sweep = fg.sweep(design, X, y, sets=counts, weights=weights, **options)
    status = outputs.deliver(sweep.result, dataset, args, shown=sweep)
    return INTERRUPTED if sweep.interrupted else status
