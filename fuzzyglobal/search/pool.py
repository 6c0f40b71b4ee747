"""Other processes to work in: our own, or those of the caller's executor."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from fuzzyglobal import clock

if TYPE_CHECKING:
    from concurrent.futures import Executor

Job = TypeVar("Job")
Value = TypeVar("Value")

WORTH_SPREADING = 3.0  # seconds of jobs that repay the start of processes
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Pool(NamedTuple):
    executor: "Executor"
    size: int


@contextmanager
def open_pool(workers: int, executor: Any = None) -> Iterator[Pool]:
    """Start ``workers`` processes, or adapt a ``concurrent.futures`` executor or a Dask client.

    Loky's processes do not import the caller's script, so it needs no ``__main__`` guard.
    The caller's executor is used in full unless ``workers`` is above 1, and is left running.
    """
    if executor is None:
        from loky import ProcessPoolExecutor

        own = ProcessPoolExecutor(workers, timeout=10, initializer=_prepare, env=ONE_THREAD)
        try:
            yield Pool(own, workers)
        finally:
            own.shutdown(kill_workers=True)
    elif hasattr(executor, "get_executor"):
        size = workers if workers > 1 else sum(executor.nthreads().values())
        yield Pool(executor.get_executor(pure=False), max(size, 1))
    else:
        size = getattr(executor, "_max_workers", None) or os.cpu_count() or 1
        yield Pool(executor, workers if workers > 1 else size)


def _prepare() -> None:
    """Leave Ctrl-C to the caller, and nothing behind when the worker is killed.

    Under any start method but fork, a lock that a library makes on import outlives its process.
    """
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        multiprocessing.set_start_method("fork", force=True)


def map_jobs(
    function: Callable[[Job], Value],
    jobs: Sequence[Job],
    workers: int = 1,
    executor: Any = None,
    tell: Callable[[int], None] = lambda done: None,
) -> list[Value]:
    """Return ``function`` of each job, in order. Jobs are spread once they prove to be long.

    ``tell`` hears how many are done.
    """
    values: list[Value] = []
    started = clock.now()
    for done, job in enumerate(jobs):
        spent = clock.now() - started
        worth_it = done > 1 and spent > 0.5 and spent / done * (len(jobs) - done) > WORTH_SPREADING
        if worth_it and (workers > 1 or executor is not None):
            with open_pool(workers, executor) as pool:
                length = max(1, (len(jobs) - done) // (16 * pool.size))
                chunks = [jobs[at : at + length] for at in range(done, len(jobs), length)]
                for chunk in pool.executor.map(partial(_map_chunk, function), chunks):
                    values += chunk
                    tell(len(values))
                return values
        values.append(function(job))
        tell(len(values))
    return values


def _map_chunk(function: Callable[[Job], Value], jobs: Sequence[Job]) -> list[Value]:
    return [function(job) for job in jobs]
