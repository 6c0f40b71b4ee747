"""``fuzzyglobal solve``: the best system of a family, with a bound."""

from argparse import ArgumentParser, Namespace

import fuzzyglobal as fg
from fuzzyglobal.cli import flags, outputs


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_problem(parser)
    flags.add_search(parser)
    outputs.add_outputs(parser)


def run(args: Namespace) -> int:
    from fuzzyglobal.cli.job import library_options, read_problem, sources

    problem = read_problem(args)
    outputs.check_paths(args, sources(problem), problem.settings.get("checkpoint"))
    design, dataset = problem.design, problem.dataset()
    with library_options(problem) as options:
        result = fg.solve(design, dataset.X, dataset.y, weights=dataset.weights, **options)
    return outputs.deliver(result, dataset, args)
