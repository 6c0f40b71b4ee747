"""How much faster two workers finish a long search than one."""

from functools import partial

import fuzzyglobal as fg
from benchmarks.harness import measured, print_table, run, timed


def searches():
    yield "boxes: ethanol, 4x4", (fg.Design(4, min_spacing=0.1), *measured("ethanol")), {}


def rows(ways):
    for name, problem, options in searches():
        fg.solve(*problem, **options, time_limit=1)
        alone = None
        for way, resources in {"one worker": {}, **ways}.items():
            call = partial(fg.solve, *problem, **options, **resources, time_limit=None)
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
