import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

import fuzzyglobal as fg
from fuzzyglobal.systems.rulebase import FuzzySet, Variable
from fuzzyglobal.systems.shapes import SHAPES
from tests.formats.samples import (
    assert_agrees_with_fuzzylite,
    fuzzylite,
    random_system,
    rows_around,
)

SUFFIXES = pytest.mark.parametrize("suffix", [".fis", ".fll"])
FAMILIES = [
    *({"shape": shape} for shape in SHAPES),
    *({"shape": shape, "order": 1, "tnorm": "min"} for shape in SHAPES),
    {"sets": (5,), "ends": "free"},
    {"sets": (3, 1, 2)},
    {"sets": (2, 2), "shape": "bell", "exponent": 1.3, "rules": [(0, 0, 0), (1, 1, 0), (0, 1, 1)]},
]
NAMES = [
    ('it\'s "x", really', "=1+1 # 100% // <b>a</b>", "a\nb\u2028[Rules]"),
    ("温度", "圧力", "流量"),
    ("a b", "a_b", "a-b"),
    ("is", "max", "then"),
    ("x", "", "x"),
    ("2nd", "low", "out1"),
]


def saved(system, path):
    system.save(path)
    return path


def renamed(system, names):
    *inputs, output = (
        variable._replace(
            name=name, sets=tuple(each._replace(name=names[0]) for each in variable.sets)
        )
        for variable, name in zip((*system.inputs, system.output), names, strict=True)
    )
    return replace(system, inputs=tuple(inputs), output=output)


def step(centers):
    sets = tuple(FuzzySet(f"s{place}", "partition", (c,)) for place, c in enumerate(centers))
    rules = [(place, place) for place in range(len(sets))]
    levels = np.arange(len(sets))[:, None] ** 2.0
    inputs = (Variable("x", centers[0], centers[-1], sets),)
    return fg.FuzzySystem(inputs, Variable("y", 0, 9), rules, levels, 0 * levels)


@SUFFIXES
@pytest.mark.parametrize("family", FAMILIES, ids=str)
def test_every_family_survives_a_round_trip(family, suffix, tmp_path):
    system, _ = random_system(1, **family)
    back = fg.load(saved(system, tmp_path / f"map{suffix}"))
    for ours, theirs in zip(system.inputs, back.inputs, strict=True):
        assert ours[:3] == theirs[:3]
        for before, after in zip(ours.sets, theirs.sets, strict=True):
            assert before[:2] == after[:2]
            assert after.parameters == pytest.approx(before.parameters, rel=1e-13, abs=1e-13)
    assert (back.output, back.tnorm) == (system.output, system.tnorm)
    assert back.rules.tolist() == system.rules.tolist()
    X = rows_around(system, beyond=2)
    np.testing.assert_allclose(back.infer(X).outputs, system.infer(X).outputs, atol=1e-9)


@SUFFIXES
@pytest.mark.parametrize("family", FAMILIES, ids=str)
def test_every_family_evaluates_the_same_in_fuzzylite(family, suffix, tmp_path):
    system, _ = random_system(2, **family)
    X = assert_agrees_with_fuzzylite(system, saved(system, tmp_path / f"map{suffix}"), tmp_path)
    assert ((X[:, 0] < system.inputs[0].low) | (X[:, 0] > system.inputs[0].high)).any()


@SUFFIXES
def test_shoulders_hold_far_outside_the_range(suffix, tmp_path):
    system, _ = random_system(3)
    X = np.array([[-1e100, 1e12], [1e100, -1e12]])
    theirs = fuzzylite(saved(system, tmp_path / f"map{suffix}"), X, tmp_path)
    assert theirs == pytest.approx(system.predict(X), abs=1e-12)


@SUFFIXES
@pytest.mark.parametrize("names", NAMES, ids=ascii)
def test_any_names_come_back_and_confuse_no_other_tool(names, suffix, tmp_path):
    system = renamed(random_system(4)[0], names)
    path = saved(system, tmp_path / f"it's 100% #1{suffix}")
    back = fg.load(path)
    assert (back.inputs, back.output) == (system.inputs, system.output)
    assert path.read_bytes().isascii()
    assert_agrees_with_fuzzylite(system, path, tmp_path)


def test_a_name_that_was_edited_in_the_file_wins(tmp_path):
    path = saved(renamed(random_system(4)[0], ("a b", "c d", "y")), tmp_path / "map.fis")
    path.write_text(path.read_text().replace("Name='a_b'", "Name='speed'"))
    assert fg.load(path).input_names == ("speed", "c d")


@SUFFIXES
@pytest.mark.parametrize("centers", [(-1, 0, 0, 1), (1, 2, 2, 2, 3), (1, 1, 3, 3)])
def test_a_step_keeps_its_value_from_the_right(centers, suffix, tmp_path):
    system = step([float(center) for center in centers])
    back = fg.load(saved(system, tmp_path / f"map{suffix}"))
    x = np.add.outer(centers, [-1e-12, 0, 1e-12]).ravel()
    assert back.inputs[0].sets[0].shape == "partition"
    np.testing.assert_allclose(back.predict(x), system.predict(x), atol=1e-12)
    (along,), values = system.lookup_table()
    assert (np.diff(along) > 0).all()
    np.testing.assert_allclose(np.interp(x, along, values), system.predict(x), atol=1e-12)


def test_an_fll_engine_gives_our_output_where_no_rule_fires(tmp_path):
    system, _ = random_system(5, shape="triangle")
    X = np.array([[1e3, 0.0], [-1e3, 0.0]])
    with pytest.warns(RuntimeWarning, match="No rule fires"):
        ours = system.predict(X)
    assert fuzzylite(saved(system, tmp_path / "map.fll"), X, tmp_path) == pytest.approx(ours)


def test_a_rule_without_conditions_is_refused_and_writes_nothing(tmp_path):
    system = replace(step([0.0, 1.0]), rules=[(0, 0), (-1, 1)])
    with pytest.raises(fg.FormatError, match="Rule 2 tests no input"):
        system.save(tmp_path / "map.fis")
    assert not list(tmp_path.iterdir())


def test_a_lookup_table_interpolates_as_the_system_predicts():
    system, X = random_system(6, sets=(4, 3, 2))
    shuffled = replace(system, rules=np.random.default_rng(0).permutation(system.rules))
    table = RegularGridInterpolator(*shuffled.lookup_table())
    np.testing.assert_allclose(table(X), system.predict(X), atol=1e-12)


def test_a_lookup_table_as_csv_has_a_row_for_each_breakpoint(tmp_path):
    system = renamed(random_system(7)[0], ("=cmd()", 'a, "b"', "温度"))
    with saved(system, tmp_path / "map.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    table = np.array(rows, dtype=float)
    assert header[1:] == ['a, "b"', "温度"]
    assert header[0].endswith("=cmd()") and not header[0].startswith("=")
    assert table.shape == (12, 3)
    np.testing.assert_allclose(system.predict(table[:, :2]), table[:, 2], atol=1e-14)


@pytest.mark.parametrize(
    ("family", "obstacle"),
    [
        ({"shape": "triangle"}, "shape='triangle'"),
        ({"order": 1}, "order=1"),
        ({"tnorm": "min"}, "tnorm='min'"),
        ({"sets": (2, 2), "rules": [(0, 0, 0), (1, 1, 1), (0, 1, 1), (0, 1, 0)]}, "other rules"),
    ],
)
def test_other_families_are_no_lookup_tables(family, obstacle, tmp_path):
    with pytest.raises(fg.FormatError, match=f"this system has {obstacle}"):
        random_system(8, **family)[0].save(tmp_path / "map.csv")
