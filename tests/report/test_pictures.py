import re
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import fuzzyglobal as fg
from fuzzyglobal.report.system_panels import MOST_POINTS

AWKWARD = ['<script>a & "b", c</script>', "=1+$\\frac$ in $", "温度 Ωж"]


def data(inputs, rows=40):
    X = np.random.default_rng(0).uniform(0, 1, (rows, inputs))
    return X, abs(X[:, 0] - 0.3) + X[:, 1:].sum(axis=1) ** 2 + 0.01 * np.sin(99 * X[:, 0])


def panels(figure):
    return {axes.get_title("left"): axes for axes in figure.axes}


@pytest.fixture(scope="module")
def result():
    return fg.solve(fg.Design(4), *data(1))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.text += text


def test_the_panels_show_the_results_own_numbers(result):
    X, y = data(1)
    drawn = panels(result.plot(X, y))
    x, curve = drawn["Fit"].lines[0].get_data()
    assert curve == pytest.approx(result.system.predict(x))
    residuals = drawn["Residuals"].collections[0].get_offsets()[:, 1]
    assert np.mean(residuals**2) == pytest.approx(result.objective)
    degrees = [line.get_ydata() for line in drawn["Sets"].lines]
    assert len(degrees) == 4 and np.nansum(degrees, axis=0) == pytest.approx(1)
    ends = [line.get_ydata()[-1] for line in drawn["Search"].lines]
    assert ends == [result.objective, result.lower_bound]


@pytest.mark.parametrize(("inputs", "has_surface"), [(2, True), (3, False)])
def test_more_inputs_get_their_own_panels(inputs, has_surface):
    X, y = data(inputs)
    figure = fg.train(fg.Design(2, shape="gaussian"), X, y, "lm").plot(X, y)
    assert ("Surface" in panels(figure)) == has_surface
    assert len(figure.axes) == has_surface + inputs + 3
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_many_rows_are_thinned_and_it_is_said(result):
    dots = panels(result.plot(*data(1, 20_000)))["Fit"].collections[0]
    assert len(dots.get_offsets()) == MOST_POINTS and "of 20,000 rows" in dots.get_label()


def test_without_data_or_a_system_the_rest_is_drawn(result, tmp_path):
    assert list(panels(result.plot())) == ["Fit", "Sets", "Search"]
    nothing = replace(
        result, system=None, status=fg.Status.INFEASIBLE, objective=np.inf, lower_bound=np.inf
    )
    assert list(panels(nothing.plot(path=tmp_path / "a.pdf"))) == ["Search"]
    nothing.report(tmp_path / "a.html")
    assert "infeasible" in (tmp_path / "a.html").read_text(encoding="utf-8")
    with pytest.raises(fg.OptionError, match=r"\.png"):
        result.plot(path=tmp_path / "a.doc")


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text_and_the_page_needs_nothing_else(name, tmp_path):
    X, y = data(1)
    X, y = pd.DataFrame(X, columns=[name]), pd.Series(y, name=f"{name}!")
    sweep = fg.sweep(fg.Design(3), X, y)
    sweep.report(tmp_path / "a.html", X, y)
    page = Page((tmp_path / "a.html").read_text(encoding="utf-8"))
    for shown in (page, Page(sweep._repr_html_()), Page(sweep.result._repr_html_())):
        assert f"IF {name} is low" in shown.text and "script" not in shown.tags
    assert len(page.links) == 4
    for link in page.links[:3]:
        image = b64decode(re.fullmatch(r"data:image/svg\+xml;base64,(.*)", link)[1])
        assert name in ElementTree.fromstring(image).itertext()
