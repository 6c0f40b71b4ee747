import json
from typing import NamedTuple

import numpy as np
import pytest

from fuzzyglobal.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds curve.csv and surface.csv."""
    monkeypatch.chdir(tmp_path)
    generator = np.random.default_rng(0)
    a, b = generator.uniform(0, 1, (2, 40))
    noise = 0.05 * generator.standard_normal(40)
    tables = {
        "curve.csv": ("angle,lift", [a, abs(a - 0.3) + noise]),
        "surface.csv": ("speed,load,torque", [a, b, abs(a - 0.3) * b + noise]),
    }
    for name, (header, columns) in tables.items():
        np.savetxt(name, np.column_stack(columns), "%.6f", ",", header=header, comments="")

    def run(line, *more):
        status = main([*line.split(), *more])
        return Run(status, *capsys.readouterr())

    return run
