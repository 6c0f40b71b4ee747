"""One HTML page that holds its own styles and pictures, and runs no script."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from matplotlib.figure import Figure

from fuzzyglobal import __version__
from fuzzyglobal.files import PathLike, write_text
from fuzzyglobal.report.figures import render
from fuzzyglobal.report.plots import Panel, arrange
from fuzzyglobal.report.suffixes import PAGES, check_suffix
from fuzzyglobal.systems.rulebase import RuleBase

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2530; background: #fff;
       max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; font-weight: 600 }
table { border-collapse: collapse; display: block; overflow-x: auto }
th, td { padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid #e7eaee }
th { font-weight: 500; color: #55616e }
.numbers th, .numbers td { text-align: right; font-variant-numeric: tabular-nums }
.pictures { display: grid; gap: 1rem; margin: 2rem 0;
            grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)) }
img { width: 100% }
pre { overflow-x: auto }
details { margin: 1rem 0 }
summary { cursor: pointer }
footer { margin-top: 2rem; color: #55616e; font-size: .85rem }
"""


def title_of(system: RuleBase | None) -> str:
    if system is None:
        return "No system"
    return f"{system.output.name} from {', '.join(system.input_names)}"


def pictures_of(panels: Iterable[Panel]) -> list[tuple[str, Figure]]:
    return [(panel.caption, arrange([panel])) for panel in panels]


def write_page(
    path: PathLike, title: str, above: str, pictures: Iterable[tuple[str, Figure]], below: str = ""
) -> None:
    """Write ``above``, the pictures with their captions, then ``below``. Those two are HTML."""
    check_suffix("report", path, PAGES)
    images = "\n".join(
        f'<img alt="{escape(caption)}" '
        f'src="data:image/svg+xml;base64,{b64encode(render(figure, "svg")).decode()}">'
        for caption, figure in pictures
    )
    write_text(
        path,
        f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>{escape(title)}</h1>
{above}
<div class="pictures">
{images}
</div>
{below}
<footer>fuzzyglobal {__version__}</footer>
</body>
</html>
""",
    )
