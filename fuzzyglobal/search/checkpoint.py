"""Store a search and take it up again. The file is a NumPy archive that holds no pickle."""

import math
import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import PathLike, replacing
from fuzzyglobal.search.contract import Node, Outcome, Solution
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.state import State
from fuzzyglobal.search.verdict import Tolerance

VERSION = 1  # a change to any relaxation's node states is a change of format


class Checkpoint(NamedTuple):
    fingerprint: str
    tolerance: Tolerance  # by which nodes have been discarded
    origin: Solution | None  # the incumbent that the search began with
    remainder: Outcome


def write_checkpoint(path: PathLike, checkpoint: Checkpoint) -> None:
    nodes, solutions, discarded, done = checkpoint.remainder
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file,
            version=VERSION,
            fingerprint=checkpoint.fingerprint,
            tolerance=checkpoint.tolerance,
            origin=_pack(checkpoint.origin),
            incumbent=_pack(solutions[0] if solutions else None),
            discarded=discarded,
            nodes=done,
            bounds=np.array([node.bound for node in nodes], dtype=float),
            ranks=np.array([node.state.ndim for node in nodes], dtype=np.int64),
            shapes=np.array([n for node in nodes for n in node.state.shape], dtype=np.int64),
            states=np.concatenate([node.state.ravel() for node in nodes] or [np.empty(0)]),
        )


def read_checkpoint(path: PathLike | None) -> Checkpoint | None:
    """Return what is stored at ``path``, or None if nothing is."""
    if path is None or not Path(path).exists() or Path(path).stat().st_size == 0:
        return None
    try:
        with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as archive:
            version = int(archive["version"])
            checkpoint = _parse(dict(archive)) if version == VERSION else None
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise FormatError(
            f"{path} is not a checkpoint, or is damaged; name another file to start afresh."
        ) from None
    if checkpoint is None:
        raise FormatError(
            f"{path} has checkpoint version {version} and this release reads {VERSION}; "
            "upgrade fuzzyglobal."
        )
    return checkpoint


def _parse(arrays: dict[str, Floats]) -> Checkpoint:
    nodes, sizes, at = [], iter(arrays["shapes"].tolist()), 0
    for bound, rank in zip(arrays["bounds"].tolist(), arrays["ranks"].tolist(), strict=True):
        shape = [next(sizes) for _ in range(rank)]
        nodes.append(
            Node(bound, arrays["states"][at : at + math.prod(shape)].reshape(shape).copy())
        )
        at += math.prod(shape)
    incumbent = _unpack(arrays["incumbent"])
    solutions = [] if incumbent is None else [incumbent]
    return Checkpoint(
        str(arrays["fingerprint"]),
        Tolerance(*arrays["tolerance"].tolist()),
        _unpack(arrays["origin"]),
        Outcome(nodes, solutions, float(arrays["discarded"]), int(arrays["nodes"])),
    )


def _pack(solution: Solution | None) -> Floats:
    return np.empty(0) if solution is None else np.append(solution.objective, solution.point)


def _unpack(packed: Floats) -> Solution | None:
    return Solution(float(packed[0]), packed[1:]) if packed.size else None


def resumable(options: SearchOptions) -> Checkpoint | None:
    """Return the stored search of this problem, and refuse that of another."""
    stored = read_checkpoint(options.checkpoint)
    if stored is not None and stored.fingerprint != options.fingerprint:
        raise FormatError(
            f"The checkpoint {options.checkpoint} is for other data, another design or another "
            "method; name another file to start afresh."
        )
    return stored


class Keeper:
    """Starts a search from its checkpoint or its root, and keeps the checkpoint up to date."""

    def __init__(self, options: SearchOptions, state: State, root: Node) -> None:
        self._options, self._state = options, state
        self._origin = state.incumbent
        self._due = clock.now() + options.checkpoint_interval
        stored = resumable(options)
        if stored is None:
            state.frontier.add([root])
            self._write()  # so that a path that cannot be written fails before any work is done
            return
        self._origin, remainder = stored.origin, stored.remainder
        if any(np.less(options.tolerance, stored.tolerance)):
            # Parts were discarded by a looser gap, so only the incumbent carries over.
            remainder = Outcome([root], remainder.solutions, nodes=remainder.nodes)
        state.settle([], remainder)

    def save_if_due(self) -> None:
        if clock.now() >= self._due:
            self.save()

    def save(self) -> None:
        """A failed write leaves the last checkpoint whole, and costs the search nothing."""
        started = clock.now()
        try:
            self._write()
        except OSError as error:
            warnings.warn(f"The checkpoint was not updated: {error}", RuntimeWarning, stacklevel=2)
        self._due = clock.now() + max(
            self._options.checkpoint_interval, 10 * (clock.now() - started)
        )

    def _write(self) -> None:
        options = self._options
        if options.checkpoint is not None:
            remainder = self._state.remainder()
            stored = Checkpoint(options.fingerprint, options.tolerance, self._origin, remainder)
            write_checkpoint(options.checkpoint, stored)
