"""The files and the text that a result turns into."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from fuzzyglobal.cli.console import INTERRUPTED, print_json
from fuzzyglobal.cli.flags import add_json
from fuzzyglobal.cli.paths import check_outputs
from fuzzyglobal.errors import FuzzyGlobalError, OptionError
from fuzzyglobal.report.suffixes import IMAGES, PAGES, check_suffix

if TYPE_CHECKING:
    from fuzzyglobal.tables.dataset import Dataset


def add_outputs(parser: ArgumentParser, result: bool = True) -> None:
    files = add_files(parser, "the system as .json, .fis, .fll or a .csv lookup table")
    files.add_argument("--report", type=Path, metavar="FILE", help="write one .html page")
    parser.set_defaults(save_result=None)
    if result:
        files.add_argument("--save-result", type=Path, metavar="FILE", help="write it all as .json")


def add_files(parser: ArgumentParser, saved: str) -> Any:
    """Add --json, --save and --plot, and return the group for further files."""
    add_json(parser)
    files = parser.add_argument_group("files")
    files.add_argument(
        "--save",
        "-o",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=f"write {saved}; may be repeated",
    )
    files.add_argument("--plot", type=Path, metavar="FILE", help="write a .png, .svg or .pdf")
    return files


def check_paths(args: Namespace, inputs: Iterable[Path], checkpoint: Path | None = None) -> None:
    from fuzzyglobal.systems.formats.suffixes import writer_for

    for path in args.save:
        writer_for(path)
    check_suffix("--save-result", args.save_result, [".json"])
    check_suffix("--plot", args.plot, IMAGES)
    check_suffix("--report", args.report, PAGES)
    check_outputs([*args.save, args.save_result, args.plot, args.report, checkpoint], inputs)


def check_formats(args: Namespace, design: Any, dataset: "Dataset") -> None:
    """Try each format on a system of the family, since one may be unable to hold any."""
    import numpy as np

    from fuzzyglobal.problem.problem import Problem

    if suffixes := {path.suffix.lower() for path in args.save} - {".json"}:
        problem = Problem.of(design, *dataset)
        low, high = problem.lower.clip(-1e6, 1e6), problem.upper.clip(-1e6, 1e6)
        parameters = low + np.linspace(0.25, 0.75, len(low)) * (high - low)
        with TemporaryDirectory() as folder:
            for suffix in suffixes:
                problem.system(parameters).save(Path(folder, f"trial{suffix}"))


def deliver(result: Any, dataset: "Dataset", args: Namespace, shown: Any = None) -> int:
    """Save a result, print and draw it or what is ``shown`` in its place, and return the status.

    A file that cannot be written keeps neither the answer nor the other files from the user.
    """
    shown = shown or result
    steps: list[Callable[[], Any]] = []
    steps += [partial(result.save, args.save_result)] if args.save_result else []
    steps += [partial(_save_system, result.system, path) for path in args.save]
    steps += [lambda: print_json(shown.to_dict()) if args.json else print(shown, flush=True)]
    steps += [partial(shown.plot, dataset.X, dataset.y, args.plot)] if args.plot else []
    steps += [partial(shown.report, args.report, dataset.X, dataset.y)] if args.report else []
    do_all(steps)
    return INTERRUPTED if getattr(result, "stopped_by", None) == "interrupt" else 0


def do_all(steps: Iterable[Callable[[], Any]]) -> None:
    """Take every step, then raise the first failure."""
    failures: list[Exception] = []
    for step in steps:
        try:
            step()
        except (OSError, FuzzyGlobalError) as failure:
            failures.append(failure)
    if failures:
        raise failures[0]


def _save_system(system: Any, path: Path) -> None:
    if system is None:
        raise OptionError(f"No system was found, so {path} is not written.")
    system.save(path)
