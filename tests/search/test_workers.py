import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fuzzyglobal.search import pool, tree
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from tests.search.toy import LEAST, Ripples, assert_proved

ROOT = Path(__file__).parents[2]


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(tree, "ALONE_FOR", 0.0)


class Lazy(Ripples):
    """Slow at home, so that the workers have time to start and do most of the work."""

    def work(self, node, budget):
        self.pause = 0.02 if os.getpid() == self.home else 0.002
        return super().work(node, budget)


def test_processes_share_the_search(at_once):
    ripples = Lazy()
    finding = search(ripples, SearchOptions(workers=2))
    assert_proved(finding)
    assert ripples.calls < finding.nodes


def test_a_small_problem_starts_no_process(monkeypatch):
    monkeypatch.setattr(pool, "open_pool", None)
    assert search(Ripples(), SearchOptions(workers=2, node_limit=20)).nodes == 20
    assert pool.map_jobs(abs, [-1, -2, -3], workers=2) == [1, 2, 3]


def test_threads_keep_to_the_node_limit_and_the_executor_stays_open(at_once):
    with ThreadPoolExecutor(3) as executor:
        ripples = Ripples(pause=0.001)
        finding = search(ripples, SearchOptions(executor=executor, node_limit=300))
        assert (finding.stopped_by, finding.nodes) == ("nodes", 300)
        assert finding.lower_bound <= LEAST
        assert ripples.calls < 300
        assert_proved(search(Ripples(), SearchOptions(executor=executor)))


@pytest.mark.parametrize("fault", ["dies", "raises"])
def test_failing_workers_lose_no_subtree(at_once, fault, recwarn):
    class Watched:
        def __call__(self, snapshot):
            assert snapshot.lower_bound <= LEAST
            if len(recwarn):
                ripples.pause = 0.0

    ripples = Ripples(pause=0.01, fails_elsewhere=fault)
    assert_proved(search(ripples, SearchOptions(workers=2, progress=Watched())))
    assert "goes on without them" in str(recwarn.pop(RuntimeWarning).message)


def test_killing_a_dask_worker_loses_no_subtree(at_once):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        victims, ripples = list(client.run(os.getpid).values())[:1], Lazy()

        def kill_once_they_work(snapshot):
            assert snapshot.lower_bound <= LEAST
            if victims and snapshot.nodes > ripples.calls:
                os.kill(victims.pop(), signal.SIGKILL)

        assert_proved(search(ripples, SearchOptions(executor=client, progress=kill_once_they_work)))
        assert not victims


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from fuzzyglobal.search import pool\n"
        "pool.WORTH_SPREADING = 0\n"
        "print('started')\n"
        "found = pool.map_jobs(lambda n: (time.sleep(0.1), n, os.getpid()), range(12), workers=2)\n"
        "print([n for _, n, _ in found] == list(range(12)), found[-1][2] != os.getpid())\n"
    )
    run = subprocess.run(
        [sys.executable, script],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout.split() == ["started", "True", "True"]
