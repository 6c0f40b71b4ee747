import math
import re
from pathlib import Path

import numpy as np
import pytest

import fuzzyglobal as fg
from tests.formats.samples import assert_agrees_with_fuzzylite

SAMPLE = Path(__file__).with_name("tipper.fis")
LOADING = [
    "fuzzylite_ObstacleAvoidance.fis",
    "fuzzylite_SimpleDimmer.fis",
    "fuzzylite_SimpleDimmer.fll",
    "fuzzylite_linear_tip_calculator.fll",
    "henderson_sugeno.fis",
    "juston_anfis.fis",
    "juston_anfis1.fis",
    "maglev_anfis_trained.fis",
    "octave_cubic_approximator.fis",
    "octave_heart_disease_risk.fis",
    "octave_linear_tip_calculator.fis",
    "zafeiroudi_anfis.fis",
]
REFUSED = {
    "fuzzylite_approximation.fis": "3 outputs",
    "fuzzylite_approximation.fll": "3 outputs",
    "octave_sugeno_tip_calculator.fis": "3 outputs",
    "mamdani_octave_tip_calculator.fis": "Mamdani",
    "mamdani_zafeiroudi.fis": "Mamdani",
}


def edited(tmp_path, old, new, text=None, suffix=".fis"):
    text = text or SAMPLE.read_text()
    assert old in text
    path = tmp_path / f"edited{suffix}"
    path.write_bytes(text.replace(old, new).encode())
    return path


def one_input(tmp_path, *functions):
    sets = [f"MF{n}='s{n}':{function}" for n, function in enumerate(functions, 1)]
    levels = [f"MF{n}='c{n}':'constant',[{n * n}]" for n in range(1, len(sets) + 1)]
    rules = [f"{n}, {n} (1) : 1" for n in range(1, len(sets) + 1)]
    lines = ["[System]", "Type='sugeno'", "[Input1]", "Name='x'", "Range=[0 1]", *sets]
    lines += ["[Output1]", "Name='y'", "Range=[0 9]", *levels, "[Rules]", *rules]
    (tmp_path / "one.fis").write_text("\n".join(lines))
    return fg.load(tmp_path / "one.fis")


def test_the_sample_predicts_as_its_formulas_say():
    poor, good = (8 - 4) / 5.5, (4 - 1) / 9
    bland, tasty = math.exp(-((6 - 1) ** 2) / (2 * 3.5**2)), 1 / (1 + abs((6 - 9) / 4) ** 3)
    strengths, fair = [poor * bland, poor * tasty, good, good * tasty], 0.5 * 4 + 0.25 * 6 + 10
    expected = np.average([6, fair, fair, 22], weights=strengths)
    assert fg.load(SAMPLE).predict([[4, 6]]) == pytest.approx([expected], rel=1e-14)


def test_the_sample_predicts_as_fuzzylite_does(tmp_path):
    assert_agrees_with_fuzzylite(fg.load(SAMPLE), SAMPLE, tmp_path)


@pytest.mark.parametrize("name", LOADING)
def test_other_peoples_files_predict_as_fuzzylite_does(name, shared, tmp_path):
    system = fg.load(shared / "fis" / name)
    assert_agrees_with_fuzzylite(system, shared / "fis" / name, tmp_path)


@pytest.mark.parametrize("name", REFUSED)
def test_other_peoples_files_are_refused_with_the_reason(name, shared):
    with pytest.raises(fg.FormatError, match=rf"{name}, line \d+: .*{REFUSED[name]}"):
        fg.load(shared / "fis" / name)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  % it's a remark\n\n# another\n\t"),
        ("[System]", "\ufeff[System]"),
        ("=", " = "),
        ("Version=2.0\n", "DisableStructuralChecks=0\n"),
        ("2 2, 3 (1) : 1", "2.000 2.000 , 3.000 (1.000) : 1"),
        ("2 0, 2 (1) : 1", "2 0, 2 (1) : 2"),
        ("(1)", "(0.5)"),
        ("[3.5 1]", "[-3.5, 1e0]"),
        ("'sum'", "'max'"),
    ],
)
def test_other_spellings_give_the_same_system(old, new, tmp_path):
    assert fg.load(edited(tmp_path, old, new)) == fg.load(SAMPLE)


@pytest.mark.parametrize("idle", ["2 2, 3 (0) : 1", "2 2, 0 (1) : 1"])
def test_a_rule_without_effect_is_left_out(idle, tmp_path):
    system = fg.load(edited(tmp_path, "2 2, 3 (1) : 1", idle))
    assert system.rules.tolist() == fg.load(SAMPLE).rules[:3].tolist()


def test_a_quoted_name_may_hold_comment_signs(tmp_path):
    system = fg.load(edited(tmp_path, "'service'", "'load, % of #1 = [max]' % remark"))
    assert system.input_names[0] == "load, % of #1 = [max]"


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("'sugeno'", "'mamdani'", 3, "Mamdani"),
        ("'wtaver'", "'wtsum'", 12, "wtsum"),
        ("AndMethod='prod'", "AndMethod='hamacher'", 8, "hamacher"),
        ("AndMethod='prod'", "AndMethod=''", 37, "AND method"),
        ("Version=2.0", "TypeReductionMethod='karnikmendel'", 4, "type-2"),
        ("'gaussmf'", "'sigmf'", 25, "'bland' is a sigmf"),
        ("'constant',[6]", "'trimf',[5 6 7]", 32, "'small' is a trimf"),
        ("1 2, 2 (1) : 1", "1 2, 2 (1) : 2", 38, "OR"),
        ("1 2, 2 (1) : 1", "1 2, 2 (0.5) : 1", 38, "weight 0.5"),
        ("1 2, 2 (1) : 1", "1 -2, 2 (1) : 1", 38, "negation"),
        ("1 2, 2 (1) : 1", "1.2 2, 2 (1) : 1", 38, "hedge"),
        ("1 2, 2 (1) : 1", "1 3, 2 (1) : 1", 38, "'food' has no term 3"),
        ("1 2, 2 (1) : 1", "0 0, 2 (1) : 1", 38, "tests no input"),
        ("1 2, 2 (1) : 1", "1, 2 (1) : 1", 38, "each of 2"),
        ("1 2, 2 (1) : 1", "1 2 2", 38, "expected a rule"),
        ("2 2, 3 (1) : 1\n", "", 7, "NumRules is 4"),
        ("NumMFs=3", "NumMFs=4", 31, "NumMFs is 4"),
        ("NumMFs=3", "LockRange=1", 31, "LockRange"),
        ("NumMFs=3", "Default=0", 31, "default output"),
        ("NumMFs=3", "Name='again'", 31, "second time"),
        ("[3.5 1]", "[3,5 1]", 25, "'3,5' is not a number"),
        ("[3.5 1]", "[0 1]", 25, "above 0"),
        ("[3.5 1]", "[3.5 1 0.5]", 25, "needs 2 numbers"),
        ("[1 10 14]", "[10 1 14]", 19, "rising order"),
        ("[1 10 14]", "[1 nan 14]", 19, "needs 3 numbers"),
        ("[0 0 2.5 8]", "[-Inf -Inf 2.5 8]", 18, "without end"),
        ("[0 0 2.5 8]", "[-1e15 -1e15 2.51 8]", 18, "without end"),
        ("[0.5 0.25 10]", "[0.5 10]", 33, "3 finite"),
        ("[5 25]", "[25 5]", 30, "range"),
        ("'food'", "'service'", 21, "two inputs"),
    ],
)
def test_a_fis_refusal_names_the_line(old, new, line, reason, tmp_path):
    with pytest.raises(fg.FormatError, match=f"line {line}: .*{re.escape(reason)}"):
        fg.load(edited(tmp_path, old, new))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("WeightedAverage TakagiSugeno", "Centroid 100", "Mamdani"),
        ("WeightedAverage", "WeightedSum", "WeightedSum"),
        ("AlgebraicProduct", "EinsteinProduct", "EinsteinProduct"),
        ("activation: General", "activation: Highest 1", "Highest"),
        ("lock-range: false", "lock-range: true", "lock-range"),
        ("default: 15", "default: 0", "default output"),
        ("Gaussian 1 3.5", "Sigmoid 1 3.5", "Sigmoid"),
        ("Gaussian 1 3.5", "Gaussian 1 3.5 0.5", "height"),
        ("is poor and food is bland", "is very poor and food is bland", "hedges"),
        ("is poor and food is bland", "is poor or food is bland", "OR"),
        ("and food is bland", "and service is good", "twice"),
        ("is out1", "is out1 with 0.5", "weight"),
    ],
)
def test_an_fll_refusal_names_the_line(old, new, reason, tmp_path):
    fg.load(SAMPLE).save(tmp_path / "tipper.fll")
    text = (tmp_path / "tipper.fll").read_text()
    line = text[: text.index(old)].count("\n") + 1
    with pytest.raises(fg.FormatError, match=f"line {line}: .*{reason}"):
        fg.load(edited(tmp_path, old, new, text, ".fll"))


@pytest.mark.parametrize("suffix", [".fis", ".fll"])
def test_a_damaged_file_is_refused_or_read_but_never_crashes(suffix, tmp_path):
    path = tmp_path / f"damaged{suffix}"
    fg.load(SAMPLE).save(path)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), 3):
        for damaged in (whole[:at], whole[:at] + whole[at + 2 :], whole[:at] + b"\xff"):
            path.write_bytes(damaged)
            try:
                fg.load(path)
            except fg.FormatError as error:
                refused += str(path) in str(error)
    assert refused > len(whole) / 2


def test_ramps_and_endless_shoulders_in_any_order_are_a_partition(tmp_path):
    system = one_input(
        tmp_path, "'linsmf',[0.4 1]", "'trapmf',[-Inf -Inf 0 0.4]", "'trimf',[0 0.4 1]"
    )
    assert [each[:2] for each in system.inputs[0].sets] == [
        (name, "partition") for name in ("s2", "s3", "s1")
    ]
    assert system.predict([-5, 0.2, 0.4, 5]) == pytest.approx([4, 6.5, 9, 1])


def test_a_vertical_edge_belongs_to_its_set_despite_rounding(tmp_path):
    for first, last in np.sort(np.random.default_rng(0).uniform(-3, 3, (40, 2)).round(2)).tolist():
        system = one_input(tmp_path, f"'trapmf',[{first} {first} {last} {last}]")
        totals = system.infer([first - 1e-12, first, last, last + 1e-12]).totals
        assert totals.tolist() == [0, 1, 1, 0]
