"""Join a data file or a problem file with the flags, which override its keys."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import fuzzyglobal as fg
from fuzzyglobal.api.problem_file import ProblemFile
from fuzzyglobal.cli.flags import KEYS, UNSET
from fuzzyglobal.errors import FormatError, OptionError
from fuzzyglobal.files import Document

CONNECT_SECONDS = 10


def read_problem(args: Namespace) -> ProblemFile:
    """Return the problem that the arguments describe, with only the subcommand's own settings."""
    path = _locate(args.problem)
    is_toml = path.suffix.lower() == ".toml"
    problem = ProblemFile.read(path) if is_toml else ProblemFile(path, path, {})
    written = {name: _parse(path, name, value) for name, value in problem.settings.items()}
    flags = {name: value for name, value in vars(args).items() if name in KEYS}
    settings = {name: value for name, value in written.items() if name in flags}
    settings |= {name: value for name, value in flags.items() if value is not UNSET}
    return replace(problem, settings=settings)


def sources(problem: ProblemFile) -> list[Path]:
    """List the files that a problem reads, which no output may replace."""
    named = (problem.path, problem.data, problem.settings.get("start"))
    return [path for path in named if isinstance(path, Path)]


@contextmanager
def library_options(problem: ProblemFile) -> Iterator[Document]:
    """Yield the options as the library takes them: the start loaded, the scheduler connected."""
    options = problem.options
    if options.get("start") is not None:
        options["start"] = fg.load(options["start"])
    if (address := options.pop("scheduler", None)) is None:
        yield options
    else:
        with _connect(address) as client:
            yield options | {"executor": client}


def _locate(name: str) -> Path:
    path = Path(name)
    if name == "-" or path.suffix or path.is_file() or path.parent.name:
        return path
    from fuzzyglobal.api.catalogue import problem_path

    return problem_path(name)


def _parse(path: Path, name: str, value: Any) -> Any:
    """Read a key's text as its flag would, so that ``sets = "2..10"`` works."""
    if name not in KEYS:
        hint = "".join(f"; did you mean {near!r}" for near in get_close_matches(name, KEYS, 1))
        raise FormatError(f"{path} has the unknown key {name!r}{hint}{'?' if hint else '.'}")
    if KEYS[name].parse is Path and not isinstance(value, Path):
        raise FormatError(f"{name} in {path} must name a file, not {value!r}.")
    try:
        return KEYS[name].parse(value) if isinstance(value, str) else value
    except ArgumentTypeError as error:
        raise FormatError(f"{name} in {path} is wrong: {error}.") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise OptionError("--scheduler needs Dask: pip install 'fuzzyglobal[dask]'.") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise OptionError(f"--scheduler: no Dask scheduler answers at {address!r}.") from None
