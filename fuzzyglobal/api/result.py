"""The result that users hold: its fields, and the ways to show them."""

from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.report.text import result_in_words


class Result(ResultFields):
    __doc__ = ResultFields.__doc__

    def __str__(self) -> str:
        return result_in_words(self)

    def __repr__(self) -> str:
        return (
            f"<Result: {self.status}, objective {self.objective:.7g}, "
            f"lower bound {self.lower_bound:.7g}, gap {self.gap:.2g}>"
        )
