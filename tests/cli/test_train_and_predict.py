import csv
import io
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fuzzyglobal as fg


@pytest.fixture
def system(command):
    assert command("train surface.csv --sets 3 --trainer lm -o a.json").status == 0
    return fg.load("a.json")


@pytest.mark.parametrize("trainer", ["pbp", "lmq-bfgs", "anfis"])
def test_training_is_the_librarys(command, trainer):
    body = command(f"train curve.csv --sets 3 --epochs 5 --json --trainer {trainer}").json
    x, y = np.loadtxt("curve.csv", delimiter=",", skiprows=1, unpack=True)
    expected = fg.train(fg.Design(3), x, y, trainer, epochs=5)
    assert body["history"] == list(expected.history)


def test_a_training_is_printed_and_drawn(command):
    status, out, _ = command("train curve.csv --sets 3 --starts 2 --plot a.svg --report a.html")
    assert status == 0 and "Not proved" in out
    assert "Training" in Path("a.svg").read_text(encoding="utf-8")
    assert "IF angle" in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("trainer", ["network", "lolimot"])
def test_networks_train_and_predict(command, trainer):
    line = f"train surface.csv --trainer {trainer} --degree 1 --max-models 2 -o n.json --json"
    assert (
        1 <= command(line, *["--report", "n.html"] * (trainer == "network")).json["n_models"] <= 2
    )
    table = pd.read_csv(io.StringIO(command("predict n.json surface.csv --interval 0.9").out))
    low, high = fg.load("n.json").predict_interval(table[["speed", "load"]], 0.9)
    assert np.allclose(table[["low_torque", "high_torque"]].T, [low, high])
    assert table.predicted_torque.between(low, high).all()


def test_predict_matches_by_name_and_keeps_the_other_columns(command, system):
    Path("new.csv").write_text('run,LOAD,speed\n=1+1,0.2,0.9\n\n"a, ""b""",0.7,0.1\n')
    expected = system.predict([[0.9, 0.2], [0.1, 0.7]]).tolist()
    assert command("predict a.json new.csv --json").json == {"predictions": expected}
    assert list(csv.reader(command("predict a.json new.csv").out.splitlines())) == [
        ["run", "LOAD", "speed", "predicted_torque"],
        ["'=1+1", "0.2", "0.9", repr(expected[0])],
        ['a, "b"', "0.7", "0.1", repr(expected[1])],
    ]


def test_predict_answers_in_the_tables_decimal_mark(command, system):
    Path("new.csv").write_text("speed;load\n0,9;0,2\n")
    assert command("predict a.json new.csv -o out.csv") == (0, "", "")
    table = pd.read_csv("out.csv", sep=";", decimal=",")
    assert table.to_numpy()[0] == pytest.approx([0.9, 0.2, *system.predict([[0.9, 0.2]])])


def test_predict_reads_standard_input(command, system, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"0.9 0.2\n")))
    assert command("predict a.json - --json").json["predictions"] == [*system.predict([[0.9, 0.2]])]


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("curve.csv", "no column 'speed'"),
        ("surface.csv -o surface.csv", "is an input"),
        ("surface.csv --interval 0.9", "--interval"),
        ("surface.csv --inputs speed", "2 input"),
    ],
)
def test_predict_refusals(command, system, rest, named):
    status, out, err = command(f"predict a.json {rest}")
    assert (status, out) == (2, "") and named in err


def test_ctrl_c_keeps_the_training_so_far(command, monkeypatch):
    train = fg.train

    def interrupted_train(*given, **options):
        signal.raise_signal(signal.SIGINT)
        return train(*given, **options)

    monkeypatch.setattr("fuzzyglobal.api.train.train", interrupted_train)
    status, out, _ = command("train curve.csv --sets 3 --starts 100000000 -o a.json")
    assert status == 130 and "Rules" in out and fg.load("a.json").sets == (3,)
