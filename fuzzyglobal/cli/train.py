"""``fuzzyglobal train``: a local method for a family of systems, or a local model network."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import fuzzyglobal as fg
from fuzzyglobal.cli import flags, outputs
from fuzzyglobal.cli.console import INTERRUPTED
from fuzzyglobal.errors import OptionError

if TYPE_CHECKING:
    from fuzzyglobal.api.problem_file import ProblemFile

_FOR_SYSTEMS = ("trainer", "start", "seed", "error")


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_problem(parser)
    shared = [flags.KEYS[name] for name in ("error", "start", "seed")]
    limit = flags.KEYS["time_limit"]._replace(help="stop after so long (default: none)")
    flags.add_flags(parser, "training", (*flags.TRAINING, *shared, limit))
    flags.add_flags(parser, "with --trainer network or lolimot", flags.NETWORK)
    outputs.add_outputs(parser, result=False)


def run(args: Namespace) -> int:
    from fuzzyglobal.api.contenders import NETWORKS
    from fuzzyglobal.api.problem_file import DESIGN_KEYS
    from fuzzyglobal.cli.job import library_options, read_problem, sources
    from fuzzyglobal.local.trainers import trainer_named
    from fuzzyglobal.search.interrupts import deferring_interrupts, interrupted

    problem = read_problem(args)
    name = problem.settings.get("trainer", "multistart")
    if str(name) in NETWORKS:
        from fuzzyglobal.cli.networks import train_network

        estimator = getattr(fg, NETWORKS[name])()
        problem = _keeping(problem, estimator.get_params(), args, name)
        return train_network(estimator.set_params(**problem.options), problem, args)
    try:
        settings = trainer_named(name).settings
    except OptionError as error:
        raise OptionError(f"{error} The networks are 'network' and 'lolimot'.") from None
    problem = _keeping(problem, (*DESIGN_KEYS, *_FOR_SYSTEMS, *settings), args, name)
    outputs.check_paths(args, sources(problem))
    design, dataset = problem.design, problem.dataset()
    outputs.check_formats(args, design, dataset)
    with library_options(problem) as options, deferring_interrupts():
        training = fg.train(design, dataset.X, dataset.y, weights=dataset.weights, **options)
        status = INTERRUPTED if interrupted() else 0
    return outputs.deliver(training, dataset, args) or status


def _keeping(
    problem: "ProblemFile", names: Collection[str], args: Namespace, trainer: str
) -> "ProblemFile":
    """Refuse a flag that the trainer does not read. A problem file's keys may serve others."""
    kept = {*names, *(flag.name for flag in flags.COLUMNS + flags.LAYOUT)}
    for name in flags.given(args, flags.KEYS.values()):
        if name not in kept and name != "trainer":
            raise OptionError(f"{flags.option(name)} does not apply to --trainer {trainer}.")
    settings = {name: value for name, value in problem.settings.items() if name in kept}
    return replace(problem, settings=settings)
