"""The estimators' interface: scikit-learn's checks, refusals, names and files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import fuzzyglobal as fg
from tests.networks.cases import every_kind, generated, rms, surface

STORED = Path(__file__).parent / "stored"


def named(rows=150):
    X, y = generated(rows)
    return pd.DataFrame(X, columns=["speed", "load"]), pd.Series(y, name="NOx")


@every_kind
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks(kind):
    results = check_estimator(kind(max_models=2))
    assert sum(result["status"] == "passed" for result in results) > 40


@every_kind
def test_saved_estimator_opens_whole(kind, tmp_path):
    X, y = named()
    y[4] = 99
    network = kind(max_models=np.int64(6)).fit(X, y)
    network.save(tmp_path / "network.json")
    loaded = fg.load(tmp_path / "network.json")
    assert type(loaded) is type(network)
    assert loaded.get_params() == network.get_params()
    assert vars(loaded).keys() == vars(network).keys()
    assert loaded.feature_names_in_.tolist() == ["speed", "load"]
    assert (loaded.summary(), loaded.history_) == (network.summary(), network.history_)
    assert "of NOx" in loaded.summary()
    for method in ("predict", "predict_interval", "local_intervals", "validity"):
        assert np.array_equal(getattr(loaded, method)(2 * X), getattr(network, method)(2 * X))


@every_kind
def test_a_network_of_constant_inputs_is_saved(kind, tmp_path):
    kind().fit(np.ones((4, 1)), [1, 2, 3, 4]).save(tmp_path / "flat.json")
    loaded = fg.load(tmp_path / "flat.json")
    assert loaded.predict([[5.0]]) == pytest.approx(2.5)
    assert not hasattr(loaded, "feature_names_in_")


@pytest.mark.parametrize("name", ["LocalModelNetwork", "Lolimot"])
def test_stored_file_of_the_first_format_opens_whole(name, tmp_path):
    network = fg.load(STORED / f"{name}.json")
    X, y = named()
    low, high = network.predict_interval(X)
    assert type(network).__name__ == name
    assert rms(network.predict(X) - y) ** 2 == pytest.approx(network.mse_, rel=1e-9)
    assert rms(network.predict(X) - surface(X.to_numpy())) < 0.03
    assert np.median(high - low) == pytest.approx(2 * 1.96 * 0.05, rel=0.2)
    network.save(tmp_path / "again.json")
    stored = json.loads((STORED / f"{name}.json").read_text())
    assert json.loads((tmp_path / "again.json").read_text()) == stored


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda body: body.pop("statistics"), "statistics"),
        (lambda body: body["validity"]["maps"].pop(), "maps"),
        (lambda body: body["statistics"].update(noise=[-1.0, None]), "noise"),
        (lambda body: body["validity"].update(kind="cones"), "cones"),
        (lambda body: body.update(degree=3), "degree"),
        (lambda body: body.update(estimator="Forest"), "Forest"),
    ],
)
def test_a_damaged_file_is_refused(change, complaint, tmp_path):
    body = json.loads((STORED / "LocalModelNetwork.json").read_text())
    change(body)
    (tmp_path / "bad.json").write_text(json.dumps(body))
    with pytest.raises(fg.FormatError, match=f"is damaged.*{complaint}"):
        fg.load(tmp_path / "bad.json")


def test_saving_needs_a_fit_and_a_json_name(tmp_path):
    with pytest.raises(NotFittedError):
        fg.Lolimot().save(tmp_path / "a.json")
    with pytest.raises(fg.FormatError, match="json"):
        fg.Lolimot().fit(*named()).save(tmp_path / "a.fis")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("LocalModelNetwork", "confidence", 99),
        ("LocalModelNetwork", "kappa", 0),
        ("LocalModelNetwork", "algorithm", "best"),
        ("LocalModelNetwork", "degree", 3),
        ("Lolimot", "smoothness", float("nan")),
        ("Lolimot", "max_models", 0),
        ("Lolimot", "target_r2_pred", "high"),
    ],
)
def test_a_bad_option_is_named(name, option, value):
    with pytest.raises(fg.OptionError, match=f"^{option} must"):
        getattr(fg, name)(**{option: value}).fit(*named())


def test_a_bad_level_or_other_columns_are_refused():
    X, y = named()
    network = fg.Lolimot().fit(X, y)
    with pytest.raises(fg.OptionError, match="confidence"):
        network.predict_interval(X, confidence=95)
    with pytest.raises(ValueError, match="feature names"):
        network.predict_interval(X[["load", "speed"]])


def test_data_past_the_limits_are_refused_and_the_fit_before_is_kept():
    X, y = named()
    network = fg.Lolimot().fit(X, y)
    before = network.predict(X)
    with pytest.raises(fg.DataError, match="degree=1"):
        network.fit(*generated(50, inputs=44))
    with pytest.raises(fg.DataError, match="'NOx' must stay within"):
        network.fit(X, y * 1e200)
    assert np.array_equal(network.predict(X), before)
