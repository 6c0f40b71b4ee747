"""How much faster two workers finish a long search than one."""

from functools import partial

import fuzzyglobal as fg
from benchmarks.harness import noisy_sine, print_table, run, timed


def searches():
    yield "boxes: 3 Gaussians, 200 rows", (fg.Design(3, "gaussian"), *noisy_sine(200)), {}
    yield "RLT: 4 sets, 50 rows", (fg.Design(4, ends="free"), *noisy_sine(50)), {"method": "rlt"}


def rows(ways):
    for name, problem, options in searches():
        fg.solve(*problem, **options, time_limit=2)
        alone = None
        for way, resources in {"one worker": {}, **ways}.items():
            call = partial(fg.solve, *problem, **options, **resources, time_limit=60)
            result, seconds = timed(call)
            alone = alone or seconds
            total = f"{result.objective * result.rows:.7g}"
            yield name, way, result.status, total, result.nodes, seconds, alone / seconds


def two_workers():
    from distributed import Client

    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as dask:
        ways = {"workers=2": {"workers": 2}, "two Dask workers": {"executor": dask}}
        header = ["Search", "On", "Status", "Sum of squares", "Nodes", "Seconds", "Speed-up"]
        print_table(header, rows(ways))


if __name__ == "__main__":
    run(two_workers)
