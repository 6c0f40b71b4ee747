"""The built wheel runs the main job away from the checkout, from a folder it cannot write to."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest


def test_the_wheel_runs_read_only_and_compiles_once(tmp_path):
    pytest.importorskip("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    for package in list(site.rglob("__init__.py")):
        package.with_name("__pycache__").touch()  # unlike a mode bit, this stops root too
    installed = set(site.rglob("*"))
    home = tmp_path / "home"
    env = os.environ | {"PYTHONPATH": str(site), "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    env.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-m", "fuzzyglobal", "solve", "parabola", "--json"]
    first, second = (
        subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
        for _ in range(2)
    )
    assert "compiling" in first.stderr and not second.stderr
    result = json.loads(second.stdout)
    assert result["status"] == "optimal"
    assert result["objective"] * result["rows"] == pytest.approx(0.007933333333)
    assert set(site.rglob("*")) == installed
