"""The files and the text that a result turns into."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fuzzyglobal.cli.console import INTERRUPTED, print_json
from fuzzyglobal.cli.flags import add_json
from fuzzyglobal.cli.paths import check_outputs, check_suffix
from fuzzyglobal.errors import OptionError

if TYPE_CHECKING:
    from fuzzyglobal.tables.dataset import Dataset

IMAGES = (".png", ".svg", ".pdf")


def add_outputs(parser: ArgumentParser) -> None:
    add_json(parser)
    group = parser.add_argument_group("files")
    group.add_argument(
        "--save",
        "-o",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the system as .json, .fis, .fll or a .csv lookup table; may be repeated",
    )
    group.add_argument("--save-result", type=Path, metavar="FILE", help="write the result as .json")
    group.add_argument("--plot", type=Path, metavar="FILE", help="write a .png, .svg or .pdf")
    group.add_argument("--report", type=Path, metavar="FILE", help="write one .html page")


def check_paths(args: Namespace, inputs: Iterable[Path], checkpoint: Path | None = None) -> None:
    from fuzzyglobal.systems.formats.suffixes import writer_for

    for path in args.save:
        writer_for(path)
    check_suffix("--save-result", args.save_result, [".json"])
    check_suffix("--plot", args.plot, IMAGES)
    check_suffix("--report", args.report, [".html", ".htm"])
    check_outputs([*args.save, args.save_result, args.plot, args.report, checkpoint], inputs)


def deliver(result: Any, dataset: "Dataset", args: Namespace) -> int:
    """Print a result, write the files that were asked for, and return the exit status."""
    if args.json:
        print_json(result.to_dict())
    else:
        print(result)
    if args.save_result:
        result.save(args.save_result)
    for path in args.save:
        if result.system is None:
            raise OptionError(f"No system was found, so {path} is not written.")
        result.system.save(path)
    return INTERRUPTED if result.stopped_by == "interrupt" else 0
