"""The result that users hold: its fields, and the ways to show them."""

from functools import partial
from typing import TYPE_CHECKING

from fuzzyglobal.api.showing import Showing
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.report import markup
from fuzzyglobal.report.text import result_in_words

if TYPE_CHECKING:
    from fuzzyglobal.report.plots import Panel


class Result(ResultFields, Showing):
    __doc__ = ResultFields.__doc__

    def __str__(self) -> str:
        return result_in_words(self)

    def __repr__(self) -> str:
        return (
            f"<Result: {self.status}, objective {self.objective:.7g}, "
            f"lower bound {self.lower_bound:.7g}, gap {self.gap:.2g}>"
        )

    def _headline(self) -> str:
        if self.system is None:
            return f"{self.status.capitalize()}: no system"
        return (
            f"{self.status.capitalize()}: {self.error} error {self.objective:.6g}, "
            f"lower bound {self.lower_bound:.6g}"
        )

    def _panels(self) -> "list[Panel]":
        from fuzzyglobal.report.error_panels import draw_search
        from fuzzyglobal.report.plots import Panel

        return [Panel("The best error and the bound over time", partial(draw_search, result=self))]

    def _markup(self) -> tuple[str, str]:
        return markup.summary(self), markup.details(self)
