import inspect
import os
import signal
import subprocess
import sys
import time
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.cli import flags
from fuzzyglobal.cli.main import COMMANDS
from fuzzyglobal.local.settings import Settings

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(fg.__file__).parents[1])}


def columns(name):
    table = np.loadtxt(name, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def test_the_answer_is_the_librarys_and_uses_the_columns_names(command):
    expected = fg.solve(fg.Design(4, ends="free"), *columns("curve.csv"))
    body = command("solve curve.csv --sets 4 --ends free --json").json
    assert body.keys() == expected.to_dict().keys()
    assert (body["status"], body["objective"]) == ("optimal", expected.objective)
    status, out, _ = command("solve curve.csv --sets 4")
    assert status == 0
    assert "optimal" in out and "IF angle is very low" in out and "THEN lift =" in out


def test_every_field_and_option_has_a_flag():
    names = {field.name for field in (*fields(fg.Design), *fields(Settings))}
    for function in (fg.solve, fg.LocalModelNetwork, fg.Lolimot):
        names |= set(inspect.signature(function).parameters)
    assert names - set(flags.KEYS) == {"design", "X", "y", "executor"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4", 4),
        ("4x3", (4, 3)),
        ("-1,2.5e1", (-1, 25.0)),
        ("[[0,1],None]", [[0, 1], None]),
        ("-inf,1", (-np.inf, 1)),
        ("2..4", range(2, 5)),
    ],
)
def test_values(text, value):
    assert flags.counts(text) == value


def test_flags_reach_the_design(command):
    line = "solve surface.csv --sets 3x2 --consequent-bounds -1,2 --monotone 0,1 --node-limit 0"
    design = command(f"{line} --json").json["design"]
    assert design["sets"] == [3, 2]
    assert (design["consequent_bounds"], design["monotone"]) == ([-1, 2], [0, 1])


def test_switches_take_no_value(command):
    line = "train --no-ordered curve.csv --sets 2 --shape gaussian --trainer lm --json"
    assert command(line).json["design"]["ordered"] is False


def test_a_problem_file_finds_its_data_and_yields_to_flags(command):
    Path("problems").mkdir()
    Path("problems/a.toml").write_text(
        'data = "../surface.csv"\ninputs = ["load"]\nsets = 3\ntime-limit = "none"\n'
        'consequent_bounds = "none"\ntrainer = "lm"\n'
    )
    body = command("solve problems/a.toml --json").json
    assert (body["design"]["sets"], body["design"]["consequent_bounds"]) == ([3], None)
    assert body["system"]["inputs"][0]["name"] == "load"
    assert command("solve problems/a.toml --sets 4 --json").json["design"]["sets"] == [4]
    assert command("train problems/a.toml --json").json["trainer"] == "lm"


def test_inline_data_and_weights(command):
    Path("a.toml").write_text(
        'sets = 3\nweights = "w"\n[data]\nx = [0, 1, 2, 3, 4, 5]\ny = [0, 1, 2, 9, 0, -1]\n'
        "w = [1, 1, 1, 0, 1, 1]\n"
    )
    body = command("solve a.toml --json").json
    assert body["rows"] == 5 and body["objective"] < 1e-20


def test_a_catalogue_name_stands_for_a_problem_file(command):
    from fuzzyglobal.api.catalogue import problem_path

    by_name = command("solve parabola --json").json
    assert (
        by_name["objective"]
        == command("solve --json", str(problem_path("parabola"))).json["objective"]
    )


def test_saved_files_open_again(command):
    line = "solve curve.csv --sets 3 -o a.json -o a.fis -o a.csv --save-result r.json"
    body = command(f"{line} --plot a.png --report a.html --json").json
    assert fg.load_result("r.json").objective == body["objective"]
    x, _ = columns("curve.csv")
    assert fg.load("a.fis").predict(x) == pytest.approx(fg.load("a.json").predict(x))
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "lift from angle" in Path("a.html").read_text(encoding="utf-8")
    assert command("solve curve.csv --sets 3 --start a.json --json").json["status"] == "optimal"


def test_a_range_of_counts(command):
    body = command("solve curve.csv --sets 2..5 --folds 4 --json -o a.json").json
    assert [each["sets"] for each in body["candidates"]] == [2, 3, 4, 5]
    assert (body["recommended"], body["folds"], fg.load("a.json").sets) == (3, 4, (3,))
    assert "Recommended: 3 sets" in command("solve curve.csv --sets 2..5").out


REFUSALS = {
    "solve curve.csv": "--sets",
    "solve curve.csv --sets many": "--sets",
    "solve curve.csv --sets 1": "sets",
    "solve curve.csv --sets 5..2": "smaller count",
    "solve curve.csv --sets 2..999999999": "1024",
    "solve curve.csv --sets 3 --folds 3": "--folds",
    "solve curve.csv --sets 3,3": "sets",
    "solve curve.csv --sets 3 --shape round": "shape",
    "solve curve.csv --sets 3 --time-limit -1": "time_limit",
    "solve curve.csv --sets 3 --gap 1,2": "gap",
    "solve curve.csv --sets 3 --method best": "method",
    "solve curve.csv --sets 3 --target drag": "'drag'",
    "solve curve.csv --sets 3 --sheet a": "sheet",
    "solve curve.csv --sets 3 --start curve.csv": "curve.csv",
    "solve curve.csv --sets 3 --quick": "--quick",
    "solve absent.csv --sets 3": "absent.csv",
    "solve absent --sets 3": "absent",
    "solve constant.csv --sets 3": "'x' is constant",
    "solve typo.toml": "did you mean 'time_limit'",
    "solve broken.toml": "line 1",
    "solve ragged.toml": "'y'",
    "train curve.csv --sets 3 --trainer best": "'lolimot'",
    "train surface.csv --sets 2..3": "range",
    "train curve.csv --sets 3 --kappa 2": "--kappa",
    "train curve.csv --sets 3 --trainer lolimot": "--sets",
    "train curve.csv --trainer lolimot -o a.fis": "a.fis",
    "predict curve.csv curve.csv": "curve.csv",
    "fit curve.csv": "'fit'",
}


@pytest.mark.parametrize(("line", "named"), REFUSALS.items())
def test_a_refusal_is_one_line_that_names_the_cause(command, line, named):
    Path("constant.csv").write_text("x,y\n1,2\n1,3\n")
    Path("typo.toml").write_text('data = "curve.csv"\nsets = 3\ntimelimit = 1\n')
    Path("broken.toml").write_text("sets = = 3\n")
    Path("ragged.toml").write_text("sets = 3\n[data]\nx = [1, 2]\ny = [1]\n")
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert named in err


@pytest.mark.parametrize(
    "flag",
    [
        "-o curve.csv",
        "-o link.csv",
        "--checkpoint curve.csv",
        "-o absent/a.json",
        "-o a.txt",
        "-o a.json --save-result ./a.json",
        "-o a.csv --shape gaussian",
        "--plot a.doc",
        "--report folder.html",
    ],
)
def test_outputs_are_checked_before_the_search(command, monkeypatch, flag):
    Path("link.csv").symlink_to("curve.csv")
    Path("folder.html").mkdir()
    before = Path("curve.csv").read_bytes()
    monkeypatch.setattr("fuzzyglobal.api.solve.solve", lambda *_, **__: pytest.fail("searched"))
    assert command(f"solve curve.csv --sets 3 {flag}").status == 2
    assert Path("curve.csv").read_bytes() == before


def test_one_failed_file_loses_nothing_else(command, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device", "r.json")

    monkeypatch.setattr(fg.Result, "save", fail)
    status, out, err = command("solve curve.csv --sets 3 --save-result r.json -o a.json")
    assert status == 2 and "r.json: No space" in err
    assert "Rules" in out and fg.load("a.json").sets == (3,)


def test_a_scheduler_gets_a_client(command, monkeypatch):
    distributed = pytest.importorskip("distributed")
    solve, seen = fg.solve, []

    def spy(*given, executor, **options):
        seen.append(executor.scheduler.address)
        return solve(*given, executor=executor, **options)

    monkeypatch.setattr("fuzzyglobal.api.solve.solve", spy)
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        line = f"solve curve.csv --sets 3 --json --scheduler {cluster.scheduler_address}"
        assert command(line).json["status"] == "optimal"
        assert seen == [cluster.scheduler_address]


def loaded_by(*lines):
    script = (
        "import contextlib, sys\nfrom fuzzyglobal.cli.main import main\n"
        "for line in sys.argv[1:]:\n    with contextlib.suppress(SystemExit): main(line.split())\n"
        "print(*sys.modules)"
    )
    out = subprocess.check_output(
        [sys.executable, "-c", script, *lines], env=ENVIRONMENT, text=True
    )
    return set(out.splitlines()[-1].split())


def test_heavy_libraries_stay_unloaded(command):
    assert "numpy" not in loaded_by("--help", *(f"{name} --help" for name in COMMANDS))
    loaded = loaded_by("solve curve.csv --sets 3 -o a.json", "predict a.json curve.csv")
    assert "numba" in loaded
    assert not loaded & {"pandas", "matplotlib", "pyomo", "sklearn", "rich", "openpyxl"}


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_prints_and_saves_the_best_system(command):
    line = "solve surface.csv --sets 4 --shape gaussian --time-limit none -o a.json"
    words = [sys.executable, "-m", "fuzzyglobal", *line.split(), "--progress"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        words, env=ENVIRONMENT | {"FORCE_COLOR": "1", "TERM": "xterm"}, **pipes
    ) as process:
        try:
            shown, deadline = b"", time.monotonic() + 600
            while b"nodes" not in shown and process.poll() is None and time.monotonic() < deadline:
                shown += os.read(process.stderr.fileno(), 4096)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=600)
        finally:
            process.kill()
    assert process.returncode == 130 and "Traceback" not in err
    assert "interrupted" in out and "Lower bound" in out
    assert fg.load("a.json").sets == (4, 4)
