"""The flags that subcommands share. Each is also a key of a problem file.

A flag's text is only parsed here. The library checks the values, whichever way they came.
"""

import ast
import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

UNSET = ...  # the value of a flag that was not given, since None is a value
SWITCH = ""  # the metavar of a flag that takes no value, and has a --no- form


def value(text: str) -> Any:
    """Parse a number, a list such as ``1,2`` or ``[[0,1],[2,3]]``, ``none`` or ``auto``."""
    words = {"none": "None", "inf": "1e999", "auto": "'auto'"}
    try:
        return ast.literal_eval(
            re.sub(r"\b[a-z]+\b", lambda word: words.get(word[0], word[0]), text.lower())
        )
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise ArgumentTypeError(f"{text!r} is not a number or a list of numbers") from None


def counts(text: str) -> Any:
    """Parse ``4``, one count for each input as ``4,3`` or ``4x3``, or a sweep as ``2..10``."""
    if ends := re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", text):
        if int(ends[1]) > int(ends[2]):
            raise ArgumentTypeError(f"{text!r} must go from the smaller count to the larger")
        return range(int(ends[1]), int(ends[2]) + 1)
    return value(re.sub(r"(?<=\d)[xX×](?=\d)", ",", text))


def names(text: str) -> list[str]:
    return text.replace(",", " ").split()


class Flag(NamedTuple):
    name: str
    metavar: str
    help: str
    parse: Callable[[str], Any] = value


LAYOUT = (
    Flag("sheet", "NAME", "the sheet of an .xlsx file (default: the only one with data)", str),
    Flag(
        "decimal", "MARK", "point or comma, for a file whose numbers could be read both ways", str
    ),
    Flag("header", "ROW", "the line that holds the columns' names, or 0 if none does"),
)
COLUMNS = (
    Flag(
        "inputs", "A,B", "input columns, by name or number (default: the other numeric ones)", str
    ),
    Flag("target", "COLUMN", "the column to fit (default: the last)", str),
    Flag("weights", "COLUMN", "a column of weights for the rows", str),
)
DESIGN = (
    Flag("sets", "N", "sets per input: 5, or one count for each input such as 4,3", counts),
    Flag("shape", "NAME", "partition (default), triangle, skewed, trapezoid, gaussian, bell", str),
    Flag("ends", "KIND", "a partition's outer centers: fixed (default) or free", str),
    Flag("order", "N", "0 for constant consequents (default), 1 for linear ones"),
    Flag("tnorm", "NAME", "product (default) or min", str),
    Flag("rules", "ROWS", "zero-based sets and a consequent, such as [[0,0],[1,1],[2,0]]"),
    Flag("center_bounds", "LOW,HIGH", "for all, for each input, or as [input][set]"),
    Flag("width_bounds", "LOW,HIGH", "for all, for each input, or as [input][set]"),
    Flag("plateau_bounds", "LOW,HIGH", "the same for a trapezoid's plateau"),
    Flag("exponent", "B", "the bell's exponent (default: 2)"),
    Flag("consequent_bounds", "LOW,HIGH", "for all or for each; auto (default); or none"),
    Flag("min_spacing", "SHARE", "least distance of neighbouring centers, as a share of the range"),
    Flag("max_spacing", "SHARE", "greatest such distance"),
    Flag("min_overlap", "DEGREE", "neighbouring sets cross at this degree or above (default: 0.1)"),
    Flag("min_firing", "STRENGTH", "floor on each row's summed firing strength (default: 0.001)"),
    Flag("monotone", "SIGNS", "for each input: 1 rising, -1 falling, 0 either"),
    Flag("ordered", SWITCH, "whether centers keep their order (default: they do)"),
)
SEARCH = (
    Flag("method", "NAME", "auto (default), chain, boxes or rlt", str),
    Flag("formulation", "NAME", "the algebraic model that the rlt method solves", str),
    Flag("error", "KIND", "the error to minimise: output (default) or equation", str),
    Flag("start", "FILE", "a saved system to start from", Path),
    Flag("refiner", "NAME", "the trainer that polishes the systems found", str),
    Flag("gap", "SHARE", "the relative gap that counts as a proof (default: 1e-4)"),
    Flag("abs_gap", "ERROR", "the absolute gap that does (default: rounding level)"),
    Flag("time_limit", "SECONDS", "default: 60; none lifts it"),
    Flag("node_limit", "N", "stop after so many nodes"),
    Flag("memory_limit", "MB", "room for the open nodes (default: 512)"),
    Flag("workers", "N", "how many cores to use (default: 1)"),
    Flag("scheduler", "ADDRESS", "run on the Dask cluster with this scheduler", str),
    Flag("checkpoint", "FILE", "save the search here as it goes, and resume from here", Path),
    Flag("seed", "N", "for the random starts (default: 0)"),
    Flag("progress", SWITCH, "show live progress (default: on a terminal)"),
)
SWEEP = (Flag("folds", "N", "parts for cross-validation (default: 5)"),)
TRAINING = (
    Flag(
        "trainer",
        "NAME",
        "multistart (default), lm, pbp, als, anfis; batch, bos, lmq or lmrq, alone or with "
        "-momentum, -fr, -ads, -bfgs, -msd or -msd2; or the networks: network, lolimot",
        str,
    ),
    Flag("epochs", "N", "passes over the data (default: 400)"),
    Flag("starts", "N", "local searches of the multistart (default: 100)"),
    Flag("step", "SIZE", "the constant step, or the first one"),
    Flag("consequent_scale", "FACTOR", "how much larger the consequents' steps are"),
    Flag("momentum", "SHARE", "how much of the last direction is kept (default: 0.9)"),
    Flag("min_step", "SIZE", "the least step of lmq and lmrq (default: 0.1)"),
    Flag("max_step", "SIZE", "their greatest step (default: 2)"),
    Flag("buffer", "N", "how many past points they fit their quadratic to"),
    Flag("window", "N", "how many steps they average (default: 3)"),
    Flag("epsilon", "SIZE", "the least curvature at which they trust their fit (default: 1e-4)"),
    Flag("units", "KIND", "take steps in standard (default) or data units", str),
)
NETWORK = (
    Flag("confidence", "LEVEL", "higher gives fewer and larger local models (default: 0.99)"),
    Flag("kappa", "K", "higher gives validity functions with less overlap"),
    Flag("algorithm", "NAME", "refined (default), or paper for the one that was published", str),
    Flag("smoothness", "SHARE", "lolimot's width as a share of a box's side (default: 1/3)"),
    Flag("degree", "N", "2 for quadratic local models (default), 1 for linear ones"),
    Flag("max_models", "N", "the most local models to try"),
    Flag("target_r2", "R2", "stop once R squared is this high"),
    Flag("target_r2_pred", "R2", "stop once R squared with each row left out is this high"),
)
COMPARISON = (
    Flag("runs", "N", "how many random starts (default: 100)"),
    Flag("trainers", "A,B", "trainers and networks by name (default: all)", names),
    Flag("tolerance", "SHARE", "a run within this share of the optimum is near it (default: 0.01)"),
    Flag("floor", "ERROR", "so is one within this (default: 1e-8 of the target's variance)"),
)
_GROUPS = (LAYOUT, COLUMNS, DESIGN, SEARCH, SWEEP, TRAINING, NETWORK, COMPARISON)
KEYS = {flag.name: flag for group in _GROUPS for flag in group}


def add_flags(parser: ArgumentParser, title: str, flags: Collection[Flag]) -> None:
    group = parser.add_argument_group(title)
    for flag in flags:
        takes: dict[str, Any] = {"type": flag.parse, "metavar": flag.metavar}
        if flag.metavar == SWITCH:
            takes = {"action": BooleanOptionalAction}
        group.add_argument(option(flag.name), default=UNSET, help=flag.help, **takes)


def given(args: Namespace, flags: Collection[Flag]) -> dict[str, Any]:
    """Return the values of those of the flags that the command line sets."""
    values = {flag.name: getattr(args, flag.name, UNSET) for flag in flags}
    return {name: value for name, value in values.items() if value is not UNSET}


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_problem(parser: ArgumentParser, design: bool = True) -> None:
    """Add the argument that names the data, and the flags for its columns and for the family."""
    parser.add_argument(
        "problem",
        metavar="DATA",
        help="a table (.csv, .tsv, .txt, .xlsx, or - for standard input), a .toml problem file, "
        "or a name from 'fuzzyglobal models'",
    )
    add_flags(parser, "table", COLUMNS + LAYOUT)
    if design:
        add_flags(parser, "family", DESIGN)


def add_search(parser: ArgumentParser, *only: str) -> None:
    """Add the options of ``solve``: all, or only the named ones."""
    add_flags(parser, "search", [KEYS[name] for name in only] or SEARCH)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the fields as JSON")
