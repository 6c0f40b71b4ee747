"""Pick a subcommand, run it, and turn each refusal into one line.

A subcommand is a module of this package with ``add_arguments(parser)`` and ``run(args)``, which may
return an exit status. It imports NumPy and all that needs it inside ``run``, so that help is quick.
"""

import argparse
import atexit
import gc
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from fuzzyglobal import __version__
from fuzzyglobal.cli.console import INTERRUPTED, PIPE_CLOSED, REFUSED, tell
from fuzzyglobal.errors import FuzzyGlobalError, OptionError

COMMANDS = {
    "solve": "find the best system of a family, with a proof",
    "train": "fit a system or a local model network by a local method",
    "compare": "measure the trainers against the bound",
    "audit": "measure a given system against the best of its structure",
    "predict": "run a saved system or network on a table",
    "export": "write a problem as an algebraic model",
    "models": "list or recompute the catalogue of standard problems",
}
OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # "-1,2" is a value

    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message[0].upper()}{message[1:]}; see '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if argv is None:  # the process is ours, and collecting would take a third of a short run
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a name's script
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            args = _parser(words).parse_args(words or ["--help"])
            status = import_module(f"fuzzyglobal.cli.{args.command}").run(args)
        sys.stdout.flush()
    except FuzzyGlobalError as error:
        return _refuse(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _refuse("The memory is full; use fewer rows or rules.")
    except KeyboardInterrupt:
        tell("interrupted.")
        return INTERRUPTED
    return status or 0


def _refuse(message: str) -> int:
    tell(f"error: {message}")
    return REFUSED


def _parser(words: list[str]) -> _Parser:
    parser = _Parser(
        prog="fuzzyglobal", description="Train fuzzy logic systems to proven global optimality."
    )
    parser.add_argument("--version", action="version", version=f"fuzzyglobal {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if words[:1] == [name]:
            import_module(f"fuzzyglobal.cli.{name}").add_arguments(command)
    return parser
