"""Compile inner loops with Numba, cached on disk under a key that covers their callees."""

import hashlib
import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from fuzzyglobal import clock

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from (fuzzyglobal[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it with all that it calls."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable, so each run compiles
        dispatcher._cache = _SourceKeyedCache(function)
    return cast(Function, dispatcher)


def subroutine(function: Function) -> Function:
    """Compile a function that only compiled code calls. Without a Python entry it compiles faster.

    Python must not call it; ``function.py_func`` is the interpreted original.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(**options)(function))


def inline(function: Function) -> Function:
    """Compile a small function that LLVM pastes into its callers. Python may call it too."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))


def leaf(function: Function) -> Function:
    """As ``inline``, for a function that allocates nothing and that Python never calls.

    Without an entry for Python and without reference counts, it compiles and runs faster.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(forceinline=True, _nrt=False, **options)(function))


class _Compiling(event.Listener):
    """Say once that kernels are compiling, and keep that time out of time limits."""

    depth, started, told = 0, 0.0, False

    def on_start(self, happened: event.Event) -> None:
        if self._is_ours(happened):
            self.depth += 1
            if self.depth == 1:
                self.started = time.perf_counter()
            if not self.told:
                self.told = True
                logging.getLogger("fuzzyglobal").warning(
                    "fuzzyglobal is compiling its kernels. Only the first run needs this."
                )

    def on_end(self, happened: event.Event) -> None:
        if self._is_ours(happened):
            self.depth -= 1
            if self.depth == 0:
                clock.discount(time.perf_counter() - self.started)

    @staticmethod
    def _is_ours(happened: event.Event) -> bool:
        return str(happened.data["dispatcher"].py_func.__module__).startswith("fuzzyglobal.")


event.register("numba:compile", _Compiling())


class _SourceKeyedCache(FunctionCache):
    """Numba's own key misses edits to a callee in another file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = IndexDataCacheFile(
            self._cache_path, self._impl.filename_base, source_key(function.__module__)
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load with the runtime alone. Numba would first import its whole compiler, and SciPy."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)


@cache
def source_key(module: str) -> str:
    """Hash a module's source with that of every module of the package that it imports."""
    sources, pending = {}, [module]
    while pending:
        name = pending.pop()
        if name in sources:
            continue
        sources[name] = _source(name)
        for home, names in _IMPORT.findall(sources[name]):
            pending += [home, *(f"{home}.{part}" for part in re.findall(r"\w+", names))]
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()


@cache
def _source(module: str) -> str:
    """Return a module's text, or nothing where the name is a function's or a constant's."""
    stem = _ROOT.joinpath(*module.split("."))
    paths = (stem.with_suffix(".py"), stem / "__init__.py")
    return "".join(path.read_text(encoding="utf-8") for path in paths if path.is_file())
