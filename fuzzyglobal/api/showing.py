"""The picture and the page that results, sweeps and trainings share."""

from typing import TYPE_CHECKING, Any

from fuzzyglobal.files import PathLike
from fuzzyglobal.report.markup import for_notebook

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from fuzzyglobal.report.plots import Panel


class Showing:
    """A subclass has a ``system``, and says what goes around that system's pictures."""

    system: Any

    def plot(self, X: Any = None, y: Any = None, path: PathLike | None = None) -> "Figure":
        """Draw the system, its sets and the errors; given the data, also the fit and residuals.

        With ``path`` the figure is also saved, as .png, .svg or .pdf.
        """
        from fuzzyglobal.report.figures import save_figure
        from fuzzyglobal.report.plots import arrange, system_panels

        figure = arrange(system_panels(self.system, X, y) + self._panels(), self._headline())
        if path is not None:
            save_figure(figure, path)
        return figure

    def report(self, path: PathLike, X: Any = None, y: Any = None) -> None:
        """Write one self-contained HTML page with the figures, the pictures and the rules."""
        from fuzzyglobal.report.page import pictures_of, title_of, write_page
        from fuzzyglobal.report.plots import system_panels

        pictures = pictures_of(system_panels(self.system, X, y) + self._panels())
        above, below = self._markup()
        write_page(path, title_of(self.system), above, pictures, below)

    def _repr_html_(self) -> str:
        return for_notebook(*self._markup())

    def _headline(self) -> str:
        raise NotImplementedError

    def _panels(self) -> "list[Panel]":
        raise NotImplementedError

    def _markup(self) -> tuple[str, str]:
        """Return the HTML that stands above the pictures, and that below."""
        raise NotImplementedError
