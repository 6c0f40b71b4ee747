import errno
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fuzzyglobal.errors import FormatError
from fuzzyglobal.search.checkpoint import read_checkpoint
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Tolerance
from tests.search.toy import LEAST, Ripples, assert_proved


@pytest.fixture
def options(tmp_path):
    return SearchOptions(checkpoint=tmp_path / "search.ckpt", fingerprint="ripples")


def test_a_resumed_search_repeats_no_work(options):
    whole = search(Ripples(), SearchOptions())
    part = search(Ripples(), replace(options, node_limit=200))
    assert search(Ripples(), replace(options, node_limit=0)).lower_bound == part.lower_bound
    ripples = Ripples()
    rest = search(ripples, options)
    assert_proved(rest)
    assert rest.nodes == 200 + ripples.calls == pytest.approx(whole.nodes, abs=5)


def test_a_tighter_gap_is_proved_after_a_looser_one(options):
    search(Ripples(), replace(options, tolerance=Tolerance(0.1)))
    assert_proved(search(Ripples(), options))


def test_another_problem_and_other_files_are_refused_and_kept(options):
    search(Ripples(), replace(options, node_limit=10))
    stored = options.checkpoint.read_bytes()
    with pytest.raises(FormatError, match="other data"):
        search(Ripples(), replace(options, fingerprint="another"))
    assert options.checkpoint.read_bytes() == stored
    for content in (stored[:-50], stored.replace(b"\xf0\xbf", b"\xf0\x3f"), b"x,y\n1,2\n"):
        if content != stored:
            options.checkpoint.write_bytes(content)
            with pytest.raises(FormatError, match="not a checkpoint"):
                search(Ripples(), options)
            assert options.checkpoint.read_bytes() == content


def test_a_later_version_is_refused(options):
    with options.checkpoint.open("wb") as file:
        np.savez(file, version=2)
    with pytest.raises(FormatError, match="version 2"):
        search(Ripples(), options)


def test_a_missing_folder_fails_before_any_work(options, tmp_path):
    ripples = Ripples()
    with pytest.raises(FileNotFoundError):
        search(ripples, replace(options, checkpoint=tmp_path / "absent" / "search.ckpt"))
    assert ripples.calls == 0


def test_a_full_disk_leaves_the_last_checkpoint_whole(options, monkeypatch, tmp_path):
    search(Ripples(), replace(options, node_limit=50))
    stored = options.checkpoint.read_bytes()

    def full(file, **_):
        file.write(b"half of a file")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    with pytest.warns(RuntimeWarning, match="No space left"):
        finding = search(Ripples(), replace(options, node_limit=50, checkpoint_interval=0))
    assert finding.status == "feasible"
    assert options.checkpoint.read_bytes() == stored
    assert list(tmp_path.iterdir()) == [options.checkpoint]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_killed_search_resumes(options, number):
    interval = 0.01 if number == signal.SIGKILL else 1000
    code = (
        "from fuzzyglobal.search.tree import *; from tests.search.toy import Ripples\n"
        "tell = lambda now: now.nodes > 40 and print(flush=True)\n"
        f"options = SearchOptions(checkpoint={str(options.checkpoint)!r}, fingerprint='ripples',"
        f" checkpoint_interval={interval}, progress=tell)\n"
        "search(Ripples(pause=0.02), options)"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", code], cwd=root, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        os.kill(child.pid, number)
        child.communicate()
    remainder = read_checkpoint(options.checkpoint).remainder
    assert remainder.nodes > 0
    assert min(node.bound for node in remainder.open) <= LEAST
    assert_proved(search(Ripples(), options))
