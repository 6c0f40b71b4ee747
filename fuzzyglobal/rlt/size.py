"""How large a relaxation would be, found without building it."""

import math
from typing import NamedTuple

from fuzzyglobal.errors import ModelError
from fuzzyglobal.rlt.polynomials import Monomial, degree, divisor_count, divisors
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.rlt.reformulation import simplified, with_short_monomials

MOST_ROWS = 500_000


class Size(NamedTuple):
    """The bound-factor rows of a relaxation, and the monomials that are their columns."""

    rows: int
    columns: int

    def __str__(self) -> str:
        return f"{_count(self.rows)} rows and {_count(self.columns)} columns"


class SizeReport(NamedTuple):
    """``variables`` counts those in nonlinear terms. ``reduced`` is the size with J-sets."""

    variables: int
    degree: int
    full: Size
    reduced: Size

    def __str__(self) -> str:
        return (
            f"{self.variables:,} nonlinear variables at degree {self.degree}: "
            f"full RLT needs {self.full}, and J-sets need {self.reduced}"
        )


def full_size(variables: int, degree: int) -> Size:
    """Count every product of ``degree`` bound factors, and every monomial up to that degree."""
    if variables == 0:
        return Size(0, 0)
    return Size(
        math.comb(2 * variables + degree - 1, degree), math.comb(variables + degree, degree) - 1
    )


def size_report(program: Program) -> SizeReport:
    """Count the bound-factor products that full RLT and J-sets need for a program."""
    program = simplified(program)
    products = program.products()
    variables = len({variable for monomial in products for variable, _ in monomial})
    top = max(map(degree, products), default=1)
    reduced = _reduced_size(with_short_monomials(program).products())
    return SizeReport(variables, top, full_size(variables, top), reduced)


def check_size(program: Program, full: bool) -> None:
    """Refuse a program whose relaxation is past the limit."""
    if not full and sum(map(divisor_count, program.products())) <= MOST_ROWS:
        return
    report = size_report(program)
    if (report.full if full else report.reduced).rows > MOST_ROWS:
        raise ModelError(f"The model is past the limit of {MOST_ROWS:,} rows, with {report}.")


def _reduced_size(products: list[Monomial]) -> Size:
    """Past the limit, shared divisors are no longer looked for, so the counts are upper bounds."""
    columns: set[Monomial] = {()}
    rows = unlisted = 0
    for monomial in sorted(products, key=degree, reverse=True):
        if monomial not in columns:
            rows += divisor_count(monomial)
            if rows <= MOST_ROWS:
                columns.update(divisors(monomial))
            else:
                unlisted += divisor_count(monomial) - 1 - len(monomial)
    return Size(rows, len(columns) - 1 + unlisted)


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**30 else f"about 10^{math.log10(number):.0f}"
