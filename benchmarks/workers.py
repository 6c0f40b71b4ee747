"""How much faster two workers finish a long search than one."""

from functools import partial

import fuzzyglobal as fg
from benchmarks.harness import noisy_sine, print_table, run, timed

HEADER = ("On", "Status", "Sum of squares", "Nodes", "Seconds", "Speed-up")


def report(design, rows, method):
    from distributed import Client

    solve = partial(fg.solve, design, *noisy_sine(rows), method=method)
    solve(time_limit=2)
    dask = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    ways = {"one worker": {}, "workers=2": {"workers": 2}, "two Dask workers": {"executor": dask}}
    with dask:
        runs = {way: timed(partial(solve, time_limit=90, **given)) for way, given in ways.items()}
    alone = runs["one worker"][1]
    print_table(
        HEADER,
        (
            (way, found.status, f"{found.objective * rows:.7g}", found.nodes, took, alone / took)
            for way, (found, took) in runs.items()
        ),
    )


def boxes():
    """Three Gaussians on 300 rows of noisy sine."""
    report(fg.Design(3, shape="gaussian"), 300, "boxes")


def rlt():
    """A free-ended partition of five sets on 50 rows of noisy sine."""
    report(fg.Design(5, ends="free"), 50, "rlt")


if __name__ == "__main__":
    run(boxes, rlt)
