"""``fuzzyglobal compare``: trainers against the bound."""

import runpy
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

import fuzzyglobal as fg
from fuzzyglobal.cli import flags
from fuzzyglobal.cli.console import print_json
from fuzzyglobal.cli.outputs import add_files, do_all
from fuzzyglobal.cli.paths import check_outputs
from fuzzyglobal.errors import OptionError
from fuzzyglobal.report.suffixes import IMAGES, check_suffix


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_problem(parser)
    flags.add_flags(parser, "comparison", flags.COMPARISON)
    parser.add_argument(
        "--own",
        action="append",
        default=[],
        metavar="FILE.py:FUNCTION",
        help="also run your own trainer; may be repeated",
    )
    settings = [flag for flag in flags.TRAINING if flag.name != "trainer"]
    flags.add_flags(parser, "the trainers' settings", settings)
    flags.add_search(parser)
    add_files(parser, "the table as .csv, or all the figures as .json")


def run(args: Namespace) -> None:
    from fuzzyglobal.api.contenders import DEFAULT_LINE_UP
    from fuzzyglobal.cli.job import library_options, read_problem, sources
    from fuzzyglobal.report.comparison import SUFFIXES

    problem = read_problem(args)
    for path in args.save:
        check_suffix("--save", path, SUFFIXES)
    check_suffix("--plot", args.plot, IMAGES)
    check_outputs([*args.save, args.plot, problem.settings.get("checkpoint")], sources(problem))
    design, (X, y, weights) = problem.design, problem.dataset()
    with library_options(problem) as options:
        if args.own:
            named = options.get("trainers", DEFAULT_LINE_UP)
            options["trainers"] = [*map(_own_trainer, args.own), *named]
        comparison = fg.compare(design, X, y, weights=weights, **options)
    steps: list[Callable[[], Any]] = [partial(comparison.save, path) for path in args.save]
    steps += [lambda: print_json(comparison.to_dict()) if args.json else print(comparison)]
    steps += [partial(comparison.plot, args.plot)] if args.plot else []
    do_all(steps)


def _own_trainer(place: str) -> Any:
    """Only this flag runs the user's code: no key of a problem file does."""
    file, _, name = place.rpartition(":")
    if not file.endswith(".py"):
        raise OptionError(
            f"--own must be a file and a function, such as mine.py:train, not {place!r}."
        )
    if not callable(function := runpy.run_path(file).get(name)):
        raise OptionError(f"{file} defines no function {name!r}.")
    return function
