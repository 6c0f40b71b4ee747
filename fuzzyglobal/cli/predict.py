"""``fuzzyglobal predict``: run a saved system or network on a table."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fuzzyglobal as fg
from fuzzyglobal.cli import flags
from fuzzyglobal.cli.console import print_json
from fuzzyglobal.cli.paths import check_outputs
from fuzzyglobal.errors import OptionError
from fuzzyglobal.report.suffixes import check_suffix

if TYPE_CHECKING:
    from fuzzyglobal.arrays import Floats
    from fuzzyglobal.tables.table import Table

_INPUTS = flags.Flag("inputs", "A,B", "columns in the model's order (default: by name)", str)
_HEADINGS = {"predictions": "predicted", "low": "low", "high": "high"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a saved .json or .fis file")
    parser.add_argument("data", type=Path, metavar="DATA", help="a table, or - for standard input")
    flags.add_flags(parser, "table", (_INPUTS, *flags.LAYOUT))
    flags.add_json(parser)
    parser.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help="write the table to a .csv or .tsv file"
    )
    parser.add_argument(
        "--interval", type=float, metavar="LEVEL", help="add a network's interval, such as 0.95"
    )


def run(args: Namespace) -> None:
    from fuzzyglobal.tables.dataset import input_places
    from fuzzyglobal.tables.read import read_table

    check_suffix("--output", args.output, (".csv", ".tsv"))
    check_outputs([args.output], [args.model, args.data])
    model = fg.load(args.model)
    is_system = isinstance(model, fg.FuzzySystem)
    if is_system and args.interval is not None:
        raise OptionError(f"--interval needs a local model network, which {args.model} is not.")
    names = model.input_names if is_system else model.input_names_
    table = read_table(args.data, **flags.given(args, flags.LAYOUT))
    X = table.numbers(input_places(table, names, **flags.given(args, [_INPUTS])))
    columns = {"predictions": model.predict(X)} if is_system else _network(model, X, args.interval)
    if args.json:
        print_json({name: values.tolist() for name, values in columns.items()})
    if args.output or not args.json:
        target = model.output.name if is_system else model.target_name_
        added = {f"{_HEADINGS[name]}_{target}": values for name, values in columns.items()}
        _write(table, added, args.output)


def _network(network: Any, X: Any, confidence: float | None) -> dict[str, "Floats"]:
    if hasattr(network, "feature_names_in_"):
        from pandas import DataFrame

        X = DataFrame(X, columns=network.feature_names_in_)
    columns = {"predictions": network.predict(X)}
    if confidence is not None:
        columns["low"], columns["high"] = network.predict_interval(X, confidence)
    return columns


def _write(table: "Table", added: dict[str, "Floats"], path: Path | None) -> None:
    from fuzzyglobal.tables.extend import print_extended
    from fuzzyglobal.tables.write import creating

    with creating(path) if path else nullcontext(sys.stdout) as file:
        print_extended(file, table, added, tabs=bool(path and path.suffix.lower() == ".tsv"))
